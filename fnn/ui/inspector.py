"""The controls under the map: axes, slices, and a keyboard's way to pick a node or a point."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from fnn.lab.bench import Bench
from fnn.lab.focus import placed
from fnn.lab.names import node_names
from fnn.ui import controls, player
from fnn.ui.widgets import attempt, mirror, select, select_kept
from fnn.views import results
from fnn.views.heatmap import describe_row, shown_rows
from fnn.views.hidden_space import has_borders
from fnn.views.palette import marker
from fnn.views.text import plain, shorten

MOST_SLIDERS, MOST_IN_LEGEND = 4, 4
NO_ROW, OWN_INPUTS = -1, -2


def inspector(bench: Bench, exposed: Sequence[str], shows_hidden_space: bool) -> None:
    run = bench.run
    _legend(bench, shows_hidden_space)
    with st.container():
        if "hidden_space" in exposed or shows_hidden_space:
            controls.setting(bench, "hidden_space")
        if shows_hidden_space:
            _pair(bench)
        _sliders(bench)
        _axes(bench)
        if run.problem.is_truth_table:
            st.container(key="truth").markdown(results.truth_table(run))
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            _node_picker(bench)
            _point_picker(bench)
        if "points" in exposed and len(bench.focus.position) == 2:
            _brush(bench)


def _refocus(bench: Bench, **changes: Any) -> None:
    bench.focus = replace(bench.focus, **changes)


def _labels(bench: Bench) -> list[int]:
    outputs = len(bench.run.problem.source.outputs)
    return [0, -1] if outputs == 1 else list(range(outputs))


def _legend(bench: Bench, shows_hidden_space: bool) -> None:
    run, problem, labels = bench.run, bench.run.problem, _labels(bench)
    if not problem.source.classify:
        entries = ["Points are coloured by their target"]
    elif len(labels) > MOST_IN_LEGEND:
        entries = ["Each point has the marker of the output that should be on"]
    else:
        names = [problem.class_name(label) for label in labels]
        if problem.is_truth_table and len(problem.source.outputs) == 1:
            names = ["Target is 1", "Target is 0"]
        entries = [
            f'<b aria-hidden="true" style="color:{colour}">{glyph}</b> {escape(shorten(name, 30))}'
            for (colour, _, glyph), name in zip(map(marker, labels), names, strict=True)
        ]
    if not problem.is_truth_table:
        rows = len(problem.training_rows) + run.settings.show_test * len(problem.test_rows)
        shown = len(shown_rows(run))
        entries += ["Dark rim: test"] * run.settings.show_test
        entries += [f"A sample of {shown:,} of {rows:,} rows"] * (shown < rows)
    if shows_hidden_space:
        entries.append("Grey: a grid over the inputs, bent and squashed by these nodes")
        entries += ["Thick line: an output's border"] * has_borders(run)
    spans = "".join(f"<span>{entry}</span>" for entry in entries)
    st.html(f'<div class="fnn-legend">{spans}</div>')


def _sliders(bench: Bench) -> None:
    focus, axes = bench.focus, bench.run.problem.source.axes
    movable = [axis for axis in range(len(axes)) if focus.probing or axis not in focus.axes]
    if len(movable) > MOST_SLIDERS:
        words = {axis: axes[axis].name for axis in movable}
        help = "There are too many inputs for a slider each."
        movable = [select_kept("Input to move", words, "moving", help)]

    def move(axis: int, value: float) -> None:
        bench.focus = bench.focus.moved(axis, value)

    help = (
        "Moves the ring."
        if focus.probing
        else "The map is a slice at this value. Points blur as they get further from it."
    )
    with st.container(key="sliders", horizontal=True, gap="small"):
        for axis in movable:
            name, low, high, _ = axes[axis]
            value = min(max(focus.position[axis], low), high)
            power = round(math.log10((high - low) / 100))
            st.slider(
                plain(name),
                low,
                high,
                step=10.0**power,
                format=f"%.{min(max(-power, 0), 20)}f",
                help=help,
                **mirror(f"input-{axis}", value, partial(move, axis), offer=axes[axis]),
            )


def _two_of(bench: Bench, field: str, labels: tuple[str, str], words: Mapping[int, str]) -> None:
    """Two select boxes for a pair in the focus, which never hold the same choice."""

    def choose(side: int, choice: int) -> None:
        _refocus(bench, **{field: placed(getattr(bench.focus, field), side, choice)})

    with st.container(horizontal=True, gap="xsmall", wrap=False):
        for side, label in enumerate(labels):
            chosen = getattr(bench.focus, field)[side]
            select(label, words, chosen, partial(choose, side), "What lies along this axis.")


def _axes(bench: Bench) -> None:
    names = [axis.name for axis in bench.run.problem.source.axes]
    if len(names) > 2:
        _two_of(bench, "axes", ("Across", "Up"), dict(enumerate(names)))


def _pair(bench: Bench) -> None:
    hidden, names = bench.run.settings.hidden, node_names(bench.run)
    if hidden[-1] > 2:
        words = {index: names[len(hidden), index] for index in range(hidden[-1])}
        _two_of(bench, "pair", ("Node across", "Node up"), words)


def _node_picker(bench: Bench) -> None:
    select(
        "Node on the map",
        node_names(bench.run),
        bench.focus.node,
        lambda node: _refocus(bench, node=node),
        "Or hover over a node in the graph, and click to keep it.",
    )


def _point_picker(bench: Bench) -> None:
    problem, focus = bench.run.problem, bench.focus
    words = {NO_ROW: "None: show minimaps", OWN_INPUTS: "Any inputs, by slider"}
    rows = shown_rows(bench.run).tolist()
    for row in rows if problem.is_truth_table else sorted(rows):
        inputs, _ = describe_row(problem, row, most=3 if problem.is_truth_table else 2)
        words[row] = (
            inputs
            if problem.is_truth_table and len(focus.position) <= 3
            else f"Row {problem.row_number(row)}: {inputs}"
        )

    def choose(row: int) -> None:
        free = replace(bench.focus, probing=row == OWN_INPUTS, row=None)
        bench.focus = free if row < 0 else free.on_row(problem, row)

    chosen = NO_ROW if not focus.probing else focus.row if focus.row in words else OWN_INPUTS
    help = (
        "Shows each node's activation for one input. Or hover over a point on the map, "
        "and click to keep it; click the empty map to let go."
    )
    select("Data point", words, chosen, choose, help)


def _brush(bench: Bench) -> None:
    problem, focus = bench.run.problem, bench.focus
    words: dict[int | str, str] = {player.INSPECT: "Inspects a point"}
    for label in _labels(bench):
        name = problem.class_name(label) if problem.source.classify else ["low", "high"][label + 1]
        words[label] = f"Adds a point: {name}"
    words[player.REMOVE] = "Removes a point"
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom", wrap=False):
        help = (
            "Changing the data starts training again. "
            "Without a pointer, choose a data point or place the ring first."
        )
        brush = select_kept("A click on the map", words, "brush", help)
        if isinstance(brush, int) and focus.probing:
            st.button(
                "Add at the ring",
                on_click=attempt,
                args=(bench, player.add_point, bench, list(focus.position), brush),
            )
        if brush == player.REMOVE and focus.row is not None:
            st.button(
                "Remove this one",
                on_click=attempt,
                args=(bench, player.remove_point, bench, focus.row),
            )
