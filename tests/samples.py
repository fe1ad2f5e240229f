"""Small recordings and data sets for the tests."""

import io
import zipfile

import numpy as np
import pandas as pd

from gearfault_core import Dataset, GearfaultError, ReadOptions, Recording
from gearfault_core.io.readers import open_file
from gearfault_core.io.uploads import dataset_from_uploads

X, Y = np.random.default_rng(0).normal(size=(2, 300)).round(4)
TIME = np.arange(300) / 2000


def read(data, **options):
    """One file's content as `read_recording` gives it."""
    opened = open_file("run", lambda: data if isinstance(data, bytes) else data.encode(), ReadOptions(**options))
    if not opened.contents:
        raise GearfaultError(opened.problems[0])
    return opened.contents[0].overview


def upload(data, name="run.csv", **options):
    return dataset_from_uploads([(name, data)], lambda _: ReadOptions(**options))


def as_lists(recording):
    return {name: values.tolist() for name, values in recording.channels.items()}


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        for name, data in files.items():
            file.writestr(name, data)
    return archive.getvalue()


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
    return Dataset(
        [Recording(f"r{i}.csv", {"x": x}) for i, x in enumerate(signals)], pd.DataFrame(columns, range(len(signals)))
    )


def noise_dataset(labels, samples=6000, **columns):
    return dataset([tone(None, seed, samples) for seed in range(len(labels))], label=list(labels), **columns)
