"""CSV and other text tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

import numpy as np
import pandas as pd

from gearfault_core.arrays import Floats
from gearfault_core.errors import GearfaultError, listing
from gearfault_core.io.limits import MAX_CHANNELS, MAX_ROW_VALUES, check_limit
from gearfault_core.io.options import DECIMALS, SEPARATORS, ReadOptions
from gearfault_core.io.stated import stated_rates
from gearfault_core.io.table import Column, Data, Table
from gearfault_core.io.text.cells import MISSING, is_number, split_cells
from gearfault_core.io.text.layout import Layout, find_layout, row_form
from gearfault_core.io.text.parse import as_numbers, parse_columns
from gearfault_core.io.text.rows import Kind, RowForm
from gearfault_core.io.text.source import Line, Text
from gearfault_core.io.text.tidy import tidied

_MOST_CHANNEL_ROWS = 32
_SIDE_NOTE_ROWS = 200
_MOST_SETTINGS = 8
_SHOWN_LINES, _SHOWN_WIDTH = 8, 160


def read_delimited(data: Data, options: ReadOptions) -> Iterator[Table]:
    yield read_text(tidied(Text.of(data)), options)


def read_text(text: Text, options: ReadOptions) -> Table:
    form = row_form(text, options)
    if form.width > MAX_CHANNELS and options.shape in (None, "channels") and (turned := _turned(text, form)):
        table = read_text(turned, replace(options, separator="tab", first_line=None))
        return replace(table, layout="a channel a row", skipped="", first_lines=first_lines(text))
    check_limit(form.width, MAX_ROW_VALUES, "columns", "save one sample a row and one channel a column")
    layout = find_layout(text, form, options)
    values, joins = parse_columns(text, layout)
    columns, beside = _columns(values, layout)
    around = [*layout.above, *layout.below]
    notes = [split_cells(line, layout.separator) for line in around] + beside
    rates = [*stated_rates(around, layout.separator, layout.decimal), *stated_rates(list(map("\t".join, beside)))]
    filled = {column.position for column in columns}
    # A name further right than any row reaches heads a setting, not a column.
    empty = [x for i, x in enumerate(layout.names[: max(map(len, form.sample))], 1) if x and i not in filled]
    empty = [] if any(layout.units) or rates else empty
    separator = next(name for name, mark in SEPARATORS.items() if mark == layout.separator)
    decimal = next(name for name, mark in DECIMALS.items() if mark == layout.decimal)
    return Table(
        columns,
        rates=rates,
        notes=notes,
        gaps=joins,
        layout=f"{separator}-separated, decimal {decimal}",
        skipped=_describe_skipped(text, layout),
        first_lines=first_lines(text, layout.start),
        warnings=[*layout.warnings, *[f"Columns that are all but empty are left out: {listing(empty)}."] * bool(empty)],
    )


def first_lines(text: Text, data_start: int = 0) -> str:
    """Numbered, and with the first rows of data too if those come later."""
    shown: list[Line] = list(islice(text.lines_from(), _SHOWN_LINES))
    before = text.line_start(data_start - 1)
    shown += [line for line in islice(text.lines_from(before), 4) if line.start > shown[-1].start]
    return "\n".join(f"{text.line_number(x.start):>3}  {x.text[:_SHOWN_WIDTH].expandtabs(4)}" for x in shown)


def _turned(text: Text, form: RowForm) -> Text | None:
    """A few very long rows are channels, unless their first or last cells are labels."""
    lines = list(islice(text.lines_from(), _MOST_CHANNEL_ROWS + 1))
    if len(lines) > _MOST_CHANNEL_ROWS:
        return None
    rows = [row for line in lines if len(row := split_cells(line.text, form.separator)) > MAX_CHANNELS]
    has_decimals = not all(row[len(row) // 2].lstrip("-").isdigit() for row in rows)
    for edge in ([row[0] for row in rows], [row[min(form.width, len(row)) - 1] for row in rows]):
        can_be_labels = all(not is_number(cell) or (has_decimals and cell.isdigit()) for cell in edge)
        if can_be_labels and 1 < len(set(edge)) < len(edge):
            return None
    if not any(map(is_number, rows[0][1:-1])):  # a header
        return None
    return Text("\n".join(map("\t".join, zip_longest(*rows, fillvalue=""))).encode())


def _columns(values: Sequence[Floats | pd.Series], layout: Layout) -> tuple[list[Column], list[list[str]]]:
    """The table's columns, and the rows of any metadata that stands beside its first rows."""
    columns, beside = [], []
    for place, (cells, kind) in enumerate(zip(values, layout.kinds, strict=True)):
        if isinstance(cells, pd.Series) and kind is Kind.EMPTY:
            filled = np.flatnonzero(cells != "")
            numbers, is_bad = as_numbers(cells if filled.size else cells[:0], layout)
            is_channel = layout.names[place] and filled.size > _MOST_SETTINGS and not is_bad.any()
            if not filled.size or (filled[-1] < _SIDE_NOTE_ROWS and 2 * filled.size < len(cells) and not is_channel):
                beside.append(cells[:_SIDE_NOTE_ROWS].tolist())
                continue
            cells = cells if is_bad.any() or cells.isin(MISSING).all() else numbers
        elif kind is Kind.TEXT:
            _check_is_text(cells, layout, place)
        elif isinstance(cells, np.ndarray):
            cells.flags.writeable = False  # so that a recording need not copy it
        columns.append(Column(layout.names[place], cells, place + 1, layout.units[place]))
    return columns, [list(row) for row in zip(*beside, strict=True) if any(row)]


def _check_is_text(cells: pd.Series, layout: Layout, place: int) -> None:
    """Words in the middle of a channel must not pass all of it off as text."""
    some = cells[:: len(cells) // 200 + 1]
    if some[some.str.fullmatch(r"[+-]?\d*[.,]\d+([eE][+-]?\d+)?")].nunique() > max(len(some) / 2, 50):
        is_bad = as_numbers(cells, layout)[1]
        if is_bad.any():
            raise GearfaultError(
                f"Sample {is_bad.argmax() + 1:,} of column {place + 1} is '{cells.iloc[is_bad.argmax()][:40]}' where "
                "a plain number belongs; correct it, or leave such cells empty."
            )


def _describe_skipped(text: Text, layout: Layout) -> str:
    counts = {"above": len(layout.above) - layout.header_lines, "below": len(layout.below)}
    skipped = " and ".join(f"{count:,} {side}" for side, count in counts.items() if count)
    header = ("no header", "a header", "a header and units")[layout.header_lines]
    start = f"samples from line {text.line_number(layout.start):,}, with {header}"
    return f"{start}; lines skipped: {skipped or 'none'}"
