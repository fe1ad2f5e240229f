"""The shape of a window's amplitudes. Each ignores its level, as gain often differs between files."""

import numpy as np

from gearfault_core.arrays import Floats
from gearfault_core.features.spectrum import segment_powers, standardised

BANDS = 16
_SHAPES = ("kurtosis", "skewness", "crest factor", "mean magnitude", "zero crossings")
NAMES = (*_SHAPES, *(f"{name} of the slope" for name in _SHAPES))


def time_statistics(windows: Floats) -> Floats:
    """Those in `NAMES`; then for each of `BANDS`, how unsteady its power is, which blows make it."""
    signal, columns = standardised(windows), []
    slope = np.diff(signal)
    for x in (signal, slope / np.maximum(slope.std(axis=-1, keepdims=True), 1e-12)):
        size, square = np.abs(x), x * x
        columns += [np.log((square * square).mean(axis=-1)), (square * x).mean(axis=-1), np.log(size.max(axis=-1))]
        columns += [np.log(size.mean(axis=-1)), (np.diff(x > 0)).mean(axis=-1)]
    powers = segment_powers(signal, BANDS)
    unsteadiness = np.log(powers.mean(axis=-2)) - np.log(powers).mean(axis=-2)
    return np.concatenate([np.stack(columns, axis=-1), unsteadiness], axis=-1)
