"""What recordings and manifests share as text: decoding, lines, and their cells."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple
from unicodedata import normalize

from charset_normalizer import from_bytes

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
NOTHING = b' \t\n,;|"\0\x1a'
"""All that an empty row holds. Loggers pad files with zeros, and DOS ended them with Ctrl-Z."""
_ODD_DIGITS = re.compile("[\uff0b\uff0d-\uff19\N{MINUS SIGN}]")
_CHUNK = 1 << 20


class Line(NamedTuple):
    text: str
    start: int
    """In bytes."""


def as_utf8(data: bytes) -> bytes:
    """The file's text, with every line ending in a line feed. It is converted in pieces, to save memory."""
    encoding = getattr(from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252", "gb18030"]).best(), "encoding", None)
    if encoding is None:
        raise GearfaultError("It is neither text nor in a known binary format; export it as CSV.")
    source, target = io.TextIOWrapper(io.BytesIO(data), encoding, "replace"), io.BytesIO()
    for chunk in iter(partial(source.read, _CHUNK), ""):
        plain = chunk if chunk.isascii() else _ODD_DIGITS.sub(_plain_digit, chunk.replace("\ufeff", ""))
        target.write(plain.encode())
    return target.getvalue()


def _plain_digit(match: re.Match[str]) -> str:
    return normalize("NFKC", match[0]).replace("\N{MINUS SIGN}", "-")


def lines_from(text: bytes, start: int = 0) -> Iterator[Line]:
    """The lines that hold anything, from the one that begins at this byte."""
    while start < len(text):
        end = text.find(b"\n", start) + 1 or len(text)
        if text[start:end].strip(NOTHING):
            yield Line(text[start:end].rstrip(b"\n\0\x1a").decode(), start)
        start = end


def lines_before(text: bytes, end: int) -> Iterator[Line]:
    """Likewise, going up from the one that ends at this byte."""
    while end > 0:
        start = text.rfind(b"\n", 0, end - 1) + 1
        if text[start:end].strip(NOTHING):
            yield Line(text[start:end].rstrip(b"\n\0\x1a").decode(), start)
        end = start


def line_number(text: bytes, start: int) -> int:
    return text.count(b"\n", 0, start) + 1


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
