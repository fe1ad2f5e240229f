"""Placing unseen points in an embedding that was found for training points alone."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import linalg

from gearfault_core.arrays import Floats, Indices
from gearfault_core.distances import squared_distances

# Squared widths over the mean squared distance between training points, and ridge penalties: smoothest first.
_WIDTHS = (10.0, 3.0, 1.0, 0.3, 0.1, 0.03)
_PENALTIES = (1.0, 0.1, 0.01, 0.001)
_BLOCK_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class KernelMap:
    """Kernel ridge regression, with a Gaussian kernel, from features to coordinates."""

    centres: Floats
    weights: Floats
    offset: Floats
    squared_width: float

    @classmethod
    def fit(cls, points: Floats, squared: Floats, coordinates: Floats, probe: Indices) -> "KernelMap":
        """Fit the smoothest map that predicts each `probe` point from the others about as well as the best.

        "About" is one standard error. A narrower kernel gains nothing on points like the training points,
        and sends any further off to the middle of the embedding.
        """
        offset = coordinates.mean(axis=0)
        targets = coordinates - offset
        typical = squared.mean() or 1.0
        width, penalty = _choose(squared[np.ix_(probe, probe)] / typical, targets[probe])
        kernel = _gaussian(squared, width * typical)
        kernel[np.diag_indices_from(kernel)] += penalty
        factor = linalg.cho_factor(kernel.T, overwrite_a=True, check_finite=False)
        return cls(points, linalg.cho_solve(factor, targets, check_finite=False), offset, width * typical)

    def __call__(self, points: Floats) -> Floats:
        step = max(1, _BLOCK_CELLS // len(self.centres))
        blocks = (points[first : first + step] for first in range(0, len(points), step))
        kernels = (_gaussian(squared_distances(block, self.centres), self.squared_width) for block in blocks)
        return np.concatenate([kernel @ self.weights for kernel in kernels]) + self.offset


def _gaussian(squared: Floats, squared_width: float) -> Floats:
    # The floor is far below rounding, and keeps the slow subnormal numbers out of the factorisation.
    return np.exp(np.maximum(squared / -squared_width, -50))


def _choose(squared: Floats, targets: Floats) -> tuple[float, float]:
    # A classifier rescales the coordinates, so a small one matters as much as a large one.
    spread = targets.std(axis=0)
    targets = targets / np.where(spread > 0, spread, 1)
    errors = []
    for width in _WIDTHS:
        values, vectors = linalg.eigh(_gaussian(squared, width), driver="evd", check_finite=False)
        projected, squares = vectors.T @ targets, vectors**2
        for penalty in _PENALTIES:
            # A point's leave-one-out residual is its weight over its diagonal entry of the inverse.
            inverse = 1 / (values + penalty)
            residuals = vectors @ (inverse[:, None] * projected) / (squares @ inverse)[:, None]
            errors.append(np.mean(residuals**2, axis=1))
    means = np.mean(errors, axis=1)
    good_enough = means.min() + np.std(errors[means.argmin()]) / np.sqrt(len(targets))
    return list(product(_WIDTHS, _PENALTIES))[int(np.argmax(means <= good_enough))]
