"""Measures of a set of points: how many dimensions it fills, and how far apart its classes lie."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist
from sklearn.utils import check_array, check_X_y

from gearfault_core.distances import squared_distances
from gearfault_core.sampling import subsample

_NEIGHBOURS = range(10, 21)
_MOST_POINTS = 1000


def intrinsic_dimension(points: ArrayLike) -> float:
    """Levina and Bickel's maximum-likelihood estimate, averaged over 10 to 20 neighbours.

    With T the distances from a point to its nearest neighbours, its inverse estimate is the mean of
    ``ln(T_k / T_j)`` over j < k. These are averaged over the points before inverting, as MacKay and
    Ghahramani advise. Duplicates count once. It is at most the number of features.
    """
    rows = check_array(points, dtype=float)
    squared = squared_distances(rows[subsample(np.zeros(len(rows)), _MOST_POINTS)])
    is_first = ~np.tril(squared == 0, -1).any(axis=1)
    squared = squared[np.ix_(is_first, is_first)]
    most = min(_NEIGHBOURS[-1], len(squared) - 1)
    if most < 2:
        return 1.0
    logs = 0.5 * np.log(np.sort(np.partition(squared, most, axis=1)[:, : most + 1], axis=1)[:, 1:]).mean(axis=0)
    inverses = np.array([logs[k - 1] - logs[: k - 1].mean() for k in range(min(_NEIGHBOURS[0], most), most + 1)])
    return float(np.mean(1 / np.maximum(inverses, 1 / rows.shape[1])))


class Spacing(NamedTuple):
    inter_class: float
    """The mean distance between two classes' centres."""
    intra_class: float
    """The mean distance from a point to its class's centre, averaged over the classes."""

    @property
    def ratio(self) -> float | None:
        """None where every class is a single spot."""
        return self.inter_class / self.intra_class if self.intra_class > 1e-12 * self.inter_class else None


def class_spacing(points: ArrayLike, labels: ArrayLike) -> Spacing | None:
    """None for a single class. Give held-out points: a supervised reducer always spaces its own well."""
    rows, classes = check_X_y(points, labels, dtype=float)
    groups = [rows[classes == name] for name in np.unique(classes)]
    if len(groups) < 2:
        return None
    centres = [group.mean(axis=0) for group in groups]
    radii = [np.linalg.norm(group - centre, axis=1).mean() for group, centre in zip(groups, centres, strict=True)]
    return Spacing(float(pdist(centres).mean()), float(np.mean(radii)))
