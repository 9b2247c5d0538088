"""The script and style sheets in browser/, and messages to and from that script."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import streamlit as st

from fnn.ui.streamlit_internals import send_the_rest_whole
from fnn.views.messages import PALETTES

Report = TypeVar("Report")
FOLDER = Path(__file__).parent / "browser"
ICON = (FOLDER / "icon.svg").read_text(encoding="utf-8")  # a named icon would come from Google
_PALETTES = msgspec.json.encode(PALETTES)
_IMPORT = re.compile(r'^import .* from "\./(.*)";\n', re.MULTILINE)


def _modules(name: str) -> dict[str, str]:
    """A module's source, after that of each that it imports."""
    source = (FOLDER / name).read_text(encoding="utf-8")
    found: dict[str, str] = {}
    for imported in _IMPORT.findall(source):
        found |= _modules(imported)
    return found | {name: _IMPORT.sub("", source)}


@cache
def _component(name: str) -> Any:
    source = "\n".join(_modules(f"{name}.js").values())  # a component is a single file
    return st.components.v2.component(f"fnn_{name}", js=source, isolate_styles=False)


@cache
def _styles() -> str:
    sheets = (FOLDER / name for name in ("streamlit.css", "style.css", "figure.css", "present.css"))
    return f"<style>{''.join(sheet.read_text(encoding='utf-8') for sheet in sheets)}</style>"


def load() -> None:
    """These never change, so the browser is sent them only once."""
    st.html(_styles())
    _component("main")(key="unseen-main", data=_PALETTES)
    send_the_rest_whole()


def encoded(channel: str, message: msgspec.Struct | None) -> bytes:
    return msgspec.json.encode([channel, message])


def send(
    channel: str, message: msgspec.Struct | bytes | None, **listeners: Callable[[], None]
) -> None:
    """Hand the script a message. `listeners` are called, by event, when it reports back."""
    callbacks = {f"on_{event}_change": listener for event, listener in listeners.items()}
    data = message if isinstance(message, bytes) else encoded(channel, message)
    _component("courier")(key=f"unseen-{channel}", data=data, **callbacks)


def reported(channel: str, event: str, report_type: type[Report]) -> Report | None:
    """What the script reported with this rerun, if anything and if it is well formed."""
    value = (st.session_state.get(f"unseen-{channel}") or {}).get(event)
    try:
        return None if value is None else msgspec.convert(value, report_type)
    except msgspec.ValidationError:
        return None
