"""Turning a classifier's scores into probabilities that mean what they say."""

import numpy as np

from gearfault_core.arrays import Floats, Indices

_FLOOR = 0.01  # so that a few wild scores do not flatten all the others
_SHARPNESS = np.geomspace(1e-6, 1e3, 181)


def probabilities(scores: Floats, sharpness: float) -> Floats:
    odds = np.exp(np.maximum(sharpness * (scores - scores.max(axis=-1, keepdims=True)), -100))
    return odds / odds.sum(axis=-1, keepdims=True)


def fit_sharpness(scores: Floats, classes: Indices, recordings: int) -> float:
    """Temperature scaling, on scores of unseen rows.

    Its targets leave a doubt of 1 in `recordings` + 2, as Platt's do: a few right answers prove no certainty.
    """
    count, doubt = scores.shape[1], 1 / (recordings + 2)
    targets = np.where(np.eye(count, dtype=bool)[classes], 1 - doubt, doubt / (count - 1))
    return float(min(_SHARPNESS, key=lambda x: -np.sum(targets * np.log(probabilities(scores, x) + _FLOOR / count))))
