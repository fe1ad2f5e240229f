"""Finding where a text table's data lies, and how it is written. Parsing it is pandas' work."""

import re
from dataclasses import dataclass
from itertools import islice, takewhile

from gearfault_core.errors import GearfaultError
from gearfault_core.io.options import DECIMALS, SEPARATORS, ReadOptions
from gearfault_core.io.text.cells import is_comment, is_number, not_a_number, split_cells
from gearfault_core.io.text.header import find_header, is_header
from gearfault_core.io.text.rows import NO_NUMBERS, ODD_NUMBER, Kind, RowForm, find_number_marks, find_row_form
from gearfault_core.io.text.source import Line, Text
from gearfault_core.io.vocabulary import CLOCK_PART, IDENTITY, STATE, is_label_name, says, says_only

_MOST_LINES_AROUND = 5000
_SETTLED_ROWS = 8
_WORDY_NUMBER = re.compile(r"\D{1,3}\d+[.,]\d{3,}")


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str
    thousands: str | None
    start: int
    end: int
    """The data's bytes."""
    names: list[str]
    """One a column; empty where the file gives none."""
    units: list[str]
    kinds: list[Kind]
    above: list[str]
    header_lines: int
    below: list[str]
    warnings: list[str]


def row_form(text: Text, options: ReadOptions) -> RowForm:
    separator, decimal = SEPARATORS.get(options.separator or ""), DECIMALS.get(options.decimal or "")
    return find_row_form(text, _start_of_line(text, options.first_line or 1), separator, decimal)


def find_layout(text: Text, form: RowForm, options: ReadOptions) -> Layout:
    start = _start_of_line(text, options.first_line) if options.first_line else _find_start(text, form, options)
    above = [line.text for line in islice(text.lines_before(start), _MOST_LINES_AROUND)][::-1]
    passed_over = takewhile(lambda x: options.first_line and form.fits(split_cells(x, form.separator)), reversed(above))
    names, units, header_lines = find_header(above[: len(above) - len(list(passed_over))], form)
    _take_labels_as_text(names, form, options)
    last = takewhile(lambda line: line.start > start, text.lines_before(len(text)))
    below = list(islice(takewhile(lambda x: _is_footer(x.text, form), last), _MOST_LINES_AROUND))[::-1]
    end = below[0].start if below else len(text)
    first = [line for line in islice(text.lines_from(start), _SETTLED_ROWS) if line.start < end]
    if not first or len(first) < min(len(above) + len(below) - 2, 3):  # prose, with a number in it
        raise GearfaultError(NO_NUMBERS)
    rows = [split_cells(line.text, form.separator) for line in first] + form.sample
    width = max(map(len, [names, *rows]))
    numbers = [number for row in rows for number in form.numbers_in(row[:100])]
    warnings = []
    if not options.first_line and any(
        form.fits(split_cells(x, form.separator)) for x in above[: -header_lines or None]
    ):
        warnings.append("Numbers above the table were taken for metadata; set the first line if they are samples.")
    if not above and first[0].text == "0" and all("." in line.text for line in first[1:]) and not options.first_line:
        warnings.append("Its first line, 0, is taken for a sample; set the first line to 2 if it is a header.")
    if any(form.numbers_in(split_cells(line.text, form.separator)) for line in below):
        warnings.append("Numbers below the table were skipped, as their lines are not like its rows.")
    return Layout(
        form.separator,
        *find_number_marks(numbers, form.separator, DECIMALS.get(options.decimal or "")),
        start,
        end,
        [*names, *[""] * width][:width],
        [*units, *[""] * width][:width],
        [*form.kinds, *[Kind.EMPTY] * width][:width],
        above,
        header_lines,
        [line.text for line in below],
        warnings,
    )


def _start_of_line(text: Text, number: int) -> int:
    start = 0
    for _ in range(number - 1):
        start = text.line_end(start)
        if start == len(text):
            raise GearfaultError(f"It has no line {number:,}; set an earlier first line.")
    return start


def _find_start(text: Text, form: RowForm, options: ReadOptions) -> int:
    """The first row that is like the data, unless it is a lone setting with more text below it."""
    run: list[Line] = []
    above: list[Line] = []
    for line in islice(text.lines_from(), _MOST_LINES_AROUND):
        row = split_cells(line.text, form.separator)
        if form.fits(row) and not is_comment(line.text) and not (not run and _numbers_the_columns(row, form)):
            run.append(line)
            if len(run) == _SETTLED_ROWS:
                break
        elif run and (is_comment(line.text) or line.text in (x.text for x in above)):
            continue
        elif run and not _were_settings(run, above, line, form):
            break
        else:
            above, run = [*above, *run, line], []
            if len(row) >= form.width:
                _take_labels_as_text(row, form, options)
    _check_no_samples_above(text, above, form)
    if not run:
        raise GearfaultError(NO_NUMBERS)
    rows_after = str(text.count_lines(range(run[1].start, len(text)))) if form.width == 1 and len(run) > 1 else ""
    return run[1 if len(rows_after) > 2 and run[0].text.strip() == rows_after else 0].start  # a count of the samples


