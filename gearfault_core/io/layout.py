"""Finding how a text table of samples is laid out, from its first lines. Parsing it is pandas' work."""

import re
from dataclasses import dataclass
from itertools import chain, islice

from gearfault_core.errors import GearfaultError
from gearfault_core.io.text import MISSING, SURE_SEPARATORS, WHITESPACE, split_cells

MAX_COLUMNS = 256
_HEAD_LINES = 200
_BODY_LINES = 20
_NUMBER = re.compile(
    r"[+-]?((\d+([.,]\d*)?|[.,]\d+|\d{1,3}([.,]\d{3})+([.,]\d*)?)(e[+-]?\d+)?|inf(inity)?)", re.IGNORECASE
)
# A number with decimals, perhaps in brackets, with spaces between thousands, or with a sign or unit after it.
_ODD_NUMBER = re.compile(r"[(+-]?\d[\d\s']{0,20}[.,]\d+([eE][+-]?\d+)?\D{0,6}")
_WORDY_NUMBER = re.compile(r"\D+\d+[.,]\d{3,}")
_DIGIT = re.compile(r"\d")
_NO_NUMBERS = "It has no rows of numbers; save one sample a row and one channel a column."
_UNIT = re.compile(r"[(\[].*[)\]]|[mµμun]?s|sec(ond)?s?|m?g|m?v(olts?)?|(mm?|in)/s(\^?2|²)?|rpm|-", re.IGNORECASE)
_CAN_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str
    thousands: str | None
    first_line: int
    """Counted from 0, blank lines included."""
    names: tuple[str, ...]
    """One a column; empty where the file gives none."""
    units: tuple[str, ...]
    is_numeric: tuple[bool, ...]


