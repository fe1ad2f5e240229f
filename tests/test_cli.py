import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from gearfault_core import load_dataset, mpe, rcmfde
from gearfault_core.cli import main
from gearfault_core.cli.dashboard import streamlit_command
from tests.samples import csv


@pytest.fixture
def run(capsys):
    def call(*words):
        return (main([str(word) for word in words]), *capsys.readouterr())

    return call


@pytest.fixture
def run_json(run):
    def call(*words):
        status, out, err = run(*words, "--json")
        assert (status, err) == (0, "")
        return json.loads(out, parse_constant=pytest.fail)

    return call


def test_inspect(run_json, tmp_path):
    (tmp_path / "a.csv").write_bytes(csv(time_s=[0, 0.01, 0.02], x=[3, None, -4], empty=[None] * 3))
    result = run_json("inspect", tmp_path / "a.csv")
    assert result["sample_rate_hz"] == 100
    channels = [(x["name"], x["samples"], x["rms"]) for x in result["channels"]]
    assert channels == [("x", 3, pytest.approx(12.5**0.5))]
    assert ["'empty'" in result["warnings"][0], "'x' has 1 missing" in result["warnings"][1]] == [True, True]


def test_a_files_text_cannot_drive_the_terminal(run, tmp_path):
    (tmp_path / "a.csv").write_text("first column\x1b[2J,second column\n" + "1.5,2\n-1.5,3\n" * 200)
    status, out, _ = run("inspect", tmp_path / "a.csv")
    assert (status, "column\\x1b[2J" in out) == (0, True)


def test_features(run_json, folder, tmp_path):
    options = ("--window", 2000, "--scales", 4, "--m", 3, "--features", "rcmfde", "--features", "mpe")
    assert run_json("features", folder, "-o", tmp_path / "new/t.csv", *options)["windows"] == 18
    last = pd.read_csv(tmp_path / "new/t.csv").iloc[-1]
    assert last[["path", "label", "start_sample"]].tolist() == ["worn/run2.csv", "worn", 4000]
    window = load_dataset(folder).signals[-1][4000:]
    np.testing.assert_allclose(last.iloc[-8:].tolist(), [*rcmfde(window, m=3, scales=4), *mpe(window, scales=4)])


@pytest.mark.parametrize("data", [".", "worn/run0.csv"])
def test_features_never_writes_over_its_input(run, folder, monkeypatch, data):
    monkeypatch.chdir(folder)
    before = (folder / "worn/run0.csv").read_bytes()
    assert run("features", data, "-o", "worn/run0.csv")[0] == 2
    assert (folder / "worn/run0.csv").read_bytes() == before


def test_evaluate(run, run_json, folder):
    result = run_json("evaluate", folder, "--window", 500, "--method", "rcmfde-siso-svm")
    assert (result["accuracy"], result["macro_f1"], result["missed_faults"], len(result["recordings"])) == (1, 1, 0, 6)
    assert (result["split"], result["confusion"]) == ("unseen recordings (3-fold cross-validation)", [[36, 0], [0, 36]])
    _, out, _ = run(
        "evaluate", folder, "--window", 500, "--features", "mfde", "--reducer", "lda", "--classifier", "svm"
    )
    assert "MFDE + LDA + untuned SVM\nSplit:    unseen recordings" in out


def test_evaluate_by_other_columns_and_on_other_data(run_json, folder):
    for name, runs in {"train.csv": (0, 1), "test.csv": (2,)}.items():
        rows = [f"{state}/run{run}.csv,{state},{run}" for state in ("healthy", "worn") for run in runs]
        (folder / name).write_text("\n".join(["path,state,load", *rows]))
    common = ("evaluate", folder / "train.csv", "--window", 500, "--label", "state")
    assert run_json(*common, "--test", folder / "test.csv")["confusion"] == [[12, 0], [0, 12]]
    assert [x["fold"] for x in run_json(*common, "--hold-out", "load")["folds"]] == [
        "load 0 held out",
        "load 1 held out",
    ]
    assert run_json(*common, "--train-on", "load")["folds"][0]["fold"] == "trained on load 0"


