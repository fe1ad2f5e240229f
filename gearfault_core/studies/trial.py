"""One run of a study: its data and settings, and the steps that studies share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from gearfault_core.arrays import Array, Floats
from gearfault_core.data.dataset import Dataset
from gearfault_core.diagnosis.methods import Method
from gearfault_core.errors import GearfaultError
from gearfault_core.evaluation.compare import DEFAULT_REPEATS, Outcome, compare_on
from gearfault_core.evaluation.run import Runner
from gearfault_core.evaluation.splits import SplitSettings, make_split
from gearfault_core.evaluation.task import Task, prepare_task
from gearfault_core.sampling import subsample

SCORE_NOTE = "Accuracy is over all test windows, and spread is the standard deviation between folds."
_MOST_POINTS = 1500


@dataclass(frozen=True, eq=False)
class Trial:
    dataset: Dataset | None
    window: int
    label: str
    split: SplitSettings
    method: Method
    """Gives the settings and seed; a study puts in its own features, reducers and classifier."""
    runner: Runner
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def task(self) -> Task:
        """The data under the user's split."""
        if self.dataset is None:
            raise GearfaultError("This study needs recordings; give some.")
        task = prepare_task(self.dataset, window=self.window, label=self.label, split=self.split)
        self.warnings.extend(task.warnings)
        return task

    def tasks(self, paper_train_share: float) -> list[Task]:
        """The data under the paper's split of random windows, where it allows that, and under the user's."""
        task, repeats = self.task, max(self.split.repeats, DEFAULT_REPEATS)
        settings = SplitSettings("random", None, self.split.seed, repeats, paper_train_share)
        try:
            papers = replace(task, split=make_split(task.windows, task.labels, settings))
        except GearfaultError as error:
            self.warnings.append(f"The paper's split is left out. {error}")
            return [task]
        is_by_recording = self.split.kind == "auto" and task.split.name.startswith("unseen recordings")
        if is_by_recording and len(task.windows) == len(set(task.windows.dataset.origins)):
            return [papers]  # with one window a recording, random windows are unseen recordings
        self.warnings.extend(papers.split.warnings)
        return [papers] if self.split.kind == "random" else [papers, task]

    def outcomes(self, task: Task, methods: Sequence[Method]) -> tuple[Outcome, ...]:
        return compare_on(task, methods, self.runner).checked().outcomes

    def scores(self, task: Task, variants: Sequence[tuple[Mapping[str, object], Method]]) -> pd.DataFrame:
        """A row for each variant: the split, the columns that describe it, and its accuracy or problem."""
        outcomes = self.outcomes(task, [method for _, method in variants])
        return pd.DataFrame(score_row(task, about, x) for (about, _), x in zip(variants, outcomes, strict=True))


def score_row(task: Task, about: Mapping[str, object], outcome: Outcome, *more_scores: str) -> dict[str, object]:
    scores = {name: outcome.scores[name] for name in ("accuracy", "spread", *more_scores)}
    return {"split": task.split.name, **about, **scores, "problem": outcome.problem}


def scatter_rows(panel: str, coordinates: Floats, labels: Array) -> pd.DataFrame:
    """For a chart of the first two coordinates; a lone one is drawn along a line."""
    rows = subsample(labels, _MOST_POINTS)
    x, y = np.pad(coordinates[rows], ((0, 0), (0, 1))).T[:2]
    return pd.DataFrame({"panel": panel, "class": labels[rows], "coordinate_1": x, "coordinate_2": y})
