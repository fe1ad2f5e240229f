"""Options that several commands share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from gearfault_core.cli.output import add_json_option, progress
from gearfault_core.data.dataset import Dataset
from gearfault_core.data.windows import DEFAULT_WINDOW
from gearfault_core.features.sets import FeatureSettings
from gearfault_core.io.datasets import load_dataset


def add_data_options(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a manifest, a folder with a sub-folder a class, or a recording")
    parser.add_argument(
        "--channel", metavar="NAME", help="the channel to use (default: the manifest's, else the first)"
    )
    parser.add_argument(
        "--window", type=int, default=DEFAULT_WINDOW, metavar="N", help="samples in a window (default: %(default)s)"
    )
    add_json_option(parser)
    meanings = {
        "m": "embedding dimension of RCMFDE and MFDE",
        "c": "amplitude classes of RCMFDE and MFDE",
        "delay": "delay between a pattern's members",
        "scales": "number of scales",
        "mpe_m": "embedding dimension of MPE",
    }
    add_settings(parser.add_argument_group("entropy"), FeatureSettings(), meanings)


def add_settings(parser: Any, defaults: object, meanings: Mapping[str, str]) -> None:
    """An option for each named number of a dataclass. One that is not given stays None."""
    for name, meaning in meanings.items():
        default = getattr(defaults, name)
        kind = float if isinstance(default, float) else int
        shown = "" if default is None else f" (default: {default:g})"
        parser.add_argument(f"--{name.replace('_', '-')}", type=kind, metavar="N", help=meaning + shown)


def given(options: Namespace, settings: Any) -> dict[str, Any]:
    """The fields of a dataclass that were given as options."""
    values = {field.name: getattr(options, field.name, None) for field in fields(settings)}
    return {name: value for name, value in values.items() if value is not None}


def load(path: str, options: Namespace) -> Dataset:
    dataset = load_dataset(path, progress=progress)
    return dataset.with_channel(options.channel) if options.channel else dataset
