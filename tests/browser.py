"""A live server and real Chromium for page tests. tests/conftest.py loads these fixtures."""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager, suppress

import pytest
from werkzeug.serving import make_server

PHONE, DESKTOP = {"width": 390, "height": 844}, {"width": 1440, "height": 900}


@contextmanager
def serving(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


@pytest.fixture
def serve():
    """`serve(app)` gives the address of a server that runs until the test ends."""
    with ExitStack() as servers:
        yield lambda app: servers.enter_context(serving(app))


def launch_browser(playwright):
    """Any installed Chromium, Chrome or Edge, else Playwright's own Chromium, which is installed if need be."""
    from playwright.sync_api import Error

    on_path = [{"executable_path": path} for path in map(shutil.which, ["chromium", "chromium-browser"]) if path]
    for choice in [*on_path, {"channel": "chrome"}, {"channel": "msedge"}, {}]:
        with suppress(Error):
            return playwright.chromium.launch(**choice)
    try:
        install = [sys.executable, "-m", "playwright", "install", "chromium"]
        subprocess.run(install, check=True, capture_output=True, timeout=600)
        return playwright.chromium.launch()
    except (subprocess.SubprocessError, Error) as error:
        reason = f"no Chrome, Chromium or Edge is installed, and installing Chromium failed: {error}"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = launch_browser(playwright)
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """A desktop-sized page. A script error or a breach of the content security policy fails the test."""
    context = chromium.new_context(viewport=DESKTOP)
    page = context.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    yield page
    context.close()
    assert not faults


def accessibility_faults(page):
    """The serious and critical findings of axe-core on the page as it stands."""
    from axe_playwright_python.sync_playwright import Axe

    # Axe would fetch the stylesheets again, which the content security policy need not allow.
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    return [
        f"{fault['id']}: {node['html']} {node['failureSummary']}"
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"][:3]
    ]


def overflows(page):
    """Whether the page scrolls sideways."""
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
