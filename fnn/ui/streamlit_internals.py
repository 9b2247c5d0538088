"""Uses of what Streamlit does not promise to keep. Check this file at each upgrade.

The others are in streamlit_patches/, browser/streamlit.js and browser/streamlit.css.
"""

import logging
import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

Result = TypeVar("Result")
_UNWATCHED = threading.Lock()  # outside a session, all threads share one session state


def start_page() -> Path | None:
    context = get_script_run_ctx(suppress_warning=True)
    return Path(context.main_script_path).resolve() if context else None


def is_in_session() -> bool:
    return get_script_run_ctx(suppress_warning=True) is not None


def is_fragment_run() -> bool:
    context = get_script_run_ctx(suppress_warning=True)
    return bool(context and context.fragment_ids_this_run)


def send_the_rest_whole() -> None:
    """A large element that the browser said it had is otherwise sent only by name.

    If the server is late the browser may have dropped it since, and then disconnects for good.
    """
    if context := get_script_run_ctx(suppress_warning=True):
        context.cached_message_hashes = frozenset()


def number_and_address(file: Path) -> tuple[float, str]:
    """Read from a page's file name, as Streamlit reads them."""
    number, name = re.findall(r"(\d*)[_ -]*(.*)", file.stem)[0]
    return float(number or "inf"), re.sub(r"[_ ]+", "_", name) or number


def app_address(addresses: list[str]) -> str:
    """Without the page. `st.context.url` cuts /NAND to /N if there is a page called AND."""
    context = get_script_run_ctx(suppress_warning=True)
    url = context.context_info.url if context and context.context_info else ""
    url = url.replace("/~/+", "").removesuffix("/")  # Community Cloud's frame adds that part
    base, _, last = url.rpartition("/")
    return base if unquote(last) in addresses else url


def unseen(action: Callable[[], Result]) -> Result:
    """Run `action` with no browser: it draws nothing, and every widget gives its default."""

    def alone() -> Result:
        with _UNWATCHED:
            for name in (
                "runtime.scriptrunner_utils.script_run_context",
                "runtime.state.session_state_proxy",
            ):
                logging.getLogger(f"streamlit.{name}").disabled = True
            st.delta_generator._use_warning_has_been_displayed = True
            st.session_state.clear()
            return action()

    with ThreadPoolExecutor(1) as thread:  # a new thread belongs to no session
        return thread.submit(alone).result()


@contextmanager
def quiet_but_detailed() -> Iterator[None]:
    """Errors keep their details whatever the course's settings say, and nothing is logged."""
    from streamlit.testing.v1.util import patch_config_options  # a server never needs it

    options = {
        "client.showErrorDetails": "full",
        "runner.magicEnabled": False,
        "logger.enableRich": False,
    }
    logging.disable()
    try:
        with patch_config_options(options):
            yield
    finally:
        logging.disable(logging.NOTSET)
