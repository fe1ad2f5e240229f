"""Checks of the measurement itself, before any analysis."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from gearfault_core.arrays import Floats

_FEWEST_CLIPPED = 5
_SHORTEST_STUCK = 256
_OVERLOAD = 9e37  # SCPI instruments write 9.9e37
# What a rig logs beside its vibration.
_OPERATING_CONDITION = re.compile(
    r"(?<![a-z])(rpm|speed|tach(o(meter)?)?|keyphasor|encoder|trigger|temp(erature)?|torque|label|class)(?![a-z])",
    re.IGNORECASE,
)
_VIBRATION = re.compile("acc(?!ur)|vib", re.IGNORECASE)


@dataclass(frozen=True)
class Finding:
    check: str
    detail: str


def is_operating_condition(name: str) -> bool:
    return bool(_OPERATING_CONDITION.search(name)) and not is_vibration(name)


def is_vibration(name: str) -> bool:
    return bool(_VIBRATION.search(name))


def check_channel(name: str, values: Floats, *, may_be_pulses: bool = False) -> Iterator[Finding]:
    """A tachometer or a trigger rightly stays at its two levels."""
    is_finite = np.isfinite(values)
    present = values if is_finite.all() else values[is_finite]
    if missing := values.size - present.size:
        kind = "missing" if np.isnan(values).sum() == missing else "missing or infinite"
        detail = f"'{name}' has {missing:,} {kind} value{'s' * (missing > 1)}; windows with one are not used."
        yield Finding("missing values", detail)
    if present.size < 2:
        return
    low, high = present.min(), present.max()
    if low == high:
        yield Finding("dead channel", f"'{name}' is constant, as a dead channel is; check the sensor, or use another.")
    elif may_be_pulses:
        return
    elif (stuck := _longest_stuck(present)) >= np.clip(present.size / 20, _SHORTEST_STUCK, 4 * _SHORTEST_STUCK):
        yield Finding("dead channel", f"'{name}' is constant for {stuck:,} samples on end; check the sensor and cable.")
    elif max(high, -low) > _OVERLOAD and (count := np.count_nonzero(np.abs(present) > _OVERLOAD)) < present.size / 2:
        yield Finding(
            "clipping", f"'{name}' has an instrument's overload value in {count:,} samples; leave them empty."
        )
    elif clipped := _piled_up(present, high, low) + _piled_up(-present, -low, -high):
        detail = (
            f"'{name}' shows clipping in {clipped:,} samples ({clipped / present.size:.2%}); record with less gain."
        )
        yield Finding("clipping", detail)


def check_gaps(gaps: Iterable[int]) -> Iterator[Finding]:
    if places := list(gaps):
        count = "a time gap" if len(places) == 1 else f"{len(places):,} time gaps, the first"
        yield Finding("time gaps", f"It has {count} after sample {places[0]:,}; no window spans one.")


def _longest_stuck(values: Floats) -> int:
    has_changed = values[1:] != values[:-1]
    if has_changed.size - np.count_nonzero(has_changed) < _SHORTEST_STUCK:
        return 1
    return int(np.diff(np.flatnonzero(has_changed), prepend=-1, append=len(has_changed)).max())


def _piled_up(values: Floats, top: float, bottom: float) -> int:
    """The samples at the top, if far more than at the levels just below. A sine has up to three times as many."""
    at_top = np.count_nonzero(values == top)
    if at_top < _FEWEST_CLIPPED:
        return 0
    counts = np.unique(values[values > top / 2 + bottom / 2], return_counts=True)[1][-4:-1]
    return int(at_top) if len(counts) == 3 and at_top > 4 * counts.max() else 0
