"""The accuracy of rcmfde-siso-svm with default settings: at the default seed, and its range over five."""

from collections.abc import Iterator

from benchmarks.measure import Figure, real_data
from gearfault_core import Method, SplitSettings, evaluate, load_dataset, simulate_dataset

TASKS = (
    ("gear-broken-tooth", "auto", None, None),
    ("gear-broken-tooth", "hold-out", "load", None),
    ("gear-three-states", "auto", None, None),
    ("bearing-cwru", "random", None, 0.97),
    ("bearing-cwru", "auto", None, None),
    ("bearing-cwru", "train-on", "load", 0.80),
    ("bearing-hit", "random", None, None),
    ("bearing-hit", "hold-out", "shaft_rpm", None),
    ("simulated", "random", None, None),
    ("simulated", "recording", None, None),
    ("simulated", "auto", None, None),
)


def figures() -> Iterator[Figure]:
    for name, kind, column, target in TASKS:
        dataset = simulate_dataset() if name == "simulated" else load_dataset(real_data(name))
        scores = [evaluate(dataset, Method(seed=x), split=SplitSettings(kind, column, x)).accuracy for x in range(5)]
        spread = f"(seeds 0-4: {min(scores):.4f} to {max(scores):.4f})"
        yield Figure(f"{name}, {kind} {column or ''}", scores[0], spread, at_least=target)
