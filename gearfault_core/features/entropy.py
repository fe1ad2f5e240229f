"""Multiscale entropies of batches of windows: RCMFDE, MFDE and MPE."""

from collections.abc import Callable, Iterator
from functools import partial
from math import ceil, factorial, prod
from statistics import NormalDist

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from gearfault_core.arrays import Array, Floats
from gearfault_core.errors import GearfaultError, check_integer
from gearfault_core.features.patterns import code_type, pattern_entropy
from gearfault_core.work import cores, thread_map

# Large enough that threads seldom wait for the GIL between NumPy calls, small enough for the shared cache.
BLOCK_SAMPLES = 800_000
_PIECE_BYTES = 1_200_000
_MOST_SCALES_TOGETHER = 32
MAX_CLASSES = 100
MAX_M = 20
MAX_SCALES = 1000
_MAX_PATTERNS = 2**62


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


def _dispersion_entropy(x: ArrayLike, m: int, c: int, delay: int, scales: int, *, composite: bool) -> Floats:
    _check_embedding(m, delay, scales)
    check_integer("c", c, 2, MAX_CLASSES)
    m, c, delay, scales = int(m), int(c), int(delay), int(scales)  # NumPy's integers would overflow
    if (2 * c - 1) ** (m - 1) > _MAX_PATTERNS:
        raise GearfaultError(f"m = {m} with c = {c} gives more patterns than can be counted; lower m or c.")
    kernel = partial(_dispersion_block, m=m, c=c, delay=delay, scales=scales, composite=composite)
    return _in_blocks(kernel, x, m, delay, scales, shifted=composite)


def _dispersion_block(block: Floats, *, m: int, c: int, delay: int, scales: int, composite: bool) -> Floats:
    rows, samples = block.shape
    running = np.zeros((rows, samples + 1))
    np.cumsum(_standardise(block), axis=1, out=running[:, 1:])
    # Comparing with quantiles replaces the CDF. A value on an edge belongs to the class above it, as a
    # square wave's means do; the margin keeps the running sum's rounding from pushing it below.
    edges = np.array([NormalDist().inv_cdf(k / c) for k in range(1, c)]) - samples * np.finfo(float).eps
    base = 2 * c - 1
    patterns = base ** (m - 1)
    entropy = np.empty((rows, scales))
    classify = _classes_of_all_shifts if composite else _classes_of_first_shift
    for scale, classes in enumerate(classify(running, edges, scales), 1):
        shifts = scale if composite else 1
        lag = delay * shifts
        steps = classes[:, lag:] + np.uint8(c - 1)
        steps -= classes[:, :-lag]
        length = steps.shape[1] - (m - 2) * lag
        codes = steps[:, :length].astype(code_type(patterns), copy=m > 2)
        for position in range(1, m - 1):
            codes *= base
            codes += steps[:, position * lag : position * lag + length]
        entropy[:, scale - 1] = pattern_entropy(codes, patterns, shifts)
    return entropy


def _standardise(block: Floats) -> Floats:
    """Bring each row to zero mean and unit deviation, in place."""
    # A power of two rescales without rounding, and keeps the squares of any finite values in range.
    _, exponent = np.frexp(np.maximum(block.max(axis=1), -block.min(axis=1)))
    block *= np.ldexp(1.0, np.clip(-exponent, -1000, 1000))[:, None]
    block -= block.mean(axis=1, keepdims=True)
    block *= np.sqrt((block.shape[1] - 1) / np.einsum("ij,ij->i", block, block))[:, None]
    return block


def _classes_of_first_shift(running: Floats, edges: Floats, scales: int) -> Iterator[Array]:
    """For each scale, how many edges the mean of each run reaches."""
    for scale in range(1, scales + 1):
        reached = np.diff(running[:, None, ::scale]) >= scale * edges[:, None]
        yield reached.view(np.uint8).sum(axis=1, dtype=np.uint8)


