"""A labelled data set from a fleet of simulated gearboxes, in memory or as files."""

from dataclasses import dataclass
from itertools import product
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from gearfault_core.data.dataset import SIMULATED, Dataset
from gearfault_core.data.recording import Recording
from gearfault_core.errors import GearfaultError, check_integer, check_number
from gearfault_core.io.export import csv_bytes, write_file
from gearfault_core.io.manifest import MANIFEST_NAME
from gearfault_core.simulate.planetary import STATES, Gearbox, vibration
from gearfault_core.work import Progress, silent, thread_map

MAX_SAMPLES = 100_000_000
RANGES = {
    "shaft_rpm": (60.0, 10_000.0),
    "severity": (0.0, 3.0),
    "snr_db": (-40.0, 100.0),
    "sample_rate_hz": (1000.0, 200_000.0),
    "duration_s": (0.1, 300.0),
    "machines": (1, 100),
    "runs": (1, 100),
    "seed": (0, 2**32 - 1),
}


@dataclass(frozen=True)
class Simulation:
    """Each of `machines` gearboxes is recorded `runs` times in each of the eight states."""

    shaft_rpm: float = 2400.0
    severity: float = 1.0
    snr_db: float = 10.0
    sample_rate_hz: float = 12_800.0
    duration_s: float = 3.0
    machines: int = 3
    runs: int = 2
    seed: int = 0

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            if isinstance(low, int):
                check_integer(name, getattr(self, name), low, int(high))
            else:
                check_number(name, getattr(self, name), low, high)
        total = self.samples * len(STATES) * self.machines * self.runs
        if total > MAX_SAMPLES:
            raise GearfaultError(
                f"That is {total:,} samples, and the limit is {MAX_SAMPLES:,}; "
                "lower the duration, sample rate, machines or runs."
            )

    @property
    def samples(self) -> int:
        return round(self.duration_s * self.sample_rate_hz)


def simulate_dataset(settings: Simulation = Simulation(), *, progress: Progress = silent) -> Dataset:
    """Simulated recordings of the RCMFDE paper's gearbox. The same settings give the same samples."""

    def record(job: tuple[int, int, int]) -> tuple[Recording, dict[str, object]]:
        state, machine, run = job
        label, fault = list(STATES.items())[state]
        # Seeded by position, so that asking for more machines or runs leaves the earlier ones as they were.
        gearbox = Gearbox.draw(np.random.default_rng([settings.seed, 0, machine]))
        rng = np.random.default_rng([settings.seed, 1, *job])
        shaft_rpm = round(settings.shaft_rpm * rng.normal(1, 0.005), 1)
        clean = vibration(
            gearbox,
            fault,
            severity=settings.severity * rng.lognormal(0, 0.15),
            shaft_hz=shaft_rpm / 60,
            sample_rate_hz=settings.sample_rate_hz,
            samples=settings.samples,
            rng=rng,
        )
        noise = rng.normal(0, clean.std() * 10 ** (-settings.snr_db / 20), len(clean))
        name = f"{label}/{SIMULATED}-{label}-m{machine + 1}-r{run + 1}.csv"
        row = {"label": label, "shaft_rpm": shaft_rpm, "machine": f"{SIMULATED}-{machine + 1}", "source": SIMULATED}
        return Recording(name, {"acceleration": clean + noise}, settings.sample_rate_hz), row

    jobs = list(product(range(len(STATES)), range(settings.machines), range(settings.runs)))
    recordings, rows = zip(*thread_map(record, jobs, progress, "Simulating"), strict=True)
    return Dataset(recordings, pd.DataFrame(rows))


def write_simulation(
    folder: str | PathLike[str], settings: Simulation = Simulation(), *, progress: Progress = silent
) -> Dataset:
    """Simulate into a new or empty folder: a CSV for each recording, then their manifest."""
    folder = Path(folder)
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise GearfaultError(f"{folder} is already in use; give a new or empty folder.")
    dataset = simulate_dataset(settings, progress=progress)
    # All files share their times, so those are formatted once, into a template for the values.
    times_s = np.arange(settings.samples) / settings.sample_rate_hz
    template = "time_s,acceleration\n" + "".join(f"{time_s:.9f},%.6g\n" for time_s in times_s.tolist())
    for row in progress(range(len(dataset)), "Writing"):
        text = template % tuple(dataset.signals[row].tolist())
        write_file(folder / dataset.recordings[row].name, text.encode())
    write_file(folder / MANIFEST_NAME, csv_bytes(dataset.table))
    return dataset
