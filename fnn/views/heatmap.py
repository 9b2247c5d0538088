"""The input-output map: one node's activation as a picture, with the data points on top."""

from functools import cache

import altair as alt
import numpy as np

from fnn.core.checks import Integers
from fnn.core.network import Node
from fnn.lab.focus import Focus, distance_from_slice, drawn_rows, map_range
from fnn.lab.names import Names, node_names
from fnn.lab.problem import Problem
from fnn.lab.run import Run
from fnn.views import palette
from fnn.views.charts import Columns, Spec, finished, over, with_axes, with_data
from fnn.views.frames import large_maps
from fnn.views.text import amount, shorten

PIXELS = 128
DEPTHS = (0.15, 0.25, 0.37)  # the distances from the slice at which a point blurs a step more
KEY_WIDTH, MOST_IN_TOOLTIP = 96, 8


def point_marks(data: str, name: str) -> alt.Chart:
    chart: alt.Chart = (
        over(data, name)
        .mark_point(filled=True, strokeWidth=1.3, cursor="pointer", aria=False)
        .encode(
            alt.Fill("colour:N", scale=None),
            alt.Shape("shape:N", scale=None),
            alt.Stroke("rim:N", scale=None),
            alt.Size("size:Q", scale=None),
            alt.Opacity("opacity:Q", scale=None),
            x="x:Q",
            y="y:Q",
            tooltip=["Row:N", "Inputs:N", "Target:N"],
        )
    )
    return chart


@cache
def _spec() -> Spec:
    corners = {"x": "x:Q", "x2": "x2:Q", "y": "y:Q", "y2": "y2:Q"}
    key_start = f"width - {KEY_WIDTH + 10}"
    return finished(
        over("frame").mark_rect(opacity=0, aria=False).encode(**corners),
        over("map")
        .mark_image(aspect=False, smooth=True, clip=True, aria=False)
        .encode(url="url:N", **corners),
        # The nearest points are drawn last, so that they lie on top.
        *(
            point_marks("points", f"depth{depth}").transform_filter(alt.datum.depth == depth)
            for depth in (3, 2, 1, 0)
        ),
        over("ring")
        .mark_point(size=420, stroke=palette.INK, strokeWidth=3, opacity=1, aria=False)
        .encode(x="x:Q", y="y:Q"),
        over("heading")
        .mark_text(
            x=0,
            y=-11,
            align="left",
            fontSize=13,
            fontWeight=600,
            limit=alt.expr(f"{key_start} - 20"),
            aria=False,
        )
        .encode(text="text:N"),
        over("ramp")
        .mark_image(
            x=alt.expr(key_start),
            y=-13,
            width=KEY_WIDTH,
            height=8,
            aspect=False,
            align="left",
            baseline="top",
            aria=False,
        )
        .encode(url="url:N"),
        over("key")
        .mark_text(
            x=alt.expr(f"{key_start} + datum.place * {KEY_WIDTH}"), y=-21, fontSize=11, aria=False
        )
        .encode(text="text:N"),
    )


def shows_winner(run: Run, node: Node) -> bool:
    outputs = run.first.output_nodes
    return run.settings.decisions and len(outputs) > 1 and node in outputs


def colour_keys(run: Run, names: Names) -> dict[Node, list[str]]:
    """For each node, the map's heading and what its blue, grey and orange stand for."""
    keys = {}
    for node, (low, high) in palette.node_ranges(run).items():
        values = np.array([low, (low + high) / 2, high])
        if node[0] == 0:
            values = (
                values * run.problem.scaling.spread[node[1]] + run.problem.scaling.centre[node[1]]
            )
        elif node in run.first.output_nodes and not run.problem.source.classify:
            values = run.problem.target_scaling.undo(values)
        keys[node] = [shorten(names[node], 28), *(amount(float(f"{v:.3g}")) for v in values)]
    return keys


def describe_row(problem: Problem, row: int, most: int = MOST_IN_TOOLTIP) -> tuple[str, str]:
    """A row's inputs and its target, in words."""
    axes = problem.source.axes
    values = zip(axes[:most], problem.inputs[row].tolist(), strict=False)
    inputs = ", ".join(f"{axis.name}: {amount(value)}" for axis, value in values)
    target = ", ".join(map(amount, problem.targets[row].tolist()))
    if problem.source.classify and not problem.is_truth_table:
        target = problem.class_name(problem.classes[row])
    return inputs + ", …" * (len(axes) > most), target


