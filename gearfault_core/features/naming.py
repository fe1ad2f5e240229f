"""What each feature measures, in words."""

from collections.abc import Iterable
from itertools import pairwise

from gearfault_core.dsp.envelope import LINES_PER_CYCLE
from gearfault_core.features.envelope import ENVELOPE_ORDERS, HARMONICS, SIGNAL_ORDERS, band_edges
from gearfault_core.features.spectrum import band_count
from gearfault_core.features.statistics import BANDS, NAMES


def numbered(what: str, count: int) -> list[str]:
    return [f"{what} {number}" for number in range(1, count + 1)]


def lines(count: int, samples: int, rate_hz: float | None) -> list[str]:
    """The first lines of a spectrum of this many samples."""
    return [_frequency(line / samples, rate_hz) for line in range(1, count + 1)]


def log_spectrum(samples: int, rate_hz: float | None) -> list[str]:
    return [f"power at {x}" for x in lines(band_count(samples), 2 * band_count(samples), rate_hz)]


def statistics(rate_hz: float | None) -> list[str]:
    return [*NAMES, *(f"unsteadiness at {x}" for x in lines(BANDS, 2 * BANDS, rate_hz))]


def envelope(samples: int, rate_hz: float | None) -> list[str]:
    middles = ((low + high - 1) / 2 / LINES_PER_CYCLE for low, high in pairwise(band_edges(samples)))
    return [f"envelope at {_frequency(cycles / samples, rate_hz)}" for cycles in middles]


def orders() -> list[str]:
    bands = {"envelope": ENVELOPE_ORDERS, "power": SIGNAL_ORDERS}
    return [f"{what} at orders {a:.3g} to {b:.3g}" for what, edges in bands.items() for a, b in pairwise(edges)]


def faults(parts: Iterable[str]) -> list[str]:
    return [f"{part}, harmonic {harmonic}" for part in parts for harmonic in HARMONICS]


def _frequency(cycles_a_sample: float, rate_hz: float | None) -> str:
    return f"{cycles_a_sample * rate_hz:,.5g} Hz" if rate_hz else f"{cycles_a_sample:.3g} of the sample rate"
