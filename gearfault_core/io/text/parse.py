"""Having pandas parse a text table whose layout is known: in blocks, on all cores."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd

from gearfault_core.arrays import Floats
from gearfault_core.errors import GearfaultError
from gearfault_core.io.text.cells import MISSING, WHITESPACE, is_comment, not_a_number
from gearfault_core.io.text.layout import Layout
from gearfault_core.io.text.rows import Kind
from gearfault_core.io.text.source import NOTHING, Text
from gearfault_core.work import thread_map

_BLOCK_BYTES = 4 << 20
_BLOCK_BYTES_A_COLUMN = 8192
_CELLS_ALL_EMPTY = re.compile(rb'\n(?:[ "]*[\t,;|][ \t,;|"]*\r?(?:\n|\Z))+')
_MOST_COLUMNS_ONE_BY_ONE = 64
_MOST_EMPTY_ROWS = 10  # more on end are samples that were lost


def parse_columns(text: Text, layout: Layout) -> tuple[list[Floats | pd.Series], list[int]]:
    """Each column's numbers or text, and the rows after a break: a repeated header, or many empty rows."""
    spans = list(_blocks(text, layout))
    room = np.cumsum([0, *thread_map(text.count_lines, spans)])
    # Each block goes straight to its place, so that no sample is held twice.
    numbers = {place: np.empty(room[-1]) for place, kind in enumerate(layout.kinds) if kind is Kind.NUMBER}

    def parse(number: int) -> tuple[range, dict[int, pd.Series], list[int]]:
        columns, joins = _parse_block(text, layout, spans[number])
        rows = range(room[number], room[number] + len(columns[0]))
        if rows.stop > room[number + 1]:
            raise GearfaultError("Its lines end in different ways; open it in an editor and save it again.")
        for place, values in numbers.items():
            values[rows.start : rows.stop] = columns[place]
        return rows, {place: x for place, x in enumerate(columns) if place not in numbers}, joins

    rows, texts, joins = zip(*thread_map(parse, range(len(spans))), strict=True)
    firsts = np.cumsum([0, *map(len, rows)])
    if firsts[-1] < room[-1]:  # some lines were empty
        for place, values in numbers.items():
            numbers[place] = np.concatenate([values[x.start : x.stop] for x in rows])
    columns = numbers | {place: pd.concat([x[place] for x in texts], ignore_index=True) for place in texts[0]}
    every_join = [int(first + row) for first, inside in zip(firsts, joins, strict=False) for row in inside]
    return [columns[place] for place in sorted(columns)], [row for row in every_join if 0 < row < firsts[-1]]


def _blocks(text: Text, layout: Layout) -> Iterator[range]:
    size, start = max(_BLOCK_BYTES, _BLOCK_BYTES_A_COLUMN * len(layout.kinds)), layout.start
    has_text = any(kind in (Kind.TEXT, Kind.EMPTY) for kind in layout.kinds)
    while start < layout.end:
        end = min(text.line_end(start + size), layout.end)
        if has_text and text.data[start:end].count(b'"') % 2:  # inside a cell of several lines
            end = min(text.line_end(text.data.find(b'"', end) + 1 or layout.end), layout.end)
        yield range(start, end)
        start = end


def _parse_block(text: Text, layout: Layout, span: range) -> tuple[list[Floats | pd.Series], list[int]]:
    """In the quickest way that can: most blocks hold nothing but numbers."""
    block = text.utf8(span.start, span.stop).rstrip(b"\0\x1a")
    with suppress(ValueError):
        return _read_clean(block, layout), []
    # A spreadsheet's empty row is no sample, but a row that says NaN is a missing one.
    if all(run.count(b"\n") <= _MOST_EMPTY_ROWS for run in _CELLS_ALL_EMPTY.findall(b"\n" + block)):
        with suppress(ValueError):
            return _read(_CELLS_ALL_EMPTY.sub(b"\n", b"\n" + block), layout, float), []
    return _parse_carefully(block.splitlines(), layout, text.line_number(span.start))


