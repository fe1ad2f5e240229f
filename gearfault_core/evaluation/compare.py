"""Several methods on the same folds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from gearfault_core.data.dataset import Dataset
from gearfault_core.diagnosis.methods import Method, as_method
from gearfault_core.errors import GearfaultError
from gearfault_core.evaluation.result import Evaluation, FoldResult
from gearfault_core.evaluation.run import Runner
from gearfault_core.evaluation.splits import SplitSettings
from gearfault_core.evaluation.task import Task, prepare_task
from gearfault_core.work import Progress, silent

DEFAULT_REPEATS = 3
RANKING_CAVEAT = "The best of many scores is a little lucky; confirm it on recordings that took no part here."
_SCORES = ("accuracy", "spread", "macro_f1", "inter_class", "intra_class", "spacing_ratio", "dimensions", "seconds")


@dataclass(frozen=True, eq=False)
class Outcome:
    """A method's evaluation, or the reason that there is none."""

    method: Method
    evaluation: Evaluation | None
    problem: str = ""

    @property
    def scores(self) -> dict[str, float]:
        """NaN where there is none. Spacings, dimensions and seconds are means over the folds."""
        if self.evaluation is None:
            return dict.fromkeys(_SCORES, np.nan)
        result = self.evaluation
        folds = [
            (*((*x.spacing, x.spacing.ratio) if x.spacing else [None] * 3), x.fitted.get("dimensions"), x.seconds)
            for x in result.folds
        ]
        values = [result.accuracy, result.spread, result.macro_f1, *pd.DataFrame(folds, dtype=float).mean()]
        return dict(zip(_SCORES, np.array(values, dtype=float).tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class Comparison:
    split: str
    outcomes: tuple[Outcome, ...]
    """In the order that the methods were given."""
    warnings: tuple[str, ...]

    def checked(self) -> "Comparison":
        """Refused if every method failed, as the fault is then in what they share."""
        if all(outcome.problem for outcome in self.outcomes):
            raise GearfaultError(self.outcomes[0].problem)
        return self

    @property
    def table(self) -> pd.DataFrame:
        """A row for each method, the most accurate first. One that failed comes last, with its `problem`."""
        rows = pd.DataFrame({**x.method.titles, **x.scores, "problem": x.problem} for x in self.outcomes)
        rows.insert(0, "rank", rows["accuracy"].rank(method="min", ascending=False).astype("Int64"))
        return rows.sort_values("rank", kind="stable", ignore_index=True)


def compare(
    dataset: Dataset,
    methods: Iterable[Method | str],
    *,
    window: int | None = None,
    label: str = "label",
    split: SplitSettings | str = "auto",
    test: Dataset | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Score each method as `evaluate` does, all on the same folds. A split given by name is drawn three times."""
    chosen = list(dict.fromkeys(map(as_method, methods)))
    split = SplitSettings(split, repeats=DEFAULT_REPEATS) if isinstance(split, str) else split
    task = prepare_task(dataset, window=window, label=label, split=split, test=test)
    return compare_on(task, chosen, Runner(progress))


def compare_on(task: Task, methods: Sequence[Method], runner: Runner) -> Comparison:
    if not methods:
        raise GearfaultError("There is nothing to compare; choose at least one feature set, reducer and classifier.")
    methods = (
        list(dict.fromkeys(x.suited_to(task.windows.dataset) for x in methods))
        if task.windows.dataset.feature_names
        else methods
    )
    results: list[list[FoldResult]] = [[] for _ in methods]
    problems = [""] * len(methods)
    for (place, method), fold in runner.progress(list(product(enumerate(methods), task.split.folds)), "Comparing"):
        if not problems[place]:
            try:
                features = runner.features(task.windows, method.features, method.feature_settings)
                results[place].append(runner.fold(task, features, fold, method))
            # The libraries' solvers fail in these ways on data that does not suit them.
            except (ValueError, ArithmeticError, MemoryError) as error:
                problems[place] = " ".join(str(error).split()) or type(error).__name__
    outcomes = (
        Outcome(method, None if problem else task.conclude(method, folds), problem)
        for method, folds, problem in zip(methods, results, problems, strict=True)
    )
    return Comparison(task.split.name, tuple(outcomes), task.warnings)
