"""Times of day as seconds. Dates are not read, so it never matters how they are spelled."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gearfault_core.arrays import Floats
from gearfault_core.errors import GearfaultError

_CLOCK = r"(?:(?P<h>\d{1,2}):)?(?P<m>\d{1,2}):(?P<s>\d{1,2})(?:(?P<mark>[.,:])(?P<part>\d{1,12}))?"
_ZERO_DATE = r"\b(1899|190[04])[-/.]\d|\d[-/.](1899|190[04])\b"


def is_stamp(cell: str) -> bool:
    return len(cell) < 50 and re.search(_CLOCK, cell) is not None


def stamp_seconds(title: str, cells: pd.Series) -> Floats:
    """NaN throughout if they are no times of sampling."""
    seconds, has_hours, has_part = _at_fixed_places(cells) or _anywhere(title, cells)
    # Numbers that a spreadsheet shows as dates count days from 1900. Without hours or decimals, 12:30 is ambiguous.
    first, last = cells.iloc[0], cells.iloc[-1]
    if (re.search(_ZERO_DATE, first) and first[:10] != last[:10]) or not (has_hours or has_part):
        return np.full(len(cells), np.nan)
    known, period = seconds[np.isfinite(seconds)], 12 * 3600 if has_hours else 3600
    if known.size and np.ptp(known) > period / 2:  # midnight, or one o'clock after twelve
        seconds[np.isfinite(seconds)] = np.unwrap(known, period=period)
    return seconds


def _at_fixed_places(cells: pd.Series) -> tuple[Floats, bool, bool] | None:
    """Much quicker, where every cell has its digits where the first has."""
    array, clock = pa.array(cells), re.search(_CLOCK, cells.iloc[0])
    if not clock or clock["mark"] == ":" or not clock.string.isascii():
        return None
    weights = np.zeros(len(clock.string))
    for field, unit_s in {"h": 3600.0, "m": 60.0, "s": 1.0, "part": 10.0 ** -len(clock["part"] or "")}.items():
        if clock[field]:
            weights[slice(*clock.span(field))] = unit_s * 10.0 ** np.arange(len(clock[field]))[::-1]
    span, pieces = slice(max(clock.start() - 1, 0), clock.end() + 1), []
    is_digit = np.array([character.isdigit() for character in clock.string[span]])
    for chunk in array.chunks if isinstance(array, pa.ChunkedArray) else [array]:
        if pc.unique(pc.binary_length(chunk)).to_pylist() not in ([], [len(weights)]):
            return None
        fixed = chunk.cast(pa.binary(len(weights)))
        codes = np.frombuffer(fixed.buffers()[1] or b"", np.uint8).reshape(-1, len(weights))
        digits = codes[fixed.offset :][: len(fixed), span] - ord("0")
        if ((digits < 10) != is_digit).any():
            return None
        pieces.append(digits @ weights[span])
    return np.concatenate(pieces), bool(clock["h"]), bool(clock["part"])


def _anywhere(title: str, cells: pd.Series) -> tuple[Floats, bool, bool]:
    """The seconds, and whether any cell has hours, or a part of a second."""
    found = pc.extract_regex(pa.array(cells), _CLOCK)
    is_known = np.asarray(pc.is_valid(found))
    odd = cells[~is_known & (cells != "")]
    odd = odd[~odd.str.fullmatch(r"[\d/.-]{8,10}")]  # midnight, which spreadsheets write as the date alone
    if len(odd) and is_known.any():
        raise GearfaultError(f"The column '{title}' has '{odd.iloc[0][:40]}' where a time belongs; remove that row.")

    def number(field: str) -> Floats:
        return np.asarray(pc.cast(pc.utf8_lpad(pc.struct_field(found, field), 1, "0"), pa.float64()))

    digits = np.asarray(pc.utf8_length(pc.struct_field(found, "part")).fill_null(0))
    is_count = np.asarray(pc.equal(pc.struct_field(found, "mark"), ":").fill_null(False))  # 12:00:00:5 is 5 ms
    whole, part = 3600 * number("h") + 60 * number("m") + number("s"), number("part")
    # Some programs write 5 ms as .5 too, which shows in times that go back.
    readings = (whole + part / 10.0 ** np.where(x, max(digits.max(), 3), digits) for x in (is_count, True))
    seconds = min(readings, key=lambda times: np.count_nonzero(np.diff(times) < 0))
    has_hours = bool(pc.any(pc.not_equal(pc.struct_field(found, "h"), "")).as_py())
    return seconds, has_hours, bool(digits.any())


def packed_seconds(values: Floats) -> Floats | None:
    """Of numbers that spell HHMMSSmmm. The evidence is a jump of 40 seconds at each new minute."""
    if not (np.isfinite(values).all() and values.min() >= 0 and values.max() < 24e7):
        return None
    turns = np.flatnonzero(np.diff(values // 1e5) > 0)
    if not turns.size or (values % 1e5).max() >= 6e4 or np.abs(np.diff(values)[turns] % 4e6 - 4e4).max() > 1000:
        return None
    return values // 1e7 * 3600 + values // 1e5 % 100 * 60 + values % 1e5 / 1000


def split_seconds(columns: Sequence[Floats]) -> Floats | None:
    """Of columns that end in hours, minutes, seconds, and perhaps their thousandths or millionths."""
    for size in (4, 3):
        parts = columns[-size:]
        if len(parts) < size or not all(
            0 <= x.min() <= x.max() < top for x, top in zip(parts, (24, 60, 61), strict=False)
        ):
            continue
        seconds = 3600 * parts[0] + 60 * parts[1] + parts[2]
        if size == 4 and not (parts[3] % 1).any():
            return np.unwrap(seconds + parts[3] / (1e3 if parts[3].max() <= 1e3 else 1e6), period=24 * 3600)
        if size == 3 and (parts[2] % 1).any():
            return np.unwrap(seconds, period=24 * 3600)
    return None
