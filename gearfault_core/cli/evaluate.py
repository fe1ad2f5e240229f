from argparse import ArgumentParser, Namespace

from gearfault_core.cli.options import add_data_options, load
from gearfault_core.cli.output import records, report, table_lines
from gearfault_core.cli.scoring import add_scoring_options, task_options, with_settings
from gearfault_core.diagnosis.methods import CLASSIFIERS, DEFAULT_METHOD, METHODS
from gearfault_core.errors import listing
from gearfault_core.evaluation.result import Evaluation
from gearfault_core.evaluation.run import evaluate
from gearfault_core.features.sets import SIGNAL_FEATURES
from gearfault_core.reduction.reducers import REDUCERS


def add_arguments(parser: ArgumentParser) -> None:
    add_data_options(parser)
    method = parser.add_argument_group("method")
    method.add_argument("--method", choices=METHODS, default=DEFAULT_METHOD, help="default: %(default)s")
    for name, names in {"features": [*SIGNAL_FEATURES], "reducer": [*REDUCERS], "classifier": [*CLASSIFIERS]}.items():
        method.add_argument(f"--{name}", choices=names, help="in place of the method's")
    add_scoring_options(parser)


def run(options: Namespace) -> None:
    method = with_settings(METHODS[options.method], options)
    dataset = load(options.data, options)
    result = evaluate(dataset, method, **task_options(options))
    report(options, _as_json(result), [f"Data:     {dataset.description}", *_as_lines(result)], result.warnings)


def _as_json(result: Evaluation) -> dict[str, object]:
    scalars = ("accuracy", "spread", "macro_f1", "chance", "split", "method", "channels", "test_windows", "simulated")
    return {
        **{name: getattr(result, name) for name in scalars},
        "classes": records(result.per_class),
        "confusion": result.confusion.to_numpy().tolist(),
        "folds": records(result.per_fold),
    }


def _as_lines(result: Evaluation) -> list[str]:
    return [
        *[f"Channel:  {listing(result.channels, 3)}"] * bool(result.channels),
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
