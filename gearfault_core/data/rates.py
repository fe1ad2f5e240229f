"""Bringing recordings to one sample rate, and leaving no trace of the rate that each had."""

from fractions import Fraction

import numpy as np

from gearfault_core.arrays import Floats
from gearfault_core.data.channels import MOST_STRAYS
from gearfault_core.data.dataset import Dataset
from gearfault_core.data.recording import RATE_TOLERANCE
from gearfault_core.errors import GearfaultError, listing

# Of the Nyquist frequency: below where the resampler's anti-alias filter, or a recorder's, starts to fall.
_COMMON_BAND = 0.75
_STRAY_FACTOR = 5


def common_rate_hz(dataset: Dataset) -> float | None:
    """The lowest, but for a few that are far below the rest: those would filter everything away."""
    rates_hz = dataset.table["sample_rate_hz"].dropna()
    is_stray = rates_hz < rates_hz.median() / _STRAY_FACTOR
    return (
        float(rates_hz[~is_stray if is_stray.mean() <= MOST_STRAYS else slice(None)].min()) if len(rates_hz) else None
    )


def rate_ratios(dataset: Dataset) -> tuple[list[Fraction], list[str]]:
    """The factor that takes each recording to the common rate, or 0 if it is too slow. A model would learn the rate."""
    lowest_hz = common_rate_hz(dataset)
    if dataset.feature_names or lowest_hz is None:
        return [Fraction(1)] * len(dataset), []
    rates_hz, paths = dataset.table["sample_rate_hz"], dataset.table["path"]
    is_faster, is_stray = rates_hz > lowest_hz * (1 + RATE_TOLERANCE), rates_hz < lowest_hz
    if rates_hz.max() > 1000 * lowest_hz:
        raise GearfaultError(
            f"{paths[rates_hz == lowest_hz].iloc[0]} is at {lowest_hz:,.6g} Hz and {paths[rates_hz.idxmax()]} at "
            f"{rates_hz.max():,.6g} Hz, too far apart to compare; correct sample_rate_hz, or leave one out."
        )
    warnings = [f"Sampled far more slowly than the others, so left out: {listing(paths[is_stray], 3)}."] * bool(
        is_stray.any()
    )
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
    ratios = (lowest_hz / rates_hz).where(is_faster, 1.0).mask(is_stray, 0.0)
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
