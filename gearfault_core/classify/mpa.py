"""The marine predators algorithm (Faramarzi and others, 2020), as the RCMFDE paper's equations 12 to 16 have it."""

from collections.abc import Callable
from dataclasses import dataclass
from math import gamma, pi, sin

import numpy as np
from numpy.typing import ArrayLike

from gearfault_core.arrays import Floats
from gearfault_core.errors import GearfaultError, check_integer

Objective = Callable[[Floats, Floats], Floats]
"""Takes positions as rows, and the value that each must beat; returns a value for each.

Only a value below the one to beat is used, so the objective may give up on a position as soon as it cannot
get there, and return any value that is not below it.
"""

_FADS = 0.2
_BETA = 1.5
# Mantegna's way of drawing Levy steps from two normal numbers.
_LEVY_SIGMA = (gamma(1 + _BETA) * sin(pi * _BETA / 2) / (gamma((1 + _BETA) / 2) * _BETA * 2 ** ((_BETA - 1) / 2))) ** (
    1 / _BETA
)


@dataclass(frozen=True, eq=False)
class Search:
    position: Floats
    value: float
    convergence: Floats
    """The best value after each iteration."""


def marine_predators(
    objective: Objective,
    lower: ArrayLike,
    upper: ArrayLike,
    *,
    population: int = 20,
    iterations: int = 100,
    floor: float = -np.inf,
    rng: np.random.Generator | int | None = None,
) -> Search:
    """Minimise `objective` in a box. The search ends early at `floor`, the least value that it can take."""
    check_integer("population", population, 2, 10_000)
    check_integer("iterations", iterations, 1, 100_000)
    low, high = np.asarray(lower, dtype=float), np.asarray(upper, dtype=float)
    if low.ndim != 1 or low.shape != high.shape or not np.all(low < high):
        raise GearfaultError("Give a lower and a larger upper bound for each dimension.")
    rng = np.random.default_rng(rng)
    prey = rng.uniform(low, high, (population, len(low)))
    values = np.fmin(objective(prey, np.full(population, np.inf)), np.inf)  # a NaN is the worst of values
    convergence = np.full(iterations, floor)
    for iteration in range(iterations):
        if values.min() <= floor:
            break
        elapsed = iteration / iterations
        caution = (1 - elapsed) ** (2 * elapsed)  # the paper's CF
        moved = np.clip(_hunt(prey, prey[values.argmin()], elapsed, caution, rng), low, high)
        moved = np.clip(_drift(moved, low, high, caution, rng), low, high)
        moved_values = objective(moved, values)
        better = moved_values < values
        prey[better], values[better] = moved[better], moved_values[better]
        convergence[iteration] = values.min()
    return Search(prey[values.argmin()], float(values.min()), convergence)


def _hunt(prey: Floats, elite: Floats, elapsed: float, caution: float, rng: np.random.Generator) -> Floats:
    """The prey roam in the first third, the predator closes in in the last, and half do each in between."""
    brownian = rng.normal(size=prey.shape)
    levy = 0.05 * rng.normal(0, _LEVY_SIGMA, prey.shape) / np.abs(rng.normal(size=prey.shape)) ** (1 / _BETA)

    def roam(steps: Floats) -> Floats:
        return prey + 0.5 * rng.random(prey.shape) * steps * (elite - steps * prey)

    def close_in(steps: Floats) -> Floats:
        return elite + 0.5 * caution * steps * (steps * elite - prey)

    if elapsed < 1 / 3:
        return roam(brownian)
    if elapsed < 2 / 3:
        half = len(prey) // 2
        return np.concatenate([roam(levy)[:half], close_in(brownian)[half:]])
    return close_in(levy)


def _drift(prey: Floats, low: Floats, high: Floats, caution: float, rng: np.random.Generator) -> Floats:
    """Long jumps and eddies, which keep the search from settling in a local minimum."""
    r = rng.random()
    if r <= _FADS:
        return prey + caution * rng.uniform(low, high, prey.shape) * (rng.random(prey.shape) < _FADS)
    return prey + (_FADS * (1 - r) + r) * (rng.permutation(prey) - rng.permutation(prey))
