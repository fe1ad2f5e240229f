"""Small recordings and data sets for the tests."""

import numpy as np
import pandas as pd

from gearfault_core import Dataset, Recording


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def tone(period, seed, samples=6000):
    """Noise, with a tone of this period unless it is None."""
    noise = np.random.default_rng(seed).normal(size=samples)
    return noise if period is None else noise + 3 * np.sin(2 * np.pi * np.arange(samples) / period)


def tone_files(labels=("healthy", "worn")):
    return {
        f"{label}/run{run}.csv": csv(time_s=np.arange(6000) / 2000, x=tone(period, [run, number]))
        for number, (label, period) in enumerate(zip(labels, (None, 40), strict=True))
        for run in range(3)
    }


def dataset(signals, **columns):
    return Dataset([Recording(f"r{i}.csv", {"x": x}) for i, x in enumerate(signals)], pd.DataFrame(columns))


def noise_dataset(labels, samples=6000, **columns):
    return dataset([tone(None, seed, samples) for seed in range(len(labels))], label=list(labels), **columns)
