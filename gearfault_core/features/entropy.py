"""Multiscale entropies of batches of windows: RCMFDE, its multivariate form, MFDE and MPE."""

from collections.abc import Callable
from functools import partial
from itertools import combinations, pairwise, product
from math import ceil, comb, factorial, prod
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from gearfault_core.arrays import Array, Floats
from gearfault_core.errors import GearfaultError, check_integer
from gearfault_core.features.amplitudes import classes_of_all_shifts, classes_of_first_shift, standardise
from gearfault_core.features.patterns import code_type, pattern_entropy
from gearfault_core.work import cores, thread_map

# Large enough that threads seldom wait for the GIL between NumPy calls, small enough for the shared cache.
BLOCK_SAMPLES = 800_000
MAX_CLASSES = 100
MAX_M = 20
MAX_SCALES = 1000
_MAX_PATTERNS = 2**62
_MAX_CODES = 50_000_000


def rcmfde(x: ArrayLike, *, m: int = 2, c: int = 6, delay: int = 1, scales: int = 25) -> Floats:
    """Refined composite multiscale fluctuation dispersion entropy, in nats.

    At scale s the window is averaged in runs of s samples, once from each of s starting points. Each mean
    falls into one of `c` classes that are equally likely under a normal law with the window's own mean
    and standard deviation. A pattern is the m - 1 steps between `m` classes, `delay` apart. With p a
    pattern's probability averaged over the s series, the result is ``-sum(p * ln(p))``.

    `x` has shape ``(..., samples)`` and the result ``(..., scales)``. Offset and gain do not matter.

    >>> noise, sine = np.random.default_rng(0).normal(size=3000), np.sin(np.arange(3000) / 20)
    >>> rcmfde([noise, sine], scales=3).round(1)
    array([[2.3, 2.1, 2. ],
           [0.3, 0.5, 0.7]])
    """
    return _dispersion_entropy(x, m, c, delay, scales, composite=True)


def multivariate_rcmfde(x: ArrayLike, *, m: int = 2, c: int = 6, delay: int = 1, scales: int = 25) -> Floats:
    """RCMFDE of several channels together, in nats: ``(..., channels, samples)`` to ``(..., scales)``.

    Each channel is standardised, averaged and classed as in `rcmfde`. At each position, list the first
    channel's `m` classes, then the second's, and so on. Every choice of `m` from that list, kept in order,
    gives a pattern of m - 1 steps, and all are counted together. One channel gives `rcmfde`.
    """
    return _dispersion_entropy(x, m, c, delay, scales, composite=True, joint=True)


def mfde(x: ArrayLike, *, m: int = 2, c: int = 6, delay: int = 1, scales: int = 25) -> Floats:
    """Multiscale fluctuation dispersion entropy (Azami and others, 2019), in nats.

    As `rcmfde`, from the first starting point alone, which makes it noisier at large scales.
    """
    return _dispersion_entropy(x, m, c, delay, scales, composite=False)


def mpe(x: ArrayLike, *, m: int = 3, delay: int = 1, scales: int = 25) -> Floats:
    """Multiscale permutation entropy, in nats: at most ``ln(m!)``, which white noise approaches.

    At scale s the window is averaged in runs of s samples. A pattern is the rank order of `m` means,
    `delay` apart; equal values rank by order of appearance. `x` has shape ``(..., samples)`` and the
    result ``(..., scales)``.
    """
    _check_embedding(m, delay, scales)
    kernel = partial(_permutation_block, m=int(m), delay=int(delay), scales=int(scales))
    return _in_blocks(kernel, x, m, delay, scales, shifted=False)


def _dispersion_entropy(
    x: ArrayLike, m: int, c: int, delay: int, scales: int, *, composite: bool, joint: bool = False
) -> Floats:
    _check_embedding(m, delay, scales)
    check_integer("c", c, 2, MAX_CLASSES)
    m, c, delay, scales = int(m), int(c), int(delay), int(scales)  # NumPy's integers would overflow
    if (2 * c - 1) ** (m - 1) > _MAX_PATTERNS:
        raise GearfaultError(f"m = {m} with c = {c} gives more patterns than can be counted; lower m or c.")
    kernel = partial(_dispersion_block, m=m, c=c, delay=delay, scales=scales, composite=composite)
    return _in_blocks(kernel, x, m, delay, scales, shifted=composite, joint=joint)


