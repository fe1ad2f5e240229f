"""Fitting a method on the training side of each fold, and trying it on the test side."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from gearfault_core.arrays import Array, Floats
from gearfault_core.data.dataset import Dataset
from gearfault_core.data.windows import DEFAULT_WINDOW, Windows, cut_windows
from gearfault_core.diagnosis.methods import DEFAULT_METHOD, METHODS, Method
from gearfault_core.errors import GearfaultError, look_up
from gearfault_core.evaluation.result import Evaluation, FoldResult
from gearfault_core.evaluation.splits import Fold, Split, SplitSettings, make_split, split_at
from gearfault_core.features.sets import extract_features
from gearfault_core.work import Progress, silent


@dataclass(frozen=True, eq=False)
class Task:
    """Labelled windows and their split: all of an evaluation that does not depend on the method."""

    windows: Windows
    labels: Array
    split: Split

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.windows.dataset.warnings + self.windows.warnings + self.split.warnings

    def digest(self, fold: Fold) -> str:
        """Identifies all that a fold's result depends on, but for the method."""
        parts = (self.windows.digest, self.labels.tolist(), fold.name, fold.train.tolist(), fold.test.tolist())
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def conclude(self, method: Method, folds: Iterable[FoldResult]) -> Evaluation:
        dataset = self.windows.dataset
        channels = tuple(dict.fromkeys(dataset.table["channel"]))
        return Evaluation(method.title, self.split.name, tuple(folds), channels, dataset.simulated, self.warnings)


def prepare_task(
    dataset: Dataset,
    *,
    window: int = DEFAULT_WINDOW,
    label: str = "label",
    split: SplitSettings = SplitSettings(),
    test: Dataset | None = None,
) -> Task:
    if not isinstance(dataset, Dataset) or not isinstance(test, Dataset | None):
        raise GearfaultError("Give the data as a Dataset, such as load_dataset(path) returns.")
    if test is not None and split.kind != "auto":
        raise GearfaultError("Test data is a split of its own; give either it or a split.")
    windows = cut_windows(dataset if test is None else dataset + test, window)
    labels = windows.categories(label)
    chosen = make_split(windows, labels, split) if test is None else split_at(windows, labels, len(dataset))
    return Task(windows, labels, chosen)


def evaluate(
    dataset: Dataset,
    method: Method | str = DEFAULT_METHOD,
    *,
    window: int = DEFAULT_WINDOW,
    label: str = "label",
    split: SplitSettings | str = "auto",
    test: Dataset | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Score a method on windows that it was not fitted on.

    `label` names the column that holds the classes. With `test`, all of `dataset` is for training.
    Otherwise `split` divides it: by default by machine, else by recording, else by time.
    """
    method = look_up("method", method, METHODS) if isinstance(method, str) else method
    split = SplitSettings(split) if isinstance(split, str) else split
    task = prepare_task(dataset, window=window, label=label, split=split, test=test)
    features = extract_features(task.windows, method.features, method.feature_settings, progress=progress)
    folds = progress(task.split.folds, "Training and testing")
    return task.conclude(method, (run_fold(features, task.labels, fold, method) for fold in folds))


def run_fold(features: Floats, labels: Array, fold: Fold, method: Method) -> FoldResult:
    """Reduction, scaling and tuning all happen inside `fit`, which sees the training side alone."""
    model = method.build().fit(features[fold.train], labels[fold.train])
    reducer = getattr(model, "pipeline_", model)[0].fitted_
    return FoldResult(
        fold.name,
        len(fold.train),
        labels[fold.test],
        model.predict(features[fold.test]),
        getattr(model, "best_params_", None),
        getattr(model, "convergence_", None),
        getattr(reducer, "n_graph_components_", None),
    )


def embed_held_out(features: Floats, labels: Array, fold: Fold, method: Method) -> Floats:
    """The test windows' coordinates under the method's reducer, fitted on the training windows."""
    return method.build_reducer().fit(features[fold.train], labels[fold.train]).transform(features[fold.test])
