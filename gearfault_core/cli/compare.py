from argparse import ArgumentParser, Namespace

from gearfault_core.cli.options import add_data_options, add_names, load
from gearfault_core.cli.output import records, report, score_lines
from gearfault_core.cli.scoring import add_scoring_options, task_options, with_settings
from gearfault_core.diagnosis.methods import CLASSIFIERS, METHODS, QUICK_CLASSIFIER, Method
from gearfault_core.evaluation.compare import DEFAULT_REPEATS, RANKING_CAVEAT, compare
from gearfault_core.features.sets import DEFAULT_FEATURES, SIGNAL_FEATURES
from gearfault_core.reduction.reducers import REAL_REDUCERS, REDUCERS


def add_arguments(parser: ArgumentParser) -> None:
    add_data_options(parser)
    methods = parser.add_argument_group("methods: every combination of the first three, and any named ones")
    add_names(methods, "--features", SIGNAL_FEATURES, DEFAULT_FEATURES)
    add_names(methods, "--reducer", REDUCERS, "all but none")
    add_names(methods, "--classifier", CLASSIFIERS, QUICK_CLASSIFIER)
    add_names(methods, "--method", METHODS, "none")
    add_scoring_options(parser, repeats=DEFAULT_REPEATS)


def run(options: Namespace) -> None:
    features, reducers, classifiers = (vars(options).pop(name) for name in ("features", "reducer", "classifier"))
    methods = [METHODS[name] for name in options.method or ()]
    if features or reducers or classifiers or not methods:
        parts = (features or [DEFAULT_FEATURES], reducers or REAL_REDUCERS, classifiers or [QUICK_CLASSIFIER])
        methods += Method().combinations(*parts)
    methods = [with_settings(method, options) for method in methods]
    dataset = load(options.data, options)
    result = compare(dataset, methods, **task_options(options)).checked()
    table = result.table
    lines = [f"Data:  {dataset.description}", f"Split: {result.split}", ""]
    lines += [*score_lines(table.drop(columns=["inter_class", "intra_class"])), "", RANKING_CAVEAT]
    summary = {"split": result.split, "simulated": dataset.simulated, "methods": records(table)}
    report(options, summary, lines, result.warnings)
