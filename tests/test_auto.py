"""The newer feature sets, the `auto` method, and what stands beside a score."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy.signal import lfilter, welch
from scipy.stats import binomtest, kurtosis

from gearfault_core import (
    FeatureSettings,
    GearfaultError,
    Method,
    SplitSettings,
    cut_windows,
    evaluate,
    extract_features,
    separation,
)
from gearfault_core.diagnosis.methods import METHODS
from gearfault_core.diagnosis.validation import plan_validation
from gearfault_core.evaluation.result import Evaluation, FoldResult, Sources
from gearfault_core.features.envelope import _band_means
from gearfault_core.features.sets import SIGNAL_FEATURES, describe_features
from gearfault_core.io.machine_file import machine_content, machine_from, parse_machine
from tests.samples import dataset, noise_dataset, tone

BEARING = b'[[bearing]]\nname = "end"\norders = { outer = 3.585, inner = 5.415, ball = 4.7135, cage = 0.398 }\n'
SETTINGS = FeatureSettings(machine=parse_machine(BEARING))


def knocking(order, rpm, ring_hz, seed):
    """Blows at this order ring a resonance, at 4 kHz."""
    blows = np.diff(np.floor(np.arange(32_001) * order * rpm / 60 / 4000))
    ringing = lfilter(
        [1],
        [1, -1.6 * np.cos(2 * np.pi * ring_hz / 4000), 0.64],
        12 * blows * np.sqrt(0.01 / blows.mean()) + tone(None, seed, 32_000),
    )
    return ringing + tone(None, [seed, 1], 32_000) / 10


def bearings():
    """Each part rings at a frequency of its own, which says nothing of its fault."""
    orders, rings_hz = {"outer": 3.585, "inner": 5.415}, [[400, 900, 1400], [1400, 400, 900]]
    rows = [(name, size, rpm) for name in orders for size in range(3) for rpm in (150, 170)]
    signals = [knocking(orders[x], rpm, rings_hz[x == "inner"][size], i) for i, (x, size, rpm) in enumerate(rows)]
    columns = dict(zip(("label", "size", "shaft_rpm"), zip(*rows, strict=True), strict=True))
    return dataset(signals, **columns, sample_rate_hz=4000)


@pytest.mark.parametrize("name", sorted(set(SIGNAL_FEATURES) - {"raw", "mpe"}))
@pytest.mark.parametrize("length", [100, 1001])
def test_each_feature_is_named_and_ignores_gain_and_offset(name, length):
    x = tone(7, 0, 2002)
    windows = cut_windows(dataset([x, 5 + x / 1000], sample_rate_hz=1000, shaft_rpm=900), length)
    one, other = np.split(extract_features(windows, name, SETTINGS), 2)
    np.testing.assert_allclose(one, other, atol=1e-4)
    assert len(set(describe_features(windows, name, SETTINGS))) == one.shape[1]


def test_log_spectrum_and_kurtosis_equal_scipys():
    windows = cut_windows(dataset([tone(9, 0)]))
    x = windows.samples(range(2))[:, 0]
    gap = extract_features(windows, "log-spectrum") - np.log(
        welch(x / x.std(axis=1, keepdims=True), nperseg=256)[1][:, 1:]
    )
    assert np.ptp(gap[:, :-1]) < 1e-6
    np.testing.assert_allclose(np.exp(extract_features(windows, "statistics")[:, 0]), kurtosis(x, 1, False), rtol=1e-3)


def test_band_means_equal_a_finer_sum():
    spectra, edges = np.random.default_rng(0).random((2, 1, 20)), np.array([[1.2, 1.4, 7.0], [0.5, 3.3, 18.9]])
    for row, bounds in enumerate(np.rint((edges + 0.5) * 10).astype(int)):
        fine = np.repeat(spectra[row, 0], 10)
        assert _band_means(spectra, edges)[row, 0] == pytest.approx([fine[a:b].mean() for a, b in pairwise(bounds)])


@pytest.mark.parametrize("rpm", [600, 1100])
def test_a_faults_line_is_the_highest_at_any_speed(rpm):
    windows = cut_windows(dataset([knocking(5.415 * 0.99, rpm, 900, 0)], sample_rate_hz=4000, shaft_rpm=rpm), 8000)
    for name, expected in {"faults": "end inner race", "orders": "envelope at orders 5 to 5.5"}.items():
        values = extract_features(windows, name, SETTINGS).mean(axis=0)[:16]
        assert describe_features(windows, name, SETTINGS)[values.argmax()].startswith(expected)


def test_auto_takes_fault_frequencies_where_only_they_carry_over():
    split, data = SplitSettings("hold-out", "size"), bearings()
    result = evaluate(data, replace(METHODS["auto"], feature_settings=SETTINGS), window=8000, split=split)
    assert (result.accuracy, set(result.per_fold["chosen"])) == (1, {"Fault frequencies + LDA"})
    assert "unseen values of size" in result.folds[0].choice.reason
    assert evaluate(data, Method("log-spectrum", "none", "lda"), window=8000, split=split).accuracy < 0.6
    with pytest.raises(GearfaultError, match="need the speed"):
        evaluate(data.with_column("shaft_rpm", np.nan), replace(METHODS["auto"], feature_settings=SETTINGS))


def test_auto_scores_at_chance_on_noise():
    assert 0.15 < evaluate(noise_dataset("abcd" * 3, samples=20_000), window=500).accuracy < 0.35


def test_a_folds_choice_does_not_depend_on_its_test_side():
    data, split = bearings(), SplitSettings("hold-out", "size")
    signals = [
        tone(None, i, 32_000) if size == "0" else x
        for i, (x, size) in enumerate(zip(data.signals, data.table["size"], strict=True))
    ]
    other = dataset(signals, **data.table.drop(columns=["path", "channel"]))
    assert evaluate(data, split=split).folds[0].choice.accuracy == evaluate(other, split=split).folds[0].choice.accuracy


@pytest.mark.parametrize(
    ("columns", "name"),
    [
        ({"machine": list("11223344"), "load": list("11221122")}, "unseen values of machine"),
        ({"shaft_rpm": [600, 601, 900, 905] * 2, "load": list("11112222")}, "unseen speeds"),
        ({"shaft_rpm": [600, 601, 602, 603] * 2, "Load": list("11112222")}, "unseen values of Load"),
        ({"load": list("12121212")}, "unseen recordings"),
    ],
)
def test_validation_imitates_the_strongest_change_that_every_class_has(columns, name):
    windows = cut_windows(noise_dataset("abababab", **columns), 1000)
    validation = plan_validation(windows, windows.categories("label"), np.arange(48), None, 0)
    assert validation.name == name
    assert np.ptp(validation.parts.reshape(8, 6), axis=1).max() == 0


def test_what_stands_beside_a_score():
    truth, predicted = np.repeat(["ok", "worn", "worn"], 10), np.repeat(["ok", "worn", "ok", "worn"], [8, 5, 7, 10])
    sources = Sources(np.repeat([0, 1, 2], 10), np.array(["a", "b", "c"]), np.arange(3))
    result = Evaluation("", "", (FoldResult("", 0, truth, predicted, None),), (), False, (), sources, healthy="ok")
    assert (result.missed_faults, result.false_alarms) == (7 / 20, 2 / 10)
    assert result.per_recording[["path", "verdict", "accuracy"]].to_numpy().tolist() == [
        ["a", "ok", 0.8],
        ["b", "ok", 0.3],
        ["c", "worn", 1],
    ]
    ten = replace(result, sources=Sources(np.arange(30) // 3, np.arange(10), np.arange(10)))
    assert ten.interval == pytest.approx(tuple(binomtest(7, 10).proportion_ci(method="wilson")), abs=1e-4)


def test_a_score_that_means_little_says_so():
    signals = [tone(None, seed) * (1 + 9 * (seed % 2)) for seed in range(6)]
    data = dataset(
        signals, label=["Normal", "worn"] * 3, day=list("121212"), sample_rate_hz=[1000, 1500] * 3, load=list("112233")
    )
    result = evaluate(data, window=200)
    said = " ".join(result.warnings)
    assert [x in said for x in ("Loudness alone", "'day' alone", "sample rate alone", "'load'", "only one")] == [
        True
    ] * 3 + [False] * 2
    assert (result.healthy, result.random_accuracy is None) == ("Normal", False)
    assert "only one recording of 'a', 'b'" in evaluate(noise_dataset("ab"), window=500).warnings[-1]
    assert evaluate(noise_dataset("abab"), window=500, healthy="B").warnings == ()


def test_the_band_that_separates_is_found():
    windows = cut_windows(
        dataset(
            [tone(8 if i % 2 else None, i) / 9 + tone(None, [i, 1]) for i in range(4)],
            label=list("abab"),
            sample_rate_hz=1024,
        ),
        1000,
    )
    table = separation(
        windows, {"log-spectrum": extract_features(windows, "log-spectrum")}, windows.categories("label"), SETTINGS
    )
    assert table.loc[table["separation"].idxmax(), ["feature", "highest"]].tolist() == ["power at 128 Hz", "b"]


def test_a_machine_file_gives_the_worked_frequencies():
    stage = '[[stage]]\nkind = "planetary"\nsun = {}\nplanet = {}\nring = 100\nplanets = {}\n'
    geometry = "[[bearing]]\nshaft = 1\ngeometry = { elements = 9, element_diameter = 0.3126, pitch_diameter = 1.537 }"
    machine = parse_machine((stage.format(20, 40, 3) + stage.format(28, 36, 4) + geometry).encode())
    hz = {part: 40 * order for part, order in machine.fault_orders.items()}
    assert [hz[x] for x in ("stage 1 sun", "stage 2 sun", "stage 2 ring")] == pytest.approx(
        [33.33, 5.208, 1.458], rel=1e-3
    )
    assert [hz[f"bearing 1 {x}"] / 6.667 for x in ("outer race", "inner race", "ball")] == pytest.approx(
        [3.585, 5.415, 4.7135], rel=1e-3
    )
    assert machine_from(machine_content(machine)) == machine


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "describes no part"),
        ("[[stage]", "not valid TOML"),
        ('[[stage]]\nkind = "worm"', "no kind of stage 'worm'"),
        ('[[stage]]\nkind = "parallel"\ndriver = 20', "lacks 'driven'"),
        ('[[stage]]\nkind = "parallel"\ndriver = 20\ndriven = 0.5', "driven is 0.5"),
        (BEARING.decode().replace("outer", "outter"), "has 'outter'"),
        ('[[stage]]\nkind = "parallel"\ndriver = "20"\ndriven = 5', "driver is the text '20'"),
        (BEARING.decode() + "shaft = 2", "shaft is 2"),
    ],
)
def test_a_bad_machine_file_names_its_fault(text, message):
    with pytest.raises(GearfaultError, match=message):
        parse_machine(text.encode())
