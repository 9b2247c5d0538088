"""The student's ID, which is entered once and gives them their own seed."""

import streamlit as st

from fnn.lab.exercises.personal import LONGEST_ID, seed_for, tidy_id
from fnn.lab.runs.setups import Setup
from fnn.ui.parts import page_shows
from fnn.ui.session import memory, session
from fnn.ui.widgets import mirror


def with_own_seed(setup: Setup) -> Setup:
    work = session().work
    page_shows(lambda: work.student_id)
    return {**setup, "seed": seed_for(work.student_id)}


def id_field(name: str, live: str | bool = False) -> None:
    work, remembered = session().work, memory()

    def enter(typed: str) -> None:
        remembered.typed_id, work.student_id = typed, tidy_id(typed)

    is_current = tidy_id(remembered.typed_id) == work.student_id
    st.text_input(
        "Your student ID",
        max_chars=LONGEST_ID,
        live=live,
        help="As your university has it, with any zeros in front. It gives you your own numbers in "
        "personal exercises, so those must be done again if you change it.",
        **mirror(name, remembered.typed_id if is_current else work.student_id, enter),
    )
