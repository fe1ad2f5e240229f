"""The binary formats, each written by another library than reads it where there is one."""

import io
import pickle
import struct
import wave
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import h5py
import hdf5storage
import nptdms
import numpy as np
import openpyxl
import pandas as pd
import pytest
import soundfile
import xlwt
from scipy.io import savemat

from gearfault_core import GearfaultError, read_recording
from gearfault_core.io import archive, limits
from tests.samples import TIME, X, Y, as_lists, csv, read, upload, zipped

BOTH = {"x": X.tolist(), "y": Y.tolist()}
ROWS = [["Rig 2"], [], ["Time (s)", "x", "y"], *np.c_[TIME, X, Y].tolist()]


def saved(write, *arguments, **keywords):
    file = io.BytesIO()
    write(file, *arguments, **keywords)
    return file.getvalue()


def mat73(**variables):
    def write(file):
        with TemporaryDirectory() as folder:
            hdf5storage.savemat(f"{folder}/a.mat", variables, store_python_metadata=False)
            file.write(Path(folder, "a.mat").read_bytes())

    return saved(write)


def mat5(**variables):
    return saved(savemat, variables)


def xlsx(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("run")
    for i, row in enumerate(ROWS):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    return saved(book.save)


def tdms(*channels):
    def write(file):
        with nptdms.TdmsWriter(file) as writer:
            writer.write_segment(
                [nptdms.ChannelObject(g, name, x, {"wf_increment": dt}) for g, name, x, dt in channels]
            )

    return saved(write)


def lvm(*starts, decimal="."):
    lines = ["LabVIEW Measurement\t", "Separator\tTab", "X_Columns\tNo", "***End_of_Header***\t"]
    for start, rows in zip(starts, np.split(np.c_[X, Y], len(starts)), strict=True):
        lines += ["\t", "Channels\t2\t\t", f"Time\t{start}\t{start}\t", "Y_Unit_Label\tg\tV\t", "X0\t0\t0\t"]
        lines += ["Delta_X\t0.0005\t0.0005\t", "***End_of_Header***\t\t\t", "X_Value\tx\ty\tComment"]
        lines += [f"\t{x}\t{y}" for x, y in rows]
    return "\r\n".join(lines).replace(".", decimal).encode()


def uff(function=1):
    lines = []
    for name, values in BOTH.items():
        lines += ["    -1", "    58", *["NONE"] * 5]
        lines += [f"{function:5}{0:10}{0:5}{0:10} {name:10}{1:10}{1:4} {'NONE':10}{0:10}{0:4}"]
        lines += [f"{2:10}{300:10}{1:10}{0:13.5E}{5e-4:13.5E}{0:13.5E}"]
        axes = [(17, "s"), (12, "g"), (0, "NONE"), (0, "NONE")]
        lines += [f"{kind:10}{0:5}{0:5}{0:5} {'NONE':20} {unit:20}" for kind, unit in axes]
        lines += [*("".join(f"{x:13.5E}" for x in values[i : i + 6]) for i in range(0, 300, 6)), "    -1"]
    return "\n".join(lines).encode()


def parquet():
    return pd.DataFrame(BOTH, index=pd.date_range("2026-01-01", periods=300, freq="500us", tz="UTC")).to_parquet()


def hdf5(file):
    with h5py.File(file, "w") as content:
        content.update(BOTH)
        content.attrs["sample_rate"] = 2000


SAMPLES = {
    "text": lambda: csv(time_s=TIME, **BOTH),
    "mat4": lambda: saved(savemat, {**BOTH, "fs": 2000.0}, format="4"),
    "mat5": lambda: mat5(t=TIME, **BOTH, psd=np.abs(X[:150]), rpm=1797),
    "mat73": lambda: mat73(x=X, y=Y, Fs=2000.0, note="text"),
    "hdf5": lambda: saved(hdf5),
    "xlsx": lambda: xlsx(run=ROWS),
    "xls": xls,
    "tdms": lambda: tdms(("rig", "x", X, 5e-4), ("rig", "y", Y, 5e-4)),
    "lvm": lambda: lvm("10:00:00.0"),
    "lvm with commas": lambda: lvm("10:00:00.0", decimal=","),
    "uff": uff,
    "parquet": parquet,
    "npz": lambda: saved(np.savez_compressed, x=X, y=Y, fs=2000),
}


@pytest.mark.parametrize("kind", SAMPLES)
def test_every_format_gives_the_same_recording_whatever_its_name(kind, tmp_path):
    (tmp_path / "2026.01.01").write_bytes(SAMPLES[kind]())
    (tmp_path / "a.zip").write_bytes(zipped({"README.md": "Rig 2", "run.dat": SAMPLES[kind]()}))
    for name in ("2026.01.01", "a.zip"):
        recording = read_recording(tmp_path / name)
        np.testing.assert_allclose([recording.channels[x] for x in BOTH], [X, Y], rtol=1e-14)
        assert (list(recording.channels), recording.sample_rate_hz, recording.warnings) == (["x", "y"], 2000, ())


@pytest.mark.parametrize("kind", SAMPLES)
@pytest.mark.parametrize("share", [0.01, 0.1, 0.6])
def test_a_file_cut_short_gives_its_first_samples_or_our_own_error(kind, share):
    data = SAMPLES[kind]()
    try:
        found = read(data[: int(share * len(data))]).channels.get("x", X)[:3]
    except GearfaultError:
        found = X[:3]
    np.testing.assert_allclose(found, X[: len(found)], atol=0.1)


def test_wav_has_a_full_scale_of_one():
    counts = (np.c_[X, Y] * 8000).astype("<i2")

    def write(file):
        with wave.open(file, "wb") as sound:
            sound.setparams((2, 2, 44_100, 0, "NONE", ""))
            sound.writeframes(counts.tobytes())

    recording = read(saved(write))
    assert (recording.sample_rate_hz, as_lists(recording)["channel 2"]) == (44_100, (counts[:, 1] / 32_768).tolist())


@pytest.mark.parametrize("mat", [mat5, mat73])
def test_matlab_vectors_matrices_structs_and_rate(mat):
    rig = {"inner": Y, "sr": 4000.0, "rate": 25.0}
    recording = read(mat(a=X[None], both=np.c_[X, Y], rig=rig, note="text", gains=np.array([1.0, 2.0])))
    assert list(recording.channels) == ["a", "both 1", "both 2", "rig.inner"]
    assert (recording.channels["both 2"].tolist(), recording.sample_rate_hz) == (Y.tolist(), 4000)


@pytest.mark.parametrize("mat", [mat5, mat73])
def test_matlab_struct_arrays_go_by_their_names(mat):
    sensors = np.array([("housing", X), ("shaft", Y)], dtype=[("Name", object), ("Data", object)])
    assert as_lists(read(mat(s=sensors))) == {"s.housing.Data": X.tolist(), "s.shaft.Data": Y.tolist()}


@pytest.mark.parametrize("mat", [mat5, mat73])
def test_matlab_without_a_signal_lists_its_variables(mat):
    with pytest.raises(GearfaultError, match=r"No time signal.* a \(9x4\), z \(300, complex\)"):
        read(mat(a=np.ones((9, 4)), z=X * 1j))


def test_hdf5_never_reads_another_file(tmp_path):
    X.tofile(tmp_path / "private.bin")
    (tmp_path / "private.h5").write_bytes(saved(hdf5))

    def write(file):
        with h5py.File(file, "w") as content:
            content["own"], content["linked"] = Y, h5py.ExternalLink(tmp_path / "private.h5", "x")
            content.create_dataset("stored", (300,), float, external=[(tmp_path / "private.bin", 0, 2400)])

    assert list(read(saved(write)).channels) == ["own"]


def test_numpy_matrices():
    assert list(as_lists(read(saved(np.save, np.c_[X, Y]))).values()) == list(BOTH.values())
    assert list(as_lists(read(saved(np.save, np.array([X, Y])))).values()) == list(BOTH.values())
    data = upload(saved(np.savez, X=np.outer(X[:12], Y), y=np.arange(12) % 3), "set.npz")
    assert (data.table["label"].tolist(), data.recordings[0].row_length) == (["0", "1", "2"], 300)


def test_a_recording_a_sheet():
    start = datetime(2026, 1, 1) - timedelta(seconds=1)
    stamped = [["when", "x"], *([start + timedelta(milliseconds=10 * i), str(x)] for i, x in enumerate(X))]
    data = upload(xlsx(notes=[["Ask the workshop"]], healthy=ROWS, worn=stamped), "book.xlsx")
    assert data.table[["path", "label", "sample_rate_hz"]].to_numpy().tolist() == [
        ["book.xlsx#healthy", "healthy", 2000],
        ["book.xlsx#worn", "worn", 100],
    ]
    assert data.warnings[0].startswith("Left out book.xlsx#notes: It has no rows of numbers")


def test_tdms_groups_and_rates_stay_apart():
    data = upload(tdms(("a", "x", X, 5e-4), ("a", "slow", Y[:100], 0.01), ("b", "x", Y, 1.0)), "r.tdms")
    assert data.table["path"].tolist() == ["r.tdms#a at 2000 Hz", "r.tdms#a at 100 Hz", "r.tdms#b"]
    assert [r.sample_rate_hz for r in data.recordings] == [2000, 100, None]


def test_lvm_segments_join_where_their_clocks_do():
    recording = read(lvm("10:00:00.00", "10:00:00.05", "10:00:07.00"))
    assert (as_lists(recording), recording.gaps, recording.units) == (BOTH, (200,), {"x": "g", "y": "V"})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (uff(function=4), "frequency response function, not a time signal"),
        (b"|CF,2,1,1;|CK,1,3,1,1;" + X.tobytes(), "imc/FAMOS binary format; export it as CSV"),
        (pickle.dumps(X), "pickle"),
        (saved(np.save, np.array([{"x": X}])), "Python objects"),
        (zipped({"a.csv": "1"}), "name it .zip"),
        (X.tobytes(), "neither text nor"),
        (saved(np.save, np.outer(np.tile(X, 7), Y)), "channels, and the limit is 256"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_recording_is_named(data, message):
    with pytest.raises(GearfaultError, match=message):
        read(data, shape="channels")


def test_limits(tmp_path, monkeypatch):
    (tmp_path / "big.csv").write_bytes(csv(x=X))
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    for name, message in {"absent.csv": "No such file", "big.csv": "over the limit"}.items():
        with pytest.raises(GearfaultError, match=f"{name}: .*{message}"):
            read_recording(tmp_path / name)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    with pytest.raises(GearfaultError, match="cells in a sheet"):
        read(saved(book.save))


def test_a_zip_is_judged_by_what_it_unpacks_to(monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 100_000)
    data = zipped({"a.csv": "0.5\n" * 50_000})
    with pytest.raises(GearfaultError, match=r"a\.zip: It unpacks to .* over the limit"):
        upload(data, "a.zip")
    with pytest.raises(GearfaultError, match="cannot be unpacked"):
        upload(data.replace(struct.pack("<I", 200_000), struct.pack("<I", 400)), "a.zip")


@pytest.mark.parametrize("kind", ["tdms", "uff", "wav"])
def test_a_file_that_ends_early_says_so(kind):
    data = saved(soundfile.write, X / 9, 2000, format="WAV") if kind == "wav" else SAMPLES[kind]()
    assert "cut short" in read(data[:-400]).warnings[0]


def test_runs_in_a_cell_or_struct_array_keep_their_labels():
    cells = np.empty(2, dtype=object)
    cells[:] = X, Y
    runs = np.array([(X, "new"), (Y, "worn")], dtype=[("x", object), ("label", object)])
    for content in (mat5(signals=cells, labels=np.array(["new", "worn"], object), fs=900), mat5(runs=runs, fs=900)):
        data = upload(content, "a.mat")
        assert data.table[["label", "sample_rate_hz"]].to_numpy().tolist() == [["new", 900], ["worn", 900]]
        assert [x.tolist() for x in data.signals] == list(BOTH.values())


def test_arrays_that_are_easily_mistaken():
    counts = {name: (np.array(x) * 9).astype("int16") for name, x in BOTH.items()}
    assert list(read(saved(np.savez, **counts, vib_30_Hz=X)).channels) == ["x", "y", "vib_30_Hz"]
    with pytest.raises(GearfaultError, match="'X' is 100x3x99"):
        read(saved(np.savez, X=np.ones((100, 3, 99)), y=np.arange(100) % 2))
    with pytest.raises(GearfaultError, match="several sets of labels"):
        read(
            saved(
                np.savez, X_a=np.outer(X[:20], Y), y_a=np.arange(20) % 2, X_b=np.outer(X[:8], Y), y_b=np.arange(8) % 2
            )
        )
