"""Choosing RCMFDE's m, c and scales for the data at hand, inside each fold's training windows."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from gearfault_core.arrays import Array, Floats, Indices
from gearfault_core.errors import GearfaultError, listing
from gearfault_core.evaluation.splits import Fold
from gearfault_core.evaluation.task import Task
from gearfault_core.features.sets import by_channel
from gearfault_core.sampling import deal_groups, groups_per_class, stretches
from gearfault_core.studies.result import Chart, Section
from gearfault_core.studies.trial import SCORE_NOTE, Trial

_M, _C, _SCALES = (2, 3, 4), (3, 4, 6, 8), (5, 10, 25, 40)
_INNER_FOLDS = 3
_SETTINGS = ["m", "c", "scales"]


def entropy_search(trial: Trial) -> list[Section]:
    task = trial.task
    name = "mvrcmfde" if trial.method.features == "mvrcmfde" else "rcmfde"
    method = replace(trial.method, features=name, reducer="siso", classifier="mpa-svm")
    given = trial.runner.evaluate(task, method)
    validation = _validate_all(trial, name)
    folds, choices = [], []
    for place, fold in enumerate(trial.runner.progress(task.split.folds, "Testing each fold's choice")):
        # The first of equals has the fewest patterns and scales.
        choice = validation.loc[validation[place].idxmax(), _SETTINGS].astype(int).to_dict()
        chosen = replace(method, feature_settings=replace(method.feature_settings, **choice))
        features = trial.runner.features(task.windows, name, chosen.feature_settings)
        folds.append(trial.runner.fold(task, features, fold, chosen))
        choices.append({"fold": fold.name, **choice, "validation_accuracy": validation[place].max()})
        choices[-1] |= {"test_accuracy": folds[-1].accuracy, "as_given": given.folds[place].accuracy}
    as_given = "As given: " + ", ".join(f"{x} = {getattr(method.feature_settings, x)}" for x in _SETTINGS)
    results = {as_given: given, "Searched in each fold": task.conclude(method, folds)}
    scores = pd.DataFrame(
        {"split": task.split.name, "settings": words, "accuracy": x.accuracy, "spread": x.spread}
        for words, x in results.items()
    ).astype({"spread": float})
    grid = validation[_SETTINGS].assign(validation_accuracy=validation.drop(columns=_SETTINGS).mean(axis=1))
    data = grid.assign(classes=[f"c = {c}" for c in grid["c"]], panel=[f"m = {m}" for m in grid["m"]])
    return [
        Section(f"{method.title}, with and without the search", scores, f"{SCORE_NOTE} Neither saw its test windows."),
        Section(
            "Each fold's choice",
            pd.DataFrame(choices),
            "By LDA's accuracy in validation inside the fold's training windows.",
        ),
        Section(
            "The best settings for new recordings",
            grid.sort_values("validation_accuracy", ascending=False, kind="stable", ignore_index=True).head(10),
            "LDA's, averaged over the folds, so every window had a say: on this data, the first would score too well.",
            (Chart("line", data, "scales", "validation_accuracy", "classes", "panel"),),
        ),
    ]


def _validate_all(trial: Trial, name: str) -> pd.DataFrame:
    """A row for each candidate, with its accuracy inside each fold in a column of that fold's number."""
    task, rows, refusals = trial.task, [], {}
    parts = [_inner_parts(task, fold, trial.method.seed) for fold in task.split.folds]
    for m, c in trial.runner.progress(list(product(_M, _C)), "Searching"):
        for most in reversed(_SCALES):  # as many as the window allows; fewer are the first columns of those
            settings = replace(trial.method.feature_settings, m=m, c=c, scales=most)
            try:
                values = by_channel(task.windows, name, trial.runner.features(task.windows, name, settings))
            except GearfaultError as error:
                refusals[f"m = {m} with {most} scales"] = error
                continue
            for scales in (x for x in _SCALES if x <= most):
                features = values[:, :, :scales].reshape(len(values), -1)
                folds = zip(task.split.folds, parts, strict=True)
                scores = (_validate(features[x.train], task.labels[x.train], part) for x, part in folds)
                rows.append((m, c, scales, *scores))
            break
    if not rows:
        raise list(refusals.values())[-1]
    if refusals:
        trial.warnings.append(f"Too large for these windows, so not tried: {listing(refusals)}.")
    return pd.DataFrame(rows, columns=[*_SETTINGS, *range(len(parts))])


def _inner_parts(task: Task, fold: Fold, seed: int) -> Indices:
    """Whole recordings where every class has two; else stretches of time."""
    labels, origins = task.labels[fold.train], task.windows.dataset.origins[task.windows.recording[fold.train]]
    fewest = min(groups_per_class(labels, origins).values())
    return deal_groups(labels, origins, min(_INNER_FOLDS, fewest), seed) if fewest > 1 else stretches(labels, 3)


def _validate(features: Floats, labels: Array, parts: Indices) -> float:
    """The accuracy of LDA, which is quick enough for every candidate. A little shrinkage keeps it defined."""
    right = 0
    for part in np.unique(parts):
        is_held = parts == part
        model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.01).fit(features[~is_held], labels[~is_held])
        right += np.sum(model.predict(features[is_held]) == labels[is_held])
    return float(right / len(labels))
