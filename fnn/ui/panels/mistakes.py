"""A gallery of the test pictures that the network gets wrong."""

import math
from functools import partial

import streamlit as st

from fnn.core.checks import InputError
from fnn.lab.work.page_work import PageWork
from fnn.ui.figure.pad import show_row
from fnn.ui.parts import part
from fnn.ui.session import memory, session
from fnn.ui.widgets import mirror, select
from fnn.views import palette
from fnn.views.text import escape_markdown

AT_ONCE = 36


def mistakes(work: PageWork) -> None:
    if not work.run.problem.source.picture_side:
        raise InputError("lesson.mistakes needs a data set of pictures.")
    with st.container(key="at-rest-mistakes"):
        part("mistakes", partial(_gallery, work), lambda: (work.run, work.selection.row))


def _gallery(work: PageWork) -> None:
    run, problem, side = work.run, work.run.problem, work.run.problem.source.picture_side
    if not run.epoch:
        st.markdown("Train the network, and its mistakes appear here.")
        return
    rows, labels = problem.test_rows, run.classes_named(run.test_outputs)
    is_wrong = labels != problem.classes[rows]
    wrong = rows[is_wrong].tolist()
    named = dict(zip(wrong, labels[is_wrong].tolist(), strict=True))
    sheets = {
        n: f"{n * AT_ONCE + 1} to {min((n + 1) * AT_ONCE, len(wrong))}"
        for n in range(math.ceil(len(wrong) / AT_ONCE))
    }
    sheet = memory().mistakes_sheet if memory().mistakes_sheet in sheets else 0
    shown = wrong[sheet * AT_ONCE :][:AT_ONCE]

    def tile(row: int) -> str:
        truth, said = (
            escape_markdown(problem.task.class_name(n)) for n in (problem.classes[row], named[row])
        )
        url = palette.picture(palette.greys(problem.inputs[row].reshape(side, side)))
        return f"![Mistake {wrong.index(row) + 1}]({url}) {truth} as {said}"

    def open_row(row: int | None) -> None:
        if row is not None:
            show_row(work, row)
            session().draw_attention(".st-key-figure")

    chosen = work.selection.row if work.selection.row in shown else None
    st.pills(
        f"It gets {len(wrong):,} of the {len(rows):,} test pictures wrong. Open one:",
        shown,
        format_func=tile,
        help="“4 as 9” is a 4 that it takes for a 9.",
        **mirror("mistake", chosen, open_row, [(row, named[row]) for row in shown], "default"),
    )
    if len(sheets) > 1:
        turn = partial(setattr, memory(), "mistakes_sheet")
        select("Mistakes shown", sheets, sheet, turn, "The rest of them.", width=200)
