"""Training a model, keeping it, and its verdicts."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gearfault_core import Dataset, GearfaultError, Method, Recording, load_model, save_model, train
from gearfault_core.classify.calibration import fit_sharpness, probabilities
from gearfault_core.cli import main
from gearfault_core.diagnosis.export import steps_of
from gearfault_core.diagnosis.methods import CLASSIFIERS, METHODS
from gearfault_core.diagnosis.model_file import model_bytes, parse_model
from gearfault_core.diagnosis.steps import apply_steps
from gearfault_core.io.uploads import dataset_from_uploads
from gearfault_core.reduction.reducers import REDUCERS, NamedReducer
from tests.samples import csv, dataset, noise_dataset, tone, upload, zipped

FIXTURES = Path(__file__).parent / "fixtures"
PERIODS = {"healthy": None, "worn": 40, "<b>007": 11}


def rig(first_seed=0, **columns):
    signals = [tone(period, [first_seed + run, i]) for i, period in enumerate(PERIODS.values()) for run in range(3)]
    return dataset(
        signals, **{"label": np.repeat(list(PERIODS), 3), "sample_rate_hz": 2000, "shaft_rpm": 900} | columns
    )


@pytest.fixture(scope="module")
def model():
    return train(rig(), window=500)


def clouds(classes):
    rng, labels = np.random.default_rng(0), np.arange(240) % classes
    return np.split(rng.normal(size=(240, 6)) + 2 * np.eye(6)[labels], 2), labels[:120]


@pytest.mark.parametrize("name", REDUCERS)
def test_a_reducers_steps_place_points_as_it_does(name):
    (x, unseen), labels = clouds(3)
    fitted = NamedReducer(name, standardise=True).fit(x, labels)
    np.testing.assert_allclose(apply_steps(list(steps_of(fitted)), unseen), fitted.transform(unseen), atol=1e-7)


@pytest.mark.parametrize("name", CLASSIFIERS)
@pytest.mark.parametrize("classes", [2, 4])
def test_a_classifiers_steps_answer_as_it_does(name, classes):
    (x, unseen), labels = clouds(classes)
    fitted = Method(reducer="none", classifier=name, population=4, iterations=2).build().fit(x, labels)
    scores = apply_steps(list(steps_of(fitted)), unseen)
    is_clear = scores.max(axis=1) > (0 if "svm" in name else -np.inf)  # where an SVM's votes tie, either may win
    assert is_clear.mean() > 0.95
    assert scores.argmax(axis=1)[is_clear].tolist() == fitted.predict(unseen)[is_clear].tolist()


@pytest.mark.parametrize(
    "method", [*METHODS.values(), Method("mpe", "isomap", "svm"), Method("orders", "lle", "lda")], ids=lambda x: x.title
)
def test_a_saved_model_gives_the_same_verdicts(method, tmp_path):
    trained, new = train(rig(), replace(method, population=4, iterations=2), window=500), rig(10)
    save_model(trained, tmp_path / "m.gearfault")
    before, after = trained.diagnose(new), load_model(tmp_path / "m.gearfault").diagnose(new)
    assert before.recordings["verdict"].tolist() == new.table["label"].tolist()
    pd.testing.assert_frame_equal(before.recordings, after.recordings, check_exact=True)
    pd.testing.assert_frame_equal(before.probabilities, after.probabilities, check_exact=True)
    assert {Path(name).suffix for name in zipfile.ZipFile(tmp_path / "m.gearfault").namelist()} == {".json", ".npy"}


def steady(period):
    """With no random generator, whose numbers a later NumPy may change."""
    steps = np.arange(4000)
    return np.sin(steps.astype(float) ** 2 * 0.7071) * 1.4 + (3 * np.sin(2 * np.pi * steps / period) if period else 0)


@pytest.mark.parametrize("name", ["auto", "rcmfde-siso-svm"])
def test_models_of_the_first_format_still_give_their_verdicts(name):
    expected = json.loads((FIXTURES / "format-1.json").read_text())[name]
    result = load_model(FIXTURES / f"format-1-{name}.gearfault").diagnose(dataset(list(map(steady, [None, 40, 11, 5]))))
    assert result.recordings["verdict"].tolist() == expected["verdict"]
    for column in ("confidence", "novelty"):
        assert result.recordings[column].tolist() == pytest.approx(expected[column], rel=1e-3, abs=1e-6)


def test_what_is_like_no_class_is_unknown(model):
    table = model.diagnose(dataset([tone(5, 0), tone(40, 20), tone(40, 21, 500)], sample_rate_hz=2000)).recordings
    assert table["verdict"].tolist() == ["unknown", "worn", "worn"]
    assert (table["confidence"][0], 0.6 < table["confidence"][1] < 0.97) == (0, True)


def test_the_verdict_along_time_shows_a_change(model):
    windows = model.diagnose(dataset([np.r_[tone(None, 30, 1500), tone(40, 31, 1000)]], sample_rate_hz=2000)).windows
    assert windows["verdict"].tolist() == ["healthy"] * 3 + ["worn"] * 2
    assert windows["start_s"].tolist() == [0, 0.25, 0.5, 0.75, 1]


def test_a_model_of_noise_is_not_confident():
    trained = train(noise_dataset("ab" * 10, samples=3000), window=500)
    assert (
        trained.diagnose(dataset([tone(None, 99 + i, 3000) for i in range(20)])).recordings["confidence"].mean() < 0.65
    )


def test_calibration_recovers_true_probabilities():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(5000, 3)) * 100
    classes = (probabilities(scores, 0.5).cumsum(axis=1) < rng.random((5000, 1))).sum(axis=1)
    assert fit_sharpness(scores, classes, 5000) == pytest.approx(0.5, rel=0.15)


def test_other_rates_speeds_and_channels(model):
    fast = 3 * np.sin(2 * np.pi * np.arange(24_000) / 160) + 2 * tone(None, 40, 24_000)
    result = model.diagnose(dataset([fast], sample_rate_hz=8000, shaft_rpm=1500))
    assert (result.recordings["verdict"][0], result.recordings["windows"][0]) == ("worn", 12)
    assert ["anti-alias" in result.warnings[0], "1,500 rpm is outside" in result.warnings[1]] == [True, True]
    both = Dataset([Recording("r", {"other": tone(None, 1), "X": tone(40, 2)}, 2000)])
    assert model.diagnose(both).recordings["verdict"][0] == "worn"
    with pytest.raises(GearfaultError, match="needs 2,000 Hz or more"):
        model.diagnose(dataset([fast], sample_rate_hz=1000))
    with pytest.raises(GearfaultError, match="needs the channel 'x'"):
        model.diagnose(Dataset([Recording("r", {"y": fast}, 2000)]))
    with pytest.raises(GearfaultError, match="trained on signals"):
        model.diagnose(upload(csv(rms=fast, peak=fast[::-1])))


def test_a_model_of_ready_made_features_takes_them_in_any_order():
    x, labels = tone(None, 0, 200), np.repeat(["a", "b"], 100)
    trained = train(upload(csv(rms=x + 9 * (labels == "b"), peak=x[::-1], label=labels)))
    assert trained.diagnose(upload(csv(peak=x[:50], rms=x[50:100] + 9))).recordings["verdict"].tolist() == ["b"]


def test_training_refuses_what_it_cannot_use():
    with pytest.raises(GearfaultError, match="Too few windows of"):
        train(noise_dataset("ab"))
    with pytest.raises(GearfaultError, match="rename or leave out"):
        train(noise_dataset(["a", "Unknown"]), window=500)


def edited(model, change):
    archive = zipfile.ZipFile(io.BytesIO(model_bytes(model)))
    files = {name: archive.read(name) for name in archive.namelist()}
    header = json.loads(files["model.json"])
    change(header, files)
    return zipped(files | {"model.json": json.dumps(header)})


def pickled(header, files):
    np.save(content := io.BytesIO(), np.array([{}]))
    files["novelty/means.npy"] = content.getvalue()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header, _: header.update(version=2), "newer than this"),
        (lambda header, _: header.update(format="other"), "not a Gearfault model"),
        (lambda header, _: header["classes"].pop(), "damaged"),
        (lambda header, _: header["steps"][0].update(kind="eval"), "damaged"),
        (lambda header, _: header["inputs"].update(window=-1), "damaged"),
        (lambda header, _: header["inputs"]["settings"].update(scales=3), "damaged"),
        (lambda _, files: files.pop("step0/offset.npy"), "damaged"),
        (pickled, "damaged"),
    ],
)
def test_a_bad_model_file_gets_a_clear_message(model, change, message):
    with pytest.raises(GearfaultError, match=message):
        parse_model(edited(model, change))


@given(st.floats(0, 1, exclude_max=True))
def test_a_changed_byte_is_refused_or_harmless(model, share):
    data = bytearray(model_bytes(model))
    data[int(share * len(data))] ^= 0xFF
    try:
        weights = parse_model(bytes(data)).steps[-1].arrays["weights"]
    except GearfaultError:
        return
    np.testing.assert_array_equal(weights, model.steps[-1].arrays["weights"])


def test_the_commands(folder, tmp_path, capsys):
    path = str(tmp_path / "m.gearfault")
    assert main(["train", str(folder), "--window", "500", "-o", path]) == 0
    assert "auto: " in capsys.readouterr().out
    (tmp_path / "new.csv").write_bytes(csv(x=tone(40, 50)))
    assert main(["diagnose", path, str(tmp_path / "new.csv"), "--json"]) == 0
    [found] = json.loads(capsys.readouterr().out)["recordings"]
    assert (found["path"], found["verdict"], found["runner_up"], len(found["along_time"])) == (
        "new.csv",
        "worn",
        "healthy",
        12,
    )
    assert main(["diagnose", str(tmp_path / "new.csv"), str(folder)]) == 2
    assert main(["train", str(folder), "--window", "500", "-o", str(folder / "worn/run0.csv")]) == 2
    assert main(["evaluate", str(folder), "--dimensions", "3"]) == 2


def two_sensors(names, periods):
    recordings = [
        Recording(f"r{i}", {"a": tone(None, i), name: tone(period, [i, 1])})
        for i, (name, period) in enumerate(zip(names, periods, strict=True))
    ]
    return Dataset(recordings, pd.DataFrame({"label": list(map(str, periods)), "channel": names}))


def test_no_other_channel_is_used_unasked():
    data = two_sensors(["b0", "b1", "b0", "b1"], [None, None, 40, 40])
    trained = train(data, window=500)
    assert trained.diagnose(Dataset(data.recordings)).recordings["channel"].tolist() == ["b0", "b1"] * 2
    assert (
        "as was asked, but the model was trained on 'b0', 'b1'" in trained.diagnose(data.with_channel("a")).warnings[0]
    )
    with pytest.raises(GearfaultError, match="choose the channel"):
        trained.diagnose(Dataset(two_sensors(["b7"], [40]).recordings))
    both = train(two_sensors(["b"] * 4, [None, None, 40, 40]).with_channel("a", "b"), window=500)
    assert both.diagnose(two_sensors(["b"], [40]).with_channel("b", "a")).recordings["verdict"][0] == "40"


def test_one_bad_training_file_is_named_and_does_not_widen_what_is_known():
    hum = dataset([tone(7, 0) + 99 * np.sin(np.arange(6000) / 9)], label=["healthy"], sample_rate_hz=2000, path=["hum"])
    trained = train(rig() + hum, window=500)
    assert "so check them: 'hum'" in " ".join(trained.about["warnings"])
    assert trained.diagnose(dataset([tone(5, 0)])).recordings["verdict"][0] == "unknown"


def test_a_late_fault_is_not_outvoted_in_silence():
    trained = train(rig() + rig(5), window=500)
    result = trained.diagnose(dataset([np.r_[tone(None, 30, 20_000), tone(40, 31, 2000)]], sample_rate_hz=2000))
    assert result.warnings == ("r0.csv: 4 windows on end from 10 s look like 'worn', unlike the rest.",)


def test_every_file_of_a_batch_has_its_row(model):
    files = {
        "a": csv(x=tone(40, 1)),
        "b": b"",
        "c": csv(x=tone(40, 2, 99)),
        "d": b"fs=500 Hz\n" + csv(x=tone(40, 3)),
        "e": csv(x=tone(None, 44)),
    }
    result = model.diagnose(dataset_from_uploads(files.items()))
    assert result.recordings["verdict"].tolist() == ["worn", "unknown", "unknown", "unknown", "healthy"]
    assert (result.recordings["path"].tolist(), set(result.windows["recording"])) == (list(files), {0, 4})


def test_a_model_keeps_its_caveats():
    trained = train(rig(shaft_rpm=np.repeat([600, 900, 1200], 3) + np.arange(9)), window=500)
    assert "'shaft_rpm' alone predicts" in " ".join(parse_model(model_bytes(trained)).about["warnings"])


def test_a_model_on_orders_assumes_a_speed_only_if_training_had_one():
    method, new = Method("orders", "none", "lda"), dataset([tone(40, 50)], sample_rate_hz=2000)
    result = train(rig(), method, window=500).diagnose(new)
    assert (result.recordings["verdict"][0], "900 rpm is taken" in result.warnings[0]) == ("worn", True)
    with pytest.raises(GearfaultError, match="need the speed"):
        train(rig(shaft_rpm=[600, 900, 1200] * 3), method, window=500).diagnose(new)
