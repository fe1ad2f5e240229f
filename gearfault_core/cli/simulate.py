from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from gearfault_core.cli.options import add_settings, given
from gearfault_core.cli.output import add_json_option, progress, report
from gearfault_core.io.manifest import MANIFEST_NAME
from gearfault_core.simulate.fleet import GEARBOXES, Simulation, write_simulation


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="a new or empty folder")
    parser.add_argument("--gearbox", choices=GEARBOXES, help=f"default: {Simulation.gearbox}")
    meanings = {
        "shaft_rpm": "speed of the input shaft",
        "severity": "size of the faults; 0 is none",
        "snr_db": "signal-to-noise ratio",
        "sample_rate_hz": "sample rate",
        "duration_s": "length of each recording",
        "machines": "gearboxes, each a little different",
        "runs": "recordings of each gearbox in each state",
        "seed": "random seed",
    }
    add_settings(parser, Simulation(), meanings)
    add_json_option(parser)


def run(options: Namespace) -> None:
    settings = Simulation(**given(options, Simulation))
    dataset = write_simulation(options.folder, settings, progress=progress)
    manifest = str(Path(options.folder, MANIFEST_NAME))
    result = {"manifest": manifest, "recordings": len(dataset), "simulated": True, "settings": asdict(settings)}
    report(options, result, [f"Wrote {len(dataset):,} simulated recordings, listed in {manifest}."], [])
