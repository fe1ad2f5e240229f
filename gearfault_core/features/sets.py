"""The feature sets that pages and commands offer, and computing one for a data set's windows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gearfault_core.arrays import Floats
from gearfault_core.data.windows import Windows
from gearfault_core.errors import check_integer, look_up
from gearfault_core.features.entropy import MAX_M, mfde, mpe, rcmfde
from gearfault_core.work import Progress, silent


@dataclass(frozen=True)
class FeatureSettings:
    """The first paper's choices. MPE has an `m` of its own, as two values have only two orders."""

    m: int = 2
    c: int = 6
    delay: int = 1
    scales: int = 25
    mpe_m: int = 3

    def __post_init__(self) -> None:
        check_integer("mpe_m", self.mpe_m, 2, MAX_M)  # `mpe` would call it m, which is another setting here


@dataclass(frozen=True)
class FeatureSet:
    title: str
    compute: Callable[[Floats, FeatureSettings], Floats]


FEATURE_SETS = {
    "rcmfde": FeatureSet("RCMFDE", lambda x, s: rcmfde(x, m=s.m, c=s.c, delay=s.delay, scales=s.scales)),
    "mfde": FeatureSet("MFDE", lambda x, s: mfde(x, m=s.m, c=s.c, delay=s.delay, scales=s.scales)),
    "mpe": FeatureSet("MPE", lambda x, s: mpe(x, m=s.mpe_m, delay=s.delay, scales=s.scales)),
}
DEFAULT_FEATURES = "rcmfde"


def extract_features(
    windows: Windows,
    name: str = DEFAULT_FEATURES,
    settings: FeatureSettings = FeatureSettings(),
    *,
    progress: Progress = silent,
) -> Floats:
    """A row of features for each window. Nothing is fitted, so this may precede the split."""
    feature_set = look_up("feature set", name, FEATURE_SETS)
    batches = progress(windows.batches(), f"Computing {feature_set.title}")
    return np.concatenate([feature_set.compute(windows.samples(batch), settings) for batch in batches])


def feature_table(windows: Windows, features: dict[str, Floats]) -> pd.DataFrame:
    """A row for each window: its recording's row of the table, where it starts, and the named features."""
    described = windows.dataset.table.iloc[windows.recording].reset_index(drop=True)
    columns = [described, pd.DataFrame({"start_sample": windows.start})]
    for name, values in features.items():
        columns.append(pd.DataFrame(values).rename(columns=lambda i, name=name: f"{name}_{i + 1}"))
    table = pd.concat(columns, axis=1)
    return table.loc[:, ~table.columns.duplicated(keep="last")]
