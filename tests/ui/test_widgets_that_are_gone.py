"""A long session holds only what its page still shows."""

import asyncio
from unittest.mock import MagicMock

from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.script_data import ScriptData
from streamlit.runtime.scriptrunner.script_cache import ScriptCache
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

from fnn.ui import server

PAGE = """
import streamlit as st
if "hidden" not in st.query_params:
    st.file_uploader("Table", on_change=lambda: None)
"""


def test_an_upload_and_a_callback_last_as_long_as_their_widget(tmp_path, monkeypatch):
    server.warm_up()
    monkeypatch.setattr(Runtime, "_instance", MagicMock())
    (page := tmp_path / "page.py").write_text(PAGE)
    files = MemoryUploadedFileManager("/upload")

    async def visit():
        session = AppSession(ScriptData(str(page)), files, ScriptCache(), None, {})
        widgets = session.session_state._new_widget_state.widget_metadata

        async def held_after_run(**state):
            session.request_rerun(ClientState(**state))
            session._scriptrunner._script_thread.join()
            await asyncio.sleep(0)
            return len(widgets), len(files.get_files(session.id, ["a"]))

        await held_after_run()
        files.add_file(session.id, UploadedFileRec("a", "t.csv", "text/csv", b"1,2"))
        chosen = {"uploaded_file_info": [{"file_id": "a", "name": "t.csv"}]}
        sent = {"widgets": [{"id": next(iter(widgets)), "file_uploader_state_value": chosen}]}
        assert await held_after_run(widget_states=sent) == (1, 1)
        assert await held_after_run(widget_states=sent, query_string="hidden=1") == (0, 0)
        session.shutdown()

    asyncio.run(visit())
