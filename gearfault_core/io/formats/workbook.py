"""Excel and OpenDocument workbooks. Each sheet is read as a text table, with its titles, units and footers."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from python_calamine import CalamineWorkbook, SheetTypeEnum

from gearfault_core.errors import GearfaultError
from gearfault_core.io.archive import open_zip
from gearfault_core.io.limits import MAX_SHEET_CELLS, check_limit
from gearfault_core.io.options import ReadOptions
from gearfault_core.io.table import Table
from gearfault_core.io.text.delimited import first_lines, read_text
from gearfault_core.io.text.source import Text


def read_workbook(data: bytes, options: ReadOptions) -> Iterator[Table]:
    for name, text, is_one_column in sheets_as_text(data):
        try:
            # A CSV pasted into one column still has its own separators.
            table = read_text(text, options if is_one_column else replace(options, separator="tab"))
            yield replace(table, section=name, layout=f"sheet '{name}'")
        except GearfaultError as error:
            yield Table([], name, first_lines=first_lines(text), problem=str(error))


def sheets_as_text(data: bytes) -> Iterator[tuple[str, Text, bool]]:
    """Each sheet that is not empty: its name, its cells between tabs, and whether it has but one column."""
    if data.startswith(b"PK"):
        _check_zipped_sheets(data)
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
        for name in (x.name for x in workbook.sheets_metadata if x.typ == SheetTypeEnum.WorkSheet):
            sheet, text = workbook.get_sheet_by_name(name, load_merged_cells=False), io.StringIO()
            if sheet.start is None:
                continue
            # From the top, so that a line's number is the sheet's.
            rows = ([x if type(x) is float and x % 1 else _as_text(x) for x in row] for row in sheet.iter_rows())
            csv.writer(text, delimiter="\t", lineterminator="\n").writerows(x if any(x) else [] for x in rows)
            yield name, Text(text.getvalue().encode()), sheet.width == 1


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.17g}"
    if isinstance(cell, timedelta):
        return repr(cell.total_seconds())
    if isinstance(cell, datetime | time):
        return cell.isoformat(timespec="microseconds")
    return f"{cell} 00:00:00.0" if isinstance(cell, date) else " ".join(str(cell).split())


def _check_zipped_sheets(data: bytes) -> None:
    """A sheet is held as a full rectangle, however few of its cells are filled."""
    archive = open_zip(data)
    names = archive.namelist()
    if not any(name.startswith("xl/") or name == "content.xml" for name in names):
        raise GearfaultError(
            "It is a zip or a document, not a workbook; to read the files in it, name it .zip, and in a manifest "
            "list them as set.zip/a.csv."
        )
    for name in (name for name in names if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)):
        with archive.open(name) as sheet:
            if corner := re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', sheet.read(4096)):
                columns = sum((letter - ord("A") + 1) * 26**i for i, letter in enumerate(reversed(corner[1])))
                remedy = "delete the rows and columns beyond the table"
                check_limit(columns * int(corner[2]), MAX_SHEET_CELLS, "cells in a sheet", remedy)
