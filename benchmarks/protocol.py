"""A browser tab without the browser: Streamlit's websocket protocol, cache and widget states."""

import asyncio
import json
import secrets
from collections.abc import Callable
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from typing import Any, NamedTuple

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets import CloseCode
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.workloads import File

PATIENCE = 60  # seconds for any one answer
XSRF_COOKIE = "_streamlit_xsrf"


class PageError(Exception):
    """The page showed an exception or an error."""


class Widget(NamedTuple):
    kind: str
    proto: Any
    fragment: str
    run: int  # the full run in which it was last sent


def _shown(kind: str, proto: Any) -> dict[str, Any] | None:
    """What a widget would report, given what the server has just sent."""
    if kind == "slider" and proto.type == proto.SELECT_SLIDER:
        chosen = proto.raw_value or [proto.options[int(place)] for place in proto.default]
        return {"string_array_value": {"data": chosen}}
    if kind == "selectbox" and proto.HasField("default"):
        return {"string_value": proto.raw_value or proto.options[proto.default]}
    if kind not in ("slider", "number_input", "checkbox", "text_area", "text_input"):
        return None
    value = proto.value if proto.set_value else proto.default
    if kind == "slider":
        return {"double_array_value": {"data": value}}
    if kind == "number_input":
        whole = proto.data_type == proto.INT
        return {"int_value": int(value)} if whole else {"double_value": value}
    return {"bool_value" if kind == "checkbox" else "string_value": value}


