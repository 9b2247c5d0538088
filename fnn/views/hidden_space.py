"""The data and a grid of inputs, placed where two nodes of the last hidden layer see them."""

from functools import cache

import altair as alt
import numpy as np

from fnn.core.checks import Floats
from fnn.core.network import Link
from fnn.core.wiring import BIAS
from fnn.lab.focus import Focus, grid
from fnn.lab.names import node_names
from fnn.lab.run import Run
from fnn.views.charts import Columns, Spec, finished, over, with_axes, with_data
from fnn.views.heatmap import point_looks, point_marks, shown_rows
from fnn.views.palette import TRAINING, marker

GRID_PIXELS, LINE_EVERY = 31, 3


@cache
def _spec() -> Spec:
    ends = {"x": "x:Q", "y": "y:Q", "x2": "x2:Q", "y2": "y2:Q"}
    return finished(
        over("grid")
        .mark_line(color="#9ea3aa", strokeWidth=0.8, clip=True, aria=False)
        .encode(x="x:Q", y="y:Q", detail="line:N", order="along:Q"),
        over("borders")
        .mark_rule(strokeWidth=2.5, clip=True, aria=False)
        .encode(alt.Color("colour:N", scale=None), **ends),
        point_marks("points", "seen"),
    )


def has_borders(run: Run) -> bool:
    """Whether each output depends on just these two nodes, and so is half on along one line."""
    alone = run.first.sizes[-2] == 2 and run.settings.output_activation != "softmax"
    return alone and run.problem.source.classify


def _borders(run: Run, pair: tuple[int, ...], reach: float) -> Columns:
    network, last = run.network, len(run.first.sizes) - 1
    lines: list[tuple[float, float, float, float, str]] = []
    if has_borders(run):
        half_on = 0.5 if network.output_activation == "linear" else 0.0
        for node in range(network.sizes[-1]):
            a, b, bias = (network.weight(Link(last, source, node)) for source in (*pair, BIAS))
            if length := float(np.hypot(a, b)):
                x, y = np.array([a, b]) / length * (half_on - bias) / length
                dx, dy = np.array([-b, a]) / length * reach
                colour = marker(node).colour if network.sizes[-1] > 1 else TRAINING
                lines.append((x - dx, y - dy, x + dx, y + dy, colour))
    ends = np.array([line[:4] for line in lines]).reshape(-1, 4).T.copy()
    colours = np.array([line[4] for line in lines], str)
    return dict(zip(("x", "y", "x2", "y2"), ends, strict=True)) | {"colour": colours}


def hidden_space(run: Run, focus: Focus) -> Spec:
    problem, names = run.problem, node_names(run)
    nodes = [(len(run.settings.hidden), index) for index in focus.pair]

    def place(raw: Floats) -> Floats:
        return np.array(run.network.activations(problem.encode(raw), nodes)[0])

    rows = shown_rows(run)
    x, y = place(problem.inputs[rows])
    mesh = place(grid(problem, focus, GRID_PIXELS)).reshape(2, GRID_PIXELS, GRID_PIXELS)
    lines = np.concatenate([mesh[:, ::LINE_EVERY], mesh.swapaxes(1, 2)[:, ::LINE_EVERY]], axis=1)
    line, along = np.indices(lines.shape[1:], np.int32)
    span = {"sigmoid": (-0.06, 1.06), "tanh": (-1.12, 1.12)}.get(
        run.settings.activation,
        (float(np.floor(lines.min() - 0.1)), float(np.ceil(lines.max() + 0.1))),
    )
    titles = [f"Activation of {names[node]}" for node in nodes]
    return with_data(
        with_axes(_spec(), x=(titles[0], span), y=(titles[1], span)),
        points={**point_looks(run, rows), "x": x, "y": y},
        grid={
            "x": lines[0].ravel(),
            "y": lines[1].ravel(),
            "line": line.ravel(),
            "along": along.ravel(),
        },
        borders=_borders(run, focus.pair, 2 * max(map(abs, span))),
    )
