"""Softmax regression with weight decay, in the MLDA paper's terms."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from gearfault_core.arrays import Array, Floats
from gearfault_core.errors import check_number


class Softmax(ClassifierMixin, BaseEstimator):
    """Minimises the mean cross-entropy plus ``weight_decay / 2`` times the squared weights.

    Features are standardised first, so that the decay means the same in any unit.
    """

    def __init__(self, weight_decay: float = 0.05) -> None:
        self.weight_decay = weight_decay

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        check_number("weight_decay", self.weight_decay, 1e-9, 1e9)
        points, labels = validate_data(self, X, y, dtype=float)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        # For two classes scikit-learn fits the difference of softmax's two rows, which has twice their squares.
        strength = (2 if len(self.classes_) == 2 else 1) / (self.weight_decay * len(points))
        self.model_ = make_pipeline(StandardScaler(), LogisticRegression(C=strength, max_iter=5000)).fit(points, labels)
        return self

    def predict(self, X: ArrayLike) -> Array:
        most_likely = self.predict_proba(X).argmax(axis=1)
        return self.classes_[most_likely]

    def predict_proba(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self.model_.predict_proba(validate_data(self, X, dtype=float, reset=False))
