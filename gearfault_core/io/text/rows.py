"""What a text table's rows of data look like, judged from its middle, where no title or footer is."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

from gearfault_core.errors import GearfaultError
from gearfault_core.io.text.cells import MISSING, SURE_SEPARATORS, WHITESPACE, is_number, split_cells
from gearfault_core.io.text.source import Line, Text
from gearfault_core.io.vocabulary import is_unit

NO_NUMBERS = "It has no rows of numbers; save one sample a row and one channel a column."
# A number with decimals, perhaps in brackets, with spaces between thousands, or with a sign or unit after it.
ODD_NUMBER = re.compile(r"[(+-]?\d[\d\s']{0,20}[.,]\d+([eEdD][+-]?\d+)?\D{0,6}")
_CAN_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_TIME_OF_DAY = re.compile(r"\S*\d:\d\d,\d+")
_DIGIT = re.compile(r"\d")
_SAMPLE_LINES = 20
_SAMPLE_BYTES = 50_000


class Kind(Enum):
    NUMBER = auto()
    STAMP = auto()
    """Text with digits, such as a time of day."""
    TEXT = auto()
    EMPTY = auto()
    """In the sample; elsewhere it may hold anything, such as metadata beside the first rows."""


@dataclass
class RowForm:
    separator: str
    kinds: list[Kind]
    sample: list[list[str]]
    width: int
    """Up to the last cell that most rows fill."""

    def misfits(self, row: list[str]) -> list[str]:
        return [
            cell
            for cell, kind in zip(row, self.kinds, strict=False)
            if cell not in MISSING
            and (not is_number(cell) if kind is Kind.NUMBER else kind is Kind.STAMP and not _DIGIT.search(cell))
        ]

    def numbers_in(self, row: list[str]) -> list[str]:
        return [cell for cell, kind in zip(row, self.kinds, strict=False) if kind is Kind.NUMBER and is_number(cell)]

    def fits(self, row: list[str]) -> bool:
        has_value = any(cell and kind in (Kind.NUMBER, Kind.STAMP) for cell, kind in zip(row, self.kinds, strict=False))
        return has_value and len(row) >= self.width and not self.misfits(row)


def find_row_form(text: Text, start: int, separator: str | None, decimal: str | None) -> RowForm:
    """Of the data that begins no earlier than the byte `start`."""
    middle = text.line_start((start + len(text)) // 2)
    before = [line for line in _some(text.lines_before(middle)) if line.start >= start][::-1]
    lines = [line.text for line in (*before, *_some(text.lines_from(max(middle, start))))]
    if not lines:
        raise GearfaultError("The file is empty; export the recording again.")
    body = _typical(lines)
    separator = separator or _find_separator(text, body, decimal)
    rows = [split_cells(line, separator) for line in body]
    columns = [[row[i] for row in rows if i < len(row)] for i in range(max(map(len, rows)))]
    kinds = [_kind_of(cells, len(rows)) for cells in columns]
    if Kind.NUMBER not in kinds:
        raise GearfaultError(NO_NUMBERS)
    return RowForm(separator, kinds, rows, max(i + 1 for i, kind in enumerate(kinds) if kind is not Kind.EMPTY))


def _some(lines: Iterable[Line]) -> Iterator[Line]:
    size = 0
    for count, line in enumerate(islice(lines, _SAMPLE_LINES)):
        if size > _SAMPLE_BYTES and count > 1:
            return
        size += len(line.text)
        yield line


def _typical(lines: list[str]) -> list[str]:
    """From the first to the last line of the commonest pattern of numbers, words and marks; numbers count more."""
    numbered = (re.sub(r"[+-]?\d[\d.]*([eE][+-]?\d+)?|(?i:nan)", "0", line[:300]) for line in lines)
    patterns = [re.sub(r"[^\W\d][\w ]*", "a", re.sub(r"(?<=0),0|\s", "", x))[:40] for x in numbered]
    scores = {x: count * (1 if "a" in x else 4) for x, count in Counter(patterns).items() if "0" in x}
    if not scores:
        raise GearfaultError(NO_NUMBERS)
    best = max(reversed(scores), key=scores.__getitem__)
    return lines[patterns.index(best) : len(lines) - patterns[::-1].index(best)]


def _find_separator(text: Text, body: list[str], decimal: str | None) -> str:
    def share_of_numbers(separator: str) -> float:
        cells = [cell for line in body for cell in split_cells(line[:2000], separator) if cell not in MISSING]
        return sum(map(is_number, cells)) / max(len(cells), 1)

    for separator in SURE_SEPARATORS:
        if 2 * sum(separator in line.strip(" ") for line in body) > len(body) and share_of_numbers(separator):
            is_padding = separator == "\t" and share_of_numbers(separator) < 1
            if not is_padding or max(map(share_of_numbers, (",", WHITESPACE))) < 1:
                return separator
    present = [line.strip() for line in body if line.strip() not in MISSING]
    if any("," in x for x in present) and all(re.fullmatch(r"[+-]?\d+(,\d+([eE][+-]?\d+)?)?", x) for x in present):
        return _one_column_or_two(text, present, decimal)
    # The spaces in `4 Mar 2026 10:00:00,0.5` part numbers too, but leave a comma that is no decimal mark.
    spaced = (
        cell for line in body for cell in split_cells(line[:2000], WHITESPACE)[: None if len(line) < 2000 else -1]
    )
    if share_of_numbers(",") and any("," in x and not is_number(x) and not _TIME_OF_DAY.fullmatch(x) for x in spaced):
        return ","
    return max((",", WHITESPACE), key=share_of_numbers)


def _one_column_or_two(text: Text, body: list[str], decimal: str | None) -> str:
    """Decimal commas, or two columns of whole numbers: a header, a counter or a leading zero tells which."""
    if decimal:
        return ";" if decimal == "," else ","
    head = (line.text.strip() for line in islice(text.lines_from(), 200))
    titles = [line for line in head if line not in MISSING and not is_number(line.split(",")[0])]
    wholes = [int(line.split(",")[0][:18]) for line in body]
    names = [name for name in split_cells(titles[-1], ",") if not is_unit(name)] if titles else []
    are_alike = all(len(a.lstrip("-")) == len(b) > 1 for a, _, b in (line.partition(",") for line in body))
    if any(re.search(r"^-0,|,0\d", line) for line in body) or (len(names) == 1 and not are_alike):
        is_counted = len(wholes) > 2 and wholes == sorted(set(wholes))
        return "," if is_counted else ";"
    if (not titles or len(names) == 1) and wholes != sorted(set(wholes)):
        raise GearfaultError(
            f"'{body[0]}' may be one number with a decimal comma, or two columns; add a header line, or set the "
            "decimal mark."
        )
    return ","


def _kind_of(cells: list[str], rows: int) -> Kind:
    """Numbers spelled in a way that cannot be read count too: they must be refused, not passed over as text."""
    present = [cell for cell in cells if cell not in MISSING]
    if 2 * sum(map(bool, cells)) <= rows or not present:
        return Kind.NUMBER if len(present) < sum(map(bool, cells)) == rows else Kind.EMPTY
    others = [cell for cell in present if not is_number(cell)]
    odd = set(filter(ODD_NUMBER.fullmatch, others))
    if 2 * (len(others) - (len(odd) if len(odd) > 1 else 0)) <= len(present):
        return Kind.NUMBER
    return Kind.STAMP if 2 * sum(bool(re.search(r"\d[:/.-]\d", cell)) for cell in present) > len(present) else Kind.TEXT


def find_number_marks(numbers: list[str], separator: str, decimal: str | None) -> tuple[str, str | None]:
    """The decimal mark, and the thousands mark if there is one."""
    with_comma = [number for number in numbers if "," in number]
    for number in with_comma:
        if "." in number:
            return (".", ",") if number.rindex(".") > number.rindex(",") else (",", ".")
    is_ambiguous = bool(with_comma) and all(map(_CAN_BE_THOUSANDS.fullmatch, with_comma))
    if decimal or not with_comma:
        return decimal or ".", "," if decimal == "." and is_ambiguous else None
    if is_ambiguous and separator != ";":
        raise GearfaultError(
            f"The comma in '{with_comma[0]}' may mark decimals or thousands; set the decimal mark, or save the "
            "numbers with a decimal point and no thousands separator."
        )
    return ("." if sum("." in number for number in numbers) > len(with_comma) else ","), None
