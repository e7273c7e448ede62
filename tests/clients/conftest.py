"""One headless Chromium for the session, and fresh pages for each test."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.clients.tools import PLAIN_HOST, chromium_path

PATIENCE_MS = 60_000
SWITCHES = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1",
]


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=chromium_path(), args=SWITCHES)
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Opens a page with storage of its own, given Playwright's context options.

    An uncaught error in any page fails the test.
    """
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(context := browser.new_context(**options))
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda event: errors.append(event.error))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()
