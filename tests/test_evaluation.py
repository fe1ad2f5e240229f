from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score, precision_recall_fscore_support

from gearfault_core import (
    Dataset,
    Evaluation,
    GearfaultError,
    Method,
    Recording,
    Simulation,
    SplitSettings,
    evaluate,
    load_dataset,
    simulate_dataset,
)
from gearfault_core.diagnosis.methods import CLASSIFIERS
from gearfault_core.evaluation.result import FoldResult
from gearfault_core.evaluation.run import run_fold
from gearfault_core.evaluation.task import prepare_task
from gearfault_core.reduction.reducers import REDUCERS
from gearfault_core.sampling import deal_groups, groups_per_class, subsample
from tests.samples import dataset, noise_dataset, tone

QUICK = Method(population=8, iterations=5)


def task(data, kind="auto", column=None, window=500, **more):
    return prepare_task(data, window=window, split=SplitSettings(kind, column), **more)


def sides(prepared, column):
    values = prepared.windows.categories(column)
    return [(set(values[fold.train]), set(values[fold.test])) for fold in prepared.split.folds]


@pytest.mark.parametrize(
    ("labels", "machines", "name", "apart"),
    [
        ("ababab", "112233", "unseen machines (3-fold", "machine"),
        ("aaaabbbb", "11223344", "unseen machines (2-fold", "machine"),
        ("aabb", "1122", "unseen recordings (2-fold", "path"),
        ("aabb", "1111", "unseen recordings (2-fold", "path"),
        ("aabb", ["1", "2", "1", ""], "unseen recordings (2-fold", "path"),
        ("ab" * 9, [""] * 18, "unseen recordings (5-fold", "path"),
    ],
)
def test_the_default_is_the_strongest_split_possible(labels, machines, name, apart):
    prepared = task(noise_dataset(labels, machine=list(machines)))
    assert prepared.split.name.startswith(name)
    assert not any(train & test for train, test in sides(prepared, apart))
    assert all(train == {"a", "b"} for train, _ in sides(prepared, "label"))
    assert sorted(np.concatenate([fold.test for fold in prepared.split.folds])) == list(range(len(prepared.windows)))


def test_with_one_recording_of_a_class_the_later_part_is_tested_after_a_gap():
    prepared = task(noise_dataset("aab"))
    (fold,) = prepared.split.folds
    assert prepared.windows.start[fold.test].min() - prepared.windows.start[fold.train].max() == 2 * 500
    assert "a second recording of 'b'" in prepared.warnings[0]


def test_the_papers_split_is_one_to_nine_in_each_class():
    prepared = task(noise_dataset("aab", samples=50_000), "random")
    (fold,) = prepared.split.folds
    assert np.unique(prepared.labels[fold.train], return_counts=True)[1].tolist() == [20, 10]
    assert sorted([*fold.train, *fold.test]) == list(range(300))


def test_splits_by_a_column():
    data = noise_dataset("ababab", load=list("001122"))
    assert sides(task(data, "hold-out", "LOAD"), "load")[1] == ({"0", "2"}, {"1"})
    assert sides(task(data, "train-on", "load"), "load")[1] == ({"1"}, {"0", "2"})
    assert sides(task(data.select(np.arange(6) < 2), test=data.select(np.arange(6) > 3)), "load") == [({"0"}, {"2"})]


@pytest.mark.parametrize(("kind", "column"), [("recording", None), ("hold-out", "load")])
def test_a_copy_is_never_on_both_sides(kind, column):
    seeds = [0, 0, 1, 2, 3, 4, 5, 6]
    data = dataset([tone(None, x) for x in seeds], label=list("aaaabbbb"), load=list("01010101"), seed=seeds)
    assert not any(train & test for train, test in sides(task(data, kind, column), "seed"))


def test_a_class_that_training_lacks_counts_as_wrong():
    result = evaluate(
        noise_dataset("ababc", load=list("00111")), QUICK, window=500, split=SplitSettings("hold-out", "load")
    )
    assert result.per_class.set_index("class").loc["c", ["windows", "recall"]].tolist() == [12, 0]
    assert "counted as wrong: 'c'" in result.warnings[0]


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ("aaa", {}, "only one class, 'a'"),
        (["a", "b", ""], {}, "no label for 'r2.csv'"),
        ("aabb", {"window": 3000}, "Too few windows of 'a', 'b'.*shorter than 3,000"),
        ("ab", {"window": 6000}, "Too few windows"),
        ("ab", {"kind": "random"}, "Too few windows"),
        ("ab", {"kind": "recording"}, "second recording"),
        ("ab", {"kind": "hold-out", "column": "load"}, "no column 'load'"),
        ("abc", {"kind": "hold-out", "column": "label"}, "the tested ones among them"),
        ("ab", {"test": noise_dataset("ab")}, "also a test recording"),
        ("ab", {"window": 0}, "window is 0"),
    ],
)
def test_refusals(labels, options, message):
    with pytest.raises(GearfaultError, match=message):
        task(noise_dataset(labels), **options)


@given(st.lists(st.lists(st.integers(1, 200), min_size=2, max_size=8), min_size=2, max_size=5), st.integers(0, 99))
def test_dealt_groups_stay_whole_and_every_class_reaches_every_fold(sizes, seed):
    flat = [size for of_class in sizes for size in of_class]
    labels, groups = np.repeat(np.arange(len(sizes)), list(map(sum, sizes))), np.repeat(np.arange(len(flat)), flat)
    folds = min(map(len, sizes))
    fold_of_row = deal_groups(labels, groups, folds, seed)
    assert set(groups_per_class(groups, fold_of_row).values()) == {1}
    assert set(groups_per_class(labels, fold_of_row).values()) == {folds}