def _classes_of_all_shifts(running: Floats, edges: Floats, scales: int) -> Iterator[Array]:
    """Likewise for the runs from every sample, which are all the shifts' coarse series interleaved.

    A run's mean reaches an edge if the running sum of (sample - edge) does not fall over it. So one such
    sum for each edge serves every scale by comparison alone, while it lies in the core's nearest cache.
    """
    rows, samples = len(running), running.shape[1] - 1
    together = int(np.clip(_PIECE_BYTES // (len(edges) * samples), 1, min(scales, _MOST_SCALES_TOGETHER)))
    piece = int(np.clip(_PIECE_BYTES // (len(edges) * samples * together), 1, rows))
    tilts = edges[:, None] * np.arange(samples + 1)
    tilted = np.zeros((piece, len(edges), samples + scales + together))
    lagged = sliding_window_view(tilted, samples, axis=2)
    reached = np.empty((piece, len(edges), together, samples), dtype=bool)
    classes = np.empty((rows, together, samples), dtype=np.uint8)
    for first in range(1, scales + 1, together):
        for row in range(0, rows, piece):
            size = min(piece, rows - row)
            if first == 1 or rows > piece:
                np.subtract(running[row : row + size, None], tilts, out=tilted[:size, :, : samples + 1])
            np.greater_equal(lagged[:size, :, first : first + together], lagged[:size, :, :1], out=reached[:size])
            np.add.reduce(reached[:size].view(np.uint8), axis=1, out=classes[row : row + size])
        for scale in range(first, min(first + together, scales + 1)):
            yield classes[:, scale - first, : samples + 1 - scale]


def _permutation_block(block: Floats, *, m: int, delay: int, scales: int) -> Floats:
    rows, samples = block.shape
    patterns = factorial(m)
    entropy = np.empty((rows, scales))
    for scale in range(1, scales + 1):
        # Not a running sum: its rounding would break the ties that quantised signals are full of.
        means = block[:, : samples // scale * scale].reshape(rows, -1, scale).mean(axis=2)
        length = means.shape[1] - (m - 1) * delay
        members = [means[:, position * delay : position * delay + length] for position in range(m)]
        codes = np.zeros((rows, length), dtype=code_type(patterns))
        for position in range(m - 1):  # the Lehmer code: how many later members are smaller
            codes *= m - position
            for later in members[position + 1 :]:
                codes += (later < members[position]).view(np.uint8)
        entropy[:, scale - 1] = pattern_entropy(codes, patterns)
    return entropy


def _check_embedding(m: int, delay: int, scales: int) -> None:
    check_integer("m", m, 2, MAX_M)
    check_integer("delay", delay, 1)
    check_integer("scales", scales, 1, MAX_SCALES)


def _in_blocks(
    kernel: Callable[[Floats], Floats], x: ArrayLike, m: int, delay: int, scales: int, *, shifted: bool
) -> Floats:
    """Run `kernel` on copies of blocks of windows, so that the batch is never copied whole."""
    windows = _as_windows(x)
    batch, samples = windows.shape[:-1], windows.shape[-1]
    # Every coarse series needs two patterns: the entropy of a single one is zero whatever the signal.
    needed = ((int(m) - 1) * int(delay) + 2) * int(scales) + (int(scales) - 1 if shifted else 0)
    if samples < needed:
        raise GearfaultError(
            f"A window of {samples:,} samples is too short for {scales} scales with m = {m} and delay = "
            f"{delay}; use a window of at least {needed:,} samples, or fewer scales."
        )
    windows = np.atleast_2d(windows)
    entropy = np.empty((prod(batch), scales))
    # A batch of less than a block for each core is still shared out, unless it is too small to gain.
    per_block = np.clip(entropy.shape[0] * samples / cores(), BLOCK_SAMPLES / 6, BLOCK_SAMPLES)
    step = ceil(per_block / samples)

    def fill(first: int) -> None:
        numbers = np.arange(first, min(first + step, len(entropy)))
        block = windows[np.unravel_index(numbers, windows.shape[:-1])].astype(float, copy=False)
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
    low, high = block.min(axis=1), block.max(axis=1)
    for is_bad, problem in (
        (~(np.isfinite(low) & np.isfinite(high)), "has values that are not finite; remove or fill them"),
        (low == high, "is constant and has no entropy; leave it out, or check the sensor and channel"),
    ):
        if is_bad.any():
            subject = "The signal" if first is None else f"Window {first + is_bad.argmax()}"
            raise GearfaultError(f"{subject} {problem}.")
