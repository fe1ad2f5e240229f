"""The reducers that pages and commands offer, each cut to the size of the data that it meets."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import SparseEfficiencyWarning
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.manifold import Isomap
from sklearn.preprocessing import FunctionTransformer

from gearfault_core.arrays import Array, Floats
from gearfault_core.errors import GearfaultError, check_integer, look_up
from gearfault_core.reduction.supervised_isomap import SupervisedIsomap
from gearfault_core.sampling import subsample

MAX_DIMENSIONS = 100
_MAX_ISOMAP_POINTS = 2000


@dataclass(frozen=True)
class Reducer:
    title: str
    fit: Callable[[Floats, Array, int, int | None], Any]
    """From features, labels, dimensions and neighbours to a fitted transformer."""


def _fit_pca(x: Floats, y: Array, dimensions: int, neighbours: int | None) -> Any:
    return PCA(min(dimensions, x.shape[1], len(x) - 1), random_state=0).fit(x)


def _fit_lda(x: Floats, y: Array, dimensions: int, neighbours: int | None) -> Any:
    classes = np.unique(y)
    if not any(np.ptp(x[y == name], axis=0).any() for name in classes):
        raise GearfaultError("LDA needs windows that differ within a class; choose another reducer.")
    return LinearDiscriminantAnalysis(n_components=min(dimensions, x.shape[1], len(classes) - 1)).fit(x, y)


def _fit_isomap(x: Floats, y: Array, dimensions: int, neighbours: int | None) -> Any:
    x = x[subsample(y, _MAX_ISOMAP_POINTS)]
    isomap = Isomap(
        n_components=min(dimensions, x.shape[1], len(x) // 2),
        n_neighbors=min(neighbours or 38, len(x) - 1),
        eigen_solver="dense",  # ARPACK starts from an unseeded vector
    )
    with warnings.catch_warnings():
        # Well-separated classes disconnect the graph. scikit-learn bridges it, and warns twice.
        warnings.filterwarnings("ignore", "The number of connected components")
        warnings.filterwarnings("ignore", category=SparseEfficiencyWarning)
        try:
            return isomap.fit(x)
        except ValueError as error:  # its geodesics fit no space of that many dimensions
            raise GearfaultError("Isomap found too few dimensions in these windows; ask for fewer.") from error


def _fit_supervised_isomap(x: Floats, y: Array, dimensions: int, neighbours: int | None) -> Any:
    return SupervisedIsomap(dimensions, **({"n_neighbors": neighbours} if neighbours else {})).fit(x, y)


NO_REDUCER = "none"
REDUCERS = {
    "pca": Reducer("PCA", _fit_pca),
    "lda": Reducer("LDA", _fit_lda),
    "isomap": Reducer("Isomap", _fit_isomap),
    "siso": Reducer("S-Isomap", _fit_supervised_isomap),
    NO_REDUCER: Reducer("no reduction", lambda x, *_: FunctionTransformer().fit(x)),
}


class NamedReducer(TransformerMixin, BaseEstimator):
    """A registered reducer that gives at most `dimensions` coordinates.

    `dimensions` None is the paper's 5, or one less than the number of classes if that is more: classes all
    apart from each other need that many. `neighbours` None is the paper's.
    """

    def __init__(self, name: str, dimensions: int | None = None, neighbours: int | None = None) -> None:
        self.name = name
        self.dimensions = dimensions
        self.neighbours = neighbours

    def fit(self, X: Floats, y: Array) -> Self:
        dimensions = max(5, len(set(y)) - 1) if self.dimensions is None else self.dimensions
        check_integer("dimensions", dimensions, 1, MAX_DIMENSIONS)
        if self.neighbours is not None:
            check_integer("neighbours", self.neighbours, 1)
        if not np.ptp(X, axis=0).any():
            raise GearfaultError("All training windows have the same features; check the channel and the files.")
        self.fitted_ = look_up("reducer", self.name, REDUCERS).fit(X, y, dimensions, self.neighbours)
        return self

    def transform(self, X: Floats) -> Floats:
        return self.fitted_.transform(X)
