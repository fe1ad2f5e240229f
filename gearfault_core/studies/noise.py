"""The RCMFDE paper's section 2.3: entropies of white and blue noise."""

from dataclasses import replace
from itertools import product
from time import perf_counter

import numpy as np
import pandas as pd

from gearfault_core.arrays import Floats
from gearfault_core.features.sets import ENTROPIES, FEATURE_SETS, FeatureSettings, class_curves
from gearfault_core.simulate.noise import COLOURS, coloured_noise
from gearfault_core.studies.result import Chart, Section
from gearfault_core.studies.trial import Trial

_SIGNALS = 50
_SWEEPS = {
    "N": ("Length N (Figure 3, Table 1)", (1000, 2000, 3000, 4000)),
    "m": ("Dimension m (Figure 4)", (2, 3, 4, 5)),
    "c": ("Classes c (Figure 5)", (5, 6, 7, 8)),
    "delay": ("Delay (Figure 6)", (1, 2, 3, 4)),
}


def noise_settings(trial: Trial) -> list[Section]:
    sections = []
    for setting, (title, values) in trial.runner.progress(list(_SWEEPS.items()), "Sweeping settings"):
        rows, curves = [], []
        for colour, value in product(COLOURS, values):
            settings = trial.method.feature_settings
            settings = settings if setting == "N" else replace(settings, **{setting: value})  # type: ignore[arg-type]
            entropy, seconds = _entropy(trial, colour, "rcmfde", settings, value if setting == "N" else trial.window)
            means = {"mean_entropy": entropy.mean(), "mean_spread": entropy.std(axis=0).mean()}
            rows.append({"noise": colour, setting: value, **means, "seconds": seconds})
            curves.append(_curve(entropy, f"{setting} = {value}", f"{colour} noise"))
        note = f"Mean and standard deviation over {_SIGNALS} signals, averaged over the scales. Seconds are for all."
        sections.append(Section(title, pd.DataFrame(rows), note, _charts(curves)))
    return sections


def noise_entropies(trial: Trial) -> list[Section]:
    rows, curves = [], []
    for name in ENTROPIES:
        title = FEATURE_SETS[name].title
        white, blue = both = [_entropy(trial, x, name, trial.method.feature_settings, trial.window)[0] for x in COLOURS]
        gap, spread = np.abs(white.mean(axis=0) - blue.mean(axis=0)), np.sqrt(np.var(both, axis=1).mean(axis=0))
        separation = np.divide(gap, spread, out=np.zeros_like(gap), where=spread > 0).mean()
        rows.append({"entropy": title, "separation": separation, "white_spread": white.std(axis=0).mean()})
        rows[-1]["blue_spread"] = blue.std(axis=0).mean()
        curves += [_curve(values, f"{colour} noise", title) for colour, values in zip(COLOURS, both, strict=True)]
    note = "Separation is the gap between the noises' means in standard deviations. All are averaged over the scales."
    return [Section("Three entropies of two noises (Figure 7)", pd.DataFrame(rows), note, _charts(curves))]


def _entropy(trial: Trial, colour: str, name: str, settings: FeatureSettings, samples: int) -> tuple[Floats, float]:
    """Every setting meets the same signals."""
    signals = coloured_noise(colour, _SIGNALS, samples, np.random.default_rng([trial.method.seed, COLOURS[colour]]))
    start = perf_counter()
    entropy = FEATURE_SETS[name].compute(signals, settings)
    return entropy, perf_counter() - start


def _curve(entropy: Floats, name: str, panel: str) -> pd.DataFrame:
    curve = class_curves(entropy, np.full(len(entropy), name)).assign(panel=panel)
    return curve.rename(columns={"class": "curve", "number": "scale", "mean": "entropy"})


def _charts(curves: list[pd.DataFrame]) -> tuple[Chart, ...]:
    data = pd.concat(curves, ignore_index=True)
    return (
        Chart("line", data, "scale", "entropy", "curve", "panel", "spread"),
        Chart("line", data, "scale", "spread", "curve", "panel"),
    )
