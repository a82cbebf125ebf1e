import os

import pytest

from benchmarks.browser import CHART, CHROMIUM, chromium, serve, settle


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        give_up = pytest.fail if os.environ.get("UWCORE_REQUIRE_BROWSER") else pytest.skip
        give_up("Chromium is not on PATH, and UWCORE_CHROMIUM is not set")
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def server(browser):
    with serve() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens an address as a new visitor. No page may crash or ask anything of another host."""
    pages, requests = [], []

    def open_page(address, *, on=server):
        page = browser.new_context(viewport={"width": 1280, "height": 1000}).new_page()
        page.set_default_timeout(60_000)
        page.on("request", lambda request: requests.append(request.url))
        pages.append(page)
        page.goto(address if "://" in address else f"{on.url}/{address}")
        page.wait_for_selector(CHART)
        settle(page)
        return page

    yield open_page
    crashes = sum(page.get_by_test_id("stException").count() for page in pages)
    for page in pages:
        page.context.close()
    assert crashes == 0
    assert [url for url in requests if not url.startswith(("http://127.0.0.1:", "blob:", "data:"))] == []
