"""Which features and frequency bands tell the classes apart."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from gearfault_core.arrays import Array, Floats
from gearfault_core.data.windows import Windows
from gearfault_core.features.sets import FEATURE_SETS, FeatureSettings, describe_features


def separation(
    windows: Windows, features: Mapping[str, Floats], labels: Array, settings: FeatureSettings
) -> pd.DataFrame:
    """A row for each feature, in order: its `set` and `feature`, and the classes with its `highest` and `lowest` mean.

    `separation` is the share of its variance that lies between the classes. It describes all the data, and
    nothing is chosen by it.
    """
    tables = []
    for name, values in features.items():
        groups = pd.DataFrame(values).groupby(labels)
        means, total = groups.mean(), values.var(axis=0)
        between = np.average((means - values.mean(axis=0)) ** 2, axis=0, weights=groups.size())
        columns = {
            "set": FEATURE_SETS[name].title,
            "feature": describe_features(windows, name, settings),
            "separation": np.divide(
                between, total, out=np.zeros_like(total), where=total > 1e-20 * (values**2).mean(axis=0)
            ),
            "highest": means.idxmax().to_numpy(),
            "lowest": means.idxmin().to_numpy(),
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)
