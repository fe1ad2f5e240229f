"""`auto` where the load, speed or part changes, beside MiniRocket and a spectrum baseline; and saved models."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import welch
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.measure import Figure, real_data, seconds
from gearfault_core import Dataset, FeatureSettings, SplitSettings, evaluate, load_dataset, train
from gearfault_core.diagnosis.methods import METHODS
from gearfault_core.diagnosis.model import UNKNOWN
from gearfault_core.diagnosis.model_file import model_bytes, parse_model
from gearfault_core.evaluation.task import Task, prepare_task
from gearfault_core.features.spectrum import standardised
from gearfault_core.machine import Machine, MountedBearing

PEER = [Path(__file__).parents[1] / ".venv-aeon/bin/python", "-P", Path(__file__).with_name("minirocket_peer.py")]
CWRU_BEARING = Machine(bearings=(MountedBearing("drive end", outer=3.585, inner=5.415, ball=4.7135, cage=0.398),))
BY_SIZE = {"split": SplitSettings("hold-out", "size"), "label": "part", "window": 12_000}
TASKS: tuple[tuple[str, dict[str, Any], Machine | None, float | None], ...] = (
    ("bearing-cwru", {"split": SplitSettings("train-on", "load")}, None, 0.985),
    ("bearing-hit", {"split": SplitSettings("hold-out", "shaft_rpm")}, None, 0.94),
    ("bearing-cwru", BY_SIZE, CWRU_BEARING, 0.75),
    # These took no part in the design of `auto`.
    ("bearing-hit", {"split": SplitSettings("train-on", "shaft_rpm")}, None, None),
    ("gear-three-states", {}, None, None),
)


def spectrum_baseline(task: Task) -> float:
    spectra = np.log(welch(standardised(task.windows.samples(range(len(task.windows)))[:, 0]))[1][:, 1:])
    model = make_pipeline(StandardScaler(), LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto"))
    right = (
        model.fit(spectra[x.train], task.labels[x.train]).predict(spectra[x.test]) == task.labels[x.test]
        for x in task.split.folds
    )
    return float(np.concatenate(list(right)).mean())


def minirocket(task: Task) -> dict[str, float]:
    rows = range(len(task.windows))
    with TemporaryDirectory() as scratch:
        np.savez(
            path := Path(scratch, "task.npz"),
            windows=standardised(task.windows.samples(rows)).astype("float32"),
            classes=np.unique(task.labels, return_inverse=True)[1],
            is_test=[np.isin(rows, fold.test) for fold in task.split.folds],
        )
        return json.loads(subprocess.run([*map(str, PEER), path], check=True, capture_output=True).stdout)


def unknowns(name: str, data: Dataset, column: str, *, has_targets: bool) -> Iterator[Figure]:
    """Each class is left out of training in turn, with each value of the column held out."""
    table, verdicts = data.table, []
    for label, value in product(table["label"].unique(), table[column].unique()):
        model, test = (
            train(data.select((table["label"] != label) & (table[column] != value))),
            data.select(table[column] == value),
        )
        verdicts.append(
            model.diagnose(test).recordings.assign(label=test.table["label"], is_new=test.table["label"] == label)
        )
    found = pd.concat(verdicts)
    is_unknown = found["verdict"].eq(UNKNOWN)
    given = found[~found["is_new"] & ~is_unknown]
    yield Figure(
        f"{name}: a new class is unknown", is_unknown[found["is_new"]].mean(), at_least=0.85 if has_targets else None
    )
    yield Figure(
        f"{name}: a known class is unknown", is_unknown[~found["is_new"]].mean(), at_most=0.05 if has_targets else None
    )
    yield Figure(f"{name}: verdicts on known classes are right", given["verdict"].eq(given["label"]).mean())
    yield Figure(f"{name}: their mean confidence", given["confidence"].mean())


def figures() -> Iterator[Figure]:
    for name, options, machine, target in TASKS:
        data, method = (
            load_dataset(real_data(name)),
            replace(METHODS["auto"], feature_settings=FeatureSettings(machine=machine)),
        )
        task = prepare_task(data, **options)
        title, peer = f"{name}, {task.split.name.partition(' in turn')[0]}", minirocket(task)
        yield Figure(f"{title}: auto", evaluate(data, method, **options).accuracy, at_least=target)
        yield Figure(f"{title}: MiniRocket", peer["accuracy"])
        yield Figure(f"{title}: spectrum", spectrum_baseline(task))
        (taken,) = seconds(partial(evaluate, data, method, **options))
        yield Figure(f"{title}: time over MiniRocket's", taken / peer["seconds"], "x", at_most=target and 0.5)
    for name, column in {"bearing-cwru": "load", "bearing-hit": "shaft_rpm"}.items():
        data = load_dataset(real_data(name))
        yield from unknowns(name, data, column, has_targets=name == "bearing-cwru")
        model, first = parse_model(model_bytes(train(data))), data.recordings[0]
        samples = np.resize(data.signals[0], round(10 * data.table["sample_rate_hz"][0]))
        ten_s = Dataset([replace(first, channels={data.channels[0][0]: samples})], data.table[:1])
        yield Figure(
            f"{name}: diagnosing 10 s", seconds(partial(model.diagnose, ten_s), repeats=5)[0], "s", at_most=0.2
        )
