"""What recordings and manifests share as text: decoding, and splitting lines into cells."""

import csv

from charset_normalizer import from_bytes

from gearfault_core.errors import GearfaultError

# Commas and spaces also occur inside numbers and names, so the others are better evidence.
SURE_SEPARATORS = ("\t", ";", "|")
WHITESPACE = " "
MISSING = (
    *("", "nan", "NaN", "NAN", "-nan", "NA", "na", "N/A", "n/a", "null", "NULL", "None"),
    *("#N/A", "#DIV/0!", "#NUM!", "#VALUE!", "#REF!"),
)


def decode(data: bytes) -> str:
    """The file's text, with every line ending in a line feed."""
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252", "gb18030"]).best()
    if match is None:
        raise GearfaultError("It is not text in a known encoding; save it as CSV in UTF-8.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


def split_cells(line: str, separator: str) -> list[str]:
    """One line's cells, unquoted and trimmed."""
    if separator == WHITESPACE:
        line = line.replace("\t", WHITESPACE).strip()
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error as error:
        raise GearfaultError("It is not a table; save it as CSV with one sample a row.") from error
