"""What MLDA and LPP share: linear directions that spread one set of pairs and keep another close."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.covariance import ledoit_wolf_shrinkage
from sklearn.utils.validation import check_is_fitted, validate_data

from gearfault_core.arrays import Floats, Indices

_LEAST_SHRINKAGE = 1e-6


@dataclass(frozen=True, eq=False)
class Span:
    """Points in coordinates of the space that they span, which has fewer dimensions than there are points."""

    mean: Floats
    coordinates: Floats
    """The same distances apart as the points, but for one factor."""
    _centred: Floats
    _unit: float
    _mixing: Floats | None

    @classmethod
    def of(cls, points: Floats) -> "Span":
        mean = points.mean(axis=0)
        centred = points - mean
        unit = float(max(centred.max(), -centred.min())) or 1.0  # squares of huge or tiny values leave the range
        centred /= unit
        size = points.shape[1]
        if not centred.any() or (size < len(points) and _pivoted_cholesky(centred.T @ centred)[2] == size):
            return cls(mean, centred, centred, unit, None)
        # With P'GP = LL', the rows of PL have the points' inner products. Far cheaper than an SVD.
        factor, order, rank = _pivoted_cholesky(centred @ centred.T)
        return cls(mean, factor[np.argsort(order)], centred[order[:rank]], unit, factor[:rank])

    def components(self, directions: Floats) -> Floats:
        """Directions given as columns in the span, as rows in the space of the features."""
        if self._mixing is not None:
            directions = self._centred.T @ linalg.solve_triangular(self._mixing, directions, trans="T", lower=True)
        largest = np.take_along_axis(directions, np.abs(directions).argmax(axis=0)[None], axis=0)
        return (directions * np.where(largest < 0, -1, 1)).T / self._unit


def _pivoted_cholesky(gram: Floats) -> tuple[Floats, Indices, int]:
    """The factor, the order of its rows, and the rank."""
    factor, order, rank, _ = linalg.lapack.dpstrf(gram, lower=True, tol=1e-12 * gram.diagonal().max())
    return np.tril(factor)[:, :rank], order - 1, int(rank)


def pair_scatter(points: Floats, weights: Floats) -> Floats:
    """The sum over pairs of ``w (a - b)(a - b)'``, as ``X'(D - W)X``."""
    points = points - points.mean(axis=0)  # changes nothing but the rounding, which could leave it indefinite
    return points.T @ (weights.sum(axis=1, keepdims=True) * points - weights @ points)


def estimate_shrinkage(residuals: Floats) -> float:
    """Ledoit and Wolf's estimate of how much of a scatter matrix is chance."""
    return float(np.clip(ledoit_wolf_shrinkage(residuals, assume_centered=True), _LEAST_SHRINKAGE, 1))


def best_directions(spread: Floats, close: Floats, count: int, shrinkage: float) -> Floats:
    """The columns a with the greatest ``a'(spread)a / a'(close)a``, best first; zeros if there are too few.

    `close` is first drawn toward a sphere of the same size. With few points it is zero in some directions,
    which would win by chance.
    """
    size = len(close)
    # Where the close pairs all coincide, any sphere will do.
    level = max(np.trace(close), 1e-12 * np.trace(spread)) / size or 1.0
    close = (1 - shrinkage) / level * close
    close[np.diag_indices(size)] += max(shrinkage, 1e-12)
    found = min(count, size)
    _, vectors = linalg.eigh(spread / level, close, subset_by_index=(size - found, size - 1), check_finite=False)
    directions = np.zeros((size, count))
    directions[:, :found] = vectors[:, ::-1]
    return directions


class LinearProjection(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A transformer whose `fit` sets `mean_` and `components_`."""

    mean_: Floats
    components_: Floats

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return (validate_data(self, X, dtype=float, reset=False) - self.mean_) @ self.components_.T

    @property
    def _n_features_out(self) -> Any:
        return len(self.components_)
