"""The named methods on public recordings. docs/figures.md has the measured scores."""

import json
from dataclasses import replace

import numpy as np
import pytest

from gearfault_core import GearfaultError, Method, SplitSettings, cut_windows, evaluate, load_dataset, read_recording
from gearfault_core.diagnosis.methods import METHODS
from tests.test_auto import SETTINGS


@pytest.fixture(scope="module")
def cwru(shared):
    return load_dataset(shared / "data/bearing-cwru")


@pytest.mark.parametrize(
    ("name", "split"), [("gear-broken-tooth", "unseen recordings"), ("gear-three-states", "later part")]
)
def test_gear_faults(shared, name, split):
    result = evaluate(load_dataset(shared / "data" / name), Method())
    assert result.split.startswith(split)
    assert result.accuracy >= 0.95


def test_bearings_under_the_papers_split(cwru):
    assert evaluate(cwru, Method(), split="random").accuracy >= 0.97


def test_bearings_trained_on_one_load(cwru):
    assert evaluate(cwru, Method(), split=SplitSettings("train-on", "load")).accuracy >= 0.80


def test_bearings_with_shuffled_labels_score_at_chance(cwru):
    shuffled = cwru.with_table(cwru.table.assign(label=np.random.default_rng(0).permutation(cwru.table["label"])))
    assert evaluate(shuffled, Method(population=6, iterations=2)).accuracy < 0.25


def test_mlda_on_gears_at_an_unseen_load(shared):
    data = load_dataset(shared / "data/gear-broken-tooth")
    assert evaluate(data, "mlda-softmax", split=SplitSettings("hold-out", "load")).accuracy >= 0.97


def test_real_exports_read_as_expected(shared):
    for name, expected in json.loads((shared / "recordings/expected.json").read_text("utf-8"))["files"].items():
        path = shared / "recordings" / name
        if expected["outcome"] == "message":
            with pytest.raises(GearfaultError, match=r"time signal|binary format"):
                read_recording(path)
            continue
        recording = read_recording(path)
        summary, first = recording.summary(), next(iter(recording.channels.values()))
        assert recording.sample_rate_hz == pytest.approx(expected["sample_rate_hz"], expected["sample_rate_rel_tol"]), (
            name
        )
        assert list(summary["name"]) == expected["channels"] or len(summary) == expected["channel_count"], name
        assert list(summary["unit"]) == expected.get("units", list(summary["unit"])), name
        assert (len(first), summary["rms"][0]) == (expected["samples_per_channel"], pytest.approx(expected["rms"])), (
            name
        )
        np.testing.assert_allclose(first[:3], np.array(expected["first_values"], dtype=float), err_msg=name)
        assert expected["outcome"] == "read" or recording.warnings or recording.rate_doubt, name
        if "label_runs" in expected:
            data = load_dataset(path)
            assert [[x, len(y)] for x, y in zip(data.table["label"], data.signals, strict=True)] == expected[
                "label_runs"
            ]


def test_a_real_feature_table_keeps_its_load_out_of_the_features(shared):
    data = load_dataset(shared / "data/planetary-features/features.csv")
    assert (len(data), len(data.feature_names), data.grouping_columns) == (20, 50, ["label", "load"])


def test_real_mixed_rates_meet_at_one(shared):
    windows = cut_windows(load_dataset(shared / "data/bearing-cwru/manifest-mixed-rates.csv"))
    assert windows.sample_rate_hz == 12_000
    assert "anti-alias filter" in windows.warnings[0]


def test_auto_at_an_unseen_load_speed_and_part(shared, cwru):
    assert evaluate(cwru, split=SplitSettings("train-on", "load")).accuracy >= 0.985
    hit = evaluate(load_dataset(shared / "data/bearing-hit"), split=SplitSettings("hold-out", "shaft_rpm"))
    assert hit.accuracy >= 0.94
    method = replace(METHODS["auto"], feature_settings=SETTINGS)
    assert evaluate(cwru, method, window=12_000, label="part", split=SplitSettings("hold-out", "size")).accuracy >= 0.75
