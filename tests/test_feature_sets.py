"""Spectra, raw windows, the low-pass, and several channels at once."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gearfault_core import (
    Dataset,
    FeatureSettings,
    GearfaultError,
    LowPass,
    Method,
    Recording,
    cut_windows,
    evaluate,
    extract_features,
    feature_table,
    rcmfde,
)
from tests.samples import dataset, tone


def two_channels(pairs, **columns):
    recordings = [Recording(f"r{i}", {"rpm": x + 9, "x": x, "y": y}) for i, (x, y) in enumerate(pairs)]
    return Dataset(recordings, pd.DataFrame(columns, index=range(len(pairs))))


def test_a_tone_is_one_line_whatever_its_phase_gain_and_offset():
    x = 5 + 300 * np.sin(2 * np.pi * np.arange(1000) / 20 + 0.7)
    windows = cut_windows(dataset([x], label=["a"]), 500)
    np.testing.assert_allclose(extract_features(windows, "spectrum"), [np.eye(250)[24] * 2**0.5] * 2, atol=0.002)
    np.testing.assert_array_equal(extract_features(windows, "raw"), x.reshape(2, 500))


@given(st.floats(0.02, 0.3), st.floats(1.1, 1.6), st.floats(0.05, 3), st.floats(20, 90))
def test_the_low_pass_meets_its_limits(edge, ratio, ripple_db, attenuation_db):
    low_pass = LowPass(edge * 16_000, edge * ratio * 16_000, ripple_db, attenuation_db)
    frequencies_hz, gains_db = low_pass.response(16_000)
    assert np.abs(gains_db[frequencies_hz <= low_pass.pass_hz]).max() <= ripple_db + 1e-6
    assert gains_db[frequencies_hz >= low_pass.stop_hz].max() <= -attenuation_db + 1e-6


def test_the_low_pass_keeps_the_low_tone_and_the_offset():
    time_s = np.arange(4000) / 16_000
    x = 1000 + np.sin(2 * np.pi * 400 * time_s) + np.sin(2 * np.pi * 2000 * time_s)
    windows = cut_windows(dataset([x], sample_rate_hz=[16_000]), 4000)
    (filtered,) = extract_features(windows, "raw", FeatureSettings(low_pass=LowPass()))
    offset, low, high = np.abs(np.fft.rfft(filtered))[[0, 100, 500]] / [4000, 2000, 2000]
    assert (offset, low, high) == (
        pytest.approx(1000, abs=0.01),
        pytest.approx(1, abs=0.04),
        pytest.approx(0, abs=0.02),
    )
    assert np.abs(filtered - 1000).max() < 1.3


@pytest.mark.parametrize(
    ("limits", "rate_hz", "message"),
    [
        ({}, 2000, "stop_hz is 1,200.*Nyquist frequency, 1,000 Hz"),
        ({}, 1500, "pass_hz is 900.*Nyquist"),
        ({}, None, "needs a sample rate"),
        ({"stop_hz": 800}, 16_000, "above pass_hz"),
        ({"stop_hz": 900.0000001}, 16_000, "needs order"),
        ({"ripple_db": float("nan")}, 16_000, "ripple_db"),
    ],
)
def test_a_low_pass_that_cannot_be_built_is_refused_by_name(limits, rate_hz, message):
    with pytest.raises(GearfaultError, match=message):
        LowPass(**limits).sections(rate_hz)


@pytest.mark.parametrize("cell", ["x + y", "X+Y", "all"])
def test_several_channels_give_features_for_each(cell):
    x, y = tone(None, 0), tone(40, 1)
    windows = cut_windows(two_channels([(x, y)], channel=cell))
    table = feature_table(windows, {name: extract_features(windows, name) for name in ("rcmfde", "mvrcmfde")})
    assert table["channel"].tolist() == ["x + y"] * 2
    np.testing.assert_allclose(table.filter(like="rcmfde_ch2_"), rcmfde(y.reshape(2, -1)))
    assert (table.filter(like="_ch1_").shape, table.filter(like="mvrcmfde_").shape) == ((2, 25), (2, 25))


def test_only_the_multivariate_entropy_sees_how_channels_move_together():
    pairs = [(tone(None, i), tone(None, i + 9) + (i % 2) * 2 * tone(None, i)) for i in range(8)]
    data = two_channels(pairs, label=["apart", "together"] * 4).with_channel("x", "y")
    joint, each = (evaluate(data, Method(x, "lda", "svm"), window=500).accuracy for x in ("mvrcmfde", "rcmfde"))
    assert (joint, each < 0.7) == (1, True)


def test_a_window_is_left_out_if_any_channel_is_unusable():
    y = tone(None, 1)
    y[4000] = np.nan
    data = two_channels([(tone(None, 0), y)])
    alone, together = cut_windows(data), cut_windows(data.with_channel("x", "y"))
    assert (len(alone), len(together), alone.digest != together.digest) == (2, 1, True)
    assert "channel 'y'" in together.warnings[0]


def test_channels_that_do_not_go_together_are_refused():
    x = tone(None, 0)
    with pytest.raises(GearfaultError, match="differ in length"):
        cut_windows(two_channels([(x, x[1:])], channel="x + y"))
    with pytest.raises(GearfaultError, match="different numbers of channels"):
        cut_windows(two_channels([(x, -x)] * 2, channel=["x + y", "x"]))
