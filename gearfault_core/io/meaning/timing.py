"""How fast a column of times advances, and where it jumps."""

from dataclasses import dataclass

import numpy as np

from gearfault_core.arrays import Array, Floats, Indices
from gearfault_core.errors import GearfaultError

_NEIGHBOURS = np.arange(1, 17)
_SHORTEST_BURST = 256


@dataclass(frozen=True, eq=False)
class Pace:
    step: float | None
    """From one sample to the next, in the column's own unit; None if it does not tell."""
    gaps: tuple[int, ...] = ()
    """The samples that come after a jump."""
    is_uneven: bool = False


def measure_pace(title: str, ticks: Floats) -> Pace:
    """The step over the whole span less its gaps. Single steps are too coarsely rounded to give it."""
    with np.errstate(invalid="ignore"):
        steps = np.diff(ticks)
    if steps.size and 0 < steps.max() < 1.4 * steps.min():
        return Pace((ticks[-1] - ticks[0]) / steps.size)
    rows = np.flatnonzero(np.isfinite(ticks))
    times = _in_order(title, ticks[rows], rows)
    if not (has_moved := np.diff(times) != 0).all():  # a coarse clock tells the time only as it ticks
        rows, times = rows[1:][has_moved], times[1:][has_moved]
    spans, samples = np.diff(times), np.diff(rows)
    if not (spans > 0).any():
        return Pace(None)
    is_gap = (spans < 0) | _lasting_jumps(rows, times)
    step = spans[~is_gap].sum() / samples[~is_gap].sum()
    gaps = rows[1:][is_gap]
    if len(gaps) > 2 and np.median(np.diff(gaps)) < _SHORTEST_BURST and spans[is_gap].sum() > spans[~is_gap].sum():
        return Pace(None, is_uneven=True)  # stamped as packets arrived, not as samples were taken
    jitter = np.quantile(np.abs(spans - samples * step)[~is_gap], 0.98)
    return Pace(step, tuple(gaps.tolist()), jitter > 1.01 * max(step, spans[spans > 0].min()))


def _in_order(title: str, times: Floats, rows: Indices) -> Floats:
    """A clock may restart now and then, or its stamps jitter. Rows in any other order are no signal."""
    back = np.flatnonzero(np.diff(times) < 0)
    if len(back) <= max(1, 0.01 * len(times)):
        return times
    latest = np.maximum.accumulate(times)
    if (latest - times).max() > 0.01 * (times[-1] - times[0]):
        raise GearfaultError(
            f"The time in '{title}' goes back at sample {rows[back[0] + 1] + 1:,}, and {len(back) - 1:,} more times; "
            "sort the rows by time, or set the time column to none."
        )
    return latest


def _lasting_jumps(rows: Indices, times: Floats) -> Array:
    """Steps far longer than jitter explains, which later stamps do not make up for as they would for a late one."""
    spans, samples = np.diff(times), np.diff(rows)
    step = np.median((spans / samples)[spans > 0])
    excess = spans - samples * step
    places = np.flatnonzero(excess > max(step / 2, 4 * np.quantile(np.abs(excess), 0.98, method="lower")))
    before = (places[:, None] + 1 - _NEIGHBOURS).clip(0)
    after = (places[:, None] + _NEIGHBOURS).clip(max=len(spans))
    lateness = times - rows * step
    lasts = np.median(lateness[after], axis=1) - np.median(lateness[before], axis=1) > excess[places] / 2
    # Times with a fixed number of digits tick ten times more coarsely from each power of ten on.
    following = np.where(after < len(spans), spans[after.clip(max=len(spans) - 1)], 0)
    places = places[lasts & (spans[places] > 1.5 * np.median(following, axis=1))]
    is_gap = np.zeros(len(spans), dtype=bool)
    # A step a little over the last digit rounds to a double one at regular intervals.
    is_rounding = len(places) > 2 and np.ptp(np.diff(rows[places])) <= 1 and excess[places].max() < 1.1 * step
    is_gap[places] = not is_rounding
    return is_gap
