"""What an evaluation found."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from gearfault_core.arrays import Array, Floats, Indices
from gearfault_core.reduction.quality import Spacing


@dataclass(frozen=True, eq=False)
class Masses:
    """What MLDA made of the training windows."""

    windows: Indices
    masses: Indices
    is_outlier: Array
    validation_accuracy: dict[float, float]
    """Of each distance coefficient tried."""


@dataclass(frozen=True, eq=False)
class FoldResult:
    name: str
    training_windows: int
    truth: Array
    predicted: Array
    coordinates: Floats
    """The first three of the test windows, after reduction."""
    spacing: Spacing | None = None
    """Of the test windows, in all their coordinates."""
    seconds: float = 0.0
    """To fit and predict, from features."""
    fitted: dict[str, float] = field(default_factory=dict)
    """What the fit chose or found, such as the dimensions and C."""
    convergence: Floats | None = None
    masses: Masses | None = None

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.truth == self.predicted))


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """Scores over the test windows of all folds together."""

    method: str
    split: str
    folds: tuple[FoldResult, ...]
    channels: tuple[str, ...]
    simulated: bool
    warnings: tuple[str, ...]

    def __repr__(self) -> str:
        data = ", on simulated data" if self.simulated else ""
        return f"Evaluation({self.method}: accuracy {self.accuracy:.3f} on {self.split}{data})"

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """Counts of windows: a row for each true class, a column for each predicted one."""
        truth = np.concatenate([fold.truth for fold in self.folds])
        predicted = np.concatenate([fold.predicted for fold in self.folds])
        classes, numbers = np.unique(np.concatenate([truth, predicted]), return_inverse=True)
        counts = np.zeros((len(classes), len(classes)), dtype=int)
        np.add.at(counts, tuple(numbers.reshape(2, -1)), 1)
        return pd.DataFrame(counts, pd.Index(classes, name="true"), pd.Index(classes, name="predicted"))

    @property
    def test_windows(self) -> int:
        return int(self.confusion.to_numpy().sum())

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.confusion) / self.test_windows)

    @property
    def spread(self) -> float | None:
        """The standard deviation of the folds' accuracies; None for one fold."""
        return float(np.std([fold.accuracy for fold in self.folds], ddof=1)) if len(self.folds) > 1 else None

    @property
    def macro_f1(self) -> float:
        return float(self.per_class["f1"].mean())

    @property
    def chance(self) -> float:
        """The accuracy of always answering with the commonest class."""
        return float(self.confusion.sum(axis=1).max() / self.test_windows)

    @property
    def per_class(self) -> pd.DataFrame:
        """A class that is never predicted has precision 0, and one never tested has recall 0."""
        counts = self.confusion.to_numpy()
        right, tested, predicted = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
        return pd.DataFrame(
            {
                "class": self.confusion.index,
                "windows": tested,
                "precision": right / np.maximum(predicted, 1),
                "recall": right / np.maximum(tested, 1),
                "f1": 2 * right / (tested + predicted),
            }
        )

    @property
    def per_fold(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "fold": fold.name,
                "training_windows": fold.training_windows,
                "test_windows": len(fold.truth),
                "accuracy": fold.accuracy,
                **fold.fitted,
            }
            for fold in self.folds
        )
