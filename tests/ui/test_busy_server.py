"""A server whose loop is behind: requests are heard before earlier output is sent."""

import asyncio
from unittest.mock import MagicMock

from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.script_data import ScriptData
from streamlit.runtime.scriptrunner.script_cache import ScriptCache
from streamlit.runtime.scriptrunner_utils.script_run_context import ScriptRunContext

from fnn.ui import server
from tests.support.driver import lone_page

PAGE = """
import streamlit as st
st.text("page")
st.fragment(lambda: st.text("part"))()
"""


def test_one_turn_sends_all_that_two_quick_runs_drew(tmp_path, monkeypatch):
    server.warm_up()
    runtime = MagicMock()
    monkeypatch.setattr(Runtime, "_instance", runtime)
    (page := tmp_path / "page.py").write_text(PAGE)

    async def two_runs():
        session = AppSession(ScriptData(str(page)), MagicMock(), ScriptCache(), None, {})
        session.request_rerun(None)
        session._scriptrunner._script_thread.join()  # which holds up the loop
        (part,) = session._fragment_storage._fragments
        session.request_rerun(ClientState(fragment_id=part))
        session._scriptrunner._script_thread.join()
        await asyncio.sleep(0)
        left = session.flush_browser_queue()
        session.shutdown()
        return left

    assert asyncio.run(two_runs()) == []
    sent = [call.args[1].delta.new_element for call in runtime._send_message.call_args_list]
    assert [each.text.body for each in sent if each.HasField("text")] == ["page", "part"]


def test_only_the_script_and_styles_are_trusted_to_the_browsers_cache(monkeypatch):
    large, by_name = set(), []
    reset, enqueue = ScriptRunContext.reset, ScriptRunContext.enqueue

    def with_all_cached(context, **details):
        reset(context, **details | {"cached_message_hashes": frozenset(large)})

    def noting(context, message):
        enqueue(context, message)
        if message.metadata.cacheable:
            large.add(message.hash)
            if message.hash in context.cached_message_hashes:
                by_name.append(message.delta.new_element.WhichOneof("type"))

    monkeypatch.setattr(ScriptRunContext, "reset", with_all_cached)
    monkeypatch.setattr(ScriptRunContext, "enqueue", noting)
    lone_page("import streamlit as st\nst.text('long' * 9000)").run()
    assert (len(large), by_name) == (3, ["html", "bidi_component"])
