"""Spectra of windows. Each window is standardised first, as gain often differs between files."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from gearfault_core.arrays import Floats
from gearfault_core.errors import GearfaultError
from gearfault_core.features.amplitudes import standardise

_BANDS = 128
_SHORTEST = 64


def standardised(windows: Floats) -> Floats:
    return standardise(windows.reshape(-1, windows.shape[-1]).copy()).reshape(windows.shape)


def magnitude_spectrum(windows: Floats) -> Floats:
    """``(..., samples)`` to ``(..., samples // 2)``: line k is at k cycles a window. A pure tone's is sqrt(2)."""
    return np.abs(np.fft.rfft(standardised(windows))[..., 1:]) * (2 / windows.shape[-1])


def band_count(samples: int) -> int:
    return min(_BANDS, samples // 4)


def log_spectrum(windows: Floats) -> Floats:
    """Welch's estimate, in `band_count` bands up to half the sample rate. So coarse, it moves little with speed."""
    return np.log(segment_powers(standardised(windows), band_count(windows.shape[-1])).mean(axis=-2))


def segment_powers(signals: Floats, bands: int) -> Floats:
    """``(..., segments, bands)``, of Hann windows that overlap by half."""
    if signals.shape[-1] < _SHORTEST:
        raise GearfaultError(
            f"The window of {signals.shape[-1]:,} samples is too short for a spectrum; use {_SHORTEST} or more."
        )
    segments = sliding_window_view(signals, 2 * bands, axis=-1)[..., ::bands, :]
    spectra = fft.rfft((segments - segments.mean(axis=-1, keepdims=True)) * np.hanning(2 * bands + 1)[:-1])[..., 1:]
    return (spectra.real**2 + spectra.imag**2) / bands + 1e-12
