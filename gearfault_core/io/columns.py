"""Telling a file's channels from its time, index and text columns, whatever its format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gearfault_core.arrays import Array, Floats
from gearfault_core.data.recording import Recording
from gearfault_core.errors import GearfaultError, listing

_TIME_NAME = re.compile(
    r"(elapsed|relative|rel)?[ _]?"
    r"(t|time([ _]?(stamp|step|axis|domain|vector))?|datetime|zeit|temps|tiempo|tempo|时间|sec|secs|seconds)"
    r"([ _/(\[]+(in )?(?P<unit>[mµμun]?s|(milli|micro|nano)?sec(ond)?s?)[)\]]?)?",
    re.IGNORECASE,
)
_INDEX_NAME = re.compile(r"(sample|row)?[ _]?(s|n|no\.?|nr\.?|#|id|idx|index|number)?|unnamed: 0", re.IGNORECASE)
_SECONDS_PER = {
    "ms": 1e-3,
    "mil": 1e-3,
    "us": 1e-6,
    "μs": 1e-6,
    "mic": 1e-6,
    "ns": 1e-9,
    "nan": 1e-9,
    "s": 1.0,
}
_SAMPLES_TO_JUDGE = 64


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    """Empty if the file gives none."""
    values: Array
    """Floats, or objects for text."""
    unit: str = ""
    position: int = 0

    @property
    def title(self) -> str:
        return " ".join(self.name.split()) or f"column {self.position}"


def recording_from_columns(name: str, columns: Sequence[Column], sample_rate_hz: float | None = None) -> Recording:
    """Keep the columns that are signals. Without a stated rate, a time column gives it."""
    time = next((column for column in columns if _is_time(column)), None)
    numeric = [c for c in columns if c.values.dtype.kind == "f" and not _is_time(c)]
    counters = _find_counters(numeric)
    signals = [c for c in numeric if c not in counters and (time is None or len(c.values) == len(time.values))]
    if not signals:
        raise GearfaultError("It holds no signal, only time or text; export it with a column of samples.")
    warnings = []
    ignored = [c for c in columns if c is not time and c not in signals and not _is_named_index(c)]
    if ignored:
        titles = listing(column.title for column in ignored)
        warnings.append(f"Not taken as channels, as they look like text, a counter or a clock: {titles}.")
    if time is not None and sample_rate_hz is None:
        sample_rate_hz, time_warnings = _rate_from(time)
        warnings += time_warnings
    channels: dict[str, Floats] = {}
    for column in signals:
        title = column.title
        channels[f"{title} ({column.position})" if title in channels else title] = column.values
    return Recording(name, channels, sample_rate_hz, tuple(warnings))


def _is_time(column: Column) -> bool:
    if not _TIME_NAME.fullmatch(column.title):
        return False
    # A bare T may be a temperature or a tangential axis.
    return len(column.title) > 1 or (column.values.dtype.kind == "f" and _climbs(column.values))


def _is_named_index(column: Column) -> bool:
    return bool(column.name and _INDEX_NAME.fullmatch(column.name))


def _climbs(values: Floats) -> bool:
    """A clock or a counter rises often, and falls only when it wraps."""
    later, earlier = values[1:], values[:-1]
    rises, falls = np.count_nonzero(later > earlier), np.count_nonzero(later < earlier)
    return bool(rises > 0.3 * len(later) and falls <= 0.01 * len(later))


def _find_counters(columns: Sequence[Column]) -> list[Column]:
    """Climbing columns, and the all but constant ones that lead up to one: a clock's hours and minutes."""
    counters: list[Column] = []
    still: list[Column] = []
    for column in columns:
        values = column.values
        if (len(values) >= _SAMPLES_TO_JUDGE or _is_named_index(column)) and _climbs(values):
            counters += [*still, column]
            still = []
        elif np.count_nonzero(values[1:] != values[:-1]) <= 0.01 * len(values):
            still.append(column)
        else:
            still = []
    return counters if len(counters) < len(columns) else [c for c in counters if _is_named_index(c)]


def _rate_from(time: Column) -> tuple[float | None, list[str]]:
    """The rate over the whole span less its gaps. Single steps are too coarsely rounded to give it."""
    ticks, tick_s = _ticks(time)
    rows = np.flatnonzero(np.isfinite(ticks))
    spans, samples = np.diff(ticks[rows]), np.diff(rows)
    if (spans < 0).any():
        raise GearfaultError(
            f"The time in '{time.title}' goes back at sample {rows[1:][spans < 0][0] + 1:,}; sort the rows by "
            "time, or save each recording in a file of its own."
        )
    unknown = f"'{time.title}' gives no sample rate, as its unit or form is unknown; set sample_rate_hz if needed."
    if not (spans > 0).any():
        return None, [unknown]
    is_gap = spans / samples > 2.5 * np.median((spans / samples)[spans > 0])
    warnings = []
    if is_gap.any():
        warnings.append(f"The time in '{time.title}' has gaps ({is_gap.sum():,}); windows may span them.")
    step = spans[~is_gap].sum() / samples[~is_gap].sum()
    if tick_s is None:
        # No vibration is sampled at 1 Hz or less, and whole numbers are no seconds, so those are other units.
        if step >= 1 or not (ticks[rows] % 1).any():
            return None, [*warnings, unknown]
        tick_s = 1.0
        warnings.append(f"'{time.title}' states no unit and is read as seconds; set sample_rate_hz if it is not.")
    return float(f"{1 / (step * tick_s):.9g}"), warnings


def _ticks(time: Column) -> tuple[Floats, float | None]:
    """The times as numbers, and the seconds in one, if known."""
    if time.values.dtype.kind != "f":
        stamps = pd.to_datetime(pd.Series(time.values), format="ISO8601", errors="coerce", utc=True)
        return (stamps - stamps.min()).dt.total_seconds().to_numpy(), 1.0
    match = _TIME_NAME.fullmatch(time.title)
    unit = ((match and match["unit"]) or time.unit or time.title).casefold()
    return time.values, next((s for start, s in _SECONDS_PER.items() if unit.startswith(start)), None)
