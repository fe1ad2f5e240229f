"""What S-Isomap scores on pure noise if it sees the test labels. Nothing outside this study embeds that way."""

from dataclasses import replace

import numpy as np
import pandas as pd

from gearfault_core.evaluation.run import run_fold
from gearfault_core.evaluation.splits import Fold
from gearfault_core.features.sets import FEATURE_SETS
from gearfault_core.reduction.reducers import NO_REDUCER, NamedReducer
from gearfault_core.simulate.noise import coloured_noise
from gearfault_core.studies.result import Chart, Section
from gearfault_core.studies.trial import Trial, scatter_rows

# The RCMFDE paper's numbers.
_CLASSES, _WINDOWS, _TRAINING_WINDOWS = 8, 1600, 160


def leak(trial: Trial) -> list[Section]:
    sound = replace(trial.method, features="rcmfde", reducer="siso", classifier="mpa-svm")
    noise = coloured_noise("white", _WINDOWS, trial.window, np.random.default_rng(sound.seed))
    features = FEATURE_SETS[sound.features].compute(noise, sound.feature_settings)
    labels = np.array([f"label {row % _CLASSES + 1}" for row in range(_WINDOWS)], dtype=object)
    fold = Fold("", np.arange(_TRAINING_WINDOWS), np.arange(_TRAINING_WINDOWS, _WINDOWS))
    with_all_labels = NamedReducer(sound.reducer, sound.reducer_settings).fit(features, labels).fitted_.embedding_
    procedures = {
        "Leaky: embedded with all labels, then split": (with_all_labels, replace(sound, reducer=NO_REDUCER)),
        "Sound: split, then fitted on training windows": (features, sound),
    }
    rows, points = [], []
    for title, (values, method) in trial.runner.progress(list(procedures.items()), "Training and testing"):
        result = run_fold(values, labels, fold, method)
        ratio = result.spacing and result.spacing.ratio
        rows.append({"procedure": title, "accuracy": result.accuracy, "chance": 1 / _CLASSES, "spacing_ratio": ratio})
        points.append(scatter_rows(title, result.coordinates, result.truth))
    note = (
        f"{_WINDOWS:,} windows of white noise with {_CLASSES} arbitrary labels, {_TRAINING_WINDOWS} to train. There is "
        "nothing to learn, so any score well above chance comes from the test labels. The points are test windows."
    )
    chart = Chart("scatter", pd.concat(points), "coordinate_1", "coordinate_2", "class", "panel")
    return [Section("RCMFDE, S-Isomap and MPA-SVM on pure noise", pd.DataFrame(rows), note, (chart,))]
