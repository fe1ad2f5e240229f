"""Giving each of a table's columns its role, and the table its shape."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gearfault_core.errors import GearfaultError, listing
from gearfault_core.io.limits import MAX_CHANNELS, check_limit
from gearfault_core.io.meaning.clocks import CLOCK_ROLE, TIME_ROLE, Clock, clock_of, find_clocks
from gearfault_core.io.meaning.labels import Levels, find_label, find_levels, rows_described_by, stacked_by
from gearfault_core.io.options import NO_COLUMN, ReadOptions
from gearfault_core.io.stated import described, stated_by_value
from gearfault_core.io.table import Column, StatedRate, Table
from gearfault_core.io.vocabulary import SENSOR, SUMMARY, says, says_only, words

_EDGE_COLUMNS = 16
_SHORTEST_WINDOW = 64
_WIDE = 12
_SHORTEST_STACKED = 500
_BY_ROWS = ("windows", "features")
_CHANNEL_NAME = re.compile(r"acc|vib|sensor|\bch|^[a-z] ?\d?$")


@dataclass(frozen=True, eq=False)
class Roles:
    shape: str
    values: list[Column]
    """The channels, or each row's samples or features."""
    clock: Clock | None
    label: Levels | None
    descriptors: list[Levels]
    """With the label."""
    others: dict[Column, str]
    """The role of each column that is not among `values`."""
    rates: list[StatedRate]


def assign_roles(table: Table, options: ReadOptions) -> Roles:
    table = replace(table, columns=described(table.columns, table.notes))
    columns, rows = list(table.columns), max(len(column.values) for column in table.columns)
    if table.is_all_channels:
        return Roles("channels", columns, None, None, [], {}, list(table.rates))
    time, named_label = (
        table.column_named(name) if name not in (None, NO_COLUMN) else None
        for name in (options.time_column, options.label_column)
    )
    fixed = [*map(table.column_named, options.keep), time, named_label]
    # In a wide table, what describes the rows stands at either end.
    ends = {*columns[:_EDGE_COLUMNS], *columns[-_EDGE_COLUMNS:]}
    open_ = [c for c in columns if (len(columns) <= MAX_CHANNELS or c in ends or c.is_text) and c not in fixed]
    others, clock = find_clocks(open_, columns[0])
    if options.time_column:
        others = {column: CLOCK_ROLE if role == TIME_ROLE else role for column, role in others.items()}
        others, clock = (others | {time: TIME_ROLE}, clock_of(time)) if time else (others, None)
    levels = find_levels([c for c in open_ if c not in others and len(c.values) == rows])
    rates = list(table.rates)
    for x in [x for x in levels if len(x.values) == 1 and not x.column.is_text]:
        if stated := stated_by_value(x.column.name, x.column.values[0]):
            rates, others[x.column] = rates + stated, "sample rate"
            levels.remove(x)
    rest = [c for c in columns if c not in others]
    is_timed = clock is not None and clock.is_of_samples
    label = Levels.of(named_label) if named_label else None
    if options.label_column is None and options.shape != "channels" and len(rest) > 1:
        may_be_rows = not is_timed and (len(rest) > _WIDE or _has_summary_names(rest, True))
        label = find_label(levels, _edges_among_decimals(rest), may_be_rows=may_be_rows or options.shape in _BY_ROWS)
    levels += [label] if label and named_label else []
    numeric = [c for c in rest if not c.is_text and not (label and c is label.column)]
    shape = options.shape or _find_shape(columns, numeric, label, rows, is_timed=is_timed)
    if shape in _BY_ROWS:
        descriptors, clock = _rows_descriptors(columns, levels, label), None
    else:
        descriptors = [] if options.shape == "channels" and not label else stacked_by(levels, label)
        shape = "stacked" if any(len(x.values) > 1 for x in descriptors) else "channels"
    others |= {x.column: "label" if x is label else "describes the rows" for x in descriptors}
    _check_not_woven([x for x in levels if x not in descriptors and shape == "channels"])
    others |= {c: "text" for c in rest if c.is_text and c not in others}
    values = [c for c in columns if c not in others]
    if not values:
        raise GearfaultError("It holds no signal, only time, counters or text; export it with a column of samples.")
    if shape in ("channels", "stacked"):
        check_limit(len(values), MAX_CHANNELS, "channels", "set the shape to windows if each row is one")
        values = described(values, table.notes)
    return Roles(shape, values, clock, label, descriptors, others, rates)