def test_a_subsample_keeps_a_rare_class():
    labels = np.repeat([0, 1], [1000, 3])
    assert np.bincount(labels[subsample(labels, 20)]).tolist() == [17, 3]


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abd")), min_size=8, max_size=40))
def test_scores_equal_scikit_learns(pairs):
    truth, predicted = np.array([*pairs, ("a", "b")], dtype=object).T
    folds = [FoldResult("", 0, truth[part], predicted[part], None) for part in (slice(3), slice(3, None))]
    result = Evaluation("", "", folds, (), False, (), None)
    assert result.accuracy == pytest.approx(accuracy_score(truth, predicted))
    assert result.macro_f1 == pytest.approx(f1_score(truth, predicted, average="macro"))
    np.testing.assert_array_equal(result.confusion, confusion_matrix(truth, predicted))
    expected = precision_recall_fscore_support(truth, predicted, zero_division=0)
    np.testing.assert_allclose(result.per_class[["precision", "recall", "f1", "windows"]].T, expected)


@pytest.mark.parametrize(("reducer", "classifier"), list(product(REDUCERS, CLASSIFIERS)))
def test_every_combination_learns_an_easy_task(folder, reducer, classifier):
    method = Method(reducer=reducer, classifier=classifier, population=6, iterations=2)
    assert evaluate(load_dataset(folder), method, window=500).accuracy > 0.9


@pytest.mark.parametrize("reducer", REDUCERS)
def test_test_labels_and_other_test_windows_have_no_say(reducer):
    prepared = task(noise_dataset("abab"))
    fold = prepared.split.folds[0]
    features = np.random.default_rng(0).normal(size=(len(prepared.labels), 8))
    other_labels, other_features = prepared.labels.copy(), features.copy()
    other_labels[fold.test], other_features[fold.test[5:]] = "z", 100
    method = Method(reducer=reducer, population=4, iterations=2)
    first, second = (
        run_fold(features, prepared.labels, fold, method),
        run_fold(other_features, other_labels, fold, method),
    )
    np.testing.assert_array_equal(first.coordinates[:5], second.coordinates[:5])
    np.testing.assert_array_equal(first.predicted[:5], second.predicted[:5])
    assert first.fitted == second.fitted


def test_white_noise_with_arbitrary_labels_scores_at_chance():
    assert evaluate(noise_dataset("abcd" * 3, samples=15_000), QUICK, window=500).accuracy == pytest.approx(
        0.25, abs=0.08
    )


def test_recognisable_noise_recordings_score_at_chance_unless_the_split_leaks():
    rng = np.random.default_rng(0)
    colours = [np.poly(rng.uniform(-0.9, 0.9, 3)) for _ in range(32)]
    data = dataset([lfilter(b, 1, rng.normal(size=24_000)) for b in colours], label=list("abcd" * 8))
    assert evaluate(data, QUICK, window=2000).accuracy == pytest.approx(0.25, abs=0.15)
    assert evaluate(data, QUICK, window=2000, split="time").accuracy > 0.5


def test_shuffled_labels_score_at_chance():
    data = simulate_dataset(Simulation(duration_s=1.5, runs=3))
    shuffled = data.table.groupby("machine")["label"].transform(np.random.default_rng(0).permutation)
    assert evaluate(data.with_table(data.table.assign(label=shuffled)), QUICK).accuracy == pytest.approx(1 / 8, abs=0.1)


@pytest.mark.parametrize("rate_hz", [12_800, 48_000])
def test_a_class_cannot_be_told_by_the_rate_it_was_recorded_at(rate_hz):
    rates_hz = [12_000, rate_hz] * 5
    data = dataset(
        [tone(None, i, 8 * x) for i, x in enumerate(rates_hz)], label=list("ab" * 5), sample_rate_hz=rates_hz
    )
    assert evaluate(data, Method(reducer="lda", classifier="svm")).accuracy < 0.6


def test_a_rounded_rescaled_or_shortened_export_is_the_same_recording():
    x, y = tone(None, 0), tone(40, 1)
    same_start = np.r_[x[:100], y[100:]]
    signals = [x, y, x.round(3), 9.81 * y.astype("float32") + 2, x[:2000], same_start, tone(40, 2)]
    assert dataset(signals, label=["a"] * 7).origins.tolist() == [0, 1, 0, 1, 0, 2, 3]


def test_a_shortened_copy_is_cut_in_time_where_its_original_is():
    x = tone(None, 0, 12_000)
    prepared = task(dataset([x, x[:6000], tone(None, 1, 12_000)], label=list("aab")), "time")
    (fold,) = prepared.split.folds
    assert prepared.windows.start[fold.train].max() < prepared.windows.start[fold.test].min()


def test_test_data_uses_the_training_datas_default_channel():
    def side(seed, names, **columns):
        recordings = [Recording(x, {n: tone(None, [seed, ord(x), len(n)]) for n in names}) for x in "ab"]
        return Dataset(recordings, pd.DataFrame({"label": list("ab"), **columns}))

    train, swapped = side(0, ["housing", "shaft"]), side(1, ["shaft", "housing"]).select([True, True])
    assert evaluate(train, QUICK, window=500, test=swapped).channels == ("housing",)
    named = side(1, ["shaft", "housing"], channel="shaft")
    assert evaluate(train, QUICK, window=500, test=named).channels == ("housing", "shaft")


def test_a_column_is_not_silently_ignored():
    with pytest.raises(GearfaultError, match="takes no column"):
        SplitSettings(column="load")
