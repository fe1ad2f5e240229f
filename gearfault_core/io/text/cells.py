"""What recordings and manifests share as text: the cells of a line."""

import csv
import re

from gearfault_core.errors import GearfaultError

# Commas and spaces also occur inside numbers and names, so the others are better evidence.
SURE_SEPARATORS = ("\t", ";", "|")
WHITESPACE = " "
MISSING = frozenset(
    ("", "nan", "NaN", "NAN", "-nan", "-nan(ind)", "NA", "na", "N/A", "n/a", "null", "NULL", "None", "--", "---")
) | {"#N/A", "#NV", "#DIV/0!", "#NUM!", "#VALUE!", "#REF!"}
NUMBER = re.compile(
    r"[+-]?((\d+([.,]\d*)?|[.,]\d+|\d{1,3}([.,]\d{3})+([.,]\d*)?)(e[+-]?\d+)?|inf(inity)?)", re.IGNORECASE | re.ASCII
)
COMMENT_MARKS = ("#", ";", "%", "//", "*", "!")


def split_cells(line: str, separator: str) -> list[str]:
    """One line's cells, unquoted and trimmed."""
    if '"' not in line:
        return line.split() if separator == WHITESPACE else [cell.strip() for cell in line.split(separator)]
    if separator == WHITESPACE:
        line = line.replace("\t", WHITESPACE).strip()
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error as error:
        raise GearfaultError("It is not a table; save it as CSV with one sample a row.") from error


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell) is not None


def is_comment(line: str) -> bool:
    """Not a row that begins with an empty cell or a spreadsheet's error."""
    return line.lstrip(' "').startswith(COMMENT_MARKS) and not re.match(r';[\s"]*[-+.\d;]|"?#[A-Z/0]+[!A]', line)


def filled_width(row: list[str]) -> int:
    return next((len(row) - i for i, cell in enumerate(reversed(row)) if cell), 0)


def not_a_number(line: int, cell: str) -> GearfaultError:
    return GearfaultError(f"Line {line:,} has '{cell[:40]}' where a plain number belongs; correct or remove it.")
