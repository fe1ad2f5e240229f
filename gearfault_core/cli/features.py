from argparse import ArgumentParser, Namespace
from pathlib import Path

from gearfault_core.cli.options import add_data_options, add_names, feature_settings, load
from gearfault_core.cli.output import progress, report
from gearfault_core.data.cutting import cut_windows
from gearfault_core.data.dataset import Dataset
from gearfault_core.features.sets import DEFAULT_FEATURES, SIGNAL_FEATURES, extract_features, feature_table
from gearfault_core.io.archive import is_zip
from gearfault_core.io.export import check_holds_no_input, csv_bytes, write_file
from gearfault_core.io.files import posix
from gearfault_core.io.manifest import MANIFEST_NAME


def add_arguments(parser: ArgumentParser) -> None:
    add_data_options(parser)
    parser.add_argument("-o", "--output", required=True, metavar="TABLE.csv", help="the table to write")
    add_names(parser, "--features", SIGNAL_FEATURES, DEFAULT_FEATURES)


def run(options: Namespace) -> None:
    dataset = load(options.data, options)
    data = Path(options.data)
    folder = data if data.is_dir() else data.parent
    check_holds_no_input(options.output, [data, folder / MANIFEST_NAME, *(folder / x for x in _files(dataset))])
    windows = cut_windows(dataset, options.window)
    settings = feature_settings(options)
    names = options.features or [DEFAULT_FEATURES]
    features = {name: extract_features(windows, name, settings, progress=progress) for name in names}
    write_file(options.output, csv_bytes(feature_table(windows, features)))
    result = {"output": options.output, "windows": len(windows), "features": names, "simulated": dataset.simulated}
    titles = ", ".join(SIGNAL_FEATURES[name].title for name in features)
    line = f"Wrote {titles} of {len(windows):,} windows from {dataset.description} to {options.output}."
    report(options, result, [line], dataset.warnings + windows.warnings)


def _files(dataset: Dataset) -> set[Path]:
    """With those that could not be read, and the zips that hold any."""
    readings = [*(recording.reading for recording in dataset.recordings), *dataset.left_out.values()]
    paths = [Path(posix(reading.file)) for reading in readings if reading]
    return {*paths, *(x for path in paths for x in path.parents if is_zip(x.name))}