def _read_clean(block: bytes, layout: Layout) -> list[Floats | pd.Series]:
    """Fails on a missing value or a row of another width. pandas is three times as quick at text if it infers it."""
    types = {i: float if x is Kind.NUMBER else "category" for i, x in enumerate(layout.kinds) if x is not Kind.STAMP}
    is_plain = set(layout.kinds) == {Kind.NUMBER}
    is_spaced = not is_plain and b'"' in block
    table = _read_csv(block, layout, dtype=float if is_plain else types, na_filter=False, skipinitialspace=is_spaced)
    texts = (x.cat.categories if x.dtype == "category" else x for i, x in table.items() if types.get(i) is not float)
    # Among categories too, pandas would make a number of 007.
    if len(table.columns) != len(layout.kinds) or (not is_plain and any(x.dtype != "str" for x in texts)):
        raise ValueError("not clean")
    return list(table.to_numpy().T) if is_plain and len(types) > _MOST_COLUMNS_ONE_BY_ONE else _columns(table)


def _read(block: bytes, layout: Layout, number_type: type | str) -> list[Floats | pd.Series]:
    types = {i: number_type if kind is Kind.NUMBER else "str" for i, kind in enumerate(layout.kinds)}
    missing = {i: MISSING for i, kind in enumerate(layout.kinds) if kind is Kind.NUMBER}
    first_row = layout.separator.join("0" * len(types)).encode() + b"\n"  # pandas takes the width from it
    options = {"dtype": types, "na_values": missing, "keep_default_na": False, "skipinitialspace": True}
    return _columns(_read_csv(first_row + block, layout, **options).iloc[1:])


def _read_csv(block: bytes, layout: Layout, **options: object) -> pd.DataFrame:
    separator = r"\s+" if layout.separator == WHITESPACE else layout.separator
    marks = {"sep": separator, "decimal": layout.decimal, "thousands": layout.thousands}
    return pd.read_csv(io.BytesIO(block), header=None, low_memory=False, **marks, **options)


def _columns(table: pd.DataFrame) -> list[Floats | pd.Series]:
    return [x.to_numpy() if x.dtype.kind == "f" else x.astype("str").fillna("").str.strip() for _, x in table.items()]


def _parse_carefully(lines: list[bytes], layout: Layout, first: int) -> tuple[list[Floats | pd.Series], list[int]]:
    """For a block with something other than numbers in it: leave out what is harmless, and name anything else."""
    repeats = {line.encode() for line in layout.above}
    kept: dict[int, bytes] = {}
    joins, empty_rows = [], 0
    for number, line in enumerate(lines, first):
        empty_rows = 0 if line.strip(NOTHING) else empty_rows + bool(line.strip())
        if line in repeats or empty_rows >= _MOST_EMPTY_ROWS:
            joins.append(len(kept))
        elif line.strip(NOTHING) and not is_comment(line.decode()):
            kept[number] = line
    numbers = list(kept)
    try:
        columns = _read(b"\n".join(kept.values()), layout, "str")
    except pd.errors.ParserError as error:
        found = re.search(r"in line (\d+)", str(error))
        problem = f"Line {numbers[int(found[1]) - 2]:,} has too many cells" if found else "A quote is not closed"
        raise GearfaultError(f"{problem}; correct or remove it.") from error
    for place, kind in enumerate(layout.kinds):
        if kind is Kind.NUMBER:
            cells = pd.Series(columns[place])
            columns[place], is_bad = as_numbers(cells, layout)
            if is_bad.any():
                raise not_a_number(numbers[is_bad.argmax()], cells.iloc[is_bad.argmax()])
    return columns, list(dict.fromkeys(joins))


def as_numbers(cells: pd.Series, layout: Layout) -> tuple[Floats, Floats]:
    """The cells' values, and which are neither numbers nor missing. A column may have a decimal mark of its own."""
    plain = cells.str.replace(layout.thousands, "") if layout.thousands else cells
    other = "." if layout.decimal == "," else ","
    with_other = plain[plain.str.contains(other, regex=False)]
    if len(with_other) and with_other.str.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}").all():
        plain = plain.str.replace(other, "?")  # decimals or thousands
    numbers = pd.to_numeric(plain.str.replace(",", "."), errors="coerce").to_numpy(dtype=float)
    return numbers, np.isnan(numbers) & ~cells.isin(MISSING).to_numpy()
