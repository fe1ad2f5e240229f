"""Time columns, stated rates and gaps."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gearfault_core import GearfaultError, cut_windows
from gearfault_core.io.meaning import stamps
from gearfault_core.io.meaning.timing import measure_pace
from tests.samples import TIME, X, Y, csv, read, upload

STEPS = np.arange(300)
MINUTE_TURN = pd.date_range("2026-03-04 15:49:59.700", periods=300, freq="2ms")


@pytest.mark.parametrize(
    ("name", "times", "rate_hz"),
    [
        ("Time (ms)", TIME * 1000, 2000),
        ("time_us", STEPS * 500, 2000),
        ("TimeMs", STEPS * 5, 200),
        ("Time (MilliSeconds)", STEPS * 5, 200),
        ("Time (0.1 ms)", STEPS * 5, 2000),
        ("time", [f"12:00:{i // 100}.{i % 100 * 10}" for i in STEPS], 100),
        ("millis", STEPS + 12_345, 1000),
        ("Zeit [s]", TIME + 17, 2000),
        ("时间(毫秒)", STEPS * 2, 500),
        ("Idő (s)", TIME, 2000),
        ("t", TIME, 2000),
        ("", TIME, 2000),
        ("time_s", (STEPS / 12_800).round(4), pytest.approx(12_800, rel=0.005)),
        ("stamp", 1.7e9 + STEPS / 100, pytest.approx(100)),
        ("stamp", 1_700_000_000_000 + STEPS * 10, 100),
        ("stamp", 1_700_000_000_000_000_000 + STEPS * 10**7, pytest.approx(100)),
        ("stamp", 1_700_000_000 + STEPS // 50, 50),
        ("date", 46_000.5 + STEPS / 100 / 86_400, pytest.approx(100, rel=1e-5)),
        ("when", pd.date_range("2026-12-31 23:59:59", periods=300, freq="10ms"), 100),
        ("time", pd.date_range("2026-03-04 12:59:50.5", periods=300, freq="50ms").strftime("%d.%m.%Y %I:%M:%S %p"), 20),
        ("time", [f"12:00:{i // 100}:{i % 100 * 10}" for i in STEPS], 100),
        ("time", MINUTE_TURN.strftime("%d %b %Y %H:%M:%S.%f"), 500),
        ("time", MINUTE_TURN.strftime("%M:%S.%f"), 500),
        ("DATETIME", MINUTE_TURN.strftime("%H%M%S%f").str[:9].astype(int), pytest.approx(500)),
        ("No", STEPS, None),
        ("packet", (STEPS + 250) % 256, None),
    ],
)
@pytest.mark.parametrize("is_first", [True, False])
def test_time_gives_the_rate_and_is_no_channel(name, times, rate_hz, is_first):
    recording = read(csv(**{name: times}, x=X, y=Y) if is_first else csv(x=X, y=Y, **{name: times}))
    assert (list(recording.channels), recording.sample_rate_hz, recording.gaps) == (["x", "y"], rate_hz, ())


@pytest.mark.parametrize("times", [STEPS * 5, STEPS * 0.078125, 1_500_000_000 + STEPS * 1000])
def test_an_unknown_unit_is_asked_for_until_it_is_given(times):
    data = csv(time=times, x=X)
    assert read(data).sample_rate_hz is None
    assert "its unit is unknown" in upload(data).warnings[0]
    assert read(data, time_unit="ms").sample_rate_hz == pytest.approx(1000 / (times[1] - times[0]))
    assert upload(data, sample_rate_hz=500).warnings == ()
    assert upload(data).with_table(upload(data).table.assign(sample_rate_hz=500)).warnings == ()


def test_a_clock_split_over_columns():
    micro = STEPS * 500 + 59_900_000
    clock = {"h": 9, "m": 39 + micro // 60_000_000, "s": micro // 10**6 % 60, "us": micro % 10**6}
    recording = read(csv(**clock, x=X).split(b"\n", 1)[1])
    assert (list(recording.channels), recording.sample_rate_hz) == (["column 5"], pytest.approx(2000))


def test_numbers_shown_as_dates_give_no_rate():
    recording = read(csv(x=X, updated=pd.date_range("1899-12-30", periods=300, freq="864s")))
    assert (list(recording.channels), recording.sample_rate_hz) == (["x"], None)


def test_signals_that_only_look_like_clocks_stay_channels():
    angle = np.cumsum(np.exp(X))
    recording = read(csv(dead=0.0, time_s=TIME, T=X, angle=angle, X097_DE_time=Y))
    assert list(recording.channels) == ["dead", "T", "angle", "X097_DE_time"]
    assert list(read(csv(x=X, ramp=STEPS * 0.5), keep=["ramp"]).channels) == ["x", "ramp"]


@pytest.mark.parametrize(
    ("line", "rate_hz"),
    [
        ("Sample rate: 25600", 25_600),
        (";SampleRate, 64,Hz", 64),
        ("Sampling Frequency (kHz),25.6", 25_600),
        ('Sampling rate,"12,800 Hz"', 12_800),
        ("Sample rate = 12 800 S/s", 12_800),
        ("Sample rate,500,500", 500),
        ("Abtastrate: 12,8 kHz", 12_800),
        ("采样率\uff1a5120Hz", 5120),
        ("# gain=2 fs=4000 load=3", 4000),
        ("Sample Interval,4.0e-03,,", 250),
        ("dt (ms),0.5", 2000),
        ("Sampling period: 50 µs", 20_000),
        ("Gain,Sample rate,Unit\n2,8000,g", 8000),
        ("Frequency Limit,2000", None),
        ("Shaft rate: 25 Hz", None),
        ("Rate,25", None),
        ("Shaft speed fs = 25 Hz", None),
        ("Sample rate: 360 samples/rev", None),
        ("Sample rate,100,200", None),
        ("Abtastrate: 25.600 Hz", None),
        ("Sample interval,0.02,millisecond", 50_000),
        ("FS = 200 g", None),
        ("Sampling time: 10 s", None),
        ("Sample rate: 25.6", None),
        ("Sample rate: 1000\nSample rate: 2000", None),
    ],
)
def test_a_stated_rate(line, rate_hz):
    assert read(f"{line}\n".encode() + csv(x=X, y=Y)).sample_rate_hz == rate_hz


def test_a_stated_rate_against_the_times():
    assert read(b"fs=200 Hz\n" + csv(time=STEPS * 5, x=X)).sample_rate_hz == 200
    thinned = read(b"fs=8000 Hz\n" + csv(time_s=TIME, x=X))
    assert thinned.sample_rate_hz == 2000
    assert "but 8,000 Hz by the stated 'fs'" in thinned.rate_doubt


def test_a_constant_column_states_the_rate():
    recording = read(csv(x=X, sample_rate_hz=4000))
    assert (list(recording.channels), recording.sample_rate_hz) == (["x"], 4000)


@pytest.mark.parametrize(
    "times", [TIME + (STEPS >= 130), TIME + (STEPS >= 130) / 2000, TIME - (STEPS >= 130) * TIME[130]]
)
def test_no_window_spans_a_gap_a_lost_sample_or_a_restart(times):
    data = upload(csv(time_s=times, x=X))
    assert data.table["sample_rate_hz"][0] == 2000
    assert cut_windows(data, 60).start.tolist() == [0, 60, 130, 190]
    assert data.warnings == ("'run.csv': It has a time gap after sample 130; no window spans one.",)
    with pytest.raises(GearfaultError, match=r"between time gaps.*at most 170"):
        cut_windows(data, 200)


@given(st.floats(50, 100_000), st.sampled_from([".3f", ".4f", ".5f", ".6f", ".5g", ".6g"]), st.floats(0, 3))
def test_rounded_times_have_no_gaps(rate_hz, digits, start_s):
    times = np.array([float(f"{t:{digits}}") for t in start_s + np.arange(20_000) / rate_hz])
    pace = measure_pace("t", times)
    assert (1 / pace.step, pace.gaps) == (pytest.approx(rate_hz, rel=0.002), ())


def test_a_late_stamp_is_no_gap():
    times = TIME.copy()
    times[100:104] = times[104] - [4e-6, 3e-6, 2e-6, 1e-6]
    assert read(csv(time_s=times, x=X)).gaps == ()


def test_stamps_of_packets_give_no_rate():
    steps = np.arange(3000)
    assert measure_pace("t", steps // 100 + steps % 100 * 1e-5).step is None


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"time_s": TIME[::-1]}, "goes back at sample 2"),
        ({"time_s": np.random.default_rng(0).permutation(TIME)}, "sort the rows by time"),
        ({"Frequency (Hz)": STEPS * 2.5}, "a spectrum"),
    ],
)
def test_rows_that_are_no_time_signal(columns, message):
    with pytest.raises(GearfaultError, match=message):
        read(csv(**columns, x=X))


@given(
    st.integers(0, 10**6),
    st.sampled_from(["%H:%M:%S.%f", "%Y-%m-%dT%H:%M:%S.%f+01:00", "%d/%m/%y %H:%M:%S", "%M:%S,%f"]),
)
def test_both_ways_of_reading_stamps_give_the_time_of_day(start_s, form):
    times = pd.to_datetime(start_s + STEPS[:40] * 1.25, unit="s")
    cells = pd.concat([pd.Series(x.strftime(form), dtype="str") for x in (times[:15], times[15:])], ignore_index=True)
    expected = (
        3600 * times.hour * ("%H" in form) + 60 * times.minute + times.second + times.microsecond / 1e6 * ("%f" in form)
    )
    np.testing.assert_allclose(stamps._at_fixed_places(cells[1:])[0], expected[1:], atol=1e-9)
    np.testing.assert_allclose(stamps._anywhere("t", cells)[0], expected, atol=1e-9)


def test_a_speed_in_turns_a_minute_is_no_clock():
    recording = read(csv(Zeit=TIME, **{"Drehzahl [1/min]": 900 + STEPS // 100 * 300}, x=X))
    assert (list(recording.channels), recording.sample_rate_hz) == (["Drehzahl [1/min]", "x"], 2000)


@pytest.mark.parametrize(
    "clock",
    [
        {"Time": [f"10:15:{i // 40:02}" for i in STEPS], "ms": STEPS % 40 * 25},
        {"sec": 1_700_000_000 + STEPS // 40, "nanosec": STEPS % 40 * 25_000_000},
    ],
)
def test_a_column_for_the_part_of_a_second(clock):
    recording = read(csv(**clock, x=X))
    assert (list(recording.channels), recording.sample_rate_hz, recording.gaps) == (["x"], 40, ())


def test_frequent_dropouts_bursts_and_a_skipping_index_are_gaps():
    dropouts = read(csv(time_s=TIME + STEPS // 30 * 0.006, x=X))
    assert (dropouts.sample_rate_hz, dropouts.gaps) == (2000, tuple(range(30, 300, 30)))
    bursts = read(csv(timestamp=1_700_000_000 + STEPS // 75 * 60, x=X))
    assert (bursts.sample_rate_hz, bursts.gaps) == (None, (75, 150, 225))
    assert read(csv(No=STEPS + 500 * (STEPS >= 99), x=X)).gaps == (99,)


def test_channels_on_clocks_of_their_own_are_recordings_of_one_measurement():
    table = pd.DataFrame(
        np.c_[TIME, X, TIME * 5, Y, TIME * 50, Y + 900], columns=["time_s", "x", "time_s", "y", "time_s", "rpm"]
    )
    data = upload(table.to_csv(index=False).encode())
    assert (data.table["sample_rate_hz"].tolist(), data.origins.tolist()) == ([2000, 400], [0, 0])
    assert "only operating conditions" in data.warnings[0]
