"""Shannon entropy of rows of integer pattern codes: the counting that every multiscale entropy ends in."""

import numpy as np

from gearfault_core.arrays import Array, Floats

# Counting by bits takes more calls than one `bincount`, and a pass for each pattern.
_FEW_PATTERNS = 24
_MANY_CODES = 20_000


def code_type(patterns: int) -> np.dtype[np.unsignedinteger]:
    """The narrowest type for `pattern_entropy`'s codes, with the spare bit that it needs."""
    return np.min_scalar_type(2 * patterns - 1)


def pattern_entropy(codes: Array, patterns: int, shifts: int = 1) -> Floats:
    """Entropy in nats of each window of `codes`, of shape ``(windows, rows, length)`` and in ``range(patterns)``.

    A window's rows are counted together. A row interleaves `shifts` series: column i belongs to series
    ``i % shifts``. Their pattern probabilities are averaged, unweighted. The first few series are one code
    longer than the others, so a code has one of two weights, and two counts a pattern are enough.
    """
    windows, rows, length = codes.shape
    short_length, long_series = divmod(length, shifts)
    is_long = np.tile(np.arange(shifts) < long_series, short_length + 1)[:length]
    codes, is_long, series = codes.reshape(windows, -1), np.tile(is_long, rows), rows * shifts

    def surprise(in_all: Array, in_long: Array) -> Floats:
        p = (in_all - in_long) / (series * short_length) + in_long / (series * (short_length + 1))
        return np.abs(p * np.log(np.maximum(p, np.finfo(float).tiny)))

    if patterns > codes.shape[1]:
        in_all, in_long, row_starts = _count_by_sorting(codes, is_long)
        return np.add.reduceat(surprise(in_all, in_long), row_starts)
    count = _count_by_bits if patterns <= _FEW_PATTERNS and codes.size >= _MANY_CODES else _count_by_bins
    return surprise(*count(codes, is_long, patterns)).sum(axis=1)


def _count_by_bits(codes: Array, is_long: Array, patterns: int) -> tuple[Array, Array]:
    """Count 64 codes at a time. Unlike `bincount`, this releases the GIL, so it gains from threads."""
    rows, length = codes.shape
    bits = (patterns - 1).bit_length()
    # One bit plane for each bit of the codes, then the columns that exist, then the long series' columns.
    packed = np.zeros((bits + 2, rows, -(-length // 64) * 8), dtype=np.uint8)
    used = packed[:, :, : -(-length // 8)]
    for bit in range(bits):
        used[bit] = np.packbits(codes & (1 << bit), axis=1)
    used[bits:] = np.packbits([np.ones_like(is_long), is_long], axis=1)[:, None]
    *planes, exists, long = np.ascontiguousarray(packed.view(np.uint64).transpose(0, 2, 1))
    # masks[0, p] marks where the code is p: each plane splits every mask so far in two.
    masks = np.empty((2, patterns, *exists.shape), dtype=np.uint64)
    masks[0, 0] = exists
    for bit, plane in enumerate(planes):
        known = 1 << bit
        new = min(known, patterns - known)
        np.bitwise_and(masks[0, :new], plane, out=masks[0, known : known + new])
        masks[0, :new] ^= masks[0, known : known + new]
    np.bitwise_and(masks[0], long, out=masks[1])
    in_all, in_long = np.bitwise_count(masks).sum(axis=2, dtype=np.min_scalar_type(length))
    return in_all.T, in_long.T


def _count_by_bins(codes: Array, is_long: Array, patterns: int) -> tuple[Array, Array]:
    bins = len(codes) * 2 * patterns
    offsets = np.arange(0, bins, 2 * patterns)[:, None]
    counts = np.bincount((offsets + (codes * 2 + is_long)).ravel(), minlength=bins).reshape(-1, patterns, 2)
    return counts[..., 0] + counts[..., 1], counts[..., 1]


def _count_by_sorting(codes: Array, is_long: Array) -> tuple[Array, Array, Array]:
    """Counts of the patterns that occur, row after row: a histogram of all would grow with m."""
    tagged = codes.astype(np.promote_types(codes.dtype, np.uint32)) * 2 + is_long  # wide enough for SIMD sorts
    tagged.sort(axis=1)
    ordered = tagged >> 1
    is_first = np.ones(codes.shape, dtype=bool)
    np.not_equal(ordered[:, 1:], ordered[:, :-1], out=is_first[:, 1:])
    firsts = np.flatnonzero(is_first)
    row_starts = np.searchsorted(firsts, np.arange(0, codes.size, codes.shape[1]))
    return np.diff(firsts, append=codes.size), np.add.reduceat((tagged & 1).ravel(), firsts), row_starts