def _numbers_the_columns(row: list[str], form: RowForm) -> bool:
    """As pandas heads unnamed columns 0, 1, 2 ..., perhaps beside a label's name."""
    numbers = form.numbers_in(row)
    if len(row) > 1 and numbers == ["0"] and row[0] == "":
        return True
    counts = len(numbers) > 1 and any(numbers == [str(i + first) for i in range(len(numbers))] for first in (0, 1))
    return counts and (len(numbers) > 2 or all(any(map(ODD_NUMBER.fullmatch, x[-2:])) for x in form.sample[:3]))


def _were_settings(run: list[Line], above: list[Line], line: Line, form: RowForm) -> bool:
    """Whether the rows before this line of text were metadata. If not, the line is a fault in the data."""
    if _is_measured(split_cells(line.text, form.separator), form):
        return False
    if form.width == 1:
        return len(run) == 1 and (line.text.strip().endswith(":") or not ODD_NUMBER.fullmatch(run[0].text.strip()))
    if form.kinds[0] is Kind.EMPTY and split_cells(run[0].text, form.separator)[0]:  # each begins with its name
        return True
    has_header = bool(above) and is_header(above[-1].text, form)
    return is_header(line.text, form) if has_header and len(run) == 1 else not has_header


def _is_measured(row: list[str], form: RowForm) -> bool:
    """A row of samples with a bad cell. Metadata starts with a word, so its numbers are not evidence."""
    cells = row[: form.width]
    if len(row) < form.width or not form.misfits(row):
        return False
    if form.kinds[0] is Kind.STAMP and re.search(r"\d:\d\d", row[0]) and row[0][0].isdigit():
        return True
    is_keyed = form.width <= 2 and cells[0] in form.misfits(row) and len(cells[0]) > 1
    return any(map(ODD_NUMBER.fullmatch, cells[:1] if is_keyed else cells)) or any(map(_WORDY_NUMBER.fullmatch, cells))


def _check_no_samples_above(text: Text, above: list[Line], form: RowForm) -> None:
    """What stands just above the data is no header if it holds measurements too."""
    measured = list(takewhile(lambda x: _is_measured(split_cells(x.text, form.separator), form), reversed(above)))
    rows = [(line, split_cells(line.text, form.separator)) for line in measured]
    # `Sensitivity,10.2,9.8` is metadata, if nothing above it heads the table.
    is_headed = len(above) > len(rows) and is_header(above[-len(rows) - 1].text, form)
    if rows and (is_headed or re.match(r"\D{0,3}\d", rows[-1][1][0])):
        raise not_a_number(text.line_number(rows[-1][0].start), form.misfits(rows[-1][1])[0])


def _is_footer(line: str, form: RowForm) -> bool:
    """Text, a summary, or a row that was cut short. A full row of samples with a bad cell is none."""
    row = split_cells(line, form.separator)
    if is_comment(line):
        return True
    if _is_measured(row, form):
        return not re.search(r"\d", row[0])
    return not form.fits(row)


def _take_labels_as_text(names: list[str], form: RowForm, options: ReadOptions) -> None:
    """So that labels such as `007` and `NA` stay as they are."""
    wanted = (options.label_column or "").casefold()
    for place, name in enumerate(names[: len(form.kinds)]):
        if not name or is_number(name) or name in options.keep or form.kinds.count(Kind.NUMBER) == 1:
            continue
        cells = {row[place] for row in form.sample if place < len(row)}
        is_named = is_label_name(name) or says_only(STATE, name) or says_only(IDENTITY, name)
        is_few = len(cells) < len(form.sample) / 2
        is_padded = is_few and any(re.fullmatch(r"0\d+", cell) for cell in cells) and not says(CLOCK_PART, name)
        is_code = is_named and (is_few or (len(cells) < 20 and not any(map(ODD_NUMBER.fullmatch, cells))))
        if name.casefold() in (wanted, "label") or is_code or (is_padded and len(cells) < 3):
            form.kinds[place] = Kind.TEXT
