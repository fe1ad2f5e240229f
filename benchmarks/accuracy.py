"""The accuracy of the named methods with default settings: at the default seed, and its range over five."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.measure import Figure, real_data
from gearfault_core import SplitSettings, evaluate, load_dataset, simulate_dataset
from gearfault_core.diagnosis.methods import METHODS

TASKS: tuple[tuple[str, str, str | None, dict[str, float]], ...] = (
    ("gear-broken-tooth", "auto", None, {}),
    ("gear-broken-tooth", "hold-out", "load", {"mlda-softmax": 0.97}),
    ("gear-three-states", "auto", None, {}),
    ("bearing-cwru", "random", None, {"rcmfde-siso-svm": 0.97}),
    ("bearing-cwru", "auto", None, {}),
    ("bearing-cwru", "train-on", "load", {"rcmfde-siso-svm": 0.80}),
    ("bearing-hit", "random", None, {}),
    ("bearing-hit", "hold-out", "shaft_rpm", {}),
    ("simulated", "random", None, {}),
    ("simulated", "recording", None, {}),
    ("simulated", "auto", None, {}),
)


def figures() -> Iterator[Figure]:
    for name, kind, column, targets in TASKS:
        dataset = simulate_dataset() if name == "simulated" else load_dataset(real_data(name))
        for title, method in METHODS.items():
            runs = (evaluate(dataset, replace(method, seed=x), split=SplitSettings(kind, column, x)) for x in range(5))
            scores = [run.accuracy for run in runs]
            spread = f"(seeds 0-4: {min(scores):.4f} to {max(scores):.4f})"
            yield Figure(f"{name}, {kind} {column or ''}: {title}", scores[0], spread, at_least=targets.get(title))
