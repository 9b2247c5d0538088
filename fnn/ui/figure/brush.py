"""Choosing what the pointer does on the map, and a keyboard's way to do the same."""

from functools import partial

import streamlit as st

from fnn.lab.work.page_work import PageWork
from fnn.ui.figure import clicks
from fnn.ui.session import memory
from fnn.ui.widgets import button, mirror
from fnn.views.palette import marker
from fnn.views.text import escape_markdown, shorten


def brush_picker(work: PageWork) -> None:
    problem, selection, brush = work.run.problem, work.selection, clicks.brush(work)
    words: dict[int | str, str] = {clicks.INSPECT: "Inspect"}
    for label, name in problem.task.drawable.items():
        words[label] = f"Draw {marker(label).glyph} {escape_markdown(shorten(name, 20))}"
    if is_curve := work.run.settings.is_curve:
        words = {clicks.INSPECT: "Inspect", 0: "Draw"}
    words[clicks.REMOVE] = "Erase"

    def use_brush() -> None:
        height = st.session_state.get("height", 0.0)
        with work.explaining_refusal():
            if isinstance(brush, int):
                clicks.use_brush(
                    work, [(selection.position[0], height if is_curve else selection.position[1])]
                )
            elif selection.row is not None:
                clicks.remove_points(work, {selection.row})

    with st.container(key="brush", horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        st.pills(
            f"Click or drag on the {'plot' if is_curve else 'map'} to",
            words,
            required=True,
            format_func=words.__getitem__,
            help="Changing the data starts training again. Drawn points are split into training "
            "and test rows. Without a pointer, choose a data point or place the ring first.",
            **mirror("brush", brush, partial(setattr, memory(), "brush"), words, "default"),
        )
        if isinstance(brush, int) and selection.probing:
            if is_curve:
                st.number_input("Height", -1e6, 1e6, 0.0, 0.25, key="height", help="Of the point.")
            button("Add at the ring", None, "Adds a point there.", use_brush)
        if brush == clicks.REMOVE and selection.row is not None:
            button("Remove this one", None, "Removes the ringed point.", use_brush)
