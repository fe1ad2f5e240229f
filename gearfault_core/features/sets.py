"""The feature sets that pages and commands offer, and computing one for a data set's windows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gearfault_core.arrays import Array, Floats
from gearfault_core.data.windows import Windows
from gearfault_core.dsp.filters import LowPass
from gearfault_core.errors import GearfaultError, check_integer, look_up
from gearfault_core.features.entropy import MAX_M, mfde, mpe, multivariate_rcmfde, rcmfde
from gearfault_core.features.spectrum import magnitude_spectrum
from gearfault_core.work import Progress, silent


@dataclass(frozen=True)
class FeatureSettings:
    """The first paper's choices. MPE has an `m` of its own, as two values have only two orders."""

    m: int = 2
    c: int = 6
    delay: int = 1
    scales: int = 25
    mpe_m: int = 3
    low_pass: LowPass | None = None
    """Applied to each window first."""

    def __post_init__(self) -> None:
        check_integer("mpe_m", self.mpe_m, 2, MAX_M)  # `mpe` would call it m, which is another setting here


@dataclass(frozen=True)
class FeatureSet:
    title: str
    compute: Callable[[Floats, FeatureSettings], Floats]
    """From ``(windows, channels, samples)`` to ``(windows, channels, features)``."""
    is_joint: bool = False
    """Whether it gives one set of features for all channels, as ``(windows, features)``."""
    has_mixed_units: bool = False
    """If so, each feature is standardised on the training windows before it is reduced."""


def _dispersion(entropy: Callable[..., Floats]) -> Callable[[Floats, FeatureSettings], Floats]:
    return lambda x, s: entropy(x, m=s.m, c=s.c, delay=s.delay, scales=s.scales)


FEATURE_SETS = {
    "rcmfde": FeatureSet("RCMFDE", _dispersion(rcmfde)),
    "mfde": FeatureSet("MFDE", _dispersion(mfde)),
    "mpe": FeatureSet("MPE", lambda x, s: mpe(x, m=s.mpe_m, delay=s.delay, scales=s.scales)),
    "mvrcmfde": FeatureSet("Multivariate RCMFDE", _dispersion(multivariate_rcmfde), is_joint=True),
    "spectrum": FeatureSet("Spectrum", lambda x, _: magnitude_spectrum(x)),
    "raw": FeatureSet("Raw window", lambda x, _: x),
}
SIGNAL_FEATURES = dict(FEATURE_SETS)
READY_MADE = "ready-made"
FEATURE_SETS[READY_MADE] = FeatureSet("Ready-made features", lambda x, _: x, has_mixed_units=True)
DEFAULT_FEATURES = "rcmfde"
ENTROPIES = ("rcmfde", "mfde", "mpe")


def batch_features(windows: Windows, batch: range, name: str, settings: FeatureSettings) -> Floats:
    if windows.dataset.feature_names and (name != READY_MADE or settings.low_pass):
        raise GearfaultError("The data is ready-made features, and this needs signals; give the recordings instead.")
    if name == READY_MADE and not windows.dataset.feature_names:
        raise GearfaultError("The data is signals; choose a feature set, or set its shape to features.")
    samples = windows.samples(batch)
    if settings.low_pass:
        samples = settings.low_pass.apply(samples, windows.sample_rate_hz)
    return FEATURE_SETS[name].compute(samples, settings).reshape(len(batch), -1)


def extract_features(
    windows: Windows,
    name: str = DEFAULT_FEATURES,
    settings: FeatureSettings = FeatureSettings(),
    *,
    progress: Progress = silent,
    compute: Callable[[Windows, range, str, FeatureSettings], Floats] = batch_features,
) -> Floats:
    """A row of features for each window, channel after channel. Nothing is fitted, so this may precede the split.

    `compute` lets a caller cache each batch.
    """
    batches = progress(windows.batches(), f"Computing {look_up('feature set', name, FEATURE_SETS).title}")
    return np.concatenate([compute(windows, batch, name, settings) for batch in batches])


def by_channel(windows: Windows, name: str, values: Floats) -> Floats:
    """A feature set's rows as ``(windows, channels, features)``; a joint set has one channel."""
    return values.reshape(len(values), 1 if FEATURE_SETS[name].is_joint else windows.channel_count, -1)


def feature_table(windows: Windows, features: dict[str, Floats]) -> pd.DataFrame:
    """A row for each window: its recording's row of the table, where it starts, and the named features."""
    columns = [windows.describe()]
    for name, values in features.items():
        _, channels, count = by_channel(windows, name, values).shape
        stems = [name] if channels == 1 else [f"{name}_ch{number + 1}" for number in range(channels)]
        names = windows.dataset.feature_names or [f"{stem}_{i + 1}" for stem in stems for i in range(count)]
        columns.append(pd.DataFrame(values, columns=names))
    table = pd.concat(columns, axis=1)
    return table.loc[:, ~table.columns.duplicated(keep="last")]


def class_curves(values: Floats, labels: Array) -> pd.DataFrame:
    """A row for each `class` and feature: its `number` from 1, and its `mean` and `spread` over the windows."""
    numbers = np.arange(1, values.shape[1] + 1)
    groups = ((name, values[labels == name]) for name in sorted(set(labels)))
    curves = ({"class": name, "number": numbers, "mean": x.mean(axis=0), "spread": x.std(axis=0)} for name, x in groups)
    return pd.concat(map(pd.DataFrame, curves), ignore_index=True)
