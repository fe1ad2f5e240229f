"""Labelled windows and their split."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gearfault_core.arrays import Array
from gearfault_core.data.cutting import cut_windows
from gearfault_core.data.dataset import Dataset, check_dataset
from gearfault_core.data.windows import Windows
from gearfault_core.diagnosis.methods import Method
from gearfault_core.errors import GearfaultError
from gearfault_core.evaluation.result import Evaluation, FoldResult, Sources
from gearfault_core.evaluation.splits import Fold, Split, SplitSettings, make_split, split_at


@dataclass(frozen=True, eq=False)
class Task:
    """All of an evaluation that does not depend on the method."""

    windows: Windows
    labels: Array
    split: Split

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.windows.dataset.warnings + self.windows.warnings + self.split.warnings

    def digest(self, fold: Fold) -> str:
        """Identifies all that a fold's result depends on, but for the method."""
        table = self.windows.dataset.table.drop(columns="path").to_csv()  # `auto` validates by its columns
        parts = (
            self.windows.digest,
            self.labels.tolist(),
            fold.name,
            fold.train.tolist(),
            fold.test.tolist(),
            self.split.column,
            table,
        )
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def conclude(self, method: Method, folds: Iterable[FoldResult]) -> Evaluation:
        dataset = self.windows.dataset
        channels = () if dataset.feature_names else tuple(dict.fromkeys(dataset.table["channel"]))
        tested = self.windows.recording[np.concatenate([fold.test for fold in self.split.folds])]
        sources = Sources(tested, dataset.table["path"].to_numpy(dtype=object), dataset.origins)
        return Evaluation(
            method.title, self.split.name, tuple(folds), channels, dataset.simulated, self.warnings, sources
        )


def prepare_task(
    dataset: Dataset,
    *,
    window: int | None = None,
    label: str = "label",
    split: SplitSettings = SplitSettings(),
    test: Dataset | None = None,
) -> Task:
    check_dataset(dataset)
    if test is not None:
        check_dataset(test)
    if test is not None and split.kind != "auto":
        raise GearfaultError("Test data is a split of its own; give either it or a split.")
    windows = cut_windows(dataset if test is None else dataset + test, window)
    labels = windows.categories(label)
    chosen = make_split(windows, labels, split) if test is None else split_at(windows, labels, len(dataset))
    return Task(windows, labels, chosen)
