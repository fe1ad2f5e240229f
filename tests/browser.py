"""Starting the dashboard on loopback, and driving it in Chromium."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def serve(command, cwd, env=None):
    """Run a command that takes its port last, and yield its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with subprocess.Popen([*command, str(port)], cwd=cwd, env=env, stdout=subprocess.DEVNULL) as server:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0 or server.poll() is not None:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@contextmanager
def new_page():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        page = browser.new_page(viewport={"width": 1280, "height": 1400})
        page.set_default_timeout(PATIENCE_MS)
        yield page
        browser.close()


def upload_folder(page, folder):
    page.locator("input[webkitdirectory]").set_input_files(folder)
    expect(page.locator(".st-key-waveforms .js-plotly-plot")).to_be_visible()


def open_page(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
