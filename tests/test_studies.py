"""Comparisons, and the papers' experiments."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter

from gearfault_core import (
    FeatureSettings,
    GearfaultError,
    LowPass,
    Method,
    ReducerSettings,
    Simulation,
    SplitSettings,
    compare,
    evaluate,
    load_dataset,
    run_study,
    simulate_dataset,
)
from gearfault_core.plots.studies import chart_figure
from gearfault_core.reduction import reducers
from gearfault_core.studies.catalogue import STUDIES
from tests.samples import dataset, noise_dataset, tone

QUICK = Method(population=4, iterations=2)
BURSTS = Simulation(gearbox="spur", snr_db=100.0, duration_s=0.1, machines=1, runs=12)


def tables(name, *data, **options):
    result = run_study(name, *data, method=options.pop("method", QUICK), **options)
    for section in result.sections:
        assert all(chart_figure(chart).data for chart in section.charts)
    return [section.table for section in result.sections]


def test_a_comparison_ranks_what_evaluate_scores(folder):
    data, methods = load_dataset(folder), QUICK.combinations(["raw", "spectrum"], ["pca"], ["svm"])
    methods[0] = replace(methods[0], reducer="mlda", classifier="softmax")
    result = compare(data, methods, window=510)
    expected = [evaluate(data, x, window=510, split=SplitSettings(repeats=3)) for x in methods]
    assert result.table["features"].tolist() == ["Spectrum", "Raw window"]
    assert result.table["accuracy"].tolist() == [expected[1].accuracy, expected[0].accuracy]
    assert result.table["spread"][1] == pytest.approx(np.std(expected[0].per_fold["accuracy"], ddof=1))
    draws = len(expected[0].folds) // 3
    assert (result.split, draws > 1) == (f"unseen recordings (3-fold cross-validation), drawn {draws} times", True)


def test_a_split_that_cannot_differ_is_not_repeated():
    data = noise_dataset("abab", load=list("1122"))
    split = SplitSettings("hold-out", "load", repeats=5)
    assert len(evaluate(data, QUICK, window=500, split=split).folds) == 2


def test_a_method_that_fails_gives_its_reason_and_the_others_finish(folder, monkeypatch):
    def fail(*_):
        raise np.linalg.LinAlgError("no\n  convergence")

    monkeypatch.setitem(reducers.REDUCERS, "lle", reducers.Reducer("LLE", fail))
    too_high = Method("spectrum", feature_settings=FeatureSettings(low_pass=LowPass()))
    table = compare(load_dataset(folder), [too_high, Method(reducer="lle"), "mlda-softmax"], window=500).table
    assert table["accuracy"].fillna(-1).tolist() == [1, -1, -1]
    assert (table["problem"][0], "Nyquist" in table["problem"][1], table["problem"][2]) == ("", True, "no convergence")


def test_no_method_learns_from_noise():
    methods = QUICK.combinations(["spectrum"], reducers.REDUCERS, ["softmax"])
    table = compare(noise_dataset("abcd" * 2, samples=8000), methods, window=200, split="recording").table
    assert table["accuracy"].between(0.15, 0.35).all()


def test_noise_settings():
    length, dimension, classes, delay = (table.query("noise == 'white'") for table in tables("noise-settings"))
    assert length["mean_spread"].is_monotonic_decreasing
    assert dimension["mean_entropy"].is_monotonic_increasing
    assert classes["mean_entropy"].is_monotonic_increasing
    assert np.ptp(delay["mean_entropy"]) < 0.01
    assert length["mean_entropy"].iloc[2] == dimension["mean_entropy"].iloc[0]


def test_noise_entropies():
    (table,) = tables("noise-entropies")
    assert table["separation"].is_monotonic_decreasing
    assert table["white_spread"][0] < table["white_spread"][1]


def test_the_leak_scores_on_noise_and_the_sound_procedure_does_not():
    leaky, sound = tables("leak", window=1000)[0]["accuracy"]
    assert (leaky > 0.95, sound) == (True, pytest.approx(1 / 8, abs=0.04))


def test_the_first_papers_studies_use_its_split_and_the_users(folder):
    scores, curves = tables("entropies", load_dataset(folder), window=500)
    spacings, _ = tables("reducers", load_dataset(folder), window=500, split="time")
    assert [x.split(",")[0] for x in spacings["split"].unique()] == ["random windows", "later part of each recording"]
    assert (len(scores), len(curves), len(spacings)) == (6, 6, 10)
    assert (spacings["spacing_ratio"] > 1).all()
    assert (scores.query("features == 'RCMFDE'")["accuracy"] == 1).all()


def test_too_few_windows_for_the_papers_split_leave_the_users(folder):
    result = run_study("entropies", load_dataset(folder), method=QUICK)
    assert result.sections[0].table["split"].nunique() == 1
    assert result.warnings[0].startswith("The paper's split is left out. Too few windows")


def test_accuracy_falls_to_chance_as_noise_is_added():
    for table in tables("snr", simulate_dataset(BURSTS), window=1280):
        assert table["split"].nunique() == 1
        assert (table["chosen"].iloc[0], table["chosen"].iloc[-1] < 0.6) == (1, True)


def test_the_noises_level_does_not_give_the_state_away():
    data = simulate_dataset(replace(BURSTS, snr_db=-40.0))
    assert np.std(data.signals, axis=1) == pytest.approx(100, rel=0.1)


def test_one_window_a_recording_still_gets_the_sound_split_where_there_are_copies():
    copies = dataset([tone(None, i // 3, 300) for i in range(60)], label=list("aaabbb" * 10))
    raw, _ = tables("manifolds", copies, window=300)
    assert raw["split"].iloc[-1].startswith("unseen recordings")


def test_the_low_pass_removes_what_lies_above_it():
    signals = [tone(4 if i % 2 else None, i, 4000) for i in range(4)]
    data = dataset(signals, label=list("abab"), sample_rate_hz=[16_000] * 4)
    method = replace(QUICK, feature_settings=FeatureSettings(low_pass=LowPass(attenuation_db=90)))
    _, spectra = tables("low-pass", data, window=200, method=method, split="random")
    assert spectra["chosen"].tolist() == [1, pytest.approx(0.5, abs=0.25)]


def test_manifolds():
    _, spectra = tables("manifolds", simulate_dataset(BURSTS), window=1280)
    assert (len(spectra), spectra["accuracy"][0], spectra["problem"].any()) == (11, 1, False)


def test_the_search_finds_settings_that_see_what_the_default_cannot():
    # An echo two samples on leaves the steps between neighbours alone, so one scale at m = 2 is blind to it.
    signals = [lfilter([1, 0, 0.9 * (-1) ** i], 1, tone(None, i, 3000)) for i in range(6)]
    method = replace(QUICK, feature_settings=FeatureSettings(scales=1))
    result = run_study("entropy-search", dataset(signals, label=list("ab" * 3)), window=150, method=method)
    given, searched = result.sections[0].table["accuracy"]
    assert (given < 0.75, searched > 0.95) == (True, True)
    assert "m = 4 with 40 scales" in result.warnings[-1]


def test_the_search_gains_nothing_on_noise():
    scores, _, _ = tables("entropy-search", noise_dataset("ab" * 3, samples=15_000), window=300)
    assert scores["accuracy"].between(0.4, 0.6).all()


@pytest.mark.parametrize("name", [name for name, study in STUDIES.items() if study.stand_in])
def test_a_stand_in_has_the_windows_that_it_claims(name):
    stand_in = STUDIES[name].stand_in
    windows = stand_in.simulation.samples // stand_in.window * stand_in.simulation.runs
    assert "simulated" in stand_in.description
    assert f" {windows} windows of each" in stand_in.description


def test_refusals(folder):
    with pytest.raises(GearfaultError, match="its own noise"):
        run_study("leak", load_dataset(folder))
    with pytest.raises(GearfaultError, match="needs a sample rate"):
        run_study("low-pass", noise_dataset("abab"), window=500)
    with pytest.raises(GearfaultError, match="Nyquist"):
        tables(
            "snr", load_dataset(folder), window=500, method=Method(feature_settings=FeatureSettings(low_pass=LowPass()))
        )
    with pytest.raises(GearfaultError, match="centroids coincide"):
        evaluate(
            load_dataset(folder),
            Method(reducer="mlda", reducer_settings=ReducerSettings(None, None, 10, True)),
            window=500,
        )
    with pytest.raises(GearfaultError, match="sidebands are lost"):
        simulate_dataset(replace(BURSTS, sample_rate_hz=1000))
    with pytest.raises(GearfaultError, match="nothing to compare"):
        compare(load_dataset(folder), [], window=500)
