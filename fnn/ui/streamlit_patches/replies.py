"""Every request gets its reply, in order, though the server is busy."""

from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue
from streamlit.runtime.scriptrunner import (
    RerunData,
    ScriptRunner,
    ScriptRunnerEvent,
)
from streamlit.runtime.session_manager import SessionClientDisconnectedError
from streamlit.web.server.starlette.starlette_server_config import WEBSOCKET_MAX_SEND_QUEUE_SIZE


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
