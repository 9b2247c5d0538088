"""What the server keeps in memory, and for how long."""

import time
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from starlette.formparsers import MultiPartParser
from starlette.status import WS_1001_GOING_AWAY
from starlette.types import Message
from starlette.websockets import WebSocket
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.runtime import Runtime
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.scriptrunner import (
    get_script_run_ctx,
)
from streamlit.runtime.state.session_state import SessionState, _is_stale_widget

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


def end_sessions_of_closed_tabs() -> None:
    """A session waits two minutes for its tab to reconnect, even if that was closed or reloaded."""
    receive, disconnect = WebSocket.receive, Runtime.disconnect_session
    closed: WeakSet[WebSocket] = WeakSet()

    async def note_closing(socket: WebSocket) -> Message:
        message = await receive(socket)
        if message.get("code") == WS_1001_GOING_AWAY:
            closed.add(socket)
        return message

    def end_if_closed(runtime: Runtime, session_id: str, *, client: Any = None) -> None:
        disconnect(runtime, session_id, client=client)
        if client and client._websocket in closed and not runtime.is_active_session(session_id):
            runtime.close_session(session_id)

    WebSocket.receive = note_closing  # type: ignore[method-assign, assignment]
    Runtime.disconnect_session = end_if_closed  # type: ignore[method-assign, assignment]
