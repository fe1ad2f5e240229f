"""Turning a classifier's scores into probabilities that mean what they say."""

import numpy as np

from gearfault_core.arrays import Floats, Indices

_SHARPNESS = np.geomspace(1e-3, 1e3, 181)


def probabilities(scores: Floats, sharpness: float) -> Floats:
    """The odds fall as a power of each score's lag, so that a few wild scores neither flatten the others nor give 1."""
    odds = np.exp(np.maximum(-sharpness * np.log1p(scores.max(axis=-1, keepdims=True) - scores), -100))
    return odds / odds.sum(axis=-1, keepdims=True)


def fit_sharpness(scores: Floats, classes: Indices, recordings: int) -> float:
    """By likelihood, on scores of unseen rows.

    Its targets leave a doubt of 1 in `recordings` + 2, as Platt's do: a few right answers prove no certainty.
    """
    count, doubt = scores.shape[1], 1 / (recordings + 2)
    targets = np.where(np.eye(count, dtype=bool)[classes], 1 - doubt, doubt / (count - 1))
    return float(min(_SHARPNESS, key=lambda x: -np.sum(targets * np.log(probabilities(scores, x)))))
