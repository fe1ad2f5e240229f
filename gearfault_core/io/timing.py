"""The sample rate that a column of times gives."""

import numpy as np
import pandas as pd

from gearfault_core.arrays import Array, Floats
from gearfault_core.errors import GearfaultError

_SECONDS_PER = {"ms": 1e-3, "mil": 1e-3, "us": 1e-6, "μs": 1e-6, "mic": 1e-6, "ns": 1e-9, "nan": 1e-9, "s": 1.0}
_CLOCK = r"(\d{1,2}):(\d\d):(\d\d(?:[.,]\d+)?)"
_GAP_STEPS = 2.5  # rounded times make one step look up to twice as long as another


def rate_from_times(title: str, times: Array, unit: str) -> tuple[float | None, list[str]]:
    """The rate in Hz over the whole span less its gaps, or None; and warnings.

    Single steps are too coarsely rounded to give it.
    """
    if times.dtype.kind == "f":
        ticks, tick_s = times, next((s for start, s in _SECONDS_PER.items() if unit.casefold().startswith(start)), None)
    else:
        ticks, tick_s = _clock_seconds(title, times), 1.0
    rows = np.flatnonzero(np.isfinite(ticks))
    steps = np.diff(ticks[rows])
    if (steps < 0).any():
        raise GearfaultError(
            f"The time in '{title}' goes back at sample {rows[1:][steps < 0][0] + 1:,}; sort the rows by time, "
            "or save each recording in a file of its own."
        )
    if (steps == 0).any():  # a coarse clock tells the time only as it ticks
        rows = rows[1:][steps > 0]
    unknown = f"'{title}' gives no sample rate, as its unit or form is unknown; set sample_rate_hz if needed."
    if len(rows) < 2:
        return None, [unknown]
    spans, samples = np.diff(ticks[rows]), np.diff(rows)
    is_gap = spans > _GAP_STEPS * np.median(spans) * np.maximum(samples / np.median(samples), 1)
    warnings = [f"The time in '{title}' has gaps ({is_gap.sum():,}); windows may span them."] if is_gap.any() else []
    step = spans[~is_gap].sum() / samples[~is_gap].sum()
    if tick_s is None:
        # No vibration is sampled at 1 Hz or less, and whole numbers are no seconds, so those are other units.
        if step >= 1 or not (ticks[rows] % 1).any():
            return None, [*warnings, unknown]
        tick_s = 1.0
        warnings.append(f"'{title}' states no unit and is read as seconds; set sample_rate_hz if it is not.")
    return float(f"{1 / (step * tick_s):.9g}"), warnings


def _clock_seconds(title: str, stamps: Array) -> Floats:
    """From the time of day alone, so that it never matters how the date is spelled."""
    cells = pd.Series(stamps, dtype="str")
    parts = cells.str.extract(_CLOCK).apply(lambda part: part.str.replace(",", "."))
    seconds = parts.astype(float).to_numpy() @ np.array([3600.0, 60.0, 1.0])
    known = np.isfinite(seconds)
    if known.any() and (odd := cells[~known & cells.notna()].tolist()):
        raise GearfaultError(f"The column '{title}' has '{odd[0][:40]}' where a time belongs; remove that row.")
    seconds[known] = np.unwrap(seconds[known], period=12 * 3600)  # midnight, or one o'clock after twelve
    return seconds
