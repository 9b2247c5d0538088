"""Mends to Streamlit's server, through its private names. Check this file at each upgrade."""

import sys
import sysconfig
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.scriptrunner import (
    RerunData,
    ScriptRunner,
    ScriptRunnerEvent,
    get_script_run_ctx,
)
from streamlit.runtime.session_manager import SessionClientDisconnectedError
from streamlit.runtime.state.session_state import SessionState, _is_stale_widget
from streamlit.watcher import polling_path_watcher
from streamlit.watcher.folder_black_list import FolderBlackList
from streamlit.watcher.local_sources_watcher import LocalSourcesWatcher, get_module_paths
from streamlit.web.server.starlette.starlette_server_config import WEBSOCKET_MAX_SEND_QUEUE_SIZE
from watchdog.observers.api import BaseObserver

from fnn.ui.streamlit_internals import start_page

DOWNLOAD_SECONDS, SMALL_DOWNLOAD_BYTES, LARGE_DOWNLOADS_BYTES = 30, 1_000_000, 50_000_000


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


def keep_replies_of_finished_runs() -> None:
    """If a busy server hears the next request before it sends a run's output, that is dropped."""
    create = AppSession._create_scriptrunner
    handle = AppSession._handle_scriptrunner_event_on_event_loop
    finished: WeakSet[ScriptRunner] = WeakSet()

    def create_next(session: AppSession, rerun: RerunData) -> None:
        if session._scriptrunner:  # one that was cut short has already been let go
            finished.add(session._scriptrunner)
        create(session, rerun)

    def handle_late(
        session: AppSession, sender: ScriptRunner | None, event: ScriptRunnerEvent, *details: Any
    ) -> None:
        is_late = sender in finished and event != ScriptRunnerEvent.SHUTDOWN
        handle(session, session._scriptrunner if is_late else sender, event, *details)

    AppSession._create_scriptrunner = create_next  # type: ignore[method-assign, assignment]
    AppSession._handle_scriptrunner_event_on_event_loop = handle_late  # type: ignore[method-assign, assignment]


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
    """A session keeps every file that it was sent, and every callback with the runs that it saw."""
    remove_values = SessionState._remove_stale_widgets

    def remove_all(state: SessionState, drawn: frozenset[str]) -> None:
        if not (context := get_script_run_ctx(suppress_warning=True)):
            return
        kept = drawn | {_make_trigger_id(name, "events") for name in drawn if "__" not in name}
        known, fragments = state._new_widget_state.widget_metadata, context.fragment_ids_this_run
        gone = [each for each in known.copy().values() if _is_stale_widget(each, kept, fragments)]
        for widget in gone:
            if widget.value_type == "file_uploader_state_value" and widget.id in state:
                for file in widget.serializer(state[widget.id]).uploaded_file_info:
                    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        remove_values(state, drawn)
        for widget in gone:
            known.pop(widget.id, None)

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


def leave_pages_in_order() -> None:
    """A change of page would cut short the rerun that records an answer given just before it.

    And a fragment's rerun that the old page asks for after it would blank the new page.
    """
    request_rerun = AppSession.request_rerun
    pages: WeakKeyDictionary[AppSession, str] = WeakKeyDictionary()  # where each is, or is going
    latest: WeakKeyDictionary[AppSession, ClientState] = WeakKeyDictionary()  # for a whole page
    answering: WeakSet[ScriptRunner] = WeakSet()

    def run_page(session: AppSession, state: ClientState) -> None:
        if latest[session] is not state:
            return
        pages[session] = state.page_script_hash
        is_leaving = state.page_script_hash != session._client_state.page_script_hash
        if is_leaving and session._scriptrunner in answering:
            session._event_loop.call_later(0.02, run_page, session, state)
        else:
            request_rerun(session, state)

    def run_fragment(session: AppSession, state: ClientState) -> None:
        if not session._scriptrunner:
            pages[session] = session._client_state.page_script_hash
        if pages.get(session, "") in ("", state.page_script_hash):
            request_rerun(session, state)
            if session._scriptrunner:
                answering.add(session._scriptrunner)

    def in_order(session: AppSession, state: ClientState | None) -> None:
        if not state:
            request_rerun(session, state)
        elif state.fragment_id:
            run_fragment(session, state)
        else:
            latest[session] = state
            run_page(session, state)

    AppSession.request_rerun = in_order  # type: ignore[method-assign, assignment]
