"""Headless Chromium. A test module gets its fixtures with `pytest_plugins = ["support.browser"]`.

PYTEST_DONT_REWRITE, since a test may import this before pytest loads it.
"""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

DESKTOP = {"width": 1200, "height": 800}
PHONE = {"width": 360, "height": 740}

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# Read on import, since each test starts without the SAYSO_ variables.
_CHOSEN = os.environ.get("SAYSO_TEST_CHROMIUM")
_SCREENSHOTS = os.environ.get("SAYSO_TEST_SCREENSHOTS")


# Not for the whole run: while Playwright is open, `asyncio.run` fails in this thread.
@pytest.fixture(scope="module")
def browser():
    program = _CHOSEN or next(filter(None, map(shutil.which, _NAMES)), None)
    if program is None:
        pytest.fail("these tests need Chromium on PATH, or its path in SAYSO_TEST_CHROMIUM", pytrace=False)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=[_LOOPBACK_ONLY, "--no-proxy-server"])
        yield chromium
        chromium.close()


@pytest.fixture
def browser_options():
    """For a module to override."""
    return {}


@pytest.fixture
def page(browser, browser_options):
    """A tab with no cookies. A dialog, a script error or a breach of the page's security policy fails the test."""
    mishaps = []

    def on_dialog(dialog):
        mishaps.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    def on_console(message):
        if "Content Security Policy" in message.text:
            mishaps.append(message.text)

    with browser.new_context(viewport=DESKTOP, **browser_options) as context:
        tab = context.new_page()
        tab.on("dialog", on_dialog)
        tab.on("console", on_console)
        tab.on("pageerror", lambda error: mishaps.append(str(error)))
        yield tab
    assert not mishaps, mishaps


def check_layout(page, name):
    """Fails if the page scrolls sideways at either width. With SAYSO_TEST_SCREENSHOTS, saves both in that folder."""
    for device, size in (("phone", PHONE), ("desktop", DESKTOP)):
        page.set_viewport_size(size)
        if _SCREENSHOTS:
            page.screenshot(path=Path(_SCREENSHOTS, f"{name}-{device}.png"), full_page=True, caret="initial")
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], f"too wide for a {device}"
