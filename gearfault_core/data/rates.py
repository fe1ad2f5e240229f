"""Bringing recordings to one sample rate, and leaving no trace of the rate that each had."""

from fractions import Fraction

import numpy as np

from gearfault_core.arrays import Floats
from gearfault_core.data.dataset import Dataset
from gearfault_core.data.recording import RATE_TOLERANCE
from gearfault_core.errors import GearfaultError, listing

# Of the Nyquist frequency: below where the resampler's anti-alias filter, or a recorder's, starts to fall.
_COMMON_BAND = 0.75


def rate_ratios(dataset: Dataset) -> tuple[list[Fraction], list[str]]:
    """The factor that takes each recording to the lowest rate. A model would otherwise learn the rate."""
    if dataset.feature_names:
        return [Fraction(1)] * len(dataset), []
    rates_hz, paths = dataset.table["sample_rate_hz"], dataset.table["path"]
    lowest_hz = rates_hz.min()
    is_faster = rates_hz > lowest_hz * (1 + RATE_TOLERANCE)
    if rates_hz.max() > 1000 * lowest_hz:
        raise GearfaultError(
            f"{paths[rates_hz.idxmin()]} is at {lowest_hz:,.6g} Hz and {paths[rates_hz.idxmax()]} at "
            f"{rates_hz.max():,.6g} Hz, too far apart to compare; correct sample_rate_hz, or leave one out."
        )
    warnings = []
    if is_faster.any():
        warnings.append(
            f"Sample rates differ, so {listing(paths[is_faster], 3)} went through an anti-alias filter to the "
            f"lowest, {lowest_hz:,.6g} Hz, and all recordings are limited to {_COMMON_BAND * lowest_hz / 2:,.6g} Hz."
        )
    if 0 < rates_hz.isna().sum() < len(dataset):
        warnings.append(
            f"No sample rate is known for {listing(paths[rates_hz.isna()], 3)}, so {lowest_hz:,.6g} Hz is "
            "assumed, as for the others; fill in sample_rate_hz if it differs."
        )
    ratios = (lowest_hz / rates_hz).where(is_faster, 1.0)
    return [Fraction(ratio).limit_denominator(1000) for ratio in ratios], warnings


def to_common_band(signal: Floats, ratio: Fraction) -> Floats:
    """Resample, then cut off the top of the band. Its roll-off would show which recordings were resampled."""
    from scipy.signal import convolve, firwin, resample_poly  # slow to import, and seldom needed

    # The filters' ripple would turn a sensor's offset into a tone.
    present = signal[np.isfinite(signal)]
    offset = present.mean() if present.size else 0.0
    resampled = resample_poly(signal - offset, ratio.numerator, ratio.denominator)
    # Not by FFT, which would spread one missing sample over the whole signal.
    return convolve(resampled, firwin(101, _COMMON_BAND), "same", "direct") + offset
