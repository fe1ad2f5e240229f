"""Squared Euclidean distances between rows."""

import numpy as np
from scipy.spatial.distance import cdist

from gearfault_core.arrays import Floats
from gearfault_core.errors import GearfaultError

_PRODUCT_FROM_FEATURES = 40


def squared_distances(points: Floats, others: Floats | None = None) -> Floats:
    """From each of `points` to each of `others`, or among `points`."""
    others = points if others is None else others
    if points.shape[1] < _PRODUCT_FROM_FEATURES:
        squared = cdist(points, others, "sqeuclidean")
    else:  # a matrix product is many times faster, and centring keeps its rounding small
        with np.errstate(over="ignore", invalid="ignore"):
            centre = others.mean(axis=0)
            right = others - centre
            left = right if points is others else points - centre
            lengths = np.einsum("ij,ij->i", left, left)[:, None] + np.einsum("ij,ij->i", right, right)
            squared = lengths - 2 * (left @ right.T)
            squared[squared < 1e-13 * lengths] = 0  # duplicates are exactly zero apart
    if not np.isfinite(squared.max()):
        raise GearfaultError("The features are too large to measure distances between; scale them down.")
    return squared
