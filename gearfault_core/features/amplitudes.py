"""Standardising windows, and sorting their running means into amplitude classes."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gearfault_core.arrays import Array, Floats

_PIECE_BYTES = 1_200_000
_MOST_SCALES_TOGETHER = 32


def standardise(block: Floats) -> Floats:
    """Bring each row to zero mean and unit deviation, in place."""
    # A power of two rescales without rounding, and keeps the squares of any finite values in range.
    _, exponent = np.frexp(np.maximum(block.max(axis=1), -block.min(axis=1)))
    block *= np.ldexp(1.0, np.clip(-exponent, -1000, 1000))[:, None]
    block -= block.mean(axis=1, keepdims=True)
    block *= np.sqrt((block.shape[1] - 1) / np.einsum("ij,ij->i", block, block))[:, None]
    return block


def classes_of_first_shift(running: Floats, edges: Floats, scales: int) -> Iterator[Array]:
    """For each scale, how many edges the mean of each run reaches."""
    for scale in range(1, scales + 1):
        reached = np.diff(running[:, None, ::scale]) >= scale * edges[:, None]
        yield reached.view(np.uint8).sum(axis=1, dtype=np.uint8)


def classes_of_all_shifts(running: Floats, edges: Floats, scales: int) -> Iterator[Array]:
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
