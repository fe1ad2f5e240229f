"""The options that correct how files are read."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields

from gearfault_core.io.options import CHOICES, ReadOptions


def add_reading_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading (each is found from the file unless it is given)")
    meanings = {
        "shape": "a channel a column; recordings stacked; a window a row; or ready-made features",
        "separator": "between cells",
        "decimal": "the decimal mark",
        "time_unit": "of the time column",
    }
    for name, meaning in meanings.items():
        group.add_argument(f"--{name.replace('_', '-')}", choices=CHOICES[name], help=meaning)
    group.add_argument("--first-line", type=int, metavar="N", help="the first line of samples")
    group.add_argument("--sample-rate", type=float, dest="sample_rate_hz", metavar="HZ", help="of every file")
    group.add_argument("--time-column", metavar="COLUMN", help="its name or number, or none")
    group.add_argument("--label-column", metavar="COLUMN", help="inside each file: its name or number, or none")
    meaning = "a column that is a channel or feature, whatever it looks like; repeat for several"
    group.add_argument("--keep", action="append", default=[], metavar="COLUMN", help=meaning)


def read_options(options: Namespace) -> ReadOptions:
    return ReadOptions(**{field.name: getattr(options, field.name) for field in fields(ReadOptions)})
