"""The controls under the map: axes, slices, and a keyboard's way to pick a node or a point."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from html import escape

import numpy as np
import streamlit as st

from fnn.data.columns import Column
from fnn.lab.play.selection import FEW_INPUTS, placed
from fnn.lab.runs.names import link_name, node_names
from fnn.lab.work.page_work import PageWork
from fnn.ui.figure import clicks, controls
from fnn.ui.figure.brush import brush_picker
from fnn.ui.parts import part
from fnn.ui.session import memory
from fnn.ui.widgets import mirror, select
from fnn.views import results, verdict
from fnn.views.data_points import describe_row, shown_rows
from fnn.views.live.hidden_space import has_borders
from fnn.views.palette import marker
from fnn.views.text import escape_markdown, shorten

MOST_SLIDERS, MOST_IN_LEGEND = 4, 4
NO_ROW, OWN_INPUTS = -1, -2


def inspector(work: PageWork, exposed: Sequence[str], views: Collection[str]) -> None:
    def shows() -> object:
        run, remembered = work.run, memory()
        return run.problem, run.settings, work.selection, remembered.brush, remembered.moving_input

    part("inspector", partial(_inspector, work, exposed, views), shows)


def _truth_table(work: PageWork, with_errors: bool) -> None:
    st.markdown(results.truth_table(work.run, with_errors=with_errors))


def _inspector(work: PageWork, exposed: Sequence[str], views: Collection[str]) -> None:
    run, shows_hidden_space = work.run, "hidden_space" in views
    if "fit" in views:
        parts = "<span>Thin lines: what each hidden node adds</span>" * (
            max(run.settings.hidden, default=0) > 1
        )
        st.html(f'<div class="fnn-legend">{parts}<span>Shaded: beyond the data</span></div>')
    if "map" in views or shows_hidden_space:
        _legend(work, shows_hidden_space)
    with st.container():
        if clicks.can_draw(work):
            brush_picker(work)
    with st.container():
        _sliders(work)
    with st.container(key="pickers"):
        if run.problem.is_truth_table:
            with st.container(key="truth"):
                part("truth", partial(_truth_table, work, "weights" in exposed), lambda: work.run)
        if "hidden_space" in exposed or run.settings.hidden_space:
            controls.setting(work, "hidden_space")
        if shows_hidden_space:
            _pair(work)
        if "surface" in exposed or run.settings.surface:
            controls.setting(work, "surface")
        if "surface" in views and len(run.first.links) > 2:
            names = node_names(run)
            words = {n: link_name(link, names) for n, link in enumerate(run.first.links)}
            _two_of(work, "links", ("Weight across", "Weight up"), words)
        if "map" in views:
            _axes(work)
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            if {"map", "graph", "hidden_space"} & set(views):
                _node_picker(work)
                _point_picker(work)


def _legend(work: PageWork, shows_hidden_space: bool) -> None:
    run, problem, labels = work.run, work.run.problem, list(work.run.problem.task.classes)
    if not labels:
        entries = ["Points are coloured by their target"]
    elif len(labels) > MOST_IN_LEGEND:
        entries = ["Each point has the marker of the output that should be on"]
    else:
        names = [problem.task.class_name(label) for label in labels]
        if problem.is_truth_table and len(problem.task.outputs) == 1:
            names = ["Target is 1", "Target is 0"]
        entries = [
            f'<b aria-hidden="true" style="color:{colour}">{glyph}</b> {escape(shorten(name, 30))}'
            for (colour, _, glyph), name in zip(map(marker, labels), names, strict=True)
        ]
    if not problem.is_truth_table:
        rows = len(problem.training_rows) + run.settings.show_test * len(problem.test_rows)
        shown = len(shown_rows(run))
        entries += ["Dark rim: test"] * (run.settings.show_test or run.settings.split_added)
        entries += [f"A sample of {shown:,} of {rows:,} rows"] * (shown < rows)
        is_scaled = run.settings.scale and work.selection.probing
        entries += ["Small numbers on nodes: the scaled values"] * is_scaled
        if len(work.selection.position) - 2 >= FEW_INPUTS:
            entries.append("Colours hold the other inputs fixed; the points do not")
    if shows_hidden_space:
        entries.append("Grey: a grid over the inputs, bent and squashed by these nodes")
        entries += ["Thick line: an output's border"] * has_borders(run)
    spans = "".join(f"<span>{entry}</span>" for entry in entries)
    st.html(f'<div class="fnn-legend">{spans}</div>')


def _sliders(work: PageWork) -> None:
    selection, source = work.selection, work.run.problem.source
    movable = {
        column.first_node: column
        for column in source.columns
        if selection.probing or not set(column.nodes) & set(selection.axes)
    }
    if len(movable) > MOST_SLIDERS:
        words = {node: column.name for node, column in movable.items()}
        help = "There are too many inputs for a slider each."
        node = memory().moving_input if memory().moving_input in words else next(iter(words))
        select("Input to move", words, node, partial(setattr, memory(), "moving_input"), help)
        movable = {node: movable[node]}
    with st.container(key="sliders", horizontal=True, gap="small"):
        for column in movable.values():
            _slider(work, column)
    if selection.probing and work.run.problem.use == "split":
        with st.container(key="at-rest-ring"):
            part("ring-answer", partial(_answer_at_ring, work), lambda: work.run)


def _answer_at_ring(work: PageWork) -> None:
    st.markdown(f"At the ring: {verdict.answer(work.run, np.array(work.selection.position))}")


def _slider(work: PageWork, column: Column) -> None:
    selection, node = work.selection, column.first_node
    help = "Moves the ring." if selection.probing else "The map is a slice at this value."

    def move(*values: float) -> None:
        work.select(work.selection.moved(node, *values))

    def choose(label: str) -> None:
        move(*(float(value == label) for value in column.values))

    if column.values:
        chosen, words = column.read(np.array(selection.position)), {v: v for v in column.values}
        select(escape_markdown(column.name), words, chosen, choose, help, name=f"input-{node}")
        return
    name, low, high, _ = axis = work.run.problem.source.axes[node]
    power = round(math.log10((high - low) / 100))
    st.slider(
        escape_markdown(name),
        low,
        high,
        step=10.0**power,
        format=f"%.{min(max(-power, 0), 20)}f",
        help=help,
        **mirror(f"input-{node}", min(max(selection.position[node], low), high), move, offer=axis),
    )


def _two_of(work: PageWork, field: str, labels: tuple[str, str], words: Mapping[int, str]) -> None:
    """Two select boxes for a pair in the selection, which never hold the same choice."""

    def choose(side: int, choice: int) -> None:
        work.select(**{field: placed(getattr(work.selection, field), side, choice)})

    with st.container(horizontal=True, gap="xsmall", wrap=False):
        for side, label in enumerate(labels):
            chosen = getattr(work.selection, field)[side]
            select(label, words, chosen, partial(choose, side), "What lies along this axis.")


def _axes(work: PageWork) -> None:
    names = [axis.name for axis in work.run.problem.source.axes]
    if len(names) > 2:
        _two_of(work, "axes", ("Across", "Up"), dict(enumerate(names)))


def _pair(work: PageWork) -> None:
    hidden, names = work.run.settings.hidden, node_names(work.run)
    if hidden[-1] > 2:
        words = {index: names[len(hidden), index] for index in range(hidden[-1])}
        _two_of(work, "pair", ("Node across", "Node up"), words)


def _node_picker(work: PageWork) -> None:
    select(
        "Node on the map",
        node_names(work.run),
        work.selection.node,
        lambda node: work.select(node=node),
        "Or hover over a node in the graph, and click to keep it.",
    )


def _point_picker(work: PageWork) -> None:
    problem, selection = work.run.problem, work.selection
    words = {NO_ROW: "None: show minimaps", OWN_INPUTS: "Any inputs, by slider"}
    rows = shown_rows(work.run).tolist()
    for row in rows if problem.is_truth_table else sorted(rows):
        inputs, _ = describe_row(problem, row, most=3 if problem.is_truth_table else 2)
        words[row] = (
            inputs
            if problem.is_truth_table and len(selection.position) <= 3
            else f"Row {problem.row_number(row)}: {inputs}"
        )

    def choose(row: int) -> None:
        free = replace(work.selection, probing=row == OWN_INPUTS, row=None)
        work.select(free if row < 0 else free.on_row(problem, row))

    chosen = (
        NO_ROW if not selection.probing else selection.row if selection.row in words else OWN_INPUTS
    )
    help = (
        "Shows each node's activation for one input. Or hover over a point on the map, "
        "and click to keep it; click the empty map to let go."
    )
    select("Data point", words, chosen, choose, help)
