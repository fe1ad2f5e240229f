"""Finding the columns that describe a table's rows: their label, and their run, load or speed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gearfault_core.arrays import Indices
from gearfault_core.data.checks import is_operating_condition
from gearfault_core.data.dataset import value_key
from gearfault_core.io.table import Column
from gearfault_core.io.vocabulary import CONDITION, IDENTITY, STATE, SUMMARY, is_label_name, says, says_only, words

_SHORTEST_RECORDING = 32
_MOST_VALUES = 100
_HEAD = 2048


@dataclass(frozen=True, eq=False)
class Levels:
    """A column seen as categories."""

    column: Column
    codes: Indices
    values: list[str]

    @classmethod
    def of(cls, column: Column) -> "Levels":
        codes, values = pd.factorize(column.values, use_na_sentinel=False)
        if not column.is_text:
            return cls(column, codes, ["" if np.isnan(x) else f"{x:.15g}" for x in values])
        merged, _ = pd.factorize(np.array(list(map(value_key, values)), dtype=object))
        return cls(column, merged[codes], list(values[np.unique(merged, return_index=True)[1]]))

    @cached_property
    def changes(self) -> Indices:
        return np.flatnonzero(self.codes[1:] != self.codes[:-1]) + 1

    @property
    def is_in_blocks(self) -> bool:
        """Whether it varies, in runs long enough to be recordings."""
        runs = np.diff([0, *self.changes, len(self.codes)]) if len(self.changes) < len(self.codes) / 16 else [0]
        return len(self.values) > 1 and bool(np.median(runs) >= _SHORTEST_RECORDING)

    def follows(self, other: "Levels") -> bool:
        """Whether it varies, and the other's value fixes its own, as with a label's numeric twin."""
        first = np.zeros(len(other.values), dtype=self.codes.dtype)
        first[other.codes] = self.codes
        return len(self.values) > 1 and bool((first[other.codes] == self.codes).all())


def find_levels(columns: Sequence[Column]) -> list[Levels]:
    """Of the text columns, and of the numeric ones that have few values or number the recordings."""
    few = (c for c in columns if c.is_text or len(np.unique(c.values[:_HEAD])) <= min(_MOST_VALUES, len(c.values) / 2))
    found = map(Levels.of, few)
    return [x for x in found if x.column.is_text or len(x.values) <= _MOST_VALUES or says(IDENTITY, x.column.name)]


def find_label(levels: Sequence[Levels], edges: Sequence[Column], *, may_be_rows: bool) -> Levels | None:
    """By name; else text with few values; else a few small whole numbers, in blocks or at an edge."""

    def evidence(x: Levels) -> int:
        name, is_few = x.column.name, 1 < len(x.values) <= min(_MOST_VALUES, len(x.codes) / 2)
        is_small = all(value.lstrip("-").isdigit() and len(value) < 3 for value in x.values)
        is_text = x.column.is_text and not all(value.lstrip("-").isdigit() for value in x.values)
        if is_label_name(name) and len(x.values) <= _MOST_VALUES:
            return 6 + is_text + 2 * (words(name) in ("label", "class"))
        is_shuffled = len(x.changes) > len(x.codes) / 4
        if not is_few or "" in x.values or not (may_be_rows or x.is_in_blocks or (is_shuffled and says(STATE, name))):
            return 0
        if says(STATE, name) or (name == "y" and is_small and len(x.values) <= 10 and bool(edges)):
            return 4 + is_text
        if any(says(kind, name) for kind in (IDENTITY, CONDITION, SUMMARY)) or is_operating_condition(name):
            return 0
        # A trigger is a few whole numbers too, but comes back to them.
        is_sorted = len(x.changes) == len(x.values) - 1 and bool(edges)
        return 3 if is_text else is_small * (is_sorted + (x.column in edges and (may_be_rows or is_sorted)))

    best = max(levels, key=evidence, default=None)
    return best if best and evidence(best) else None


def stacked_by(levels: Sequence[Levels], label: Levels | None) -> list[Levels]:
    """The columns that describe stacked recordings. A recording ends wherever one of them changes."""
    found = [
        x
        for x in levels
        if x is label
        or (x.is_in_blocks and says(IDENTITY, x.column.name))
        or (label and x.is_in_blocks and x.column.is_text and "" not in x.values)
        or (label and len(label.values) > 1 and x.is_in_blocks and says(CONDITION, x.column.name) and _is_setting(x))
    ]
    ends = np.concatenate([[], *(x.changes for x in found)])
    return [x for x in levels if x in found or (len(x.changes) and np.isin(x.changes, ends).all())]


def rows_described_by(levels: Sequence[Levels], label: Levels | None) -> list[Levels]:
    """The columns that are no feature or sample, in a table with an example a row."""

    def describes(x: Levels) -> bool:
        name = x.column.name
        if x.column.is_text:  # a name for each row says nothing of where the rows came from
            return len(x.values) <= len(x.codes) / 2 or says_only(IDENTITY, name)
        return says(CONDITION, name) or says(IDENTITY, name) or (bool(label and x.follows(label))) or _is_setting(x)

    return [x for x in levels if x is label or describes(x)]


def _is_setting(levels: Levels) -> bool:
    """A set load or speed keeps a few values for long. A measured one wanders."""
    runs = np.diff([0, *levels.changes, len(levels.codes)])
    return 1 < len(levels.values) <= 20 and runs.min() >= max(8, np.median(runs) / 10)
