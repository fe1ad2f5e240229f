"""Cutting recordings into windows that are fit to analyse."""

import hashlib
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
import pandas as pd

from gearfault_core.arrays import Array, Floats, Indices
from gearfault_core.data.dataset import Dataset
from gearfault_core.data.rates import rate_ratios, to_common_band
from gearfault_core.errors import GearfaultError, check_integer, listing

DEFAULT_WINDOW = 3000
_BATCH_SAMPLES = 2_400_000


@dataclass(frozen=True, eq=False, repr=False)
class Windows:
    """Where each window lies. Samples are gathered a batch at a time, and never held twice."""

    dataset: Dataset
    length: int
    signals: tuple[Floats, ...]
    """For each recording, a row for each chosen channel."""
    recording: Indices
    start: Indices
    warnings: tuple[str, ...]
    alteration: str = ""
    """What was done to `signals` since they were cut, if anything."""

    def __len__(self) -> int:
        return len(self.start)

    def __repr__(self) -> str:
        return f"Windows({len(self)} of {self.length} samples from {len(self.dataset)} recordings)"

    @cached_property
    def digest(self) -> str:
        """Changes whenever a sample, a rate or the length does, and not with names or labels."""
        dataset = self.dataset
        chosen = [[r.digests[x] for x in names] for r, names in zip(dataset.recordings, dataset.channels, strict=True)]
        parts = (chosen, dataset.table["sample_rate_hz"].tolist(), self.length, self.alteration)
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @property
    def channel_count(self) -> int:
        return len(self.signals[0])

    @property
    def sample_rate_hz(self) -> float | None:
        lowest_hz = self.dataset.table["sample_rate_hz"].min()
        return None if np.isnan(lowest_hz) else float(lowest_hz)

    def batches(self) -> list[range]:
        size = max(1, _BATCH_SAMPLES // (self.length * self.channel_count))
        return [range(len(self))[first : first + size] for first in range(0, len(self), size)]

    def samples(self, batch: range) -> Floats:
        """These windows, of shape ``(windows, channels, samples)``."""
        return np.stack([self.signals[self.recording[i]][:, self.start[i] :][:, : self.length] for i in batch])

    def describe(self) -> pd.DataFrame:
        """A row for each window: its recording's row of the table, and where it starts."""
        return self.dataset.table.iloc[self.recording].reset_index(drop=True).assign(start_sample=self.start)

    def categories(self, column: str, *, blank: str = "") -> Array:
        """Each window's value in a column of the table."""
        return self.dataset.categories(column, blank=blank)[self.recording]


def cut_windows(dataset: Dataset, length: int = DEFAULT_WINDOW) -> Windows:
    """Windows of `length` samples that do not overlap, all at one sample rate, finite and not constant."""
    check_integer("window", length, 2)
    ratios, warnings = rate_ratios(dataset)
    has_mixed_rates = min(ratios) < 1
    paths = dataset.table["path"]
    stored = _chosen_signals(dataset)
    sizes = np.array([int(x.shape[1] * ratio) for x, ratio in zip(stored, ratios, strict=True)])
    if (sizes < length).any():
        raise GearfaultError(
            f"Too short for a window of {length:,} samples: {listing(paths[sizes < length], 3)}. "
            f"Set the window to at most {sizes.min():,}, or leave such recordings out. {' '.join(warnings)}".strip()
        )
    signals, starts = [], []
    for path, names, channels, ratio, size in zip(paths, dataset.channels, stored, ratios, sizes, strict=True):
        signals.append(np.array([to_common_band(x, ratio) for x in channels]) if has_mixed_rates else channels)
        edges = np.arange(size // length + 1) * length
        usable = np.ones(len(edges) - 1, dtype=bool)
        for name, before, after in zip(names, channels, signals[-1], strict=True):
            is_finite, is_sound = _judge_windows(before, after, edges, ratio)
            usable &= is_sound
            if not is_sound.all():
                problem = _describe_unusable(f"{path}, channel '{name}'", is_finite, is_sound)
                if not usable.any():
                    raise GearfaultError(f"{problem} Choose another channel, or leave the recording out.")
                warnings.append(f"{problem} Those windows are left out.")
        starts.append(edges[:-1][usable])
    recording = np.repeat(np.arange(len(dataset)), [len(start) for start in starts])
    return Windows(dataset, length, tuple(signals), recording, np.concatenate(starts), tuple(warnings))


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


def _judge_windows(stored: Floats, signal: Floats, edges: Indices, ratio: Fraction) -> tuple[Array, Array]:
    """Which windows are finite, and which are also not constant."""
    # Judged on the stored samples, as the resampling filter leaves a flat stretch almost flat.
    stored_edges = edges * ratio.denominator // ratio.numerator
    used = stored[: stored_edges[-1]]
    is_flat = np.minimum.reduceat(used, stored_edges[:-1]) == np.maximum.reduceat(used, stored_edges[:-1])
    is_finite = np.logical_and.reduceat(np.isfinite(signal[: edges[-1]]), edges[:-1])
    return is_finite, is_finite & ~is_flat


def _describe_unusable(where: str, is_finite: Array, usable: Array) -> str:
    problems = []
    if missing := np.sum(~is_finite):
        problems.append(f"has missing or non-finite values in {missing:,}")
    if flat := np.sum(is_finite & ~usable):
        problems.append(f"is constant in {flat:,}")
    return f"{where}: the signal {' and '.join(problems)} of {len(usable):,} windows; check the sensor and export."
