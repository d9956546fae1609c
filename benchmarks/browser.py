"""Start TensorBoard on this machine alone, and a browser for it. The Syntax tab's tests and benchmark share these."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
LAPTOP = {"width": 1280, "height": 720}
_QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
_START_SECONDS = 120


@contextmanager
def tensorboard(log_folder):
    """Yield the address of a TensorBoard, which finds the plugin as a user's does: by the package's entry point."""
    options = ["--logdir", log_folder, "--host", "127.0.0.1", "--port", "0", "--load_fast", "false"]
    with tempfile.TemporaryDirectory() as folder, open(log := Path(folder, "log"), "w") as printed:
        process = subprocess.Popen([sys.executable, "-m", "tensorboard.main", *options], stderr=printed)
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not (address := re.search(r"http://127\.0\.0\.1:\d+/", log.read_text())):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"TensorBoard did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield address[0]
        finally:
            process.terminate()
            process.wait()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*_QUIET.split(), "--disable-sync"])


def open_tab(page, address):
    """Return the frame of the Syntax tab, once its example is there. A first start may have to compile."""
    page.goto(f"{address}#syntax")
    tab = page.wait_for_selector("iframe[src*=syntax]").content_frame()
    tab.wait_for_selector("#said:not(:empty)", timeout=600_000)
    return tab