class Tab:
    """Widgets go by their keys, or failing that their labels."""

    def __init__(
        self, port: int, on_bytes: Callable[[bytes], None], on_component: Callable[[str, Any], None]
    ) -> None:
        self.port, self.on_bytes, self.on_component = port, on_bytes, on_component
        self.widgets: dict[str, Widget] = {}
        self.states: dict[str, WidgetState] = {}
        self._socket: ClientConnection
        self._token = self._session = self._page = self._query = ""
        self._pages: dict[str, str] = {}  # hashes, by address
        self._cache: dict[str, tuple[ForwardMsg, int]] = {}  # with the run that last used it
        self._full_runs = self._finished_runs = self._cache_age = 0
        self._news = asyncio.Condition()
        self._runs = self._completed = 0  # begun, and the last that reached its end
        self._answers: asyncio.Queue[Any] = asyncio.Queue()

    def _http(self, method: str, path: str, body: bytes = b"", **headers: str) -> str:
        """Returns the cookies that the answer sets."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request(method, path, body, named)
            response = connection.getresponse()
            if response.status >= 300:
                raise ConnectionError(f"{method} was answered with {response.status}.")
            response.read()
            return response.getheader("Set-Cookie", "")
        finally:
            connection.close()

    async def connect(self) -> None:
        cookies = await asyncio.to_thread(self._http, "GET", "/_stcore/health")
        self._token = SimpleCookie(cookies)[XSRF_COOKIE].value
        self._socket = await connect(
            f"ws://127.0.0.1:{self.port}/_stcore/stream",
            origin=f"http://127.0.0.1:{self.port}",
            subprotocols=["streamlit", "PLACEHOLDER_AUTH_TOKEN"],
            proxy=None,
            max_size=None,
            ping_interval=None,
            open_timeout=PATIENCE,
        )

    async def close(self) -> None:
        await self._socket.close(CloseCode.GOING_AWAY)  # as a browser does

    async def listen(self) -> None:
        """Take in messages. It ends only by being cancelled, or by raising."""
        while True:
            raw = await self._socket.recv()
            self.on_bytes(raw)
            message = ForwardMsg.FromString(raw)
            if message.ref_hash:
                message = self._cache[message.ref_hash][0]
            if message.metadata.cacheable:
                self._cache[message.hash] = message, self._finished_runs
            await self._take(message)

    async def _take(self, message: ForwardMsg) -> None:
        match message.WhichOneof("type"):
            case "new_session":
                self._session = message.new_session.initialize.session_id
                self._cache_age = message.new_session.config.max_cached_message_age
                if not message.metadata.run.fragment_ids:
                    self._full_runs += 1
                self._runs += 1
            case "navigation":
                self._page = message.navigation.page_script_hash
                pages = message.navigation.app_pages
                self._pages = {page.url_pathname: page.page_script_hash for page in pages}
            case "page_info_changed":
                self._query = message.page_info_changed.query_string
            case "page_not_found":
                raise PageError("There is no such page.")
            case "backend_operation_response":
                self._answers.put_nowait(message.backend_operation_response)
            case "file_urls_response":
                self._answers.put_nowait(message.file_urls_response.file_urls[0])
            case "delta" if kind := message.delta.new_element.WhichOneof("type"):
                proto = getattr(message.delta.new_element, kind)
                self._draw(Widget(kind, proto, message.delta.fragment_id, self._full_runs))
            case "script_finished" if message.script_finished != message.FINISHED_EARLY_FOR_RERUN:
                await self._finish(list(message.metadata.run.fragment_ids))

    def _draw(self, widget: Widget) -> None:
        kind, proto = widget.kind, widget.proto
        if kind == "exception":
            raise PageError(f"{proto.type}: {proto.message}")
        if kind == "alert" and proto.format == Alert.ERROR:
            raise PageError(proto.body)
        if not getattr(proto, "id", ""):
            return
        key = proto.id.split("-", 2)[-1].partition("--")[0]
        key = getattr(proto, "label", key) if key == "None" else key
        self.widgets[key] = widget
        is_new = key not in self.states or self.states[key].id != proto.id
        if kind == "bidi_component" and proto.bytes.startswith(b"["):
            self.on_component(key, json.loads(proto.bytes)[1])
        elif (is_new or getattr(proto, "set_value", False)) and (shown := _shown(kind, proto)):
            self.states[key] = WidgetState(id=proto.id, **shown)

    async def _finish(self, fragments: list[str]) -> None:
        self._finished_runs += 1
        for mark, (message, used) in list(self._cache.items()):
            in_scope = not fragments or message.delta.fragment_id in fragments
            if in_scope and self._finished_runs - used > self._cache_age:
                del self._cache[mark]
        if not fragments:
            self.widgets = {k: w for k, w in self.widgets.items() if w.run == self._full_runs}
            self.states = {k: state for k, state in self.states.items() if k in self.widgets}
        async with self._news:
            self._completed = self._runs
            self._news.notify_all()

    async def until(self, holds: Callable[[], object]) -> None:
        """Wait for the end of a run after which this holds."""
        async with asyncio.timeout(PATIENCE), self._news:
            await self._news.wait_for(holds)

    async def _send(self, *triggers: WidgetState, **fields: str) -> None:
        state = ClientState(
            widget_states={"widgets": [*self.states.values(), *triggers]},
            cached_message_hashes=self._cache,
            context_info={"timezone": "UTC", "locale": "en-US", "color_scheme": "light"},
            **{"query_string": self._query, "page_script_hash": self._page, **fields},
        )
        await self._socket.send(BackMsg(rerun_script=state).SerializeToString())

    async def _rerun(self, *triggers: WidgetState, **fields: str) -> None:
        """Wait for the end of a run that began after the asking."""
        before = self._runs
        await self._send(*triggers, **fields)
        await self.until(lambda: self._completed > before)

    async def open(self, page: str, query: str) -> None:
        self._page, self._query, self.states = self._pages.get(page, ""), query, {}
        before = self._full_runs
        await self._rerun(page_name="" if self._page else page)
        await self.until(lambda: self._full_runs > before and self._completed == self._runs)

    def event(self, key: str, name: str, value: object) -> WidgetState:
        """What a component's setTriggerValue sends."""
        return WidgetState(
            id=f"$$STREAMLIT_INTERNAL_KEY_{self.widgets[key].proto.id}__events",
            json_trigger_value=json.dumps([{"event": name, "value": value}]),
        )

    async def report(self, key: str, name: str, value: object) -> None:
        """Send a component's event, which reruns only its fragment if it has one."""
        await self._send(self.event(key, name, value), fragment_id=self.widgets[key].fragment)

    async def press(self, key: str) -> None:
        button = self.widgets[key]
        pressed = WidgetState(id=button.proto.id, trigger_value=True)
        await self._rerun(pressed, fragment_id=button.fragment)

    async def set(self, key: str, **value: Any) -> None:
        self.states[key] = WidgetState(id=self.widgets[key].proto.id, **value)
        await self._rerun(fragment_id=self.widgets[key].fragment)

    async def download(self, key: str) -> None:
        file_id = self.widgets[key].proto.deferred_file_id
        request = {
            "request_id": "1",
            "session_id": self._session,
            "deferred_file": {"file_id": file_id},
        }
        await self._socket.send(BackMsg(backend_operation_request=request).SerializeToString())
        answer = await asyncio.wait_for(self._answers.get(), 5 * PATIENCE)
        if answer.error_msg:
            raise PageError(answer.error_msg)
        await asyncio.to_thread(self._http, "GET", answer.deferred_file.url)

    async def upload(self, key: str, file: File) -> None:
        request = {"request_id": "1", "file_names": [file.name], "session_id": self._session}
        await self._socket.send(BackMsg(file_urls_request=request).SerializeToString())
        urls = await asyncio.wait_for(self._answers.get(), PATIENCE)
        edge = secrets.token_hex(16)
        head = f'--{edge}\r\nContent-Disposition: form-data; name="file"; filename="{file.name}"'
        await asyncio.to_thread(
            self._http,
            "PUT",
            urls.upload_url,
            f"{head}\r\n\r\n".encode() + file.content + f"\r\n--{edge}--\r\n".encode(),
            Content_Type=f"multipart/form-data; boundary={edge}",
            Cookie=f"{XSRF_COOKIE}={self._token}",
            X_Xsrftoken=self._token,
        )
        info = {"name": file.name, "size": len(file.content), "file_id": urls.file_id}
        uploaded = [info | {"file_urls": urls}]
        await self.set(key, file_uploader_state_value={"uploaded_file_info": uploaded})