def shown_rows(run: Run) -> Integers:
    problem = run.problem
    rows = drawn_rows(problem, problem.training_rows)
    if run.settings.show_test and not problem.is_truth_table:
        return np.concatenate([rows, drawn_rows(problem, problem.test_rows)])
    return rows


def point_looks(run: Run, rows: Integers) -> Columns:
    problem = run.problem
    markers = [palette.marker(label) for label in problem.classes[rows].tolist()]
    if not problem.source.classify:
        low, high = palette.node_ranges(run)[run.first.output_nodes[0]]
        shades = palette.shades(
            problem.target_scaling.apply(problem.targets[rows])[:, 0], low, high
        )
        markers = [palette.Marker(palette.COLOURS[shade], "circle", "●") for shade in shades]
    size = 220.0 if len(rows) <= 16 else 90.0 if len(rows) <= 120 else 55.0
    tested = np.isin(rows, problem.test_rows) & (problem.use != "whole")
    inputs, targets = zip(*(describe_row(problem, row) for row in rows.tolist()), strict=True)
    return {
        "row": rows.astype(np.int32),
        "colour": [marker.colour for marker in markers],
        "shape": [marker.shape for marker in markers],
        "rim": np.where(tested, palette.INK, "#ffffff"),
        "size": [size * marker.boost for marker in markers],
        "opacity": np.ones(len(rows)),
        "Row": [
            f"{problem.row_number(row)} ({'test' if test else 'training'})"
            for row, test in zip(rows.tolist(), tested, strict=True)
        ],
        "Inputs": inputs,
        "Target": targets,
    }


def _points(run: Run, focus: Focus) -> Columns:
    rows = shown_rows(run)
    distance = distance_from_slice(run.problem, focus, rows)
    order = np.argsort(-distance, kind="stable")
    rows, distance = rows[order], distance[order]
    places = run.problem.inputs[rows][:, focus.axes]
    return {
        **point_looks(run, rows),
        "x": places[:, 0].copy(),
        "y": places[:, 1].copy() if len(focus.axes) > 1 else rows * 0.618 % 0.8 + 0.1,
        "depth": np.digitize(distance, DEPTHS).astype(np.int32),
        "opacity": np.interp(distance, [0.08, 0.6], [1, 0.2]),
    }


def heatmap(run: Run, focus: Focus) -> Spec:
    problem = run.problem
    # A single input has the x axis to itself, and its points are spread out to be told apart.
    ranges = [*(map_range(problem, axis) for axis in focus.axes), (0.0, 1.0)][:2]
    titles = [*(shorten(problem.source.axes[axis].name, 40) for axis in focus.axes), None]
    (left, right), (bottom, top) = ranges
    # The outermost pixels are centred on the edges of the map.
    spare_x, spare_y = (right - left) / (PIXELS - 1) / 2, (top - bottom) / (PIXELS - 1) / 2
    heading, *key = colour_keys(run, node_names(run))[focus.node]
    ramp = [palette.picture(np.arange(palette.STEPS + 1, dtype=np.uint8)[np.newaxis])]
    if shows_winner(run, focus.node):
        heading, key, ramp = "Winning class", [], []
    ring = np.array([[*(focus.position[axis] for axis in focus.axes), 0.5]])[: int(focus.probing)]
    return with_data(
        with_axes(_spec(), x=(titles[0], ranges[0]), y=(titles[1], ranges[1])),
        points=_points(run, focus),
        frame={"x": [left], "x2": [right], "y": [bottom], "y2": [top]},
        map={
            "url": [palette.picture(large_maps(run, focus, run.still.weights, PIXELS)[0])],
            "x": [left - spare_x],
            "x2": [right + spare_x],
            "y": [bottom - spare_y],
            "y2": [top + spare_y],
        },
        ring={"x": ring[:, 0].copy(), "y": ring[:, 1].copy()},
        heading={"text": [heading]},
        ramp={"url": np.array(ramp, str)},
        key={"text": np.array(key, str), "place": np.linspace(0, 1, len(key))},
    )
