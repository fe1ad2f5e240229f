"""Support vector machines on min-max scaled features, with C and gamma fixed or found by the MPA."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from gearfault_core.arrays import Array, Floats, Indices
from gearfault_core.classify.mpa import marine_predators
from gearfault_core.classify.svm_error import CrossValidatedError, Fold
from gearfault_core.errors import GearfaultError
from gearfault_core.sampling import rank_in_class

FOLDS = 3
MAX_SEARCH_POINTS = 900
_LOWEST_DECADE, _HIGHEST_DECADE = -3.0, 2.0


def svm_pipeline(reducer: Any = None, **parameters: float) -> Pipeline:
    """An optional reducer, min-max scaling and an RBF SVM."""
    return make_pipeline("passthrough" if reducer is None else clone(reducer), MinMaxScaler(), SVC(**parameters))


class MPASVC(ClassifierMixin, BaseEstimator):
    """An RBF SVM whose C and gamma, from 0.001 to 100, the marine predators algorithm chooses.

    The search minimises the three-fold error on min-max scaled features, in steps of a fifth of a decade,
    on at most about 900 of the rows. The final fit uses them all.

    Parameters
    ----------
    population, iterations : int
        The size of the search.
    random_state : int, RandomState or None
        Seeds the folds and the search.
    reducer : transformer or None
        Applied before the scaling, and fitted anew in each fold. Give a supervised reducer here and not
        earlier in a pipeline, where it would have seen the labels that the search validates on.

    Attributes
    ----------
    best_params_ : dict
        `C` and `gamma`.
    convergence_ : ndarray
        The best error after each iteration. The search stops at zero, and the rest are zero too.
    pipeline_ : Pipeline
        The reducer, scaler and SVM, fitted on all the data.
    """

    def __init__(
        self,
        population: int = 20,
        iterations: int = 100,
        random_state: int | np.random.RandomState | None = None,
        *,
        reducer: Any = None,
    ) -> None:
        self.population = population
        self.iterations = iterations
        self.random_state = random_state
        self.reducer = reducer

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, labels = validate_data(self, X, y, dtype=float)
        check_classification_targets(labels)
        self.classes_, classes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise GearfaultError("The labels hold only one class; give samples of at least two.")
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        error = CrossValidatedError([self._prepare(points, classes, *rows) for rows in _folds(classes, seed)])
        self.convergence_ = marine_predators(
            error,
            [_LOWEST_DECADE] * 2,
            [_HIGHEST_DECADE] * 2,
            population=self.population,
            iterations=self.iterations,
            floor=0.0,
            rng=seed,
        ).convergence
        self.best_params_ = error.best()._asdict()
        self.pipeline_ = svm_pipeline(self.reducer, **self.best_params_).fit(points, labels)
        return self

    def predict(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return self.pipeline_.predict(validate_data(self, X, dtype=float, reset=False))

    def decision_function(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self.pipeline_.decision_function(validate_data(self, X, dtype=float, reset=False))

    def _prepare(self, points: Floats, classes: Indices, train: Indices, test: Indices) -> Fold:
        front = svm_pipeline(self.reducer)[:-1]
        reduced = front.fit_transform(points[train], classes[train])
        return Fold(reduced, classes[train], front.transform(points[test]), classes[test])


def _folds(classes: Indices, seed: int) -> list[tuple[Indices, Indices]]:
    """Stratified training and test rows. A class's only row trains in every fold."""
    counts = np.bincount(classes)
    if counts.max() < 2:
        raise GearfaultError("Every class has one sample, which leaves none to validate on; give more.")
    # Where rows are left out, no two classes may end up the same size by accident: between equal classes
    # even a tiny C works, and it would then answer with the larger class throughout on the full data.
    quotas = np.ceil(counts * MAX_SEARCH_POINTS / len(classes)) + np.argsort(np.argsort(counts))
    ranks = rank_in_class(classes, seed)
    rows = np.flatnonzero(ranks < np.maximum(quotas, FOLDS)[classes])
    fold_of_row = np.where(counts[classes] > 1, ranks % FOLDS, -1)[rows]
    return [(rows[fold_of_row != fold], rows[fold_of_row == fold]) for fold in range(fold_of_row.max() + 1)]
