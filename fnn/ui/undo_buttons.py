"""Undo and Redo, for whatever was replaced on this page."""

import streamlit as st

from fnn.lab.work.undo import latest
from fnn.ui.session import page, session
from fnn.views.text import escape_markdown


def undo_buttons() -> None:
    work, name = session().work, page().name
    steps = work.undo_steps[name]
    with st.container(key="undoing", horizontal=True, width="content", gap="xxsmall", wrap=False):
        for label, step, action in (
            ("Redo", latest(steps.forward), work.redo),
            ("Undo", latest(steps.back), work.undo),
        ):
            if step or label == "Undo":
                help = (
                    f"Brings back {escape_markdown(step.what)}."
                    if step
                    else "Nothing has been replaced yet."
                )
                st.button(
                    label, f"queued-{label.lower()}", help, action, (name,), disabled=not step
                )
