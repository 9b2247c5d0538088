"""A file uploader that also works for a lesson that is embedded in another site."""

from collections.abc import Callable, Sequence

import streamlit as st

from fnn.ui import course

TABLE_SUFFIXES = ("csv", "tsv", "txt", "data", "xlsx", "xls", "ods")


def uploader(
    label: str,
    suffixes: Sequence[str],
    key: str,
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
            key=key,
            help=help,
            on_change=on_change,
            max_upload_size=most_bytes >> 20,
        )
