"""Neighbourhood graphs."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from gearfault_core.arrays import Floats

NEIGHBOURS = 12
"""For LLE, LPP and Laplacian eigenmaps; the MLDA paper does not give its choice."""
_MAX_EXPONENT = 10.0


def bridged_graph(distances: Floats, neighbours: int) -> tuple[csr_array, int]:
    """The symmetric neighbourhood graph, joined up by its shortest missing edges; and how many pieces it had."""
    size = len(distances)
    count = min(neighbours + 1, size)  # each point is among its own nearest
    linked = np.zeros((size, size), dtype=bool)
    np.put_along_axis(linked, np.argpartition(distances, count - 1, axis=1)[:, :count], True, axis=1)
    pieces, piece_of = connected_components(csr_array(linked), directed=False)
    # Prim's algorithm over whole pieces.
    is_joined = np.zeros(size, dtype=bool)
    gap, gap_from = np.full(size, np.inf), np.zeros(size, dtype=np.intp)
    entry = 0
    for _ in range(pieces - 1):
        members = np.flatnonzero(piece_of == piece_of[entry])
        is_joined[members] = True
        nearest = members[distances[members].argmin(axis=0)]
        lengths = distances[nearest, np.arange(size)]
        gap_from, gap = np.where(lengths < gap, nearest, gap_from), np.minimum(lengths, gap)
        entry = int(np.where(is_joined, np.inf, gap).argmin())
        linked[gap_from[entry], entry] = True
    rows, columns = np.nonzero(linked | linked.T)
    # Built from its edges, as a dense matrix would lose those of length zero between duplicates.
    return csr_array((distances[rows, columns], (rows, columns)), shape=(size, size)), int(pieces)


def heat_weights(squared: Floats, neighbours: int) -> Floats:
    """``exp(-d^2 / t)`` on the edges of the bridged graph, with t their mean d^2, and zero elsewhere."""
    edges = bridged_graph(squared, neighbours)[0].tocoo()
    real = edges.row != edges.col
    lengths = edges.data[real]
    weights = np.zeros_like(squared)
    # The cap keeps a bridge, or a lone point's edges, from rounding to nothing.
    weights[edges.row[real], edges.col[real]] = np.exp(-np.minimum(lengths / (lengths.mean() or 1.0), _MAX_EXPONENT))
    return weights