def find_layout(text: str) -> Layout:
    """The last lines of the head show what a row of data looks like; the table starts at the first such row."""
    filled = ((number, line[0]) for number, line in enumerate(re.finditer(".*\n?", text)))
    head = dict(islice(((n, line.rstrip("\n")) for n, line in filled if line.strip(' \t\n,;|"')), _HEAD_LINES))
    if not head:
        raise GearfaultError("The file is empty; export the recording again.")
    lines = list(head.values())
    body = lines[max(len(lines) // 2, len(lines) - _BODY_LINES) :]
    separator = _find_separator(lines, body)
    body_rows = [split_cells(line, separator) for line in body]
    width = max(map(len, body_rows))
    if width > MAX_COLUMNS:
        raise GearfaultError(
            f"It has {width:,} columns, and the limit is {MAX_COLUMNS}; save one sample a row and one channel a column."
        )
    columns = [[row[i] for row in body_rows if i < len(row) and row[i] not in MISSING] for i in range(width)]
    is_numeric = [_holds_numbers(cells) for cells in columns]
    first_line = _find_first_line(head, separator, columns, is_numeric)
    first = list(head).index(first_line)
    data = [split_cells(line, separator) for line in lines[first : first + _BODY_LINES]] + body_rows
    names, units = _find_header([split_cells(line, separator) for line in lines[:first][-2:]], data)
    width = max(map(len, [names, *data]))
    is_numeric += [True] * (width - len(is_numeric))
    numbers = [cell for row in data for cell in row if _is_number(cell)]
    return Layout(
        separator,
        *_find_number_marks(numbers, separator),
        first_line,
        _padded(names, width),
        _padded(units, width),
        tuple(is_numeric[:width]),
    )


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def _is_value(cell: str) -> bool:
    return bool(cell and (cell in MISSING or _is_number(cell) or _DIGIT.search(cell)))


def _padded(cells: list[str], width: int) -> tuple[str, ...]:
    return (*cells, *[""] * width)[:width]


def _filled_width(row: list[str]) -> int:
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def _find_separator(lines: list[str], body: list[str]) -> str:
    def share_of_numbers(separator: str) -> float:
        cells = [cell for line in body for cell in split_cells(line, separator) if cell not in MISSING]
        return sum(map(_is_number, cells)) / max(len(cells), 1)

    for separator in SURE_SEPARATORS:
        if 2 * sum(separator in line.strip(" ") for line in body) > len(body) and share_of_numbers(separator):
            return separator
    if any("," in line for line in body) and all(re.fullmatch(r"[+-]?\d+(,\d+([eE][+-]?\d+)?)?", x) for x in body):
        # One column with decimal commas, or two of whole numbers: a header or a counter tells which.
        titles = [line for line in lines if not _is_number(line) and not _is_number(line.split(",")[0])]
        wholes = [int(line.split(",")[0]) for line in body]
        if titles and "," not in titles[-1]:
            return ";"
        if not titles and wholes != sorted(set(wholes)):
            raise GearfaultError(
                f"'{body[0]}' may be one number with a decimal comma, or two columns; add a header line."
            )
    return max((",", WHITESPACE), key=share_of_numbers)


def _holds_numbers(cells: list[str]) -> bool:
    """Also if they are spelled in a way that cannot be read, which must be refused and not passed over as text."""
    odd = {cell for cell in cells if _ODD_NUMBER.fullmatch(cell) and not _is_number(cell)}
    return 2 * (sum(map(_is_number, cells)) + (len(odd) if len(odd) > 1 else 0)) >= len(cells)


def _find_first_line(head: dict[int, str], separator: str, columns: list[list[str]], is_numeric: list[bool]) -> int:
    has_digits = [bool(cells) and all(map(_DIGIT.search, cells)) for cells in columns]
    needed = max((i + 1 for i, cells in enumerate(columns) if cells), default=0)

    def misfits(row: list[str]) -> list[str]:
        return [
            cell
            for cell, numeric, digits in zip(row, is_numeric, has_digits, strict=False)
            if cell not in MISSING and not (_is_number(cell) if numeric else not digits or _DIGIT.search(cell))
        ]

    def is_data(row: list[str]) -> bool:
        return len(row) >= needed and not misfits(row) and any(map(_is_value, row))

    if not any(numeric and cells for numeric, cells in zip(is_numeric, columns, strict=True)):
        raise GearfaultError(_NO_NUMBERS)
    rows = ((number, split_cells(line, separator)) for number, line in head.items())
    found = list(islice(((number, row) for number, row in rows if is_data(row)), 2))
    # What stands just above the data is no header if it holds measurements too: it is data with a bad cell.
    above = [number for number in head if not found or number < found[0][0]]
    bad_line = None
    for number in reversed(above):
        row = split_cells(head[number], separator)[:needed]
        is_measured = any(map(_ODD_NUMBER.fullmatch, row)) or (
            number > above[0] and any(map(_WORDY_NUMBER.fullmatch, row))
        )
        if len(row) < needed or not misfits(row) or not is_measured:
            break
        bad_line = not_a_number(number, misfits(row)[0])
    if bad_line:
        raise bad_line
    if not found:
        raise GearfaultError(_NO_NUMBERS)
    # pandas heads unnamed columns 0, 1, 2 ...
    first = [cell for cell in found[0][1] if cell]
    is_numbering = len(first) > 1 and first == [str(i) for i in range(len(first))] and not above
    return found[-1 if is_numbering and any(map(_ODD_NUMBER.fullmatch, chain(*columns))) else 0][0]


def not_a_number(line: int, cell: str) -> GearfaultError:
    return GearfaultError(f"Line {line + 1:,} has '{cell[:40]}' where a plain number belongs; correct or remove it.")


def _find_header(above: list[list[str]], data: list[list[str]]) -> tuple[list[str], list[str]]:
    """The names and units in the rows just above the data. A title has too few cells to be either."""
    width = sorted(map(_filled_width, data))[len(data) // 2]
    units: list[str] = []
    if len(above) > 1 and len(above[-2]) >= width and _is_unit_row(above[-1]):
        *above, units = above
    if not above or (_filled_width(above[-1]) <= 1 < width):
        return [], []
    if _filled_width(above[-1]) < width and len(above[-1]) < width:
        raise GearfaultError(
            f"The header names {len(above[-1])} columns but the rows have {width}; give each column a name, "
            "and use semicolons between numbers that have decimal commas."
        )
    return [name.lstrip("#% ") for name in above[-1]], [unit.strip("()[]") for unit in units]


def _is_unit_row(row: list[str]) -> bool:
    words = [cell for cell in row if cell and not _is_number(cell)]
    return 2 * sum(bool(_UNIT.fullmatch(word)) for word in words) > len(words)


def _find_number_marks(numbers: list[str], separator: str) -> tuple[str, str | None]:
    """The decimal mark, and the thousands mark if there is one."""
    with_comma = [number for number in numbers if "," in number]
    for number in with_comma:
        if "." in number:
            return (".", ",") if number.rindex(".") > number.rindex(",") else (",", ".")
    if not with_comma:
        return ".", None
    if all(map(_CAN_BE_THOUSANDS.fullmatch, with_comma)) and separator != ";":
        raise GearfaultError(
            f"The comma in '{with_comma[0]}' may mark decimals or thousands; save the numbers with a decimal "
            "point and no thousands separator."
        )
    points = sum("." in number for number in numbers)
    return ("." if points > len(with_comma) else ","), None