def _edges_among_decimals(columns: Sequence[Column]) -> list[Column]:
    """Whole numbers stand out as labels only where the samples are not whole, or have many more values."""
    middle = columns[
        len(columns) // 2 if len(columns) > 2 else 0 if len(np.unique(columns[0].values[:999])) > 99 else 1
    ]
    stands_out = (
        middle.is_text or np.nansum(middle.values[:999] % 1) or np.nanmax(np.abs(middle.values), initial=0) > 99
    )
    return [columns[0], columns[-1]] if stands_out else []


def _check_not_woven(levels: Sequence[Levels]) -> None:
    """Rows of several sensors would be read as one signal."""
    for x in levels:
        is_few = 1 < len(x.values) <= min(16, len(x.codes) / 4) and "" not in x.values
        if (
            is_few
            and len(x.changes) > len(x.codes) / 3
            and (x.column.is_text or says_only(SENSOR, x.column.name.removesuffix("id")))
        ):
            raise GearfaultError(
                f"Its rows switch irregularly between {listing(x.values, 3)} in '{x.column.title}'; sort them by "
                "that column, or set it as the label column."
            )


def _find_shape(
    columns: Sequence[Column], numeric: list[Column], label: Levels | None, rows: int, *, is_timed: bool
) -> str:
    if _exported_descriptors(columns) or (not is_timed and _has_summary_names(numeric, label is not None)):
        return "features"
    is_wide = len(numeric) > MAX_CHANNELS and (not is_timed or rows < len(numeric))
    if is_wide or (label and len(numeric) >= _SHORTEST_WINDOW and not (is_timed and label.is_in_blocks)):
        return "features" if _differ_in_kind(numeric) else "windows"
    if is_timed:
        return "channels"
    if label and len(label.values) > 1:
        is_short = rows / (len(label.changes) + 1) < _SHORTEST_STACKED and len(numeric) > 3
        has_channel_names = all(_CHANNEL_NAME.search(words(column.name)) for column in numeric)
        if not label.is_in_blocks or _differ_in_kind(numeric) or (is_short and not has_channel_names):
            return "features"
    return "windows" if _SHORTEST_WINDOW <= len(numeric) > rows / 4 else "channels"


def _has_summary_names(columns: Sequence[Column], is_labelled: bool) -> bool:
    names = [column.name for column in columns[:MAX_CHANNELS]]
    is_numbered = is_labelled and len(names) > _WIDE and sum(bool(re.fullmatch(r"[fF]_?\d+", x)) for x in names) > _WIDE
    summaries = sum(says(SUMMARY, re.sub(r"[(\[].*", "", name)) for name in names)
    return is_numbered or (summaries > 1 and 2 * summaries >= len(names))


def _differ_in_kind(columns: Sequence[Column]) -> bool:
    """Features have sizes of their own, and most keep one sign. Samples share a size, and swing about zero."""
    some = columns[:: -(-len(columns) // 100)]
    rows = min(1000, *(len(column.values) for column in some))
    block = np.nan_to_num([column.values[:rows] for column in some], posinf=0, neginf=0)
    spread = np.ptp(block / 2, axis=1)
    low, high = np.quantile(spread[spread > 0], [0.1, 0.9]) if spread.any() else (1, 1)
    is_one_signed = (block >= 0).all(axis=1) | (block <= 0).all(axis=1)
    return len(columns) >= 8 and bool(high > 100 * low and is_one_signed.mean() > 0.6)


def _exported_descriptors(columns: Sequence[Column]) -> list[Column]:
    """In a table that `gearfault features` wrote, everything before `start_sample`."""
    names = [words(column.name) for column in columns[:MAX_CHANNELS]]
    return list(columns[: names.index("start sample")]) if "start sample" in names else []


def _rows_descriptors(columns: Sequence[Column], levels: list[Levels], label: Levels | None) -> list[Levels]:
    if exported := _exported_descriptors(columns):
        return [label if label and label.column is column else Levels.of(column) for column in exported]
    return rows_described_by(levels, label)