def _dispersion_block(block: Floats, *, m: int, c: int, delay: int, scales: int, composite: bool) -> Floats:
    rows, channels, samples = block.shape
    running = np.zeros((rows * channels, samples + 1))
    np.cumsum(standardise(block.reshape(-1, samples)), axis=1, out=running[:, 1:])
    # Comparing with quantiles replaces the CDF. A value on an edge belongs to the class above it, as a
    # square wave's means do; the margin keeps the running sum's rounding from pushing it below.
    edges = np.array([NormalDist().inv_cdf(k / c) for k in range(1, c)]) - samples * np.finfo(float).eps
    base = 2 * c - 1
    patterns = base ** (m - 1)
    entropy = np.empty((rows, scales))
    classify = classes_of_all_shifts if composite else classes_of_first_shift
    choices = list(combinations(product(range(channels), range(m)), m))
    for scale, classes in enumerate(classify(running, edges, scales), 1):
        shifts = scale if composite else 1
        lag = delay * shifts
        length = classes.shape[1] - (m - 1) * lag
        codes = np.empty((rows, len(choices), length), code_type(patterns))
        for code, choice in zip(codes.swapaxes(0, 1), choices, strict=True):
            members = [classes[channel::channels, place * lag :][:, :length] for channel, place in choice]
            np.add(members[1], np.uint8(c - 1), out=code)
            code -= members[0]
            for earlier, later in pairwise(members[1:]):
                code *= base
                code += later + np.uint8(c - 1) - earlier
        entropy[:, scale - 1] = pattern_entropy(codes, patterns, shifts)
    return entropy


def _permutation_block(block: Floats, *, m: int, delay: int, scales: int) -> Floats:
    rows, _, samples = block.shape
    patterns = factorial(m)
    entropy = np.empty((rows, scales))
    for scale in range(1, scales + 1):
        # Not a running sum: its rounding would break the ties that quantised signals are full of.
        means = block[:, 0, : samples // scale * scale].reshape(rows, -1, scale).mean(axis=2)
        length = means.shape[1] - (m - 1) * delay
        members = [means[:, position * delay : position * delay + length] for position in range(m)]
        codes = np.zeros((rows, length), dtype=code_type(patterns))
        for position in range(m - 1):  # the Lehmer code: how many later members are smaller
            codes *= m - position
            for later in members[position + 1 :]:
                codes += (later < members[position]).view(np.uint8)
        entropy[:, scale - 1] = pattern_entropy(codes[:, None], patterns)
    return entropy


def _check_embedding(m: int, delay: int, scales: int) -> None:
    check_integer("m", m, 2, MAX_M)
    check_integer("delay", delay, 1)
    check_integer("scales", scales, 1, MAX_SCALES)


def _in_blocks(
    kernel: Callable[[Floats], Floats],
    x: ArrayLike,
    m: int,
    delay: int,
    scales: int,
    *,
    shifted: bool,
    joint: bool = False,
) -> Floats:
    """Run `kernel` on copies of blocks of windows, so that the batch is never copied whole.

    A block has shape ``(windows, channels, samples)``, with one channel unless `joint`.
    """
    windows = _as_windows(x) if joint else _as_windows(x)[..., None, :]
    if windows.ndim < 2 or not windows.shape[-2]:
        raise GearfaultError("The signal must have shape (..., channels, samples), with at least one channel.")
    *batch, channels, samples = windows.shape
    codes = comb(channels * m, m) * samples
    if channels > 1 and codes > _MAX_CODES:
        raise GearfaultError(f"{channels} channels at m = {m} give too many patterns; lower m, or use fewer channels.")
    # Every coarse series needs two patterns: the entropy of a single one is zero whatever the signal.
    needed = ((int(m) - 1) * int(delay) + 2) * int(scales) + (int(scales) - 1 if shifted else 0)
    if samples < needed:
        raise GearfaultError(
            f"A window of {samples:,} samples is too short for {scales} scales with m = {m} and delay = "
            f"{delay}; use a window of at least {needed:,} samples, or fewer scales."
        )
    windows = windows if batch else windows[None]
    entropy = np.empty((prod(batch), scales))
    # A batch of less than a block for each core is still shared out, unless it is too small to gain.
    per_block = np.clip(len(entropy) * codes / cores(), BLOCK_SAMPLES / 6, BLOCK_SAMPLES)
    step = ceil(per_block / codes)

    def fill(first: int) -> None:
        numbers = np.arange(first, min(first + step, len(entropy)))
        block = windows[np.unravel_index(numbers, windows.shape[:-2])].astype(float, copy=False)
        _check_values(block, first if batch else None)
        entropy[numbers] = kernel(block)

    thread_map(fill, range(0, len(entropy), step))
    return entropy.reshape(*batch, scales)


def _as_windows(x: ArrayLike) -> Array:
    problem = "The signal must be real numbers of shape (..., samples), with windows of one length."
    try:
        windows = np.asarray(x)
    except ValueError as error:
        raise GearfaultError(problem) from error
    if windows.dtype.kind not in "biuf" or windows.ndim == 0:
        raise GearfaultError(problem)
    return windows


def _check_values(block: Floats, first: int | None) -> None:
    low, high = block.min(axis=2), block.max(axis=2)
    for is_bad, problem in (
        (~(np.isfinite(low) & np.isfinite(high)), "has values that are not finite; remove or fill them"),
        (low == high, "is constant and has no entropy; leave it out, or check the sensor and channel"),
    ):
        if is_bad.any():
            subject = "The signal" if first is None else f"Window {first + is_bad.any(axis=1).argmax()}"
            raise GearfaultError(f"{subject} {problem}.")