def test_simulate_then_evaluate(run, run_json, tmp_path):
    assert run_json("simulate", tmp_path, "--duration-s", 1, "--machines", 2, "--runs", 1)["recordings"] == 16
    _, out, _ = run("evaluate", tmp_path, "--classifier", "svm")
    assert "16 simulated recordings" in out
    assert "unseen machines" in out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("evaluate . --window 40", "too short for 25 scales"),
        ("evaluate . --window 9000", "healthy/run0.csv"),
        ("evaluate worn", "no label"),
        ("evaluate absent", "absent: No such file"),
        ("evaluate . --channel z", "no channel 'z'"),
        ("evaluate . --method best", "rcmfde-siso-svm"),
        ("evaluate . --window 500 --reducer pca --dimensions 0", "dimensions is 0"),
        ("evaluate . --split time --hold-out load", "not allowed with"),
        ("features . -o worn", "is a folder"),
        ("simulate .", "already in use"),
        ("inspect worn", "not a file"),
        ("dashboard --port 0", "--port is 0"),
        ("frobnicate", "invalid choice"),
    ],
)
def test_a_refusal_is_one_line_and_status_2(run, folder, monkeypatch, words, message):
    monkeypatch.chdir(folder)
    status, out, err = run(*words.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_only_an_explicit_host_widens_the_dashboards_reach():
    assert streamlit_command("127.0.0.1", None, headless=False)[6:] == ["--server.address=127.0.0.1"]
    assert streamlit_command("rig-pc", None, headless=False)[6:] == [
        "--server.address=rig-pc",
        "--server.allowedHosts=rig-pc",
    ]


def test_the_core_loads_neither_streamlit_nor_plotly():
    code = "from gearfault_core import *; import sys; print({'streamlit', 'plotly', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "{'sklearn'}"


def test_the_second_papers_method_with_its_options(run, run_json, folder):
    words = ("evaluate", folder, "--window", 500, "--method", "mlda-softmax")
    result = run_json(*words, "--pass-hz", 200, "--stop-hz", 300, "--distance-coefficient", 0.9)
    assert (result["method"], result["accuracy"]) == ("Spectrum, low-passed + MLDA + softmax", 1)
    assert {fold["distance_coefficient"] for fold in result["folds"]} == {0.9}
    status, _, err = run(*words, "--low-pass")
    assert (status, "stop_hz is 1,200; set it below the Nyquist" in err) == (2, True)


def test_compare(run, run_json, folder):
    assert len(run_json("compare", folder, "--window", 500, "--repeats", 1)["methods"]) == 8
    words = ("compare", folder, "--window", 60, "--reducer", "pca,lda", "--method", "mlda-softmax")
    rows = run_json(*words)["methods"]
    assert [(x["rank"], x["reducer"], "too short" in x["problem"]) for x in rows] == [
        (1, "MLDA", False),
        (None, "PCA", True),
        (None, "LDA", True),
    ]
    status, out, _ = run(*words)
    assert (status, out.count("too short"), "NA" in out) == (0, 2, False)
    assert run(*words[:-2])[0] == 2
    assert "choose from pca" in run("compare", folder, "--reducer", "pca,nope")[2]


def test_study(run, run_json, folder):
    result = run_json("study", "noise-entropies")
    assert [row["entropy"] for row in result["sections"][0]["table"]] == ["RCMFDE", "MFDE", "MPE"]
    assert (result["simulated"], len(result["sections"][0]["charts"][0])) == (True, 150)
    status, out, _ = run("study", "entropies", "--window", 500, "--iterations", 1, folder)
    assert (status, out.count("Split: "), "6 recordings" in out) == (0, 2, True)
