import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.harness import CHROMIUM, LAPTOP, Server, launch, settle

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="package")
def browser(playwright):
    if not CHROMIUM:
        pytest.skip("No browser: install Chromium, or set CHROMIUM to its path.")
    return launch(playwright)


@pytest.fixture(scope="package")
def server(browser):
    with Server() as running:
        yield running


@pytest.fixture
def open_page(browser, server):
    """Opens a page in a browser of its own. Afterwards, no script may have failed or called out."""
    pages, faults = [], []

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:")):
            faults.append(f"A request left for {request.url}")

    def note_console(message):
        # Streamlit probes for its base path, and for a server that is restarting.
        expected = ("Failed to load resource", "Client Error", "WebSocket", "when disconnected")
        if message.type == "error" and not any(words in message.text for words in expected):
            faults.append(message.text)

    def open_one(address, size=LAPTOP, server=server, **options):
        page = browser.new_page(viewport={"width": size[0], "height": size[1]}, **options)
        pages.append(page)
        page.on("request", note_request)
        page.on("console", note_console)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(f"{server.url}/{address}")
        settle(page)
        return page

    yield open_one
    for page in pages:
        faults += page.locator(".stException").all_inner_texts()
        page.close()
    assert not faults
