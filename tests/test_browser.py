import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser import CHROMIUM, new_page, open_page, serve, upload_folder

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
ROOT = Path(__file__).parents[1]
CELLS = ".st-key-confusion .heatmap-label"


def test_a_real_folder_reaches_a_confusion_matrix_with_nothing_typed(shared):
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true", "--server.port"]
    with serve(command, ROOT) as address, new_page() as page:
        page.goto(address)
        upload_folder(page, shared / "data/gear-broken-tooth")
        open_page(page, "Classification")
        expect(page.locator(CELLS)).to_have_count(4)
        counts = [int(text) for text in page.locator(CELLS).all_text_contents()]
        assert sum(counts) == 329
        assert counts[0] + counts[3] > 0.95 * 329
        expect(page.get_by_text("unseen recordings (5-fold cross-validation)")).to_be_visible()


def test_the_wheels_dashboard_works_from_another_folder_and_stays_on_this_machine(folder, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    (folder / "pages.py").write_text("raise SystemExit('the current folder was imported')")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    command = [sys.executable, "-m", "gearfault_core", "--headless", "--port"]
    with serve(command, folder, environment) as address, new_page() as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"{address}/features")  # a deep link, on a server that has drawn nothing yet
        page.get_by_role("link", name="Go to Data").click()
        upload_folder(page, folder)
        open_page(page, "Features")
        page.get_by_label("Window (samples)", exact=True).fill("500")
        page.keyboard.press("Enter")
        expect(page.get_by_text("for 72 windows")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the features").click()
        assert pd.read_csv(download.value.path()).filter(regex=r"_\d+$").shape == (72, 75)
        open_page(page, "Classification")
        expect(page.locator(CELLS)).to_have_text(["36", "0", "0", "36"])
    assert [url for url in requests if not url.startswith((address, "data:", "blob:"))] == []
