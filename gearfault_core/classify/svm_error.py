"""The cross-validated error of an RBF SVM, made cheap enough to ask for thousands of times."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from gearfault_core.arrays import Floats, Indices
from gearfault_core.distances import squared_distances
from gearfault_core.work import thread_map

STEPS_PER_DECADE = 5
_THREADED_FROM_POINTS = 200


class Candidate(NamedTuple):
    C: float
    gamma: float


@dataclass(frozen=True)
class Solution:
    """How an SVM did on one fold, and the range of C that gives this very SVM."""

    misses: int
    support_vectors: int
    lowest_c: float
    highest_c: float


class Fold:
    """One fold's squared distances, measured once, and the SVMs solved on it so far."""

    def __init__(self, train: Floats, train_classes: Indices, test: Floats, test_classes: Indices) -> None:
        self.train_classes, self.test_classes = train_classes, test_classes
        self._among_train = squared_distances(train)
        self._to_train = squared_distances(test, train)
        self._by_gamma: dict[float, list[Solution]] = defaultdict(list)

    def recall(self, candidate: Candidate) -> Solution | None:
        return next((s for s in self._by_gamma[candidate.gamma] if s.lowest_c <= candidate.C <= s.highest_c), None)

    def solve(self, candidates: set[Candidate]) -> None:
        unknown = sorted(candidate for candidate in candidates if self.recall(candidate) is None)
        # Small problems spend their time in Python, where threads only get in each other's way.
        is_large = len(self.train_classes) >= _THREADED_FROM_POINTS
        solutions = thread_map(self._solve, unknown) if is_large else map(self._solve, unknown)
        for candidate, solution in zip(unknown, solutions, strict=True):
            self._by_gamma[candidate.gamma].append(solution)

    def _solve(self, candidate: Candidate) -> Solution:
        c, gamma = candidate
        with config_context(assume_finite=True, skip_parameter_validation=True):
            svm = SVC(C=c, kernel="precomputed")
            svm.fit(np.exp(-gamma * self._among_train), self.train_classes)
            misses = np.count_nonzero(svm.predict(np.exp(-gamma * self._to_train)) != self.test_classes)
        # C only bounds the coefficients. Where none reaches it, every looser bound has the same solution.
        largest = float(np.abs(svm.dual_coef_).max(initial=0))
        return Solution(int(misses), len(svm.support_), largest, np.inf if largest < c else c)


class CrossValidatedError:
    """An `mpa.Objective` over (log10 C, log10 gamma): the share of held-out points missed."""

    def __init__(self, folds: Sequence[Fold]) -> None:
        self._folds = folds
        self._points = sum(len(fold.test_classes) for fold in folds)
        self._seen: set[Candidate] = set()

    def __call__(self, positions: Floats, to_beat: Floats) -> Floats:
        # Rounded, so that predators close together share their SVMs. Finer steps seldom change a prediction.
        rounded = 10.0 ** (np.round(positions * STEPS_PER_DECADE) / STEPS_PER_DECADE)
        candidates = [Candidate(*row) for row in rounded.tolist()]
        self._seen.update(candidates)
        # Fold by fold, so that a candidate drops out as soon as it has missed too many.
        for fold in self._folds:
            fold.solve({x for x, limit in zip(candidates, to_beat, strict=True) if self._known_error(x) < limit})
        return np.array([self._known_error(candidate) for candidate in candidates])

    def best(self) -> Candidate:
        """Of the candidates with the least error, the one that needs the fewest support vectors.

        On well-separated classes most candidates tie at zero, among them ones that merely memorise.
        """
        complete = [x for x in sorted(self._seen) if len(self._solutions(x)) == len(self._folds)]
        return min(complete, key=lambda x: (self._known_error(x), sum(s.support_vectors for s in self._solutions(x))))

    def _solutions(self, candidate: Candidate) -> list[Solution]:
        return [solution for fold in self._folds if (solution := fold.recall(candidate))]

    def _known_error(self, candidate: Candidate) -> float:
        return sum(solution.misses for solution in self._solutions(candidate)) / self._points
