"""Dividing windows into a training and a test side. The split decides what a score is evidence of."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from gearfault_core.arrays import Array, Indices
from gearfault_core.data.windows import Windows
from gearfault_core.diagnosis.methods import check_classes
from gearfault_core.errors import GearfaultError, check_integer, check_number, listing, look_up
from gearfault_core.sampling import deal_groups, groups_per_class, rank_in_class

MAX_COLUMN_VALUES = 100
MAX_REPEATS = 100
MIN_TRAINING_WINDOWS = 3
_MOST_FOLDS = 5
_EARLY_SHARE = 2 / 3


@dataclass(frozen=True)
class SplitSettings:
    """`kind` is one of `SPLITS`. `column` is for the kinds in `COLUMN_SPLITS`, and `train_share` for "random".

    With `repeats`, the split is drawn from that many seeds. Draws that come out alike count once.
    """

    kind: str = "auto"
    column: str | None = None
    seed: int = 0
    repeats: int = 1
    train_share: float = 0.1

    def __post_init__(self) -> None:
        look_up("split", self.kind, SPLITS)
        check_integer("seed", self.seed, 0, 2**32 - 1)
        check_integer("repeats", self.repeats, 1, MAX_REPEATS)
        check_number("train_share", self.train_share, 0.01, 0.9)
        if self.column is not None and self.kind not in COLUMN_SPLITS:
            raise GearfaultError(f"The {self.kind} split takes no column; choose {' or '.join(COLUMN_SPLITS)}.")


@dataclass(frozen=True, eq=False)
class Fold:
    name: str
    train: Indices
    test: Indices


@dataclass(frozen=True, eq=False)
class Split:
    name: str
    """Shown beside every score."""
    folds: tuple[Fold, ...]
    warnings: tuple[str, ...] = ()
    column: str | None = None
    """What differs between the sides, if a column says."""


class _NotPossibleError(GearfaultError):
    """The data does not allow this kind of split, though it may allow a weaker one."""


def make_split(windows: Windows, labels: Array, settings: SplitSettings) -> Split:
    check_classes(labels)
    draws: dict[frozenset[bytes], Split] = {}
    for repeat in range(settings.repeats):
        draw = SPLITS[settings.kind].make(windows, labels, replace(settings, seed=(settings.seed + repeat) % 2**32))
        draws.setdefault(frozenset(fold.test.tobytes() for fold in draw.folds), draw)
    split = next(iter(draws.values()))
    if len(draws) > 1:
        folds = (replace(x, name=f"draw {i}, {x.name}") for i, draw in enumerate(draws.values(), 1) for x in draw.folds)
        split = replace(split, name=f"{split.name}, drawn {len(draws)} times", folds=tuple(folds))
    return _checked(split, windows, labels)


def split_at(windows: Windows, labels: Array, training_recordings: int) -> Split:
    """Train on the first recordings, and test on the others."""
    check_classes(labels)
    fold = _whole_recordings("test data", windows.recording >= training_recordings)
    return _checked(_without_copies(Split("separate test data", (fold,)), windows), windows, labels)


def _strongest(windows: Windows, labels: Array, settings: SplitSettings) -> Split:
    table = windows.dataset.table
    stronger = [_by_machine] if "machine" in table and table["machine"].nunique() > 1 else []
    reasons = []
    for make in (*stronger, _by_recording):
        try:
            split = make(windows, labels, settings)
            break
        except _NotPossibleError as reason:
            reasons.append(f"A stronger split is not possible. {reason}")
    else:
        split = _by_time(windows, labels, settings)
    return replace(split, warnings=(*reasons, *split.warnings))


def _by_machine(windows: Windows, labels: Array, settings: SplitSettings) -> Split:
    try:
        machines = windows.categories("machine")
    except GearfaultError as error:
        raise _NotPossibleError(str(error)) from error
    return _without_copies(_cross_validate("machine", labels, machines, settings.seed), windows)


def _by_recording(windows: Windows, labels: Array, settings: SplitSettings) -> Split:
    return _cross_validate("recording", labels, windows.dataset.origins[windows.recording], settings.seed)


def _cross_validate(unit: str, labels: Array, groups: Array, seed: int) -> Split:
    counts = groups_per_class(labels, groups)
    if lonely := [name for name, count in counts.items() if count < 2]:
        raise _NotPossibleError(f"Testing on an unseen {unit} needs a second {unit} of {listing(lonely)}.")
    folds = min(_MOST_FOLDS, *counts.values())
    # A group that holds several classes can leave one of them in a single fold; another deal may not.
    for attempt in range(20):
        fold_of_window = deal_groups(labels, groups, folds, seed + attempt)
        if min(groups_per_class(labels, fold_of_window).values()) > 1:
            each = (_whole_recordings(f"fold {k + 1}", fold_of_window == k) for k in range(folds))
            return Split(f"unseen {unit}s ({folds}-fold cross-validation)", tuple(each))
    raise _NotPossibleError(f"No division by {unit} was found that leaves every class to train on; add {unit}s.")


def _by_time(windows: Windows, labels: Array, settings: SplitSettings) -> Split:
    # By position in the signal, so that copies and channels of one measurement are cut at the same place.
    place = windows.start // windows.length
    origins = windows.dataset.origins
    longest = np.zeros_like(origins)
    np.maximum.at(longest, origins, [signal.shape[1] // windows.length for signal in windows.signals])
    count = longest[origins[windows.recording]]
    gap = np.floor((count - 1) * _EARLY_SHARE + 0.5).clip(max=count - 2)
    fold = Fold("later part", np.flatnonzero(place < gap), np.flatnonzero(place > gap))
    warning = "Training and test windows come from the same recordings, so new recordings may score lower."
    return Split("later part of each recording, after a gap", (fold,), (warning,))


def _at_random(windows: Windows, labels: Array, settings: SplitSettings) -> Split:
    _, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    is_train = (
        rank_in_class(labels, settings.seed)
        < np.floor(counts * settings.train_share + 0.5).clip(max=counts - 1)[classes]
    )
    share = Fraction(settings.train_share).limit_denominator(100)
    fold = Fold("random windows", np.flatnonzero(is_train), np.flatnonzero(~is_train))
    warning = "Random windows put every recording on both sides, so this score overstates what new data will get."
    return Split(
        f"random windows, {share.numerator} to train for {share.denominator - share.numerator} to test",
        (fold,),
        (warning,),
    )


def _by_column(windows: Windows, labels: Array, settings: SplitSettings) -> Split:
    if not settings.column:
        raise GearfaultError(f"The {settings.kind} split needs a column; name one, such as load or speed.")
    column = windows.dataset.column_named(settings.column)
    values = windows.categories(column)
    distinct = list(dict.fromkeys(values))
    if not 2 <= len(distinct) <= MAX_COLUMN_VALUES:
        raise GearfaultError(
            f"Splitting by '{column}' needs 2 to {MAX_COLUMN_VALUES} different values, and it has "
            f"{len(distinct):,}; choose another column."
        )
    if settings.kind == "hold-out":
        name = f"unseen {column} (each of {len(distinct)} held out in turn)"
        folds = (_whole_recordings(f"{column} {x} held out", values == x) for x in distinct)
    else:
        name = f"unseen {column} (trained on each of {len(distinct)} in turn, tested on the others)"
        folds = (_whole_recordings(f"trained on {column} {x}", values != x) for x in distinct)
    return _without_copies(Split(name, tuple(folds), column=column), windows)


def _whole_recordings(name: str, is_test: Array) -> Fold:
    return Fold(name, np.flatnonzero(~is_test), np.flatnonzero(is_test))


def _without_copies(split: Split, windows: Windows) -> Split:
    """Take out of training any measurement that is also being tested on."""
    origins = windows.dataset.origins[windows.recording]
    folds, copies = [], set()
    for fold in split.folds:
        is_copy = np.isin(origins[fold.train], origins[fold.test])
        copies.update(windows.dataset.table["path"].iloc[windows.recording[fold.train[is_copy]]])
        if is_copy.all():
            raise GearfaultError("Every training recording is also a test recording; test on other recordings.")
        folds.append(replace(fold, train=fold.train[~is_copy]))
    warning = f"The same samples are on both sides, so they are not trained on: {listing(sorted(copies), 3)}."
    return replace(split, folds=tuple(folds), warnings=(warning,) if copies else ())


def _checked(split: Split, windows: Windows, labels: Array) -> Split:
    """Refuse folds that cannot be learned from, and warn of classes that cannot be got right or tested."""
    unlearned: set[str] = set()
    for fold in split.folds:
        counts = Counter(labels[fold.train])
        missing = set(labels[fold.test]) - set(counts)
        # In these splits a class can miss training only by being short of windows.
        shares_recordings = np.isin(windows.recording[fold.test], windows.recording[fold.train]).any()
        scarce = {name for name, count in counts.items() if count < MIN_TRAINING_WINDOWS}
        if scarce := scarce | (missing if shares_recordings or not counts else set()):
            raise GearfaultError(
                f"Too few windows of {listing(sorted(scarce))} to train on in '{fold.name}': a class needs "
                f"{MIN_TRAINING_WINDOWS}. Use a window shorter than {windows.length:,} samples, or add recordings."
            )
        if len(counts) < 2 or missing == set(labels[fold.test]):
            raise GearfaultError(
                f"In '{fold.name}', training has {listing(sorted(counts))} and testing has "
                f"{listing(sorted(set(labels[fold.test])))}; choose a split that trains on at least two classes, "
                "the tested ones among them."
            )
        unlearned |= missing
    warnings = list(split.warnings)
    if unlearned:
        warnings.append(f"Tested without being trained on, and so counted as wrong: {listing(sorted(unlearned))}.")
    return replace(split, warnings=tuple(warnings))


@dataclass(frozen=True)
class SplitKind:
    title: str
    make: Callable[[Windows, Array, SplitSettings], Split]


SPLITS = {
    "auto": SplitKind("Strongest that the data allows", _strongest),
    "machine": SplitKind("Unseen machines", _by_machine),
    "recording": SplitKind("Unseen recordings", _by_recording),
    "time": SplitKind("Later part of each recording", _by_time),
    "random": SplitKind("Random windows, 1:9 (the paper's)", _at_random),
    "hold-out": SplitKind("Hold out each value of a column", _by_column),
    "train-on": SplitKind("Train on one value of a column", _by_column),
}
COLUMN_SPLITS = ("hold-out", "train-on")
