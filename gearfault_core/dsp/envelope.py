"""The spectrum of a signal's envelope, where repeated blows show at the rate that they repeat."""

import numpy as np
from scipy import fft

from gearfault_core.arrays import Floats

LINES_PER_CYCLE = 2
"""Lines for each cycle in a window: the spectrum is padded, so that a peak between lines loses little."""


def envelope_spectrum(signals: Floats, smoothing: int = 1) -> Floats:
    """The power in the squared envelope's relative swings, along the last axis.

    The signal is whitened first, by its spectrum's mean over `smoothing` lines. That needs no choice of band, and
    at 1 also takes out the tones of gears and shafts.
    """
    from scipy.ndimage import uniform_filter1d  # slow to import

    samples = signals.shape[-1]
    spectrum = fft.rfft(signals)
    level = uniform_filter1d(np.abs(spectrum), smoothing)
    spectrum /= np.maximum(level, 1e-9 * level.max(axis=-1, keepdims=True))
    spectrum[..., 0] = 0
    analytic = fft.ifft(spectrum, samples)
    power = analytic.real**2 + analytic.imag**2
    swings = power / power.mean(axis=-1, keepdims=True) - 1
    return np.abs(fft.rfft(swings * np.hanning(samples), LINES_PER_CYCLE * samples)) ** 2 + 1e-12
