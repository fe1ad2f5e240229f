"""Bringing recordings to one sample rate, and leaving no trace of the rate that each had."""

from dataclasses import dataclass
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
_STEEP_CYCLES = 128


@dataclass(frozen=True)
class Sampling:
    """What all windows are brought to."""

    rate_hz: float
    is_band_limited: bool
    """Whether the top of the band is cut off, as it is where rates were mixed."""


def sampling_of(dataset: Dataset) -> Sampling | None:
    if dataset.feature_names or (rate_hz := _common_rate_hz(dataset)) is None:
        return None
    return Sampling(rate_hz, bool((dataset.table["sample_rate_hz"] > rate_hz * (1 + RATE_TOLERANCE)).any()))


def ratios_for_model(dataset: Dataset, rate_hz: float) -> tuple[list[Fraction], list[str]]:
    """As `rate_ratios`, to a model's rate. A slower recording lacks a band that the model has learned from."""
    rates_hz, paths = dataset.table["sample_rate_hz"], dataset.table["path"]
    if (is_unfit := (rates_hz < rate_hz * (1 - RATE_TOLERANCE)) | (rates_hz > 1000 * rate_hz)).all():
        raise GearfaultError(
            f"{paths[is_unfit].iloc[0]} is sampled at {rates_hz[is_unfit].iloc[0]:,.6g} Hz, and the model needs "
            f"{rate_hz:,.6g} Hz or more; correct its sample rate, or train a model at its rate."
        )
    is_faster = (rates_hz > rate_hz * (1 + RATE_TOLERANCE)) & ~is_unfit
    said = {
        f"Not diagnosed, as the sample rate cannot be brought to the model's {rate_hz:,.6g} Hz": paths[is_unfit],
        f"Brought to the model's {rate_hz:,.6g} Hz through an anti-alias filter": paths[is_faster],
        f"Of unknown sample rate, so taken to have the model's {rate_hz:,.6g} Hz": paths[rates_hz.isna()],
    }
    ratios = [
        Fraction(ratio).limit_denominator(1000) for ratio in (rate_hz / rates_hz).where(is_faster, 1.0 - is_unfit)
    ]
    return ratios, [f"{words}: {listing(which, 3)}." for words, which in said.items() if len(which)]


def _common_rate_hz(dataset: Dataset) -> float | None:
    """The lowest, but for a few that are far below the rest: those would filter everything away."""
    rates_hz = dataset.table["sample_rate_hz"].dropna()
    is_stray = rates_hz < rates_hz.median() / _STRAY_FACTOR
    return (
        float(rates_hz[~is_stray if is_stray.mean() <= MOST_STRAYS else slice(None)].min()) if len(rates_hz) else None
    )


def rate_ratios(dataset: Dataset) -> tuple[list[Fraction], list[str]]:
    """The factor that takes each recording to the common rate, or 0 if it is too slow. A model would learn the rate."""
    lowest_hz = _common_rate_hz(dataset)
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


def resample(signal: Floats, ratio: Fraction, *, is_band_limited: bool) -> Floats:
    """Keeping nearly all of the band; or cutting off its top, whose roll-off would show what was resampled."""
    from scipy.signal import convolve, firwin, resample_poly  # slow to import, and seldom needed

    # The filters' ripple would turn a sensor's offset into a tone.
    present = signal[np.isfinite(signal)]
    offset = present.mean() if present.size else 0.0
    if not is_band_limited:
        steep = firwin(2 * _STEEP_CYCLES * ratio.denominator + 1, 0.9999 / ratio.denominator, window=("kaiser", 6))
        return resample_poly(signal - offset, ratio.numerator, ratio.denominator, window=steep) + offset
    resampled = resample_poly(signal - offset, ratio.numerator, ratio.denominator)
    # Not by FFT, which would spread one missing sample over the whole signal.
    return convolve(resampled, firwin(101, _COMMON_BAND), "same", "direct") + offset
