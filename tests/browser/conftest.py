import shutil
from collections import defaultdict

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.courses import RELEASED, guides_view, write_page
from tests.support.harness import CHROMIUM, LAPTOP, Server, launch, settle

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        pytest.skip("No browser: install Chromium, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="package")
def course(tmp_path_factory):
    """The released course, with a page for the view that the guide writes."""
    folder = tmp_path_factory.mktemp("course")
    shutil.copytree(RELEASED, folder, dirs_exist_ok=True)
    (folder / "views").mkdir()
    (folder / "views/weight_sizes.py").write_text(guides_view())
    views = ["graph", "weight_sizes"]
    write_page(
        folder, "NAND", f"lesson.simulation(views={views}, dataset='xor', hidden=[3], speed=20)"
    )
    write_page(folder, "Größe", "lesson.simulation()")
    write_page(folder, "Showreel", "lesson.showreel(dataset='xor', hidden=[3], epochs=100)")
    stamped = "import time, streamlit as st\nrun = lesson.simulation()\n"
    stamped += "st.text(f'Drawn at {time.time()}')"
    write_page(folder, "Counting", stamped)
    write_page(folder, "Reading", f"{stamped}\nst.text(f'The page sees epoch {{run.epoch}}')")
    return folder


@pytest.fixture(scope="package")
def server(browser, course):
    with Server(course / "streamlit_app.py", options=["--server.fileWatcherType=none"]) as running:
        yield running


@pytest.fixture(scope="package")
def shipped(browser):
    with Server(options=["--server.fileWatcherType=none"]) as running:
        yield running


@pytest.fixture(scope="package")
def spare_contexts():
    """By their options. A used one has Streamlit's scripts in its cache, and loads far quicker."""
    return defaultdict(list)


@pytest.fixture
def open_page(browser, server, spare_contexts):
    """Opens a page in a browser of its own, or `beside` another page in the same browser.

    Afterwards, no script may have failed or called out.
    """
    contexts, origins, faults = [], set(), []

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "http://localhost:", "data:", "blob:")):
            faults.append(f"A request left for {request.url}")

    def note_console(message):
        # Streamlit probes for its base path, and for a server that is restarting.
        expected = (
            "Failed to load resource",
            "Client Error",
            "WebSocket",
            "when disconnected",
            "beforeunload",
        )
        if message.type == "error" and not any(words in message.text for words in expected):
            faults.append(message.text)

    def open_one(address, size=LAPTOP, server=server, beside=None, script=None, **options):
        if not beside:
            spare = spare_contexts[repr(options)]
            contexts.append((spare.pop() if spare else browser.new_context(**options), spare))
        page = (beside.context if beside else contexts[-1][0]).new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.set_default_timeout(20_000)
        origins.add(server.url)
        page.on("request", note_request)
        page.on("console", note_console)
        page.on("pageerror", lambda error: faults.append(str(error)))
        if script:
            page.add_init_script(script)
        page.goto(f"{server.url}/{address}")
        settle(page)
        return page

    yield open_one
    for context, spare in contexts:
        for page in context.pages:
            faults += page.locator(".stException").all_inner_texts()
            page.close()
        with context.new_page() as blank:
            for origin in origins:
                wiping = {"origin": origin, "storageTypes": "local_storage"}
                context.new_cdp_session(blank).send("Storage.clearDataForOrigin", wiping)
        spare.append(context)
    assert not faults
