"""Telling a recording that is like no class that was trained on."""

from dataclasses import dataclass, replace

import numpy as np

from gearfault_core.arrays import Floats, Indices
from gearfault_core.distances import squared_distances

_MARGIN_RECORDINGS = 3


@dataclass(frozen=True, eq=False)
class Novelty:
    """By the distance from a recording's mean features to the nearest class's, in spreads within a class."""

    means: Floats
    spreads: Floats
    noise: float
    """What one window's own scatter adds to its squared distance."""
    limit: float = np.inf

    @classmethod
    def fit(
        cls, features: Floats, classes: Indices, recordings: Indices, parts: Indices, *, is_across_recordings: bool
    ) -> "Novelty":
        """The limit is beyond every recording that validation held out, and further if those were few."""
        distances = []
        for part in np.unique(parts[parts >= 0]):
            rest = cls._of(features[parts != part], classes[parts != part], recordings[parts != part])
            held = np.flatnonzero(parts == part)
            distances += [rest.distance(features[held[recordings[held] == x]]) for x in np.unique(recordings[held])]
        whole = cls._of(features, classes, recordings)
        limit = max(distances) * (1 + _MARGIN_RECORDINGS / len(distances))
        if not is_across_recordings:  # nothing shows how recordings vary, so allow as much as lies between classes
            apart = squared_distances(whole.means / whole.spreads) + np.diag(np.full(len(whole.means), np.inf))
            limit = max(limit, float(np.median(apart.min(axis=1))))
        return replace(whole, limit=max(limit, whole.noise))

    @classmethod
    def _of(cls, features: Floats, classes: Indices, recordings: Indices) -> "Novelty":
        means, own = _group_means(features, classes)
        spreads = np.maximum((features - own).std(axis=0), 1e-3 * features.std(axis=0) + 1e-12)
        scatter = (features - _group_means(features, recordings)[1]) / spreads
        return cls(means, spreads, float((scatter**2).sum() / max(len(features) - len(set(recordings)), 1)))

    def distance(self, features: Floats) -> float:
        """Of one recording's windows. It does not grow as they get fewer."""
        squared = (((features.mean(axis=0) - self.means) / self.spreads) ** 2).sum(axis=1).min()
        return max(float(squared) - self.noise / len(features), 0.0)


def _group_means(features: Floats, groups: Indices) -> tuple[Floats, Floats]:
    """Each group's, and each row's group's."""
    _, places, counts = np.unique(groups, return_inverse=True, return_counts=True)
    means = np.add.reduceat(features[np.argsort(places, kind="stable")], np.cumsum(counts) - counts) / counts[:, None]
    return means, means[places]
