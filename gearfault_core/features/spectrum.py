"""Magnitude spectra of windows."""

import numpy as np

from gearfault_core.arrays import Floats
from gearfault_core.features.amplitudes import standardise


def magnitude_spectrum(windows: Floats) -> Floats:
    """``(..., samples)`` to ``(..., samples // 2)``: line k is at k cycles a window, from 1.

    Each window is standardised first, as gain often differs between files. A pure tone's line is then sqrt(2).
    """
    samples = windows.shape[-1]
    standard = standardise(windows.reshape(-1, samples).copy()).reshape(windows.shape)
    return np.abs(np.fft.rfft(standard)[..., 1:]) * (2 / samples)
