"""Features of the envelope spectrum: in bands, in orders of the shaft, and at a machine's fault frequencies."""

from collections.abc import Sequence

import numpy as np

from gearfault_core.arrays import Floats, Indices
from gearfault_core.dsp.envelope import LINES_PER_CYCLE, envelope_spectrum
from gearfault_core.features.spectrum import magnitude_spectrum, standardised

HARMONICS = (1, 2, 3)
ENVELOPE_ORDERS = np.arange(0.5, 20.6, 0.5)
SIGNAL_ORDERS = np.geomspace(0.75, 192, 49)
"""These two are the edges of bands."""
_BANDS = 32
_SMOOTHING = 15
_SLIP = 0.015
_FLOOR_LINES = 40


def band_edges(samples: int) -> Indices:
    """Lines of the envelope spectrum, in equal ratios up to an eighth of the sample rate."""
    return np.unique(np.geomspace(LINES_PER_CYCLE, max(samples // 4, 4), _BANDS + 1).astype(int))


def envelope_bands(windows: Floats) -> Floats:
    edges = band_edges(windows.shape[-1])
    spectra = envelope_spectrum(standardised(windows), _SMOOTHING)[..., : edges[-1]]
    return np.log(np.add.reduceat(spectra, edges[:-1], axis=-1) / np.diff(edges))


def order_bands(windows: Floats, turns: Floats) -> Floats:
    """The envelope's and the signal's power in bands of orders. `turns` is the shaft's in each window."""
    envelopes, spectra = envelope_spectrum(standardised(windows)), magnitude_spectrum(windows) ** 2
    parts = [
        _band_means(envelopes, turns[:, None] * LINES_PER_CYCLE * ENVELOPE_ORDERS),
        _band_means(spectra, turns[:, None] * SIGNAL_ORDERS - 1),  # its first line is at one cycle
    ]
    return np.log(np.concatenate(parts, axis=-1) + 1e-12)


def fault_heights(windows: Floats, turns: Floats, orders: Sequence[float]) -> Floats:
    """How far the envelope spectrum stands above its floor at each order's `HARMONICS`, allowing for slip."""
    spectra = envelope_spectrum(standardised(windows))
    centres = np.outer(orders, HARMONICS).ravel() * LINES_PER_CYCLE
    heights = np.zeros((*windows.shape[:-1], len(centres)))
    for speed in np.unique(turns):
        alike = spectra[turns == speed]
        for place, centre in enumerate(centres * speed):
            if LINES_PER_CYCLE <= centre < spectra.shape[-1] / 2:  # else it is slower than the window, or too fast
                width = max(1, _SLIP * centre)
                peak = alike[..., round(centre - width) : round(centre + width) + 1].max(axis=-1)
                around = alike[..., max(LINES_PER_CYCLE, int(centre - _FLOOR_LINES)) : int(centre + _FLOOR_LINES)]
                heights[turns == speed, ..., place] = np.log(peak / np.median(around, axis=-1))
    return heights


def _band_means(spectra: Floats, edges: Floats) -> Floats:
    """Between each window's own edges, which may fall inside a line. Past the last line it is zero."""
    totals = np.cumsum(spectra, axis=-1)
    places = np.clip(edges + 0.5, 0, spectra.shape[-1] - 1e-6)[:, None]
    lines = np.broadcast_to(places.astype(int), (*spectra.shape[:-1], edges.shape[-1]))
    below = np.take_along_axis(totals, lines, -1) - (lines + 1 - places) * np.take_along_axis(spectra, lines, -1)
    return np.diff(below).clip(0) / np.diff(edges)[:, None]
