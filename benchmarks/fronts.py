"""How long a user waits: in Python, at the command line and in the dashboard."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from benchmarks.measure import Figure, real_data, seconds
from gearfault_core import evaluate, load_dataset
from gearfault_core.studies.catalogue import STUDIES
from tests.browser import new_page, open_page, serve, upload_folder

GEARFAULT = [sys.executable, "-m", "gearfault_core"]
LAST_CHARTS = {"Features": "spectrum", "Reduction": "masses", "Classification": "confusion"}


def command(name: str, *words: object) -> Figure:
    call = partial(subprocess.run, [*GEARFAULT, *map(str, words)], check=True, capture_output=True)
    return Figure(f"{name}: gearfault {words[0]}", seconds(call)[0], "s")


def draw(page: Page, title: str) -> None:
    open_page(page, title)
    page.locator(f".st-key-{LAST_CHARTS[title]} .js-plotly-plot").wait_for()


def journey(name: str, folder: Path, scratch: Path) -> Iterator[Figure]:
    yield Figure(f"{name}: load and evaluate in Python", seconds(lambda: evaluate(load_dataset(folder)))[0], "s")
    yield command(name, "inspect", next(x for x in sorted(folder.rglob("*.*")) if "manifest" not in x.name))
    yield command(name, "features", folder, "-o", scratch / "features.csv")
    yield command(name, "evaluate", folder)
    for method in ("rcmfde-siso-svm", "mlda-softmax"):
        yield command(f"{name}, {method}", "evaluate", folder, "--method", method)
    yield command(name, "train", folder, "-o", scratch / "model.gearfault")
    yield command(name, "diagnose", scratch / "model.gearfault", folder)
    yield command(name, "compare", folder)
    with serve([*GEARFAULT, "--headless", "--port"], scratch) as address, new_page() as page:
        page.goto(address)
        page.get_by_text("A folder").wait_for()
        yield Figure(f"{name}: upload to waveforms", seconds(partial(upload_folder, page, folder))[0], "s")
        for visit in ("first", "second"):
            for title in LAST_CHARTS:
                yield Figure(f"{name}: {title} page, {visit} visit", seconds(partial(draw, page, title))[0], "s")


def figures() -> Iterator[Figure]:
    yield command("any", "--help")
    for study in STUDIES:
        yield command(study, "study", study)
    with TemporaryDirectory() as scratch:
        for name, options in {"simulated": (), "large simulated": ("--machines", 5, "--duration-s", 10)}.items():
            yield command(name, "simulate", Path(scratch, name), *options)
            yield from journey(name, Path(scratch, name), Path(scratch))
        for name in ("gear-broken-tooth", "bearing-cwru"):
            yield from journey(name, real_data(name), Path(scratch))
