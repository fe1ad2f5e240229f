from argparse import ArgumentParser, Namespace

from gearfault_core.cli.options import add_data_options, add_names, check_output, feature_settings, load
from gearfault_core.cli.output import progress, report
from gearfault_core.data.cutting import cut_windows
from gearfault_core.features.sets import DEFAULT_FEATURES, SIGNAL_FEATURES, extract_features, feature_table
from gearfault_core.io.export import csv_bytes, write_file


def add_arguments(parser: ArgumentParser) -> None:
    add_data_options(parser)
    parser.add_argument("-o", "--output", required=True, metavar="TABLE.csv", help="the table to write")
    add_names(parser, "--features", SIGNAL_FEATURES, DEFAULT_FEATURES)


def run(options: Namespace) -> None:
    dataset = load(options.data, options)
    check_output(options, dataset)
    windows = cut_windows(dataset, options.window)
    settings = feature_settings(options)
    names = options.features or [DEFAULT_FEATURES]
    features = {name: extract_features(windows, name, settings, progress=progress) for name in names}
    write_file(options.output, csv_bytes(feature_table(windows, features)))
    result = {"output": options.output, "windows": len(windows), "features": names, "simulated": dataset.simulated}
    titles = ", ".join(SIGNAL_FEATURES[name].title for name in features)
    line = f"Wrote {titles} of {len(windows):,} windows from {dataset.description} to {options.output}."
    report(options, result, [line], dataset.warnings + windows.warnings)
