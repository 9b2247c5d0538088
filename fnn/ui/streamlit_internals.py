"""Every use of what Streamlit does not promise to keep. Check this file at each upgrade.

Its counterparts in the browser are browser/streamlit.js and browser/streamlit.css.
"""

import logging
import re
import sys
import sysconfig
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote
from weakref import WeakKeyDictionary

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.session_manager import SessionClientDisconnectedError
from streamlit.runtime.state.session_state import SessionState, _is_stale_widget
from streamlit.watcher import polling_path_watcher
from streamlit.watcher.folder_black_list import FolderBlackList
from streamlit.watcher.local_sources_watcher import LocalSourcesWatcher, get_module_paths
from streamlit.web.server.starlette.starlette_server_config import WEBSOCKET_MAX_SEND_QUEUE_SIZE
from watchdog.observers.api import BaseObserver

Result = TypeVar("Result")
DOWNLOAD_SECONDS, SMALL_DOWNLOAD_BYTES, LARGE_DOWNLOADS_BYTES = 30, 1_000_000, 50_000_000
_UNWATCHED = threading.Lock()  # outside a session, all threads share one session state


def start_page() -> Path | None:
    context = get_script_run_ctx(suppress_warning=True)
    return Path(context.main_script_path).resolve() if context else None


def is_in_session() -> bool:
    return get_script_run_ctx(suppress_warning=True) is not None


def is_fragment_run() -> bool:
    context = get_script_run_ctx(suppress_warning=True)
    return bool(context and context.fragment_ids_this_run)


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


def keep_uploads_in_memory(most_bytes: int) -> None:
    MultiPartParser.spool_max_size = most_bytes  # or one of over 1 MB goes to a temporary file


def keep_downloads_until_fetched() -> None:
    """A download is deleted after any two reruns, which in a class come before it is fetched."""
    unused = MediaFileManager._get_inactive_file_ids
    first_seen: WeakKeyDictionary[object, float] = WeakKeyDictionary()

    def unused_and_old(manager: MediaFileManager) -> set[str]:
        names, now, room = unused(manager), time.monotonic(), LARGE_DOWNLOADS_BYTES
        ages = {n: now - first_seen.setdefault(manager._file_metadata[n], now) for n in names}
        for name in sorted(names, key=ages.__getitem__):
            file = manager.read_file(name)
            size = file.content_size if file and file.content_size > SMALL_DOWNLOAD_BYTES else 0
            if ages[name] < DOWNLOAD_SECONDS and size <= room:
                names, room = names - {name}, room - size
        return names

    MediaFileManager._get_inactive_file_ids = unused_and_old  # type: ignore[method-assign, assignment]


def keep_replies_to_downloads() -> None:
    """A rerun drops unsent messages. If one answers a download, that button spins for ever."""
    clear = ForwardMsgQueue.clear

    def all_but_replies(queue: ForwardMsgQueue, *args: Any, **kwargs: Any) -> None:
        replies = [each for each in queue._queue if each.HasField("backend_operation_response")]
        clear(queue, *args, **kwargs)
        queue._queue += [each for each in replies if each not in queue._queue]

    ForwardMsgQueue.clear = all_but_replies  # type: ignore[method-assign, assignment]


def send_replies_at_once() -> None:
    """Each turn of the server's loop takes in every request, but sends only one message.

    Under load the replies never catch up.
    """
    flush = AppSession.flush_browser_queue

    def send_and_leave_the_rest(session: AppSession) -> list[ForwardMsg]:
        messages, runtime, sent = flush(session), Runtime.instance(), 0
        if messages and (receiver := runtime._session_mgr.get_active_session_info(session.id)):
            with suppress(SessionClientDisconnectedError):  # the runtime meets that again
                for message in messages[: WEBSOCKET_MAX_SEND_QUEUE_SIZE // 2]:
                    runtime._send_message(receiver, message)
                    sent += 1
        return messages[sent:]

    AppSession.flush_browser_queue = send_and_leave_the_rest  # type: ignore[method-assign, assignment]


def forget_widgets_that_are_gone() -> None:
    """A session keeps the callback of every widget it ever had, and so the runs that they saw."""
    remove_values = SessionState._remove_stale_widgets

    def remove_all(state: SessionState, drawn: frozenset[str]) -> None:
        remove_values(state, drawn)
        if context := get_script_run_ctx(suppress_warning=True):
            drawn |= {_make_trigger_id(name, "events") for name in drawn if "__" not in name}
            known = state._new_widget_state.widget_metadata
            for name, widget in list(known.items()):
                if _is_stale_widget(widget, drawn, context.fragment_ids_this_run):
                    del known[name]

    SessionState._remove_stale_widgets = remove_all  # type: ignore[method-assign, assignment]


def watch_files_cheaply() -> None:
    """For each visitor, the file watcher asks where each of thousands of modules lives.

    To watch the start page it also walks every folder beside it, a virtual environment included.
    """
    schedule, course = BaseObserver.schedule, str((start_page() or Path()).parent)

    def shallow(observer: BaseObserver, handler: Any, path: str, **options: Any) -> Any:
        options["recursive"] &= path != course
        return schedule(observer, handler, path, **options)

    @lru_cache(maxsize=1)
    def own_modules(count: int) -> dict[str, set[str]]:
        """Worked out again when the number of modules changes."""
        unwatched = [sysconfig.get_path("stdlib"), *st.get_option("server.folderWatchBlacklist")]
        is_listed = FolderBlackList(unwatched).is_blacklisted
        return {
            name: paths
            for name, module in sys.modules.copy().items()
            if (paths := {path for path in get_module_paths(module) if not is_listed(path)})
        }

    def watch_own_modules(watcher: LocalSourcesWatcher) -> None:
        if not watcher._is_closed:
            watcher._register_necessary_watchers(own_modules(len(sys.modules)))

    LocalSourcesWatcher.update_watched_modules = watch_own_modules  # type: ignore[method-assign, assignment]
    vars(polling_path_watcher)["_POLLING_PERIOD_SECS"] = 3  # for config files, from 0.2
    BaseObserver.schedule = shallow  # type: ignore[method-assign, assignment]


def ignore_pages_left() -> None:
    """A fragment's rerun that was asked for by the page just left would blank the new page."""
    request_rerun = AppSession.request_rerun
    pages: WeakKeyDictionary[AppSession, str] = WeakKeyDictionary()  # where each is, or is going

    def unless_left(session: AppSession, state: ClientState | None) -> None:
        if state and not state.fragment_id:
            pages[session] = state.page_script_hash
        elif state:
            if not session._scriptrunner:
                pages[session] = session._client_state.page_script_hash
            if pages.get(session, "") not in ("", state.page_script_hash):
                return
        request_rerun(session, state)

    AppSession.request_rerun = unless_left  # type: ignore[method-assign, assignment]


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
