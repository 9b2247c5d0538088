"""A file uploader that also works for a lesson that is embedded in another site."""

import secrets
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from fnn.ui import course
from fnn.ui.session import memory

TABLE_SUFFIXES = ("csv", "tsv", "txt", "data", "xlsx", "xls", "ods")


def _key(name: str) -> str:
    """A new session gets a new box, since the file that the old box shows is gone."""
    return memory().upload_boxes.setdefault(name, f"{name}--{secrets.token_hex(4)}")


def file_in(name: str) -> Any:
    return st.session_state.get(_key(name))


def empty(name: str) -> None:
    del memory().upload_boxes[name]


def uploader(
    label: str,
    suffixes: Sequence[str],
    name: str,
    on_change: Callable[[], None] | None,
    most_bytes: int,
) -> None:
    if st.context.is_embedded:  # a browser keeps the cookie that uploads need from such a frame
        st.markdown("Files cannot be uploaded inside another site's page.")
        st.link_button(
            "Open this page in its own tab", course.address(), icon=":material/open_in_new:"
        )
    else:
        help = f"Up to {most_bytes >> 20} MB."
        st.file_uploader(
            label,
            suffixes,
            key=_key(name),
            help=help,
            on_change=on_change,
            max_upload_size=most_bytes >> 20,
        )
