"""Having pandas parse a text table whose layout is known: in blocks, on all cores."""

import io
import re
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from gearfault_core.arrays import Floats
from gearfault_core.errors import GearfaultError
from gearfault_core.io.text.cells import MISSING, NOTHING, WHITESPACE, is_comment, line_number, not_a_number
from gearfault_core.io.text.layout import Layout
from gearfault_core.io.text.rows import Kind
from gearfault_core.work import thread_map

_BLOCK_BYTES = 2 << 20
_BLOCK_BYTES_A_COLUMN = 8192
_CELLS_ALL_EMPTY = re.compile(rb'^[ "]*[\t,;|][ \t,;|"]*$', re.MULTILINE)


def parse_columns(text: bytes, layout: Layout) -> tuple[list[Floats | pd.Series], list[int]]:
    """Each column's numbers or text, and the rows at which the header stood again, as where files were joined."""
    blocks = thread_map(partial(_parse_block, text, layout), list(_blocks(text, layout)))
    firsts = np.cumsum([0, *(len(columns[0]) for columns, _ in blocks)])
    joins = [int(first + row) for first, (_, rows) in zip(firsts, blocks, strict=False) for row in rows]
    columns = []
    for kind in layout.kinds:
        pieces = [block.pop(0) for block, _ in blocks]  # freed as they are joined
        columns.append(np.concatenate(pieces) if kind is Kind.NUMBER else pd.concat(pieces, ignore_index=True))
    return columns, [row for row in joins if 0 < row < firsts[-1]]


def _blocks(text: bytes, layout: Layout) -> Iterator[range]:
    size, start = max(_BLOCK_BYTES, _BLOCK_BYTES_A_COLUMN * len(layout.kinds)), layout.start
    while start < layout.end:
        end = text.find(b"\n", start + size, layout.end) + 1 or layout.end
        if text.find(b'"', start, end) >= 0 and text.count(b'"', start, end) % 2:  # inside a cell of several lines
            end = text.find(b"\n", text.find(b'"', end) + 1 or layout.end, layout.end) + 1 or layout.end
        yield range(start, end)
        start = end


def _parse_block(text: bytes, layout: Layout, span: range) -> tuple[list[Floats | pd.Series], list[int]]:
    block = text[span.start : span.stop].rstrip(b"\0\x1a")
    try:
        columns = _read(block, layout, float)
        numbers = [x for x, kind in zip(columns, layout.kinds, strict=True) if kind is Kind.NUMBER]
        if np.isnan(numbers[0]).any() and np.isnan(numbers).all(axis=0).any():
            # A spreadsheet's empty row is no sample, but a row that says NaN is a missing one.
            columns = _read(_CELLS_ALL_EMPTY.sub(b"", block), layout, float)
        return columns, []
    except ValueError:
        return _parse_carefully(block.split(b"\n"), layout, line_number(text, span.start))


def _read(block: bytes, layout: Layout, number_type: type | str) -> list[Floats | pd.Series]:
    places = range(len(layout.kinds))
    numeric = [i for i in places if layout.kinds[i] is Kind.NUMBER]
    # pandas would take the extra cells of a long first row for an index, so a full row goes first.
    first_row = layout.separator.join("0" * len(places)).encode() + b"\n"
    is_plain = len(numeric) == len(places) and number_type is float
    table = pd.read_csv(
        io.BytesIO(first_row + block),
        sep=r"\s+" if layout.separator == WHITESPACE else layout.separator,
        decimal=layout.decimal,
        thousands=layout.thousands,
        header=None,
        dtype=float if is_plain else dict.fromkeys(places, "str") | dict.fromkeys(numeric, number_type),
        na_values=MISSING if is_plain else dict.fromkeys(numeric, MISSING),
        keep_default_na=False,
        skipinitialspace=True,
        low_memory=False,
    )
    return [
        column.to_numpy()[1:] if column.dtype.kind == "f" else column.iloc[1:].fillna("").str.strip()
        for _, column in table.items()
    ]


def _parse_carefully(lines: list[bytes], layout: Layout, first: int) -> tuple[list[Floats | pd.Series], list[int]]:
    """For a block with something other than numbers in it: leave out what is harmless, and name anything else."""
    repeats = {line.encode() for line in layout.above}
    kept: dict[int, bytes] = {}
    joins = []
    for number, line in enumerate(lines, first):
        if line in repeats:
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
