"""Noise: alone, or added to a signal."""

import numpy as np

from gearfault_core.arrays import Floats

# The power at frequency f goes as f to this exponent.
COLOURS = {"white": 0, "blue": 1}


def coloured_noise(colour: str, count: int, samples: int, rng: np.random.Generator) -> Floats:
    """`count` rows of Gaussian noise."""
    spectrum = np.fft.rfft(rng.normal(size=(count, samples)))
    return np.fft.irfft(spectrum * np.fft.rfftfreq(samples) ** (COLOURS[colour] / 2), samples)


def with_noise(signals: Floats, snr_db: float, rng: np.random.Generator) -> Floats:
    """Add white noise along the last axis, at this ratio to each signal's variance."""
    spread = np.std(signals, axis=-1, keepdims=True, where=np.isfinite(signals))
    return signals + rng.normal(size=signals.shape) * spread * 10 ** (-snr_db / 20)
