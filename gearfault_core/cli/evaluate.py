from argparse import ArgumentParser, Namespace
from dataclasses import replace

from gearfault_core.cli.options import add_data_options, add_settings, given, load
from gearfault_core.cli.output import progress, records, report, table_lines
from gearfault_core.diagnosis.methods import CLASSIFIERS, DEFAULT_METHOD, METHODS, Method
from gearfault_core.errors import listing
from gearfault_core.evaluation.result import Evaluation
from gearfault_core.evaluation.run import evaluate
from gearfault_core.evaluation.splits import COLUMN_SPLITS, SPLITS, SplitSettings
from gearfault_core.features.sets import FEATURE_SETS, FeatureSettings
from gearfault_core.reduction.reducers import REDUCERS


def add_arguments(parser: ArgumentParser) -> None:
    add_data_options(parser)
    parser.add_argument("--label", default="label", metavar="COLUMN", help="the classes' column (default: label)")
    split = parser.add_argument_group("split (one of)").add_mutually_exclusive_group()
    split.add_argument(
        "--split",
        choices=[kind for kind in SPLITS if kind not in COLUMN_SPLITS],
        default="auto",
        help="auto, the default, is by machine, else recording, else time; random is the paper's 1:9",
    )
    split.add_argument("--hold-out", metavar="COLUMN", help="test on each of its values, trained on the others")
    split.add_argument("--train-on", metavar="COLUMN", help="train on each of its values, tested on the others")
    split.add_argument("--test", metavar="DATA", help="train on all of the data, and test on this")
    method = parser.add_argument_group("method")
    method.add_argument("--method", choices=METHODS, default=DEFAULT_METHOD, help="default: %(default)s")
    for name, names in {"features": [*FEATURE_SETS], "reducer": [*REDUCERS], "classifier": [*CLASSIFIERS]}.items():
        method.add_argument(f"--{name}", choices=names, help="in place of the method's")
    meanings = {
        "dimensions": "coordinates after reduction (default: 5, or the classes less one if that is more)",
        "neighbours": "neighbours in the graph (default: 53 for S-Isomap, 38 for Isomap)",
        "population": "predators in the MPA search",
        "iterations": "iterations of the MPA search",
        "seed": "seeds the split and the search",
    }
    add_settings(method, Method(), meanings)


def run(options: Namespace) -> None:
    named = METHODS[options.method]
    feature_settings = replace(named.feature_settings, **given(options, FeatureSettings))
    method = replace(named, feature_settings=feature_settings, **given(options, Method))
    kind = "hold-out" if options.hold_out is not None else "train-on" if options.train_on is not None else options.split
    dataset = load(options.data, options)
    result = evaluate(
        dataset,
        method,
        window=options.window,
        label=options.label,
        split=SplitSettings(kind, options.hold_out or options.train_on, method.seed),
        test=None if options.test is None else load(options.test, options),
        progress=progress,
    )
    report(options, _as_json(result), [f"Data:     {dataset.description}", *_as_lines(result)], result.warnings)


def _as_json(result: Evaluation) -> dict[str, object]:
    scalars = ("accuracy", "macro_f1", "chance", "split", "method", "channels", "test_windows", "simulated")
    return {
        **{name: getattr(result, name) for name in scalars},
        "classes": records(result.per_class),
        "confusion": result.confusion.to_numpy().tolist(),
        "folds": records(result.per_fold),
    }


def _as_lines(result: Evaluation) -> list[str]:
    return [
        f"Channel:  {listing(result.channels, 3)}",
        f"Method:   {result.method}",
        f"Split:    {result.split}",
        f"Accuracy: {result.accuracy:.3f} over {result.test_windows:,} test windows (chance: {result.chance:.3f})",
        f"Macro F1: {result.macro_f1:.3f}",
        "",
        *table_lines(result.per_class),
        "",
        *table_lines(result.confusion, index=True),
        "",
        *table_lines(result.per_fold),
    ]
