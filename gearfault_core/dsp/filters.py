"""The elliptic low-pass that may precede any feature set."""

from dataclasses import dataclass

import numpy as np

from gearfault_core.arrays import Floats
from gearfault_core.errors import GearfaultError, check_number

RANGES = {"pass_hz": (0.1, 1e7), "stop_hz": (0.1, 1e7), "ripple_db": (0.001, 6.0), "attenuation_db": (10.0, 120.0)}
_MAX_ORDER = 30


@dataclass(frozen=True)
class LowPass:
    """The lowest-order elliptic filter that meets these limits. The defaults are the MLDA paper's."""

    pass_hz: float = 900.0
    stop_hz: float = 1200.0
    ripple_db: float = 0.3
    attenuation_db: float = 40.0

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            check_number(name, getattr(self, name), low, high)
        if self.stop_hz <= self.pass_hz:
            raise GearfaultError(f"stop_hz is {self.stop_hz:,.6g}; set it above pass_hz, {self.pass_hz:,.6g}.")

    def sections(self, sample_rate_hz: float | None) -> Floats:
        from scipy.signal import ellip, ellipord  # slow to import, and seldom needed

        if not sample_rate_hz:
            raise GearfaultError("The low-pass needs a sample rate; fill in sample_rate_hz in the manifest or table.")
        for name in ("pass_hz", "stop_hz"):
            if getattr(self, name) >= sample_rate_hz / 2:
                raise GearfaultError(
                    f"{name} is {getattr(self, name):,.6g}; set it below the Nyquist frequency, "
                    f"{sample_rate_hz / 2:,.6g} Hz, which is half the sample rate."
                )
        order, edge_hz = ellipord(self.pass_hz, self.stop_hz, self.ripple_db, self.attenuation_db, fs=sample_rate_hz)
        if order > _MAX_ORDER:
            raise GearfaultError(f"That low-pass needs order {order}; move stop_hz further from pass_hz.")
        return ellip(order, self.ripple_db, self.attenuation_db, edge_hz, output="sos", fs=sample_rate_hz)

    def apply(self, windows: Floats, sample_rate_hz: float | None) -> Floats:
        """Filter along the last axis, about the mean: a sensor's offset would ring like a step."""
        from scipy.signal import sosfilt

        mean = windows.mean(axis=-1, keepdims=True)
        return sosfilt(self.sections(sample_rate_hz), windows - mean) + mean

    def response(self, sample_rate_hz: float | None) -> tuple[Floats, Floats]:
        """Frequencies in Hz, and the gain at each in dB."""
        from scipy.signal import freqz_sos

        frequencies_hz, gains = freqz_sos(self.sections(sample_rate_hz), 4096, fs=sample_rate_hz)
        return frequencies_hz, 20 * np.log10(np.maximum(np.abs(gains), 1e-10))
