"""CSV and other text tables with one sample a row."""

import io
import re
from unicodedata import normalize

import pandas as pd

from gearfault_core.arrays import Array
from gearfault_core.data.recording import Recording
from gearfault_core.errors import GearfaultError
from gearfault_core.io.columns import Column, recording_from_columns
from gearfault_core.io.layout import Layout, find_layout, not_a_number
from gearfault_core.io.text import MISSING, WHITESPACE, decode

_CELLS_ALL_EMPTY = re.compile(r'^[ "]*[\t,;|][ \t,;|"]*$', re.MULTILINE)
_FULL_WIDTH = re.compile("[\uff0b-\uff19]")


def read_delimited(name: str, data: bytes) -> Recording:
    text = decode(data).replace("\N{MINUS SIGN}", "-")
    if not text.isascii():
        text = _FULL_WIDTH.sub(lambda match: normalize("NFKC", match[0]), text)
    layout = find_layout(text)
    table = _parse(text, layout)
    is_missing = table.isna().to_numpy()
    if is_missing.all(axis=1).any():
        # A spreadsheet's empty row is no sample, but a row that says NaN is a missing one.
        table = _parse(_CELLS_ALL_EMPTY.sub("", text), layout)
    columns = [
        Column(layout.names[i], _values(table[i], text, layout), layout.units[i], position=i + 1)
        for i in table
        if layout.names[i] or not is_missing[:, i].all()
    ]
    return recording_from_columns(name, columns)


def _parse(text: str, layout: Layout) -> pd.DataFrame:
    # Not `skiprows`, which would pair a stray quote in a title with one far below.
    body = text.split("\n", layout.first_line)[-1]
    try:
        return pd.read_csv(
            io.BytesIO(body.encode()),
            sep=r"\s+" if layout.separator == WHITESPACE else layout.separator,
            decimal=layout.decimal,
            thousands=layout.thousands,
            names=range(len(layout.names)),
            dtype={i: "str" for i, numeric in enumerate(layout.is_numeric) if not numeric},
            na_values=MISSING,
            keep_default_na=False,
            skipinitialspace=True,
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        line = re.search(r"in line (\d+)", str(error))
        problem = f"Line {int(line[1]) + layout.first_line:,} has too many cells" if line else "A quote is not closed"
        raise GearfaultError(f"{problem}; correct or remove it.") from error


def _values(column: pd.Series, text: str, layout: Layout) -> Array:
    if not layout.is_numeric[column.name] or column.dtype.kind == "b":
        return column.to_numpy(dtype=object)
    if column.dtype.kind in "iuf":
        return column.to_numpy(dtype=float)
    # pandas met a cell that is no number. Spaces around it are harmless; anything else is the user's to see.
    cells = column.astype("str").str.strip()
    swapped = cells.str.replace(layout.thousands or "\0", "").str.translate(
        {ord(","): ".", ord("."): ","} if layout.decimal == "," else {}
    )
    numbers = pd.to_numeric(swapped, errors="coerce")
    bad = cells[numbers.isna() & cells.notna() & ~cells.isin(MISSING)]
    if bad.empty:
        return numbers.to_numpy(dtype=float)
    lines = text.split("\n")
    start = layout.first_line + bad.index[0]
    number = next((n for n in range(start, len(lines)) if bad.iloc[0] in lines[n]), start)
    raise not_a_number(number, bad.iloc[0])
