"""What the benchmarks share."""

import os
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None

    @property
    def missed(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return bool(too_low or (self.at_most is not None and self.value > self.at_most))

    def __str__(self) -> str:
        limits = {"at least": self.at_least, "at most": self.at_most}
        target = "".join(f"  ({words} {limit:g})" for words, limit in limits.items() if limit is not None)
        return f"{self.name:<72}{self.value:>9.4g} {self.unit}{target}{'  MISSED' * self.missed}"


def seconds(*calls: Callable[[], object], repeats: int = 1) -> list[float]:
    """Each call's median time. They take turns, so that a noisy spell slows them all."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(repeats):
        for call, taken in zip(calls, times, strict=True):
            start = perf_counter()
            call()
            taken.append(perf_counter() - start)
    return [median(taken) for taken in times]


def peak_mb(call: Callable[[], object]) -> float:
    """The most that the call's Python objects and NumPy arrays take at once."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def real_data(name: str) -> Path:
    if not os.environ.get("GEARFAULT_SHARED"):
        raise SystemExit("Set GEARFAULT_SHARED to the folder of real data; see docs/figures.md.")
    return Path(os.environ["GEARFAULT_SHARED"], "data", name).resolve()
