"""The controls under the map: axes, slices, and a keyboard's way to pick a node or a point."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from fnn.lab.bench import Bench
from fnn.lab.focus import placed
from fnn.lab.names import node_names
from fnn.ui import controls, player
from fnn.ui.widgets import attempt, mirror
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
        if len(bench.focus.position) > 2:
            _axes(bench)
        if run.problem.is_truth_table:
            st.container(key="truth").markdown(results.truth_table(run, playing=bool(bench.take)))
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
        entries.append("Grey: a square grid of inputs, as these nodes bend it")
        entries += ["Thick line: an output's border"] * has_borders(run)
    spans = "".join(f"<span>{entry}</span>" for entry in entries)
    st.html(f'<div class="fnn-legend">{spans}</div>')


def _sliders(bench: Bench) -> None:
    focus, axes = bench.focus, bench.run.problem.source.axes
    movable = [axis for axis in range(len(axes)) if focus.probing or axis not in focus.axes]
    if len(movable) > MOST_SLIDERS:
        movable = [
            st.selectbox(
                "Input to move",
                movable,
                format_func=lambda axis: f"{axis + 1}. {axes[axis].name}",
                key="moving",
                help="There are too many inputs for a slider each.",
            )
        ]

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
            step = float(f"{(high - low) / 100:.0e}")
            style = f"%.{min(max(0, -int(f'{step:e}'.partition('e')[2])), 20)}f"
            st.slider(
                plain(name),
                low,
                high,
                step=step,
                format=style,
                help=help,
                **mirror(f"input-{axis}", value, partial(move, axis)),
            )


def _axes(bench: Bench) -> None:
    names = [axis.name for axis in bench.run.problem.source.axes]

    def choose(side: int, axis: int) -> None:
        _refocus(bench, axes=placed(bench.focus.axes, side, axis))

    with st.container(horizontal=True, gap="xsmall", wrap=False):
        for side, label in enumerate(["Across", "Up"]):
            st.selectbox(
                label,
                range(len(names)),
                format_func=names.__getitem__,
                help="The input along this axis of the map.",
                **mirror(f"axis-{side}", bench.focus.axes[side], partial(choose, side)),
            )


def _pair(bench: Bench) -> None:
    hidden, names = bench.run.settings.hidden, node_names(bench.run)

    def choose(side: int, index: int) -> None:
        _refocus(bench, pair=placed(bench.focus.pair, side, index))

    if hidden[-1] > 2:
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            for side, label in enumerate(["Node across", "Node up"]):
                st.selectbox(
                    label,
                    range(hidden[-1]),
                    format_func=lambda index: names[len(hidden), index],
                    help="The hidden node along this axis.",
                    **mirror(f"pair-{side}", bench.focus.pair[side], partial(choose, side)),
                )


def _node_picker(bench: Bench) -> None:
    names = node_names(bench.run)
    twins = len(set(names.values())) < len(names)  # a select box tells options apart by their words
    st.selectbox(
        "Node on the map",
        list(names),
        format_func=lambda node: names[node] + f" (layer {node[0]})" * twins,
        help="Or hover over a node in the graph, and click to keep it.",
        **mirror("node", bench.focus.node, lambda node: _refocus(bench, node=node)),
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
    st.selectbox(
        "Data point",
        list(words),
        format_func=words.__getitem__,
        help="Shows each node's activation for one input. Or hover over a point on the map, "
        "and click to keep it; click the empty map to let go.",
        **mirror("point", chosen, choose),
    )


def _brush(bench: Bench) -> None:
    problem, focus = bench.run.problem, bench.focus
    words: dict[int | str, str] = {player.INSPECT: "Inspects a point"}
    for label in _labels(bench):
        name = problem.class_name(label) if problem.source.classify else ["low", "high"][label + 1]
        words[label] = f"Adds a point: {name}"
    words[player.REMOVE] = "Removes a point"
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom", wrap=False):
        brush = st.selectbox(
            "A click on the map",
            list(words),
            format_func=words.__getitem__,
            key="brush",
            filter_mode=None,
            help="Changing the data starts training again. "
            "Without a pointer, choose a data point or place the ring first.",
        )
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
