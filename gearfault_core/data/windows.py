"""Cutting recordings into windows that are fit to analyse."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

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
    recording: Indices
    start: Indices
    warnings: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.start)

    def __repr__(self) -> str:
        return f"Windows({len(self)} of {self.length} samples from {len(self.dataset)} recordings)"

    @cached_property
    def digest(self) -> str:
        """Changes whenever a sample, a rate or the length does, and not with names or labels."""
        table = self.dataset.table
        chosen = [r.digests[name] for r, name in zip(self.dataset.recordings, table["channel"], strict=True)]
        return hashlib.sha256(repr((chosen, table["sample_rate_hz"].tolist(), self.length)).encode()).hexdigest()

    def batches(self) -> list[range]:
        size = max(1, _BATCH_SAMPLES // self.length)
        return [range(len(self))[first : first + size] for first in range(0, len(self), size)]

    def samples(self, batch: range) -> Floats:
        """These windows as rows."""
        return np.stack([self.signals[self.recording[i]][self.start[i] :][: self.length] for i in batch])

    def categories(self, column: str, *, blank: str = "") -> Array:
        """Each window's value in a column of the table."""
        return self.dataset.categories(column, blank=blank)[self.recording]


def cut_windows(dataset: Dataset, length: int = DEFAULT_WINDOW) -> Windows:
    """Windows of `length` samples that do not overlap, all at one sample rate, finite and not constant."""
    check_integer("window", length, 2)
    ratios, warnings = rate_ratios(dataset)
    has_mixed_rates = min(ratios) < 1
    paths = dataset.table["path"]
    sizes = np.array([int(len(x) * ratio) for x, ratio in zip(dataset.signals, ratios, strict=True)])
    if (sizes < length).any():
        raise GearfaultError(
            f"Too short for a window of {length:,} samples: {listing(paths[sizes < length], 3)}. "
            f"Set the window to at most {sizes.min():,}, or leave such recordings out. {' '.join(warnings)}".strip()
        )
    signals, starts = [], []
    for path, channel, stored, ratio, size in zip(
        paths, dataset.table["channel"], dataset.signals, ratios, sizes, strict=True
    ):
        signal = to_common_band(stored, ratio) if has_mixed_rates else stored
        edges = np.arange(size // length + 1) * length
        # Judged on the stored samples, as the resampling filter leaves a flat stretch almost flat.
        stored_edges = edges * ratio.denominator // ratio.numerator
        used = stored[: stored_edges[-1]]
        is_flat = np.minimum.reduceat(used, stored_edges[:-1]) == np.maximum.reduceat(used, stored_edges[:-1])
        is_finite = np.logical_and.reduceat(np.isfinite(signal[: edges[-1]]), edges[:-1])
        usable = is_finite & ~is_flat
        if not usable.all():
            problem = _describe_unusable(f"{path}, channel '{channel}'", is_finite, usable)
            if not usable.any():
                raise GearfaultError(f"{problem} Choose another channel, or leave the recording out.")
            warnings.append(f"{problem} Those windows are left out.")
        signals.append(signal)
        starts.append(edges[:-1][usable])
    recording = np.repeat(np.arange(len(dataset)), [len(start) for start in starts])
    return Windows(dataset, length, tuple(signals), recording, np.concatenate(starts), tuple(warnings))


def _describe_unusable(where: str, is_finite: Array, usable: Array) -> str:
    problems = []
    if missing := np.sum(~is_finite):
        problems.append(f"has missing or non-finite values in {missing:,}")
    if flat := np.sum(is_finite & ~usable):
        problems.append(f"is constant in {flat:,}")
    return f"{where}: the signal {' and '.join(problems)} of {len(usable):,} windows; check the sensor and export."
