from argparse import ArgumentParser, Namespace

import pandas as pd

from gearfault_core.cli.output import add_json_option, records, report, table_lines
from gearfault_core.cli.reading import add_reading_options, read_options
from gearfault_core.data.cutting import DEFAULT_WINDOW
from gearfault_core.data.reading import Reading
from gearfault_core.io.readers import Opened, open_first

_MOST_ROWS = 30


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a recording in any of the formats, or a zip of some")
    add_json_option(parser)
    add_reading_options(parser)


def run(options: Namespace) -> None:
    opened = open_first(options.file, read_options(options))
    recording = opened.contents[0].overview
    reading, rate_hz = recording.reading or Reading(recording.name), recording.sample_rate_hz
    channels, parts = recording.summary(), _parts(opened)
    others = reading.column_table.query("role != 'channel' and role != 'feature'").drop(columns="unit")
    lines = [recording.name, *(f"{name + ':':<13}{words}" for name, words in reading.facts(rate_hz).items())]
    for table in (channels, others, parts if len(parts) > 1 else parts[:0]):
        more = [f"... and {len(table) - _MOST_ROWS:,} more"] * (len(table) > _MOST_ROWS)
        lines += ["", *table_lines(table[:_MOST_ROWS]), *more] * bool(len(table))
    lines += ["", *reading.first_lines.splitlines()] * bool(reading.first_lines)
    result = {
        "path": recording.name,
        "sample_rate_hz": rate_hz,
        "sample_rate_source": reading.rate_source or None,
        "channels": records(channels),
        "format": reading.format,
        "shape": reading.shape,
        "skipped": reading.skipped,
        "columns": records(reading.column_table),
        "recordings": records(parts),
        "first_lines": reading.first_lines.splitlines(),
    }
    report(options, result, lines, _warnings(opened))


def _parts(opened: Opened) -> pd.DataFrame:
    """A row for each recording in the file."""
    rows = []
    for x in opened.recordings:
        samples = len(next(iter(x.channels.values())))
        size = {"rows": samples // x.row_length} if x.row_length else {"samples": samples}
        rows.append({"path": x.name, **x.metadata, **size})
    return pd.DataFrame(rows)


def _warnings(opened: Opened) -> list[str]:
    """Of every channel, where a data set checks only the chosen ones."""
    first = opened.contents[0]
    details = [first.overview.rate_doubt, *first.overview.warnings]
    details += [x.detail for x in first.overview.findings() if len(first.recordings) == 1 or x.check != "time gaps"]
    details += [x.detail for x in first.overview.shortness(DEFAULT_WINDOW)]
    warnings = [f"{first.overview.name}: {detail}" for detail in details if detail]
    return [*warnings, *(f"Left out {problem}" for problem in opened.problems)]
