"""For pictures: a pad to draw one on, and a keyboard's way to pick one and shift it."""

from functools import partial
from html import escape

import numpy as np
import streamlit as st

from fnn.data.pictures import from_strokes
from fnn.data.spelling import percent
from fnn.lab.runs.evidence import shifted_accuracy
from fnn.lab.work.page_work import PageWork
from fnn.ui import scripts
from fnn.ui.figure import controls
from fnn.ui.parts import acting, part
from fnn.ui.session import memory
from fnn.ui.widgets import button, mirror
from fnn.views import messages, palette
from fnn.views.marks import Mark, Texts
from fnn.views.scene import Scene


def marks(scene: Scene) -> list[Mark]:
    problem = scene.run.problem
    if not problem.source.picture_side:
        return []
    outputs = scene.activations(np.array([scene.stimulus]), scene.run.first.output_nodes)[:, :, 0]
    labels = scene.run.classes_named(problem.target_scaling.undo(outputs))
    words = [[problem.task.class_name(label) * (not scene.is_blank)] for label in labels.tolist()]
    return [Texts("guess", words, selectors=["#fnn-guess"])]


def show_row(work: PageWork, row: int) -> None:
    memory().pad_wiped += 1
    work.select(work.selection.on_row(work.run.problem, row))


def above_answer(work: PageWork, exposed: tuple[str, ...]) -> None:
    if not work.run.problem.source.picture_side:
        return
    with st.container(key="pad-row", horizontal=True, gap="xsmall", wrap=False):
        st.html(
            '<div id="fnn-pad" role="img" aria-label="A pad to draw on"></div>'
            '<div class="fnn-label">Draw here</div>'
        )
        part("seen", partial(_seen, work), lambda: (work.selection, work.run))
    part("pad-script", partial(_script, work), lambda: memory().pad_wiped)


def _seen(work: PageWork) -> None:
    scene, problem, row = (
        Scene.at_rest(work.run, work.selection),
        work.run.problem,
        work.selection.row,
    )
    side, (guess,) = problem.source.picture_side, marks(scene)
    assert isinstance(guess, Texts)
    url, said = palette.picture(palette.greys(scene.stimulus.reshape(side, side))), "It says"
    if scene.is_blank:
        said = "Draw a digit" if problem.source.name == "Digits" else "Draw something"
    label = "It sees"
    if row is not None:
        label = f"Labelled {escape(problem.task.class_name(problem.classes[row]))}"
    st.html(
        f'<div class="fnn-seen"><div><img src="{url}" alt="What the network is shown">'
        f'<div class="fnn-label">{label}</div></div>'
        f'<div role="status"><div class="fnn-label">{said}</div>'
        f'<div id="fnn-guess">{escape(guess.words[0][0])}</div></div></div>'
    )


def _script(work: PageWork) -> None:
    def take_drawing() -> None:
        drawn = scripts.reported("pad", "drawn", messages.Drawing)
        if drawn and drawn.wiped == memory().pad_wiped:
            pixels = from_strokes(drawn.strokes, work.run.problem.source.picture_side)
            work.select(position=tuple(pixels.tolist()), row=None)

    scripts.send("pad", messages.Pad(memory().pad_wiped), drawn=acting(take_drawing))


def picker(work: PageWork) -> None:
    problem, row = work.run.problem, work.selection.row
    rows = problem.test_rows.tolist()

    def clear() -> None:
        memory().pad_wiped += 1
        work.select(position=(0.0,) * len(work.selection.position), row=None)

    def pick(number: int | None) -> None:
        if number:
            show_row(work, rows[number - 1])

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        button("Clear", "clear-pad", "Wipes the pad.", clear)
        field = mirror("test-picture", rows.index(row) + 1 if row in rows else None, pick)
        help = "One that the network has not learnt from."
        st.number_input("Test picture", 1, len(rows), help=help, placeholder="Your own", **field)
        controls.setting(work, "shift", "on the pad")
    if work.run.settings.shift:
        with st.container(key="at-rest-shifted"):
            part("shifted", partial(_shifted, work), lambda: work.run)


def _shifted(work: PageWork) -> None:
    share = percent(shifted_accuracy(work.run))
    st.markdown(f"Shifted like this, **{share}** of the test pictures are named rightly.")
