"""One measurement, as every reader returns it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gearfault_core.arrays import Floats
from gearfault_core.errors import GearfaultError, listing


@dataclass(frozen=True, eq=False, repr=False)
class Recording:
    """Named channels of samples, with values as stored and NaN where one is missing."""

    name: str
    channels: Mapping[str, Floats]
    sample_rate_hz: float | None = None
    warnings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.channels, Mapping):
            raise GearfaultError(f"{self.name}: give the channels by name, as in {{'housing': samples}}.")
        if self.sample_rate_hz is not None and not 0 < self.sample_rate_hz < np.inf:
            raise GearfaultError(f"{self.name}: the sample rate is {self.sample_rate_hz}; give one above zero.")
        # Own, read-only copies: digests are taken once, so the samples must not change under them.
        channels = {name: np.array(values, dtype=float) for name, values in self.channels.items()}
        if not channels or any(values.ndim != 1 or not values.size for values in channels.values()):
            raise GearfaultError(f"{self.name}: give at least one channel, each a 1-D array of samples.")
        for values in channels.values():
            values.flags.writeable = False
        object.__setattr__(self, "channels", channels)

    def __repr__(self) -> str:
        return f"Recording({self.name!r}, channels={list(self.channels)}, sample_rate_hz={self.sample_rate_hz})"

    @cached_property
    def digests(self) -> dict[str, str]:
        """Identifies each channel's samples, whatever the file and the channel are called."""
        return {name: hashlib.sha256(values.data).hexdigest() for name, values in self.channels.items()}

    def channel_named(self, wanted: str) -> str:
        """This recording's spelling of a channel's name."""
        if wanted in self.channels:
            return wanted
        for name in self.channels:
            if name.casefold() == wanted.casefold():
                return name
        raise GearfaultError(f"{self.name} has no channel '{wanted}'; choose from {listing(self.channels)}.")

    def findings(self) -> list[str]:
        """The reader's warnings, and one for each channel that is incomplete or constant."""
        found = list(self.warnings)
        for name, values in self.channels.items():
            present = values[np.isfinite(values)]
            if missing := values.size - present.size:
                found.append(f"'{name}' has missing or non-finite values ({missing:,}); windows with one are not used.")
            if present.size > 1 and present.min() == present.max():
                found.append(f"'{name}' is constant; check the sensor, or use another channel.")
        return found

    def summary(self) -> pd.DataFrame:
        """A row for each channel: `name`, `samples`, `missing`, and the `rms` of the others, mean kept."""
        rows = []
        for name, values in self.channels.items():
            present = values[np.isfinite(values)]
            peak = np.abs(present).max(initial=0) or 1.0  # squares of huge or tiny values leave the range
            rms = peak * np.sqrt(np.mean((present / peak) ** 2)) if present.size else None
            rows.append({"name": name, "samples": values.size, "missing": values.size - present.size, "rms": rms})
        return pd.DataFrame(rows)
