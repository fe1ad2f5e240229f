from argparse import ArgumentParser, Namespace

from gearfault_core.cli.output import add_json_option, records, report, table_lines
from gearfault_core.io.readers import read_recording


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a CSV or MATLAB recording")
    add_json_option(parser)


def run(options: Namespace) -> None:
    recording = read_recording(options.file)
    channels, rate_hz = recording.summary(), recording.sample_rate_hz
    lines = [
        recording.name,
        f"Sample rate: {f'{rate_hz:,.7g} Hz' if rate_hz else 'unknown'}",
        "",
        *table_lines(channels),
    ]
    result = {"path": recording.name, "sample_rate_hz": rate_hz, "channels": records(channels)}
    report(options, result, lines, [f"{recording.name}: {warning}" for warning in recording.findings()])
