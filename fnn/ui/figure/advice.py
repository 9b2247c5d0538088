"""What the figure says to the student: the latest notice, and any diagnosis with its cure."""

from functools import partial

import streamlit as st

from fnn.lab.runs.diagnosis import Diagnosis, diagnose
from fnn.lab.runs.run import Run
from fnn.lab.work.page_work import PageWork
from fnn.ui.widgets import button
from fnn.views import rates
from fnn.views.text import escape_markdown


def notice(work: PageWork) -> None:
    if text := work.playback.notice:
        st.container(key="notice").markdown(escape_markdown(work.run.settings.worded(text)))


def advice(work: PageWork, run: Run) -> None:
    """`run` is the one on screen."""
    with st.container(key="advice"):
        notice(work)
        if rare := rates.rare_class(run):
            st.markdown(rare)
        if found := diagnose(run, work.defaults):
            with st.container(
                key="diagnosis",
                horizontal=True,
                vertical_alignment="center",
                gap="xsmall",
                wrap=False,
            ):
                st.markdown(escape_markdown(run.settings.worded(found.text)))
                help = "Undo takes it back."
                if found.rewind_to is not None or not found.starts_again:
                    help = "Your training is kept."
                button(found.cure, "cure", help, partial(_cure, work, found))


def _cure(work: PageWork, found: Diagnosis) -> None:
    with work.explaining_refusal():
        if not found.starts_again:
            work.change(**found.settings)
        elif found.rewind_to is None:
            work.again(**found.settings)
            work.playback.tell("Back at epoch 0. Press Start.")
        else:
            work.playback.rewind(found.rewind_to)
