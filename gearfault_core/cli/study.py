from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter

from gearfault_core.cli.options import add_data_options, load
from gearfault_core.cli.output import records, report, score_lines
from gearfault_core.cli.reading import read_options
from gearfault_core.cli.scoring import add_scoring_options, task_options, with_settings
from gearfault_core.diagnosis.methods import Method
from gearfault_core.errors import GearfaultError
from gearfault_core.studies.catalogue import STUDIES, run_study
from gearfault_core.studies.result import Section


def add_arguments(parser: ArgumentParser) -> None:
    parser.formatter_class = RawDescriptionHelpFormatter
    parser.description = "studies:\n" + "\n".join(f"  {name:<17}{study.title}" for name, study in STUDIES.items())
    parser.add_argument("name", choices=STUDIES, metavar="NAME", help="one of the studies above")
    add_data_options(parser, optional=" (default: a simulated stand-in for the paper's, with its window)")
    meaning = "for entropy-search: the entropy of each channel, or of all together (default: rcmfde)"
    parser.add_argument("--features", choices=("rcmfde", "mvrcmfde"), help=meaning)
    add_scoring_options(parser, test_data=False)


def run(options: Namespace) -> None:
    method = with_settings(Method(), options)
    if options.features and options.name != "entropy-search":
        raise GearfaultError("Only entropy-search takes --features; the other studies have their paper's.")
    if options.data is None and (options.channel or options.label_from_name or read_options(options).given):
        raise GearfaultError("Options that choose channels or read files need DATA; give it, or leave them out.")
    dataset = None if options.data is None else load(options.data, options)
    result = run_study(options.name, dataset, method=method, **task_options(options))
    lines = [STUDIES[result.name].title, f"Claim: {result.claim}", f"Data:  {result.data}"]
    for section in result.sections:
        lines += ["", section.title, *score_lines(section.table), section.note]
    summary = {"study": result.name, "claim": result.claim, "data": result.data, "simulated": result.simulated}
    report(options, {**summary, "sections": list(map(_as_json, result.sections))}, lines, result.warnings)


def _as_json(section: Section) -> dict[str, object]:
    points = [records(chart.data) for chart in section.charts]
    return {"title": section.title, "note": section.note, "table": records(section.table), "charts": points}
