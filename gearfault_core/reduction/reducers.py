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
from sklearn.manifold import Isomap, LocallyLinearEmbedding
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from gearfault_core.arrays import Array, Floats
from gearfault_core.errors import GearfaultError, check_integer, check_number, look_up
from gearfault_core.reduction.eigenmaps import LaplacianEigenmaps
from gearfault_core.reduction.graph import NEIGHBOURS
from gearfault_core.reduction.lpp import LPP
from gearfault_core.reduction.mlda import COEFFICIENT_RANGE, COEFFICIENTS, MLDA
from gearfault_core.reduction.quality import intrinsic_dimension
from gearfault_core.reduction.supervised_isomap import SupervisedIsomap
from gearfault_core.sampling import subsample

MAX_DIMENSIONS = 100
_MAX_GRAPH_POINTS = 2000


@dataclass(frozen=True)
class ReducerSettings:
    """None is automatic. The last three are `MLDA`'s."""

    dimensions: int | None = None
    """The intrinsic dimension, or the classes less one if that is more: classes all apart need that many.

    LDA and MLDA take the classes less one.
    """
    neighbours: int | None = None
    distance_coefficient: float | None = None
    use_centroids: bool = False
    drop_outliers: bool = False

    def __post_init__(self) -> None:
        for name, most in {"dimensions": MAX_DIMENSIONS, "neighbours": None}.items():
            if getattr(self, name) is not None:
                check_integer(name, getattr(self, name), 1, most)
        if self.distance_coefficient is not None:
            check_number("distance_coefficient", self.distance_coefficient, *COEFFICIENT_RANGE)


@dataclass(frozen=True)
class Reducer:
    title: str
    fit: Callable[[Floats, Array, int, ReducerSettings], Any]
    """From features, labels, the most dimensions and the settings to a fitted transformer."""


def _fit_pca(x: Floats, y: Array, dimensions: int, settings: ReducerSettings) -> Any:
    return PCA(dimensions, random_state=0).fit(x)


def _fit_lda(x: Floats, y: Array, dimensions: int, settings: ReducerSettings) -> Any:
    classes = np.unique(y)
    if not any(np.ptp(x[y == name], axis=0).any() for name in classes):
        raise GearfaultError("LDA needs windows that differ within a class; choose another reducer.")
    return LinearDiscriminantAnalysis(n_components=min(dimensions, len(classes) - 1)).fit(x, y)


def _fit_isomap(x: Floats, y: Array, dimensions: int, settings: ReducerSettings) -> Any:
    x = x[subsample(y, _MAX_GRAPH_POINTS)]
    isomap = Isomap(
        n_components=min(dimensions, len(x) // 2),
        n_neighbors=min(settings.neighbours or 38, len(x) - 1),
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


def _fit_lle(x: Floats, y: Array, dimensions: int, settings: ReducerSettings) -> Any:
    x = x[subsample(y, _MAX_GRAPH_POINTS)]
    neighbours = min(settings.neighbours or NEIGHBOURS, len(x) - 1)
    # ARPACK fails on the singular matrix of separate clusters.
    return LocallyLinearEmbedding(n_components=dimensions, n_neighbors=neighbours, eigen_solver="dense").fit(x)


def _fit_mlda(x: Floats, y: Array, dimensions: int, settings: ReducerSettings) -> Any:
    return MLDA(
        settings.dimensions and dimensions,  # as with LDA, directions beyond the classes less one hold only noise
        distance_coefficient=settings.distance_coefficient or COEFFICIENTS,
        use_centroids=settings.use_centroids,
        drop_outliers=settings.drop_outliers,
    ).fit(x, y)


def _on_a_graph(estimator: type[Any]) -> Callable[[Floats, Array, int, ReducerSettings], Any]:
    return lambda x, y, size, s: estimator(size, **({"n_neighbors": s.neighbours} if s.neighbours else {})).fit(x, y)


NO_REDUCER = "none"
REDUCERS = {
    "pca": Reducer("PCA", _fit_pca),
    "lda": Reducer("LDA", _fit_lda),
    "isomap": Reducer("Isomap", _fit_isomap),
    "siso": Reducer("S-Isomap", _on_a_graph(SupervisedIsomap)),
    "mlda": Reducer("MLDA", _fit_mlda),
    "lle": Reducer("LLE", _fit_lle),
    "lpp": Reducer("LPP", _on_a_graph(LPP)),
    "le": Reducer("LE", _on_a_graph(LaplacianEigenmaps)),
    NO_REDUCER: Reducer("no reduction", lambda x, *_: FunctionTransformer().fit(x)),
}
REAL_REDUCERS = tuple(name for name in REDUCERS if name != NO_REDUCER)


class NamedReducer(TransformerMixin, BaseEstimator):
    """A registered reducer. It gives fewer dimensions than asked for where the data has no more."""

    def __init__(self, name: str, settings: ReducerSettings = ReducerSettings(), standardise: bool = False) -> None:
        self.name = name
        self.standardise = standardise
        self.settings = settings

    def fit(self, X: Floats, y: Array) -> Self:
        if not np.ptp(X, axis=0).any():
            raise GearfaultError("All training windows have the same features; check the channel and the files.")
        self.scaler_ = StandardScaler().fit(X) if self.standardise else None
        X = self._scaled(X)
        self.intrinsic_dimension_ = intrinsic_dimension(X)
        dimensions = self.settings.dimensions or max(round(self.intrinsic_dimension_), len(set(y)) - 1)
        dimensions = min(dimensions, MAX_DIMENSIONS, X.shape[1], len(X) - 1)
        self.fitted_ = look_up("reducer", self.name, REDUCERS).fit(X, y, dimensions, self.settings)
        return self

    def transform(self, X: Floats) -> Floats:
        return self.fitted_.transform(self._scaled(X))

    def _scaled(self, X: Floats) -> Floats:
        return self.scaler_.transform(X) if self.scaler_ else X
