"""Choosing rows so that every class keeps its place: subsamples, and folds of whole groups."""

import numpy as np

from gearfault_core.arrays import Array, Indices


def subsample(labels: Array, most: int, seed: int = 0) -> Indices:
    """At most `most` rows, in order, taken from the classes in turn so that a rare one is kept whole."""
    if len(labels) <= most:
        return np.arange(len(labels))
    return np.sort(np.argsort(rank_in_class(labels, seed), kind="stable")[:most])


def rank_in_class(labels: Array, seed: int) -> Indices:
    """Numbers each class's rows 0, 1, 2 ... in a random order."""
    _, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    order = np.lexsort((np.random.default_rng(seed).random(len(labels)), classes))
    ranks = np.empty(len(labels), dtype=np.intp)
    ranks[order] = np.arange(len(labels)) - np.repeat(np.cumsum(counts) - counts, counts)
    return ranks


def stretches(labels: Array, count: int) -> Indices:
    """Each row's part, with every class cut into `count` runs of neighbouring rows. A class's only row gets -1.

    Neighbouring windows resemble each other, so holding out a run is a fairer test than a random share.
    """
    parts = np.full(len(labels), -1, dtype=np.intp)
    for name in np.unique(labels):
        rows = np.flatnonzero(labels == name)
        if len(rows) > 1:
            parts[rows] = np.arange(len(rows)) * count // len(rows)
    return parts


def groups_per_class(labels: Array, groups: Array) -> dict[str, int]:
    """How many groups each class occurs in."""
    names, table, _ = _cross_tabulate(labels, groups)
    return dict(zip(names.tolist(), np.count_nonzero(table, axis=0).tolist(), strict=True))


def deal_groups(labels: Array, groups: Array, folds: int, seed: int) -> Indices:
    """Each row's fold, with groups kept whole and every class spread as evenly as they allow.

    Unlike scikit-learn's StratifiedGroupKFold, this never leaves a fold empty, and never puts all of a
    class's groups in one fold when groups have one label each, however unequal their sizes.
    """
    _, table, group_of_row = _cross_tabulate(labels, groups)
    shares = table / table.sum(axis=0)
    held = np.zeros((folds, table.shape[1]))
    fold_of_group = np.empty(len(table), dtype=np.intp)
    for group in np.random.default_rng(seed).permutation(len(table)):
        fold = np.lexsort((held.sum(axis=1), held @ shares[group]))[0]
        held[fold] += shares[group]
        fold_of_group[group] = fold
    return fold_of_group[group_of_row]


def _cross_tabulate(labels: Array, groups: Array) -> tuple[Array, Array, Indices]:
    names, classes = np.unique(labels, return_inverse=True)
    _, group_of_row = np.unique(groups, return_inverse=True)
    table = np.zeros((group_of_row.max() + 1, len(names)))
    np.add.at(table, (group_of_row, classes), 1)
    return names, table, group_of_row
