"""Dividing training windows so that validation imitates the change to come."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gearfault_core.arrays import Array, Floats, Indices
from gearfault_core.data.dataset import column_key
from gearfault_core.data.windows import Windows
from gearfault_core.sampling import deal_groups, groups_per_class, stretches

_MOST_PARTS = 4
_OTHER_SPEED = 1.05
_FEWEST_LEFT = 2


@dataclass(frozen=True, eq=False)
class Validation:
    name: str
    parts: Indices
    """For each window; one of -1 is never held out."""
    is_across_recordings: bool = True


def plan_validation(windows: Windows, labels: Array, rows: Indices, column: str | None, seed: int) -> Validation:
    """For these rows: by `column`, machine, speed, load or recording, whichever comes first that every class allows."""
    recordings, labels = windows.recording[rows], labels[rows]
    origins = windows.dataset.origins[recordings]
    for name, groups in (*_groupings(windows.dataset.table.iloc[recordings], column), ("recordings", origins)):
        if (fewest := min(groups_per_class(labels, groups).values())) < 2:
            continue
        parts = deal_groups(labels, groups, min(fewest, _MOST_PARTS), seed)
        counts = pd.crosstab(labels, parts)
        can_learn = (counts.sum(axis=1) - counts.max(axis=1)).min() >= _FEWEST_LEFT
        if can_learn and pd.Series(parts).groupby(origins).nunique().max() == 1:
            return Validation(f"unseen {name}", parts)
    return Validation("other stretches of the same recordings", stretches(labels, 3), is_across_recordings=False)


def _groupings(table: pd.DataFrame, column: str | None) -> Iterator[tuple[str, Array]]:
    spelling = {column_key(name): name for name in table}
    for wanted in filter(None, (column, "machine", "shaft_rpm", "speed", "load")):
        if (name := spelling.get(column_key(wanted))) and table[name].notna().all() and table[name].ne("").all():
            values = table[name].to_numpy()
            is_measured_speed = name == "shaft_rpm" and wanted != column
            yield ("speeds", speed_groups(values)) if is_measured_speed else (f"values of {name}", values.astype(str))


def speed_groups(speeds: Floats) -> Indices:
    """Runs at one set speed differ a little."""
    distinct, places = np.unique(speeds, return_inverse=True)
    return np.cumsum(np.r_[0, distinct[1:] > _OTHER_SPEED * distinct[:-1]])[places]
