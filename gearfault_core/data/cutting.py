"""Cutting recordings into windows that are fit to analyse."""

import hashlib
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Protocol

import numpy as np

from gearfault_core.arrays import Array, Floats, Indices
from gearfault_core.data.channels import MOST_STRAYS
from gearfault_core.data.dataset import Dataset
from gearfault_core.data.rates import Sampling, rate_ratios, ratios_for_model, resample, sampling_of
from gearfault_core.data.recording import Recording
from gearfault_core.data.windows import Windows
from gearfault_core.errors import GearfaultError, check_integer, listing

DEFAULT_WINDOW = 3000


class ModelInput(Protocol):
    """What a trained model fixes about the windows."""

    @property
    def sampling(self) -> Sampling | None: ...

    @property
    def feature_names(self) -> tuple[str, ...]: ...


def default_window(dataset: Dataset) -> int:
    """The length of a table's rows, where the recordings are such; else `DEFAULT_WINDOW`."""
    ratios = rate_ratios(dataset)[0]
    rows = [
        int(r.row_length * ratio) for r, ratio in zip(dataset.recordings, ratios, strict=True) if r.row_length and ratio
    ]
    return min(rows, default=DEFAULT_WINDOW)


def cut_windows(dataset: Dataset, length: int | None = None, *, for_model: ModelInput | None = None) -> Windows:
    """Windows that do not overlap or span a gap, all at one sample rate, finite and not constant.

    `length` is in samples. A row of ready-made features is always one window.
    """
    if length is not None:
        check_integer("window", length, 2)
    if any(recording.feature_names for recording in dataset.recordings):
        wanted = for_model.feature_names if for_model else dataset.feature_names
        stored, length = (
            _feature_rows(dataset, wanted, "the model" if for_model else dataset.table["path"][0]),
            len(wanted),
        )
    else:
        stored, length = _chosen_signals(dataset), length or default_window(dataset)
    sampling = for_model.sampling if for_model and for_model.sampling else sampling_of(dataset)
    ratios, warnings = (
        ratios_for_model(dataset, for_model.sampling.rate_hz)
        if for_model and for_model.sampling
        else rate_ratios(dataset)
    )
    is_band_limited = bool(sampling and sampling.is_band_limited)
    signals, starts, too_short, unusable = [], [], {}, []
    for path, recording, names, before, ratio in zip(
        dataset.table["path"], dataset.recordings, dataset.channels, stored, ratios, strict=True
    ):
        if not ratio:
            signals.append(before[:, :0])
            starts.append(np.zeros(0, dtype=int))
            continue
        edges = recording.stretches(before.shape[1])
        sizes = np.diff(edges) * ratio.numerator // ratio.denominator
        signals.append(
            _resampled(before, edges, sizes, ratio, is_band_limited) if is_band_limited or ratio < 1 else before
        )
        stretch = np.repeat(np.arange(len(sizes)), sizes // length)
        offset = (np.arange(len(stretch)) - np.searchsorted(stretch, stretch)) * length
        start = (np.cumsum(sizes) - sizes)[stretch] + offset
        # Judged on the stored samples, as the resampling filter leaves a flat stretch almost flat.
        spans = edges[stretch, None] + (offset[:, None] + [0, length]) * ratio.denominator // ratio.numerator
        usable, problems = _judge(names, before, signals[-1], spans, start, length, recording)
        if not len(start):
            too_short[path] = int(sizes.max()), len(sizes) > 1 and not recording.row_length
        elif not usable.any():
            unusable.append(f"{path}, {problems[-1]}")
        else:
            warnings += [f"{path}, {problem} Those windows are left out." for problem in problems]
        starts.append(start[usable])
    # Each verdict stands alone, so for a model any one usable recording will do.
    most = (len(dataset) if any(map(len, starts)) else 0) if for_model else MOST_STRAYS * len(dataset)
    _leave_out_or_refuse(too_short, unusable, length, most, warnings, is_fixed=for_model is not None)
    if not for_model and any(recording.row_length for recording in dataset.recordings):
        _drop_repeats(signals, starts, length, warnings)
    of_recording = np.repeat(np.arange(len(dataset)), [len(start) for start in starts])
    return Windows(dataset, length, tuple(signals), of_recording, np.concatenate(starts), tuple(warnings), sampling)


def _drop_repeats(signals: list[Floats], starts: list[Indices], length: int, warnings: list[str]) -> None:
    """A row that a table has twice could land on both sides of a split. The last stays, as test data comes last."""
    seen: set[bytes] = set()
    before = sum(map(len, starts))
    for row in reversed(range(len(starts))):
        keys = [hashlib.sha256(signals[row][:, x : x + length].tobytes()).digest() for x in starts[row].tolist()]
        last = {key: place for place, key in enumerate(keys) if key not in seen}
        starts[row] = starts[row][sorted(last.values())]
        seen.update(keys)
    if repeats := before - len(seen):
        warnings.append(f"{repeats:,} of {before:,} rows are the same as a later one, and are left out.")


def _leave_out_or_refuse(
    too_short: dict[str, tuple[int, bool]],
    unusable: list[str],
    length: int,
    most: float,
    warnings: list[str],
    *,
    is_fixed: bool,
) -> None:
    """`too_short` has each such recording's longest stretch, and whether gaps bound it."""
    between = " between time gaps" if any(has_gaps for _, has_gaps in too_short.values()) else ""
    short = f"Too short{between} for a window of {length:,} samples: {listing(too_short, 3)}."
    if len(too_short) + len(unusable) <= most:
        warnings += [f"{short} Left out."] * bool(too_short) + [f"{x} The recording is left out." for x in unusable]
    elif too_short:
        remedy = f"Set the window to at most {min(too_short.values())[0]:,}, or leave such recordings out."
        remedy = "Record for longer, or train a model with a shorter window." if is_fixed else remedy
        raise GearfaultError(" ".join([short, remedy, *warnings[:2]]))
    else:
        raise GearfaultError(f"{unusable[0]} Choose another channel, or leave the recording out.")


def _chosen_signals(dataset: Dataset) -> list[Floats]:
    signals, paths = [], dataset.table["path"]
    for path, recording, names in zip(paths, dataset.recordings, dataset.channels, strict=True):
        if len(names) != len(dataset.channels[0]):
            raise GearfaultError(f"{path} and {paths[0]} have different numbers of channels chosen; choose as many.")
        channels = [recording.channels[name] for name in names]
        if len({len(x) for x in channels}) > 1:
            raise GearfaultError(f"{path}: {listing(names)} differ in length; choose channels sampled together.")
        signals.append(channels[0][None] if len(channels) == 1 else np.stack(channels))  # one channel is not copied
    return signals


def _feature_rows(dataset: Dataset, names: Sequence[str], whose: str) -> list[Floats]:
    """With the features in the order of `names`."""
    wanted, paths = [name.casefold() for name in names], dataset.table["path"]
    signals = []
    for path, recording, signal in zip(paths, dataset.recordings, dataset.signals, strict=True):
        place = {name.casefold(): i for i, name in enumerate(recording.feature_names)}
        if bool(place) != bool(wanted):
            table, other = (path, paths[0]) if place else (paths[0], path)
            raise GearfaultError(f"{table} is ready-made features and {other} a signal; leave one kind out.")
        if different := place.keys() ^ set(wanted):
            raise GearfaultError(
                f"{path} and {whose} differ in the features {listing(sorted(different), 3)}; give both the same."
            )
        signals.append(signal.reshape(-1, len(recording.feature_names))[:, [place[x] for x in wanted]].reshape(1, -1))
    return signals


def _resampled(channels: Floats, edges: Indices, sizes: Indices, ratio: Fraction, is_band_limited: bool) -> Floats:
    """Stretch by stretch, so that the filter spans no gap either."""
    stretches = list(zip(pairwise(edges), sizes, strict=True))
    return np.array(
        [
            np.concatenate([resample(x[a:b], ratio, is_band_limited=is_band_limited)[:n] for (a, b), n in stretches])
            for x in channels
        ]
    )


def _judge(
    names: Sequence[str], stored: Floats, signals: Floats, spans: Indices, start: Indices, length: int, of: Recording
) -> tuple[Array, list[str]]:
    """Which windows are finite and not constant in every channel, and what is wrong with each channel's others."""
    usable, problems = np.ones(len(start), dtype=bool), []
    for name, before, after in zip(names, stored, signals, strict=True) if len(start) else ():
        is_finite = _over(np.logical_and, np.isfinite(after), np.c_[start, start + length])
        is_flat = (_over(np.minimum, before, spans) == _over(np.maximum, before, spans)) & (not of.feature_names)
        counts = {"has missing or non-finite values": np.sum(~is_finite), "is constant": np.sum(is_finite & is_flat)}
        if found := " and ".join(f"{fault} in {count:,}" for fault, count in counts.items() if count):
            problems.append(
                f"channel '{name}': the signal {found} of {len(start):,} windows; check the sensor and export."
            )
        usable &= is_finite & ~is_flat
    return usable, problems


def _over(operation: np.ufunc, values: Array, spans: Indices) -> Array:
    """The operation's result over each span. They are in order, and do not overlap."""
    return operation.reduceat(values[: spans[-1, 1]], spans.ravel()[:-1])[::2]
