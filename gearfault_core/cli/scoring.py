"""Options of the commands that train and test."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

from gearfault_core.cli.options import add_settings, feature_settings, given, load
from gearfault_core.cli.output import progress
from gearfault_core.diagnosis.methods import CLASSIFIERS, DEFAULT_METHOD, METHODS, Method
from gearfault_core.errors import GearfaultError
from gearfault_core.evaluation.splits import COLUMN_SPLITS, SPLITS, SplitSettings
from gearfault_core.features.sets import SIGNAL_FEATURES
from gearfault_core.reduction.reducers import REDUCERS, ReducerSettings


def add_method_options(parser: ArgumentParser) -> None:
    method = parser.add_argument_group("method")
    meaning = f"default: {DEFAULT_METHOD}; with any of the next three, rcmfde-siso-svm"
    method.add_argument("--method", choices=METHODS, help=meaning)
    for name, names in {"features": [*SIGNAL_FEATURES], "reducer": [*REDUCERS], "classifier": [*CLASSIFIERS]}.items():
        method.add_argument(f"--{name}", choices=names, help="in place of the method's")


def chosen_method(options: Namespace) -> Method:
    has_steps = bool(options.features or options.reducer or options.classifier)
    method = METHODS[options.method] if options.method else Method() if has_steps else METHODS[DEFAULT_METHOD]
    if method.is_auto and (has_steps or given(options, ReducerSettings) or options.population or options.iterations):
        raise GearfaultError("auto chooses its own steps, and has no reducer or search; name another --method.")
    return with_settings(method, options)


def add_scoring_options(parser: ArgumentParser, *, repeats: int = 1, test_data: bool = True) -> None:
    add_fitting_options(parser)
    group = parser.add_argument_group("split")
    split = group.add_mutually_exclusive_group()
    split.add_argument(
        "--split",
        choices=[kind for kind in SPLITS if kind not in COLUMN_SPLITS],
        default="auto",
        help="auto, the default, is by machine, else recording, else time; random is the RCMFDE paper's 1:9",
    )
    split.add_argument("--hold-out", metavar="COLUMN", help="test on each of its values, trained on the others")
    split.add_argument("--train-on", metavar="COLUMN", help="train on each of its values, tested on the others")
    if test_data:
        split.add_argument("--test", metavar="DATA", help="train on all of the data, and test on this")
    meaning = "draw the split this often, where it can differ (default: %(default)s)"
    group.add_argument("--repeats", type=int, default=repeats, metavar="N", help=meaning)


def add_fitting_options(parser: ArgumentParser) -> None:
    parser.add_argument("--label", default="label", metavar="COLUMN", help="the classes' column (default: label)")
    settings = parser.add_argument_group("reducer and classifier")
    meanings = {
        "dimensions": "coordinates after reduction (default: the intrinsic dimension, or the classes less one if more)",
        "neighbours": "neighbours in the graph (default: 53 for S-Isomap, 38 for Isomap, 12 for LLE, LPP and LE)",
        "use_centroids": "MLDA takes the scatter of centroids",
        "drop_outliers": "MLDA leaves out windows with no neighbour",
    }
    add_settings(settings, ReducerSettings(), meanings)
    meaning = "MLDA's radius over the mean distance (default: chosen from 0.7 to 1.32)"
    settings.add_argument("--distance-coefficient", type=float, metavar="N", help=meaning)
    meanings = {
        "population": "predators in the MPA search",
        "iterations": "iterations of the MPA search",
        "seed": "seeds the split and the search",
    }
    add_settings(settings, Method(), meanings)


def with_settings(method: Method, options: Namespace) -> Method:
    return replace(
        method,
        feature_settings=feature_settings(options),
        reducer_settings=ReducerSettings(**given(options, ReducerSettings)),
        **given(options, Method),
    )


def task_options(options: Namespace) -> dict[str, Any]:
    """The keywords that `evaluate`, `compare` and `run_study` share."""
    kind = "hold-out" if options.hold_out is not None else "train-on" if options.train_on is not None else options.split
    split = SplitSettings(kind, options.hold_out or options.train_on, options.seed or 0, options.repeats)
    test = {} if getattr(options, "test", None) is None else {"test": load(options.test, options)}
    return {"window": options.window, "label": options.label, "split": split, "progress": progress, **test}
