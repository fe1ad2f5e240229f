"""The MLDA paper's sections 6 and 7: noise, the distance coefficient, the low-pass, and the rival manifolds."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from gearfault_core.diagnosis.methods import Method
from gearfault_core.dsp.filters import LowPass
from gearfault_core.errors import GearfaultError
from gearfault_core.evaluation.task import Task
from gearfault_core.features.sets import FEATURE_SETS
from gearfault_core.simulate.noise import with_noise
from gearfault_core.studies.result import Chart, Section
from gearfault_core.studies.trial import SCORE_NOTE, Trial

_FEATURES = ("raw", "spectrum")  # the paper's, and the default here
_SNRS_DB = (None, 40, 20, 0, -20, -30, -40)
_CHOSEN = "chosen"
_COEFFICIENT_NOTE = f"{SCORE_NOTE} '{_CHOSEN}' is the coefficient that validation inside the training windows picks."


def snr(trial: Trial) -> list[Section]:
    tables: dict[str, list[pd.DataFrame]] = {name: [] for name in _FEATURES}
    for task, snr_db in trial.runner.progress(list(product(trial.tasks(0.75), _SNRS_DB)), "Adding noise"):
        noisy = task if snr_db is None else _with_noise(task, snr_db, trial.method.seed)
        about = {"added_noise": "none" if snr_db is None else f"{snr_db} dB"}
        for name, parts in tables.items():
            parts.append(trial.scores(noisy, _sweep(_mlda(trial, name), (0.7, 0.85, 0.96, 1.15, 1.32), about)))
    title = "accuracy against SNR and distance coefficient (Table 1)"
    return [_sweep_section(name, title, parts, "added_noise") for name, parts in tables.items()]


def low_pass(trial: Trial) -> list[Section]:
    chosen = trial.method.feature_settings.low_pass or LowPass()
    chosen.sections(trial.task.windows.sample_rate_hz)  # refused before any work is done
    sections = []
    for name in _FEATURES:
        variants = []
        for words, option in {"none": None, f"{chosen.pass_hz:,.6g} Hz": chosen}.items():
            method = _mlda(trial, name)
            method = replace(method, feature_settings=replace(method.feature_settings, low_pass=option))
            variants += _sweep(method, (0.77, 0.87, 0.97, 1.07, 1.15), {"low_pass": words})
        parts = [trial.scores(task, variants) for task in trial.tasks(0.5)]
        sections.append(_sweep_section(name, "with and without the low-pass (Table 3)", parts, "low_pass"))
    return sections


def manifolds(trial: Trial) -> list[Section]:
    sections, settings = [], trial.method.feature_settings
    if settings.low_pass is None:
        try:
            LowPass().sections(trial.task.windows.sample_rate_hz)
            settings = replace(settings, low_pass=LowPass())
        except GearfaultError as error:
            trial.warnings.append(f"Unlike the paper's, these signals are not filtered. {error}")
    for name in _FEATURES:
        mlda = replace(_mlda(trial, name), feature_settings=settings)
        variants = [
            ({"reducer": title}, replace(mlda, reducer_settings=replace(mlda.reducer_settings, use_centroids=option)))
            for title, option in {"MLDA": False, "MLDA on centroids": True}.items()
        ]
        for reducer, count in product(("lle", "lpp", "le"), (6, 12, 24)):
            rival = replace(mlda, reducer=reducer, reducer_settings=replace(mlda.reducer_settings, neighbours=count))
            variants.append(({"reducer": f"{rival.titles['reducer']}, {count} neighbours"}, rival))
        table = pd.concat([trial.scores(task, variants) for task in trial.tasks(0.5)], ignore_index=True)
        data = table.assign(family=table["reducer"].str.extract(r"(\w+)", expand=False))
        chart = Chart("bar", data, "reducer", "accuracy", "family", "split", "spread")
        note = f"{SCORE_NOTE} The paper gives each rival's best setting, so three are shown."
        sections.append(Section(f"{mlda.titles['features']}: softmax after each (Table 4)", table, note, (chart,)))
    return sections


def _mlda(trial: Trial, features: str) -> Method:
    return replace(trial.method, features=features, reducer="mlda", classifier="softmax")


def _sweep(method: Method, coefficients: Sequence[float], about: dict[str, str]) -> list[tuple[dict[str, str], Method]]:
    return [
        (
            {**about, "coefficient": f"{x:g}" if x else _CHOSEN},
            replace(method, reducer_settings=replace(method.reducer_settings, distance_coefficient=x)),
        )
        for x in (*coefficients, None)
    ]


def _sweep_section(features: str, title: str, parts: list[pd.DataFrame], varied: str) -> Section:
    """The table has a column of accuracies for each coefficient, as the paper's do."""
    scores = pd.concat(parts, ignore_index=True)
    rows = [
        {
            "split": split,
            varied: value,
            **dict(zip(group["coefficient"], group["accuracy"], strict=True)),
            "spread": group["spread"].iloc[-1],
            "problem": max(group["problem"]),
        }
        for (split, value), group in scores.groupby(["split", varied], sort=False)
    ]
    chart = Chart("line", scores, varied, "accuracy", "coefficient", "split")
    if scores[varied].nunique() < scores["coefficient"].nunique():
        chart = replace(chart, x="coefficient", colour=varied)
    note = f"{_COEFFICIENT_NOTE} The spread is that column's."
    return Section(f"{FEATURE_SETS[features].title}: {title}", pd.DataFrame(rows), note, (chart,))


def _with_noise(task: Task, snr_db: float, seed: int) -> Task:
    """Added after the split was made, as noise would hide copies from it.

    Every recording is brought to one level first: the noise's own would tell a loud class from a quiet one.
    """
    rng = np.random.default_rng(seed)
    spreads = (np.std(x, axis=-1, keepdims=True, where=np.isfinite(x)) for x in task.windows.signals)
    levelled = (x / np.where(spread > 0, spread, 1) for x, spread in zip(task.windows.signals, spreads, strict=True))
    signals = tuple(with_noise(x, snr_db, rng) for x in levelled)
    return replace(task, windows=replace(task.windows, signals=signals, alteration=f"{snr_db} dB, seed {seed}"))
