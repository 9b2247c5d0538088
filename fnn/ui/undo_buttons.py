"""Undo and Redo, for whatever was replaced on this page."""

from functools import partial

import streamlit as st

from fnn.lab.work.undo import latest
from fnn.ui.parts import part
from fnn.ui.session import page, session
from fnn.ui.widgets import button
from fnn.views.text import escape_markdown


def undo_buttons() -> None:
    steps = session().work.undo_steps[page().name]
    with st.container(key="undoing", width="content"):
        part("undo", _buttons, lambda: (list(steps.back), list(steps.forward)))


def _buttons() -> None:
    work, name = session().work, page().name
    steps = work.undo_steps[name]
    with st.container(horizontal=True, width="content", gap="xxsmall", wrap=False):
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
                button(
                    label, f"queued-{label.lower()}", help, partial(action, name), disabled=not step
                )
