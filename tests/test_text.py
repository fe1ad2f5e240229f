"""Finding the layout of text tables."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gearfault_core import GearfaultError
from gearfault_core.io.text import parse
from tests.samples import TIME, X, Y, as_lists, csv, read

BOTH = {"x": X.tolist(), "y": Y.tolist()}
CLEAN = csv(time_s=TIME, x=X, y=Y).decode()
BODY = csv(x=X, y=Y).decode().split("\n", 1)[1]


def with_line(number, text):
    lines = CLEAN.splitlines()
    lines[number - 1] = text
    return "\n".join(lines)


@settings(max_examples=250)
@given(
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|.", " .", " ,"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "gb18030"]),
    title=st.sampled_from(
        [
            [],
            ["Gearbox"],
            ['Rig 2, the 5" shaft', "", "Exported 2026-03-04"],
            [f"Setting {i}: {i}.5" for i in range(400)],
        ]
    ),
    footer=st.sampled_from([[], ["End of data"], ["", "# 300 samples, 2 channels", "Stopped at 12:00:01"]]),
    order=st.permutations(["Time_s", "x", "y", "No"]),
    digits=st.sampled_from([".4f", ".6e", "+.5f"]),
    quote=st.sampled_from(["", '"']),
    units=st.booleans(),
    trailing=st.booleans(),
    empty_rows=st.booleans(),
)
def test_any_way_of_saving_reads_the_same(
    marks, line_end, encoding, title, footer, order, digits, quote, units, trailing, empty_rows
):
    separator, decimal = marks
    columns = {name: [f"{v:{digits}}".replace(".", decimal) for v in x] for name, x in {"Time_s": TIME, **BOTH}.items()}
    columns["No"] = list(map(str, range(1, 301)))
    rows = [order, *[[{"Time_s": "s", "No": "-"}.get(name, "g") for name in order]] * units]
    rows += [[columns[name][i] for name in order] for i in range(300)]
    lines = [separator.join(quote + cell + quote for cell in row) + separator * trailing for row in rows]
    if empty_rows:
        lines[250:250] = ["", separator * 2]
        lines[5:5] = [separator * 2]
    recording = read(line_end.join(title + lines + footer).encode(encoding))
    assert (recording.sample_rate_hz, recording.gaps) == (2000, ())
    assert list(recording.channels) == [name for name in order if name in BOTH]
    np.testing.assert_allclose([recording.channels["x"], recording.channels["y"]], [X, Y], rtol=1e-14)
    assert recording.units["x"] == "g" * units


@given(st.integers(0, 2**32), st.integers(1, 5), st.integers(3, 90), st.sampled_from(",;\t "), st.integers(0, 3))
def test_without_a_header_no_sample_is_lost(seed, width, rows, separator, titles):
    block = np.random.default_rng(seed).normal(size=(rows, width)).round(3)
    lines = ["Logger: on", "Gain = 2", "Site: north hall"][:titles] + [separator.join(map(str, x)) for x in block]
    assert np.transpose(list(read("\n".join(lines)).channels.values())).tolist() == block.tolist()


def test_blocks_give_what_one_parse_would(monkeypatch):
    monkeypatch.setattr(parse, "_BLOCK_BYTES", 200)
    monkeypatch.setattr(parse, "_BLOCK_BYTES_A_COLUMN", 1)
    assert as_lists(read(CLEAN)) == BOTH
    with pytest.raises(GearfaultError, match="Line 280 has too many"):
        read(with_line(280, "0.139,1,2,3"))


@pytest.mark.parametrize(
    ("above", "names", "units"),
    [
        ("x,y\n(g),(m/s²)\n\n", ["x", "y"], ["g", "m/s²"]),
        ("g,V\nx,y\n", ["x", "y"], ["g", "V"]),
        ("x,y\ng,g\nSmp,Smp\n", ["x", "y"], ["g", "g"]),
        ("x [g],y (mV)\n", ["x [g]", "y (mV)"], ["g", "mV"]),
        ("# x,y\n", ["x", "y"], ["", ""]),
        ("x,y\n-----,-----\n", ["x", "y"], ["", ""]),
        (";Gain, high\n;Headers, x,y\n", ["x", "y"], ["", ""]),
        ("Legend,x,y\nUnits,g,V\nSensitivity,10.2,9.8\nData\n", ["x", "y"], ["g", "V"]),
        ("x,y,Start,Increment,\nVolt,Volt,-3.9e-03,2e-05\n", ["x", "y"], ["Volt", "Volt"]),
        ("blocks,gain\n4,2\nx,y\n", ["x", "y"], ["", ""]),
        ("Operator:,Night shift\n", ["column 1", "column 2"], ["", ""]),
        ("Sensitivity,10.25\n", ["column 1", "column 2"], ["", ""]),
        ("Vië Dîlî,Nuçmôfî\n", ["Vië Dîlî", "Nuçmôfî"], ["", ""]),
        ("x,y\nTS,\nSensor: IEPE,Sensor: IEPE\n", ["x", "y"], ["", ""]),
        ("Legend,x,y\nOn/Off,ON,ON\nData\n", ["x", "y"], ["", ""]),
        ("Rig,North\na,b\n", ["a", "b"], ["", ""]),
        ("0,1\n", ["0", "1"], ["", ""]),
        ("振动甲,振动乙\n", ["振动甲", "振动乙"], ["", ""]),
    ],
)
def test_headers(above, names, units):
    recording = read(above + BODY)
    assert as_lists(recording) == dict(zip(names, BOTH.values(), strict=True))
    assert list(recording.units.values()) == units


@pytest.mark.parametrize("header", ["Time (ms) Acc x (g)".replace(" x", ""), "Time (ms)    Acc x (g)"])
def test_names_with_spaces_between_spaces(header):
    recording = read("\n".join([header, *(f"  {t * 1000:.1f}   {x}" for t, x in zip(TIME, X, strict=True))]))
    assert (list(recording.units.values()), recording.sample_rate_hz) == (["g"], 2000)


def test_metadata_beside_the_first_rows():
    notes = ["Record Length,300", "Sample Interval,5e-4", ",", "Source,CH1", "Vertical Units,V"]
    lines = [f"{(notes + [','] * 300)[i]},,{TIME[i]},{X[i]}," for i in range(300)]
    recording = read("\n".join(lines))
    assert (as_lists(recording), recording.units, recording.sample_rate_hz) == ({"CH1": X.tolist()}, {"CH1": "V"}, 2000)


@pytest.mark.parametrize("footer", ["Mean,0.01,0.02\nMax,3.1,2.9", "0.15,0.3", "\0" * 99, "\x1a", "; switched off"])
def test_what_is_below_the_data_is_no_sample(footer):
    assert as_lists(read(CLEAN + footer)) == BOTH


def test_a_comment_among_the_rows_is_skipped_and_a_second_header_is_a_gap():
    lines = csv(x=X, y=Y).decode().splitlines()
    recording = read("\n".join([*lines[:4], "# gain changed", *lines[4:201], lines[0], *lines[201:]]))
    assert (as_lists(recording), recording.gaps) == (BOTH, (200,))


def test_row_numbers_with_no_name_above_them():
    assert as_lists(read("x,y\n" + pd.DataFrame(BOTH).to_csv(header=False))) == BOTH
    assert as_lists(read(pd.DataFrame(np.c_[X, Y]).to_csv())) == {"0": X.tolist(), "1": Y.tolist()}
    assert as_lists(read(pd.Series(X).to_csv())) == {"0": X.tolist()}


@pytest.mark.parametrize("header", ["x\n", ""])
def test_one_column_with_decimal_commas(header):
    recording = read(header + "\n".join(f"{x:.4f}".replace(".", ",") for x in X))
    assert list(as_lists(recording).values()) == [X.tolist()]


def test_a_channel_a_row():
    assert as_lists(read(pd.DataFrame({"time_s": TIME, **BOTH}).T.to_csv(header=False))) == BOTH
    assert as_lists(read(",".join(map(str, X)))) == {"column 1": X.tolist()}


@pytest.mark.parametrize("cell", ["NaN", "n/a", "#DIV/0!", "inf", '""'])
@pytest.mark.parametrize("place", [1, 2])
def test_a_missing_value_keeps_its_place(cell, place):
    lines = ["x", "3.0", "-4.0", "3.0", "4.0"]
    lines.insert(place + (cell == '""'), cell)
    assert read("\n".join(lines)).summary().to_dict("records") == [
        {"name": "x", "unit": "", "samples": 5, "missing": 1, "rms": pytest.approx(12.5**0.5)}
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("time,x\n", "no rows of numbers"),
        ("Notes\nThe rig was\nrebuilt in May.\nSpeed, 1800\nAsk the\nworkshop.", "no rows of numbers"),
        (csv(time_s=TIME), "no signal"),
        (with_line(2, "0.0,oops,0.5"), "Line 2 has 'oops'"),
        ("at,x\n10:00:00.0,about 0.5\n" + "10:00:00.1,0.25\n" * 50, "Line 2 has 'about 0.5'"),
        (csv(x=X, y=[*Y[:125], *["OVER"] * 50, *Y[175:]]), "Sample 126 of column 2 is 'OVER'"),
        ("Sensor ready\n" + "459,522\n500,509\n431,498\n" * 20, "decimal comma, or two columns"),
        (with_line(4, "0.001,oops,0.5"), "Line 4 has 'oops'"),
        (with_line(280, "0.139,oops,0.5"), "Line 280 has 'oops'"),
        (with_line(301, "0.1495,oops,0.5"), "Line 301 has 'oops'"),
        (with_line(280, "0.139,1,2,3"), "Line 280 has too many cells"),
        ("x\n0.5\n0.25\noops\n" + "0.75\n" * 50, "Line 4 has 'oops'"),
        (csv(x=[f"{x} g" for x in X], y=Y), "Line 2 has '0.1257 g'"),
        ("1,5\n-2,25\n0,75\n-3,5\n1,5", "decimal comma, or two columns"),
        ("x\ty\n1,250\t3\n900\t2,500\n", "decimals or thousands"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "header names 2 columns"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(text, message):
    with pytest.raises(GearfaultError, match=f"^run: .*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("text", "options", "first"),
    [
        ("1,5\n-2,25\n0,75", {"decimal": "comma"}, [1.5, -2.25, 0.75]),
        ("1,5\n-2,25\n0,75", {"separator": "comma"}, [1, -2, 0]),
        ("x\ty\n1,250\t3\n900\t2,500\n", {"decimal": "point"}, [1250, 900]),
        ("x\ty\n1,250\t3\n900\t2,500\n", {"decimal": "comma"}, [1.25, 900]),
        ("2048\n0.5\n-0.5\n0.25", {"first_line": 2}, [0.5, -0.5, 0.25]),
    ],
)
def test_a_correction_settles_what_is_ambiguous(text, options, first):
    assert next(iter(as_lists(read(text, **options)).values())) == first


def test_the_reading_says_what_was_skipped():
    reading = read("Rig 2\nNorth hall\n" + CLEAN + "End").reading
    assert reading.skipped == "samples from line 4, with a header; lines skipped: 2 above and 1 below"
    assert reading.columns == (("time_s", "time", ""), ("x", "channel", ""), ("y", "channel", ""))
    assert reading.first_lines.splitlines()[2] == "  3  time_s,x,y"


@settings(max_examples=400)
@given(st.binary(max_size=200) | st.text('0123456789,;.-e"\t\n :atx#', max_size=80).map(str.encode))
def test_any_bytes_give_a_recording_or_our_own_error(data):
    try:
        outcome = read(data).name
    except GearfaultError as error:
        outcome = str(error)
    assert outcome.startswith("run")


@pytest.mark.parametrize(
    ("header", "line", "rate_hz"),
    [
        ('"t,x,y"', '"{t},{x},{y}"', 2000),
        ("10:15:19.9 -> x,y", "10:15:{stamp:07.4f} -> {x},{y}", 2000),
        ("Sensor ready", "x:{x},y:{y}", None),
        ("Time,x,y", "{t} sec,{x},{y}", 2000),
    ],
)
def test_lines_with_punctuation_of_their_own(header, line, rate_hz):
    lines = [line.format(t=t, stamp=20 + t, x=x, y=y) for t, x, y in zip(TIME, X, Y, strict=True)]
    recording = read("\n".join([header, *lines]))
    assert (as_lists(recording), recording.sample_rate_hz) == (BOTH, rate_hz)


def test_settings_that_look_like_samples():
    assert list(as_lists(read("300\n" + "\n".join(map(str, X)))).values()) == [X.tolist()]
    above = '"TraceName","x","y"\n"SampleRate",500.0,500.0\n"HOffset",0.0,0.0\n"HUnit","s","s"\n'
    recording = read(above + "".join(f",{line}\n" for line in BODY.split()))
    assert (as_lists(recording), recording.sample_rate_hz) == (BOTH, 500)


def test_a_short_channel_is_kept_and_many_empty_rows_are_a_gap():
    assert read(csv(x=X, y=[*Y[:40], *[None] * 260])).summary()["missing"].tolist() == [0, 260]
    lost = np.where(np.arange(300) // 30 == 3, np.nan, 1)
    assert read(csv(x=X * lost, y=Y * lost)).gaps == (90,)
