import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat

from gearfault_core import GearfaultError, read_recording
from gearfault_core.io import readers
from gearfault_core.io.readers import parse_recording
from tests.samples import csv

X, Y = np.random.default_rng(0).normal(size=(2, 300)).round(4)
TIME = np.arange(300) / 2000


def read(text):
    return parse_recording("run.csv", text if isinstance(text, bytes) else text.encode())


def mat(**variables):
    file = io.BytesIO()
    savemat(file, variables)
    return parse_recording("run.MAT", file.getvalue())


def with_line(number, text):
    lines = csv(time_s=TIME, x=X, y=Y).decode().splitlines()
    lines[number - 1] = text
    return "\n".join(lines)


@given(
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|.", " ."]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from([[], ["Gearbox"], ['Rig 2, the 5" shaft', "", "Exported 2026-03-04"]]),
    order=st.permutations(["Time_s", "x", "y"]),
    quote=st.sampled_from(["", '"']),
    trailing=st.booleans(),
    empty_rows=st.booleans(),
)
def test_any_way_of_saving_reads_the_same(marks, line_end, encoding, title, order, quote, trailing, empty_rows):
    separator, decimal = marks
    columns = {"Time_s": TIME, "x": X, "y": Y}
    rows = [order] + [[f"{columns[name][i]:.4f}".replace(".", decimal) for name in order] for i in range(300)]
    lines = [separator.join(quote + cell + quote for cell in row) + separator * trailing for row in rows]
    if empty_rows:
        lines[250:250] = ["", separator * 2]
        lines[5:5] = [separator * 2]
    recording = read(line_end.join(title + lines).encode(encoding))
    assert recording.sample_rate_hz == 2000
    assert {name: values.tolist() for name, values in recording.channels.items()} == {"x": X.tolist(), "y": Y.tolist()}


@pytest.mark.parametrize(
    ("name", "times", "rate_hz"),
    [
        ("Time (ms)", TIME * 1000, 2000),
        ("time_us", np.arange(300) * 500, 2000),
        ("Zeit [s]", TIME + 17, 2000),
        ("t", TIME, 2000),
        ("time_s", (np.arange(300) / 12_800).round(4), pytest.approx(12_800, rel=0.005)),
        ("timestamp", pd.date_range("2026-12-31 23:59:59", periods=300, freq="10ms"), 100),
        ("time", pd.date_range("2026-03-04 12:59:50.5", periods=300, freq="50ms").strftime("%d.%m.%Y %I:%M:%S %p"), 20),
        ("time", np.arange(300) * 5, None),
    ],
)
def test_time_gives_the_rate_and_is_no_channel(name, times, rate_hz):
    recording = read(csv(x=X, **{name: times}))
    assert (list(recording.channels), recording.sample_rate_hz) == (["x"], rate_hz)


def test_a_gap_is_reported_and_does_not_change_the_rate():
    recording = read(csv(time_s=TIME + (TIME > 0.1), x=X))
    assert recording.sample_rate_hz == 2000
    assert "gaps (1)" in recording.warnings[0]


def test_a_row_of_units():
    recording = read(csv(Time=TIME * 1000, x=X).replace(b"\n", b"\n(ms),(g)\n", 1))
    assert (list(recording.channels), recording.sample_rate_hz) == (["x"], 2000)


def test_without_a_header_no_sample_is_lost_and_a_clock_is_no_channel():
    clock = {"hour": 9, "minute": 39, "microsecond": (np.arange(300) * 39 + 995_000) % 1_000_000}
    recording = read(csv(**clock, x=X).split(b"\n", 1)[1])
    assert list(recording.channels) == ["column 4"]
    assert recording.channels["column 4"].tolist() == X.tolist()


def test_pandas_default_index_and_header_are_no_samples():
    recording = read(pd.DataFrame(np.c_[X, Y]).to_csv())
    assert {name: len(values) for name, values in recording.channels.items()} == {"0": 300, "1": 300}


def test_a_temperature_called_t_and_a_dead_channel_stay_channels():
    recording = read(csv(dead=0.0, T=X))
    assert list(recording.channels) == ["dead", "T"]
    assert "'dead' is constant" in recording.findings()[0]


def test_one_column_with_decimal_commas():
    assert read("x\n" + "\n".join(f"{x:.4f}".replace(".", ",") for x in X)).channels["x"].tolist() == X.tolist()


@pytest.mark.parametrize("cell", ["NaN", "n/a", "#DIV/0!", "inf", '""'])
@pytest.mark.parametrize("place", [1, 2])
def test_a_missing_value_keeps_its_place(cell, place):
    lines = ["x", "3.0", "-4.0", "3.0", "4.0"]
    lines.insert(place + (cell == '""'), cell)
    assert read("\n".join(lines)).summary().to_dict("records") == [
        {"name": "x", "samples": 5, "missing": 1, "rms": pytest.approx(12.5**0.5)}
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("time,x\n", "no rows of numbers"),
        (csv(time_s=TIME), "no signal"),
        (with_line(2, "0.0,oops,0.5"), "Line 2 has 'oops'"),
        (with_line(280, "0.139,oops,0.5"), "Line 280 has 'oops'"),
        (with_line(280, "0.139,1,2,3"), "Line 280 has too many cells"),
        (with_line(280, "0.0,1,2"), "goes back at sample 279"),
        (csv(x=[f"{x} g" for x in X], y=Y), "Line 2 has '0.1257 g'"),
        ("1,5\n-2,25\n0,75\n-3,5\n1,5", "decimal comma, or two columns"),
        ("x\ty\n1,250\t3\n900\t2,500\n", "decimals or thousands"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "header names 2 columns"),
        (",".join(["0.5"] * 300), "limit is 256"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(text, message):
    with pytest.raises(GearfaultError, match=rf"^run\.csv: .*{message}"):
        read(text)


@given(st.binary(max_size=200) | st.text('0123456789,;.-e"\t\n :atx', max_size=80).map(str.encode), st.booleans())
def test_any_bytes_give_a_recording_or_our_own_error(data, as_matlab):
    try:
        outcome = parse_recording("f.mat" if as_matlab else "f.csv", data).name
    except GearfaultError as error:
        outcome = str(error)
    assert outcome.startswith("f.")


def test_matlab_vectors_matrices_structs_and_rate():
    recording = mat(row=X[None], both=np.c_[X, Y], rig={"inner": Y, "Fs": 4000}, rpm=1797, note="text", gains=[1, 2])
    assert list(recording.channels) == ["row", "both 1", "both 2", "rig.inner"]
    assert recording.channels["both 2"].tolist() == Y.tolist()
    assert recording.sample_rate_hz == 4000


def test_matlab_time_vector():
    recording = mat(t=TIME, x=X)
    assert (list(recording.channels), recording.sample_rate_hz) == (["x"], 2000)


def test_matlab_without_a_signal():
    with pytest.raises(GearfaultError, match="no vector"):
        mat(rpm=1797, spectrum=X * 1j)


def test_files_that_cannot_be_read(tmp_path, monkeypatch):
    (tmp_path / "a.xlsx").write_bytes(b"PK")
    (tmp_path / "big.csv").write_bytes(csv(x=X))
    monkeypatch.setattr(readers, "MAX_FILE_BYTES", 1000)
    for name, message in {"absent.csv": "No such file", "a.xlsx": "not supported", "big.csv": "over the limit"}.items():
        with pytest.raises(GearfaultError, match=f"{name}: .*{message}"):
            read_recording(tmp_path / name)
