"""The small scripts that run in the browser, as Streamlit components."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

FOLDER = Path(__file__).parent / "browser"
ICON = (FOLDER / "icon.svg").read_text(encoding="utf-8")  # a named icon would come from Google
_PARTS = {"player": ["painter", "projector", "pointer", "pictures", "player"]}


@cache
def _component(name: str) -> Any:
    files = [FOLDER / f"{part}.js" for part in _PARTS.get(name, [name])]
    source = "\n".join(file.read_text(encoding="utf-8") for file in files)
    return st.components.v2.component(f"fnn_{name}", js=source, isolate_styles=False)


def mount(name: str, key: str, data: dict[str, Any], **callbacks: Any) -> None:
    """Run a script with `data`. It draws nothing itself, so its place on the page is hidden."""
    # Wrapped, because Streamlit tests every value at the top level for being a table.
    _component(name)(key=f"unseen-{key}", data={"message": data}, **callbacks)


def reported(key: str, event: str) -> Any:
    """What the script reported with this rerun, if anything."""
    return (st.session_state.get(f"unseen-{key}") or {}).get(event)


@cache
def style() -> str:
    return f"<style>{(FOLDER / 'style.css').read_text(encoding='utf-8')}</style>"
