"""Locality preserving projections (He and Niyogi, 2003)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import validate_data

from gearfault_core.distances import squared_distances
from gearfault_core.errors import check_integer, check_number
from gearfault_core.reduction.graph import NEIGHBOURS, heat_weights
from gearfault_core.reduction.projection import (
    LinearProjection,
    Span,
    best_directions,
    estimate_shrinkage,
    pair_scatter,
)
from gearfault_core.sampling import subsample
from gearfault_core.work import one_blas_thread


class LPP(LinearProjection):
    """The linear projection that best keeps neighbours close, relative to the spread of all points.

    With W the heat-kernel weights of the neighbourhood graph and D their sums, the directions minimise
    ``a'X'(D - W)Xa / a'X'DXa``. Labels are not used.

    Parameters
    ----------
    n_components : int
        Coordinates to return. Any that the data cannot fill are zero.
    n_neighbors : int
        Neighbours of each point in the graph; all other points, if there are fewer.
    shrinkage : float or None
        From 0 to 1: how far the neighbours' scatter is drawn toward a sphere. None estimates it.
    max_points : int
        With more points than this, the fit uses this many, taken at random.

    Attributes
    ----------
    components_, mean_ : ndarray
        `transform` is ``(X - mean_) @ components_.T``.
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        n_neighbors: int = NEIGHBOURS,
        shrinkage: float | None = None,
        max_points: int = 2000,
    ) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.shrinkage = shrinkage
        self.max_points = max_points

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        for name, low in {"n_components": 1, "n_neighbors": 1, "max_points": 2}.items():
            check_integer(name, getattr(self, name), low)
        if self.shrinkage is not None:
            check_number("shrinkage", self.shrinkage, 0, 1)
        points = validate_data(self, X, dtype=float, ensure_min_samples=2)
        with one_blas_thread():
            span = Span.of(points[subsample(np.zeros(len(points)), self.max_points)])
            weights = heat_weights(squared_distances(span.coordinates), self.n_neighbors)
            degrees = weights.sum(axis=1)
            # About any other centre, a direction that puts all points in one place would win.
            centred = span.coordinates - np.average(span.coordinates, axis=0, weights=degrees)
            shrinkage = estimate_shrinkage(centred) if self.shrinkage is None else self.shrinkage
            spread, close = centred.T @ (degrees[:, None] * centred), pair_scatter(centred, weights)
            self.components_ = span.components(best_directions(spread, close, self.n_components, shrinkage))
        self.mean_ = span.mean
        return self
