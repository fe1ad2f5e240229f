"""The default method on public recordings. docs/figures.md has the measured scores."""

import numpy as np
import pytest

from gearfault_core import Method, SplitSettings, evaluate, load_dataset


@pytest.fixture(scope="module")
def cwru(shared):
    return load_dataset(shared / "data/bearing-cwru")


@pytest.mark.parametrize(
    ("name", "split"), [("gear-broken-tooth", "unseen recordings"), ("gear-three-states", "later part")]
)
def test_gear_faults(shared, name, split):
    result = evaluate(load_dataset(shared / "data" / name))
    assert result.split.startswith(split)
    assert result.accuracy >= 0.95


def test_bearings_under_the_papers_split(cwru):
    assert evaluate(cwru, split="random").accuracy >= 0.97


def test_bearings_trained_on_one_load(cwru):
    assert evaluate(cwru, split=SplitSettings("train-on", "load")).accuracy >= 0.80


def test_bearings_with_shuffled_labels_score_at_chance(cwru):
    shuffled = cwru.with_table(cwru.table.assign(label=np.random.default_rng(0).permutation(cwru.table["label"])))
    assert evaluate(shuffled, Method(population=6, iterations=2)).accuracy < 0.25


def test_mlda_on_gears_at_an_unseen_load(shared):
    data = load_dataset(shared / "data/gear-broken-tooth")
    assert evaluate(data, "mlda-softmax", split=SplitSettings("hold-out", "load")).accuracy >= 0.97
