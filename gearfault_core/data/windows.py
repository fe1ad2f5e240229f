"""Windows of recordings, each one an example."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gearfault_core.arrays import Array, Floats, Indices
from gearfault_core.data.dataset import Dataset
from gearfault_core.data.rates import Sampling
from gearfault_core.errors import GearfaultError, listing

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
    sampling: Sampling | None
    alteration: str = ""
    """What was done to `signals` since they were cut, if anything."""

    def __len__(self) -> int:
        return len(self.start)

    def __repr__(self) -> str:
        return f"Windows({len(self)} of {self.length} samples from {len(self.dataset)} recordings)"

    @cached_property
    def digest(self) -> str:
        """Changes whenever a sample, a gap, a rate, a speed or the length does, and not with names or labels."""
        dataset = self.dataset
        chosen = [[r.digests[x] for x in names] for r, names in zip(dataset.recordings, dataset.channels, strict=True)]
        breaks = [(r.gaps, r.row_length, r.feature_names) for r in dataset.recordings]
        parts = (
            chosen,
            breaks,
            dataset.table["sample_rate_hz"].tolist(),
            self.length,
            self.alteration,
            self.sampling,
            self.dataset.speeds_rpm.tolist(),
        )
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @property
    def channel_count(self) -> int:
        return len(self.signals[0])

    @property
    def sample_rate_hz(self) -> float | None:
        return self.sampling.rate_hz if self.sampling else None

    @property
    def has_speeds(self) -> bool:
        return bool(self.sampling) and not np.isnan(self.dataset.speeds_rpm[self.recording]).any()

    @cached_property
    def turns(self) -> Floats:
        """Of the shaft in each window."""
        if self.sampling is None:
            raise GearfaultError("Orders and fault frequencies need a sample rate; fill in sample_rate_hz.")
        if not self.has_speeds:
            paths = self.dataset.table["path"][np.isnan(self.dataset.speeds_rpm)]
            raise GearfaultError(
                f"Orders and fault frequencies need the speed of {listing(paths, 3)}; give its shaft_rpm."
            )
        return self.dataset.speeds_rpm[self.recording] / 60 * self.length / self.sampling.rate_hz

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
