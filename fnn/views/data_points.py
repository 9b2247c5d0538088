"""How rows of data look as points on a chart."""

import altair as alt
import numpy as np

from fnn.core.checks import Integers
from fnn.data.spelling import amount
from fnn.lab.play.selection import drawn_rows
from fnn.lab.runs.problem import Problem
from fnn.lab.runs.run import Run
from fnn.views import palette
from fnn.views.charts import over
from fnn.views.marks import Columns

MOST_IN_TOOLTIP = 8


def points_layer(data: str, name: str | None = None) -> alt.Chart:
    """Draws the columns of `point_looks` at `x` and `y`."""
    chart: alt.Chart = (
        over(data, name)
        .mark_point(filled=True, strokeWidth=1.3, cursor="pointer")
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


def describe_row(problem: Problem, row: int, most: int = MOST_IN_TOOLTIP) -> tuple[str, str]:
    """A row's inputs and its target, in words."""
    columns, cells = problem.source.columns, problem.inputs[row]
    inputs = ", ".join(f"{column.name}: {column.spell(cells)}" for column in columns[:most])
    target = ", ".join(map(amount, problem.targets[row].tolist()))
    if problem.task.classes and not problem.is_truth_table:
        target = problem.task.class_name(problem.classes[row])
    return inputs + ", …" * (len(columns) > most), target


def shown_rows(run: Run) -> Integers:
    problem = run.problem
    rows = drawn_rows(problem, problem.training_rows)
    tested = problem.test_rows[: len(problem.test_rows) * problem.has_test_rows]
    if problem.is_truth_table or not run.settings.show_test:
        tested = tested[tested >= problem.drawn]  # a point that was drawn must not vanish
    return np.concatenate([rows, drawn_rows(problem, tested)])


def markers_of(problem: Problem, rows: Integers) -> list[palette.Marker]:
    if problem.task.classes:
        return [palette.marker(label) for label in problem.classes[rows].tolist()]
    shades = palette.shades(problem.targets[rows, 0], *problem.output_range)
    return [palette.Marker(palette.COLOURS[shade], "circle", "●") for shade in shades]


def point_looks(run: Run, rows: Integers) -> Columns:
    problem, markers = run.problem, markers_of(run.problem, rows)
    size = 220.0 if len(rows) <= 16 else 90.0 if len(rows) <= 120 else 55.0
    tested = np.isin(rows, problem.test_rows) & problem.has_test_rows
    words = np.array([describe_row(problem, row) for row in rows.tolist()], str).reshape(-1, 2)
    numbers = [
        f"{problem.row_number(row)} ({'test' if test else 'training'})"
        for row, test in zip(rows.tolist(), tested, strict=True)
    ]
    return {
        "row": rows.astype(np.int32),
        "colour": np.array([marker.colour for marker in markers], str),
        "shape": np.array([marker.shape for marker in markers], str),
        "rim": np.where(tested, palette.INK, "#ffffff"),
        "size": size * np.array([marker.boost for marker in markers]),
        "opacity": np.ones(len(rows)),
        "Row": np.array(numbers, str),
        "Inputs": words[:, 0],
        "Target": words[:, 1],
    }
