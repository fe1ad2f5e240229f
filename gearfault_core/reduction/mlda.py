"""Mass Laplacian discriminant analysis, reconstructed from the prose of doi 10.1155/2020/8826419."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from gearfault_core.arrays import Array, Floats, Indices
from gearfault_core.distances import squared_distances
from gearfault_core.errors import GearfaultError, check_integer, check_number
from gearfault_core.reduction.projection import (
    LinearProjection,
    Span,
    best_directions,
    estimate_shrinkage,
    pair_scatter,
)
from gearfault_core.sampling import stretches, subsample
from gearfault_core.work import one_blas_thread

COEFFICIENTS = tuple(np.linspace(0.7, 1.32, 20).round(3).tolist())
COEFFICIENT_RANGE = (0.01, 10.0)
_MOST_SWEEP_POINTS = 480
_ENOUGH_VALIDATION_POINTS = 150
_NEAREST = 1e-9  # of the mean squared distance: duplicates would attract each other without bound


class MLDA(LinearProjection):
    """A projection that pulls apart the points of different classes, weighting each pair by its gravity.

    A point's mass is the number of points within a radius, itself included. The gravity between two is
    ``m_i * m_j / r_ij**2``. The directions maximise the gravity-weighted scatter of different-class pairs
    over that of same-class pairs.

    Parameters
    ----------
    n_components : int or None
        Coordinates to return; None is one less than the classes. Any that the data cannot fill are zero.
    distance_coefficient : float or sequence of floats
        The radius over the mean distance between points. Of several, the one that does best on points held
        out of the training data is used, and of equals the nearest to 1. The default is 20 from 0.7 to 1.32.
    use_centroids : bool
        Take the scatter of each point's centroid, the mean of the points within its radius, as the paper does.
    drop_outliers : bool
        Leave out the points with no neighbour, unless their class has no others.
    shrinkage : float or None
        From 0 to 1: how far the same-class scatter is drawn toward a sphere. None estimates it.
    max_points : int
        With more points than this, the fit uses this many, taken evenly by class.

    Attributes
    ----------
    components_, mean_ : ndarray
        `transform` is ``(X - mean_) @ components_.T``.
    distance_coefficient_ : float
    validation_accuracy_ : dict
        Of each coefficient tried; empty if there was no choice.
    support_ : ndarray
        The rows of the training data that were used.
    masses_, outliers_ : ndarray
        For each of those, its mass, and whether it has no neighbour.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        distance_coefficient: float | Sequence[float] = COEFFICIENTS,
        use_centroids: bool = False,
        drop_outliers: bool = False,
        shrinkage: float | None = None,
        max_points: int = 2000,
    ) -> None:
        self.n_components = n_components
        self.distance_coefficient = distance_coefficient
        self.use_centroids = use_centroids
        self.drop_outliers = drop_outliers
        self.shrinkage = shrinkage
        self.max_points = max_points

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        candidates = self._checked_candidates()
        points, labels = validate_data(self, X, y, dtype=float, ensure_min_samples=2)
        check_classification_targets(labels)
        self.support_ = subsample(labels, self.max_points)
        names, classes = np.unique(labels[self.support_], return_inverse=True)
        if len(names) < 2:
            raise GearfaultError("The labels hold only one class; give samples of at least two.")
        count = self.n_components or len(names) - 1
        with one_blas_thread():
            span = Span.of(points[self.support_])
            scores = self._validate(span.coordinates, classes, candidates, count) if len(candidates) > 1 else {}
            best = max(candidates, key=lambda x: (scores.get(x, 0), -abs(x - 1)))
            field = _Field(span.coordinates, classes, self)
            self.components_ = span.components(field.directions(best, count))
        if self.use_centroids and not self.components_.any() and np.ptp(points, axis=0).any():
            raise GearfaultError(f"At a distance coefficient of {best:g} all centroids coincide; set a smaller one.")
        self.mean_, self.distance_coefficient_, self.validation_accuracy_ = span.mean, best, scores
        self.masses_ = field.neighbourhoods(best).sum(axis=1)
        self.outliers_ = self.masses_ == 1
        return self

    def _checked_candidates(self) -> list[float]:
        check_integer("max_points", self.max_points, 2)
        if self.n_components is not None:
            check_integer("n_components", self.n_components, 1)
        if self.shrinkage is not None:
            check_number("shrinkage", self.shrinkage, 0, 1)
        candidates = np.ravel(self.distance_coefficient).tolist()
        for candidate in candidates or [None]:
            check_number("distance_coefficient", candidate, *COEFFICIENT_RANGE)
        return candidates

    def _validate(self, points: Floats, classes: Indices, candidates: list[float], count: int) -> dict[float, float]:
        """Hold out thirds of each class until enough points are judged, by the nearest class mean."""
        rows = subsample(classes, _MOST_SWEEP_POINTS)
        points, classes = points[rows], classes[rows]
        third = stretches(classes, 3)
        right, judged = np.zeros(len(candidates)), 0
        for held in np.unique(third[third >= 0])[::-1]:
            is_held = third == held
            span = Span.of(points[~is_held])
            field = _Field(span.coordinates, classes[~is_held], self)
            means = np.array([points[~is_held & (classes == k)].mean(axis=0) for k in np.unique(classes)])
            for place, candidate in enumerate(candidates):
                projection = span.components(field.directions(candidate, count)).T
                nearest = squared_distances(points[is_held] @ projection, means @ projection).argmin(axis=1)
                right[place] += np.sum(nearest == classes[is_held])
            judged += int(is_held.sum())
            if judged >= _ENOUGH_VALIDATION_POINTS:
                break
        return dict(zip(candidates, (right / judged).tolist(), strict=True)) if judged else {}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class _Field:
    """All that the coefficient does not change, worked out once for a sweep."""

    def __init__(self, points: Floats, classes: Indices, settings: MLDA) -> None:
        self._points, self._classes, self._settings = points, classes, settings
        self._members = [np.flatnonzero(classes == k) for k in np.unique(classes)]
        squared = squared_distances(points)
        self._distances = np.sqrt(squared)
        self._mean_distance = self._distances.sum() / (squared.size - len(squared))
        self._attraction = np.where(squared > 0, 1 / np.maximum(squared / (squared.mean() or 1.0), _NEAREST), 0)
        residuals = np.concatenate([points[rows] - points[rows].mean(axis=0) for rows in self._members])
        self._shrinkage = estimate_shrinkage(residuals) if settings.shrinkage is None else settings.shrinkage
        self._solved: dict[tuple[int, int], Floats] = {}

    def neighbourhoods(self, coefficient: float) -> Array:
        return self._distances <= coefficient * self._mean_distance

    def directions(self, coefficient: float, count: int) -> Floats:
        # Neighbourhoods only grow with the radius, so as many neighbours are the same neighbours.
        near = self.neighbourhoods(coefficient)
        key = (int(np.count_nonzero(near)), count)
        if key not in self._solved:
            self._solved[key] = self._solve(near, count)
        return self._solved[key]

    def _solve(self, near: Array, count: int) -> Floats:
        masses = near.sum(axis=1).astype(float)
        points = self._points
        if self._settings.use_centroids:
            if near.all():  # every centroid is the same point, and has no direction to give
                return np.zeros((points.shape[1], count))
            points = (near / masses[:, None]) @ points
        if self._settings.drop_outliers:
            has_others = np.isin(self._classes, self._classes[masses > 1])
            masses[(masses == 1) & has_others] = 0
        # The paper scales gravity to [0, 1], which changes no direction.
        gravity = masses[:, None] * self._attraction * masses
        same = sum(pair_scatter(points[rows], gravity[np.ix_(rows, rows)]) for rows in self._members)
        return best_directions(pair_scatter(points, gravity) - same, np.asarray(same), count, self._shrinkage)
