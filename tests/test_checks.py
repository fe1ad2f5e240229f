"""Checks of the measurements."""

import numpy as np
import pytest

from gearfault_core import Dataset, GearfaultError, Recording, cut_windows
from tests.samples import dataset, tone

NOISE = tone(None, 0)
SINE = np.sin(np.arange(6000) * 0.0917)


@pytest.mark.parametrize(
    ("signal", "check", "words"),
    [
        (NOISE.clip(-2.5, 2.5), "clipping", f"{np.sum(np.abs(NOISE) >= 2.5)} samples"),
        ((NOISE * 300).round().clip(max=700), "clipping", "clipping"),
        (np.zeros(6000), "dead channel", "is constant"),
        (np.r_[NOISE[:5000], np.zeros(1000)], "dead channel", "1,000 samples on end"),
        (np.r_[np.nan, np.inf, NOISE], "missing values", "2 missing or infinite values"),
        (np.r_[9.9e37, NOISE], "clipping", "overload value in 1 "),
        (NOISE[:999], "too short", "with 999"),
    ],
)
def test_a_fault_is_named_with_its_file(signal, check, words):
    [(path, found, detail)] = dataset([tone(None, 1), signal]).checks(1000).to_numpy()
    assert (path, found) == ("r1.csv", check)
    assert words in detail


@pytest.mark.parametrize(
    "signal",
    [NOISE, (NOISE * 4).round(), SINE, (SINE * 127).round(), (SINE * 20.49).round(), np.tile([0, 1.0, 0, -1], 1500)],
)
def test_sound_signals_pass(signal):
    assert dataset([signal]).checks(1000).empty


def test_pulses_are_not_clipping():
    pulses = (SINE * 9 + NOISE / 9).clip(0, 5)
    assert Recording("r", {"tach": pulses}).findings() == []
    assert [x.check for x in Recording("r", {"x": pulses}).findings()] == ["clipping"]


def test_the_same_samples_twice_or_under_two_labels():
    data = dataset([NOISE, NOISE.round(4), NOISE * 9.81, tone(None, 1)], label=["a", "a", "b", "b"])
    assert data.checks()[["path", "check"]].to_numpy().tolist() == [["r1.csv", "duplicate"], ["r2.csv", "two labels"]]
    assert "'r2.csv': It has the same samples as 'r0.csv', but the label 'b' and not 'a'" in data.warnings[1]


def test_a_few_unusable_recordings_among_many_are_left_out():
    signals = [NOISE[:50], np.ones(200), *(tone(None, seed, 200) for seed in range(1, 19))]
    windows = cut_windows(dataset(signals), 100)
    assert set(windows.recording) == set(range(2, 20))
    assert ["r0.csv" in windows.warnings[0], "r1.csv" in windows.warnings[1]] == [True, True]
    with pytest.raises(GearfaultError, match="Too short"):
        cut_windows(dataset(signals[:10]), 100)


def test_resampling_spans_no_gap():
    before, after = tone(None, 1, 1001), tone(None, 2, 1000)

    def windows(first):
        fast = Recording("fast", {"x": np.r_[first, after]}, 2000, gaps=(1001,))
        return cut_windows(Dataset([fast, Recording("slow", {"x": NOISE}, 1000)]), 250).samples(range(4))

    np.testing.assert_array_equal(windows(before)[2:], windows(before * 1000)[2:])


def many(odd_channels, odd_rate_hz=1000):
    usual = [Recording(f"r{i}", {"mic": NOISE, f"X{i}_acc": tone(None, i), "x": NOISE}, 1000) for i in range(12)]
    return Dataset([Recording("odd", odd_channels, odd_rate_hz), *usual])


def test_one_odd_file_changes_nothing_for_the_others():
    assert many({"x": SINE}).table["channel"].tolist() == ["x", *["mic"] * 12]
    assert "'odd': Its channel is 'x', where the others' is 'mic'" in many({"x": SINE}).warnings[0]
    chosen = many({"x": SINE}).with_channel("acc")
    assert (len(chosen), chosen.channels[3], chosen.warnings[0][:27]) == (
        12,
        ("X3_acc",),
        "Left out odd has no channel",
    )
    windows = cut_windows(many({"mic": SINE}, 20))
    assert (windows.sample_rate_hz, 0 in windows.recording, "'odd'" in windows.warnings[0]) == (1000, False, True)
