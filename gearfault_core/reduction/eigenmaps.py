"""Laplacian eigenmaps (Belkin and Niyogi, 2003) that can place unseen points."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from scipy.sparse.csgraph import laplacian
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from gearfault_core.arrays import Floats
from gearfault_core.distances import squared_distances
from gearfault_core.errors import check_integer
from gearfault_core.reduction.graph import NEIGHBOURS, heat_weights
from gearfault_core.reduction.mapping import KernelMap
from gearfault_core.sampling import subsample
from gearfault_core.work import one_blas_thread

_PROBE_POINTS = 300


class LaplacianEigenmaps(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """The smoothest functions on the neighbourhood graph, extended to unseen points by a regression.

    The parameters are `LPP`'s. `embedding_` holds the coordinates of the graph's points.
    """

    def __init__(self, n_components: int = 2, *, n_neighbors: int = NEIGHBOURS, max_points: int = 2000) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.max_points = max_points

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        for name, low in {"n_components": 1, "n_neighbors": 1, "max_points": 2}.items():
            check_integer(name, getattr(self, name), low)
        points = validate_data(self, X, dtype=float, ensure_min_samples=2)
        points = points[subsample(np.zeros(len(points)), self.max_points)]
        with one_blas_thread():
            squared = squared_distances(points)
            # Dense: scikit-learn's iterative solver stalls on the near-zero eigenvalues of separate clusters.
            matrix, root_degrees = laplacian(heat_weights(squared, self.n_neighbors), normed=True, return_diag=True)
            _, vectors = linalg.eigh(matrix, subset_by_index=(1, min(self.n_components, len(points) - 1)))
            self.embedding_ = np.zeros((len(points), self.n_components))
            self.embedding_[:, : vectors.shape[1]] = vectors / root_degrees[:, None]
            self.map_ = KernelMap.fit(points, squared, self.embedding_, subsample(np.zeros(len(points)), _PROBE_POINTS))
        self._n_features_out = self.n_components
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self.map_(validate_data(self, X, dtype=float, reset=False))
