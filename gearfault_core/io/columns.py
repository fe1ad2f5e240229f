"""Telling a file's channels from its time, index and text columns, whatever its format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gearfault_core.arrays import Array, Floats
from gearfault_core.data.recording import Recording
from gearfault_core.errors import GearfaultError, listing
from gearfault_core.io.timing import rate_from_times

_TIME_NAME = re.compile(
    r"(elapsed|relative|rel)?[ _]?"
    r"(t|time([ _]?(stamp|step|axis|domain|vector))?|datetime|zeit|temps|tiempo|tempo|时间|sec|secs|seconds)"
    r"([ _/(\[]+(in )?(?P<unit>[mµμun]?s|(milli|micro|nano)?sec(ond)?s?)[)\]]?)?",
    re.IGNORECASE,
)
_INDEX_NAME = re.compile(r"(sample|row)?[ _]?(s|n|no\.?|nr\.?|#|id|idx|index|number)?|unnamed: 0", re.IGNORECASE)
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
        sample_rate_hz, time_warnings = rate_from_times(time.title, time.values, _unit_of(time))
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


def _unit_of(time: Column) -> str:
    """From its name, as in `time_ms`; else from the row of units; else the name itself, as in `seconds`."""
    match = _TIME_NAME.fullmatch(time.title)
    return (match and match["unit"]) or time.unit or time.title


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
