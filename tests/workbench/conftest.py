import os
import shutil
import threading
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from housesim.web.server import Workbench
from tests.support import CHECKOUT

# A first run may have to compile its kernel, on a machine that other tests keep busy.
PATIENCE_MS = 240_000


class Served:
    """A workbench on the test's folder, on a thread of its own."""

    def __init__(self):
        self.start()

    def start(self):
        self.server = Workbench(0)
        self.address = self.server.address
        self.origin = self.address.partition("/?")[0]
        self._thread = threading.Thread(target=self.server.serve_until_stopped)
        self._thread.start()

    def stop(self):
        self.server.should_exit = True
        self._thread.join()


@pytest.fixture
def served(work_folder):
    served = Served()
    yield served
    served.stop()


@pytest.fixture
def client(served):
    """Speaks to the workbench as its own script does, with the cookie that the printed address gives."""
    with httpx.Client(base_url=served.origin, trust_env=False, timeout=PATIENCE_MS / 1000) as client:
        assert client.get(served.address).status_code == 200
        yield client


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("the workbench's pages need Chromium; install it, or name it in CHROMIUM")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--no-proxy-server"])
        yield browser
        browser.close()


@pytest.fixture
def page(browser, served):
    """The workbench's first page. The test fails if a script does, or if anything is asked of another host."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 800}), []
    context.set_default_timeout(PATIENCE_MS)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda asked: asked.url.startswith("http://127.0.0.1:") or faults.append(asked.url))
    context.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
    page = context.new_page()
    page.goto(served.address)
    yield page
    context.close()
    assert not faults


@pytest.fixture
def month_end(work_folder):
    """The example month, with its records as the set called march."""
    example = CHECKOUT / "examples" / "month-end"
    shutil.copytree(example / "records", "records/march")
    for name in ("three-card.yaml", "poker.yaml"):
        shutil.copy(example / name, name)
    return Path("records/march")
