"""The RCMFDE paper's section 4: its entropy and its reducer against their rivals."""

from dataclasses import replace

import pandas as pd

from gearfault_core.features.sets import ENTROPIES, FEATURE_SETS, by_channel, class_curves
from gearfault_core.reduction.quality import intrinsic_dimension
from gearfault_core.reduction.reducers import NO_REDUCER
from gearfault_core.studies.result import Chart, Section
from gearfault_core.studies.trial import SCORE_NOTE, Trial, scatter_rows, score_row

TRAIN_SHARE = 0.1


def entropies(trial: Trial) -> list[Section]:
    windows, curves = trial.task.windows, []
    for name in ENTROPIES:
        values = by_channel(windows, name, trial.runner.features(windows, name, trial.method.feature_settings))
        curves.append(class_curves(values[:, 0], trial.task.labels).assign(features=FEATURE_SETS[name].title))
    data = pd.concat(curves, ignore_index=True).rename(columns={"number": "scale", "mean": "entropy"})
    summary = data.groupby(["features", "class"], sort=False, as_index=False).agg(
        at_scale_1=("entropy", "first"), mean_spread=("spread", "mean")
    )
    methods = trial.method.combinations(ENTROPIES, [NO_REDUCER], ["mpa-svm"])
    variants = [({"features": method.titles["features"]}, method) for method in methods]
    scores = pd.concat([trial.scores(task, variants) for task in trial.tasks(TRAIN_SHARE)], ignore_index=True)
    return [
        Section(
            "MPA-SVM on each entropy, with no reduction (Figure 12)",
            scores,
            SCORE_NOTE,
            (Chart("bar", scores, "features", "accuracy", "features", "split", "spread"),),
        ),
        Section(
            "Entropy against scale (Figure 11)",
            summary,
            "Of the first channel. Spread is the standard deviation within the class, averaged over the scales.",
            (Chart("line", data, "scale", "entropy", "class", "features", "spread"),),
        ),
    ]


def reducers(trial: Trial) -> list[Section]:
    # The paper's estimate of the dimension, so that spacings are measured alike.
    settings = replace(trial.method.reducer_settings, dimensions=trial.method.reducer_settings.dimensions or 5)
    base = replace(trial.method, reducer_settings=settings)
    methods = base.combinations(["rcmfde"], [NO_REDUCER, "pca", "lda", "isomap", "siso"], ["mpa-svm"])
    rows, points = [], {}
    for task in trial.tasks(TRAIN_SHARE):
        for outcome in trial.outcomes(task, methods):
            title = outcome.method.titles["reducer"]
            rows.append(score_row(task, {"reducer": title}, outcome, "inter_class", "intra_class", "spacing_ratio"))
            if outcome.evaluation and outcome.method.reducer != NO_REDUCER and title not in points:
                fold = outcome.evaluation.folds[0]
                points[title] = scatter_rows(title, fold.coordinates, fold.truth)
    table = pd.DataFrame(rows)
    charts = [Chart("bar", table, "reducer", "accuracy", "reducer", "split", "spread")]
    if points:
        charts.append(Chart("scatter", pd.concat(points.values()), "coordinate_1", "coordinate_2", "class", "panel"))
    note = (
        f"{SCORE_NOTE} Spacings are of held-out windows in up to {settings.dimensions} dimensions, and points are "
        "those of the first split's first fold."
    )
    features = trial.runner.features(trial.task.windows, "rcmfde", base.feature_settings)
    estimate = pd.DataFrame([{"windows": len(features), "intrinsic_dimension": intrinsic_dimension(features)}])
    return [
        Section("MPA-SVM after each reducer (Figures 13 and 14, Table 5)", table, note, tuple(charts)),
        Section("Intrinsic dimension", estimate, "The paper finds 5. This estimate is shown only, and fits nothing."),
    ]
