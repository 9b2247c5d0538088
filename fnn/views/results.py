"""How a run is doing, row by row: as tables and as a chart."""

from functools import cache

import numpy as np

from fnn.core.checks import Floats, Integers
from fnn.core.network import Link
from fnn.core.reading import winners
from fnn.data.spelling import amount, error_text, fixed
from fnn.lab.play.selection import MOST_POINTS, Selection, drawn_rows
from fnn.lab.runs.names import node_names
from fnn.lab.runs.problem import Problem
from fnn.lab.runs.run import Run
from fnn.views.charts import Scale, Spec, finished, over, with_data, with_scales
from fnn.views.marks import Mark, Texts
from fnn.views.palette import TEST
from fnn.views.readout import readout
from fnn.views.scene import Scene
from fnn.views.text import escape_markdown, table

LONGEST_TRUTH_TABLE = 16


def truth_table(run: Run, *, with_errors: bool = False) -> str:
    """`with_errors` adds all that is needed to work the readout's errors out with a pencil."""
    problem = run.problem
    rows = _truth_rows(problem)
    inputs, targets = problem.inputs[rows], problem.targets[rows]
    outputs = run.predict(inputs)
    verdicts = _verdicts(run, outputs, rows)
    header = [*(escape_markdown(axis.name) for axis in problem.source.axes), "Target", "Output"]
    lines = [
        [
            *map(amount, inputs[n].tolist()),
            ", ".join(map(amount, targets[n].tolist())),
            verdicts[n],
        ]
        for n in range(len(rows))
    ]
    if not with_errors:
        return table(header, lines)
    errors = np.mean(((targets - outputs) / problem.target_scaling.spread) ** 2, axis=1)
    splits = problem.inputs[problem.training_rows], problem.inputs[problem.test_rows]
    for line, error, row in zip(lines, errors, inputs, strict=True):
        counts = (str((split == row).all(axis=1).sum()) for split in splits)
        line += [error_text(error), " / ".join(counts)]
    note = (
        f"The mean of these {len(rows)} squared errors is **{error_text(errors.mean())}**. The "
        "training and test errors count each row as often as they have copies of it. Copies "
        "gives both counts: training / test."
    )
    return f"{table([*header, 'Error²', 'Copies'], lines)}\n\n:small[{note}]"


def truth_marks(scene: Scene) -> list[Mark]:
    """The truth table's Output column, in each frame."""
    problem = scene.run.problem
    if not problem.is_truth_table:
        return []
    rows = _truth_rows(problem)
    seen = scene.activations(problem.inputs[rows], scene.run.first.output_nodes)
    words = [_verdicts(scene.run, problem.target_scaling.undo(frame.T), rows) for frame in seen]
    column = len(problem.source.axes) + 2
    return [Texts("truth", words, selectors=[f".st-key-truth td:nth-child({column})"])]


def _truth_rows(problem: Problem) -> Integers:
    return drawn_rows(problem, np.arange(problem.drawn))[:LONGEST_TRUTH_TABLE]


def _verdicts(run: Run, outputs: Floats, rows: Integers) -> list[str]:
    return [
        ", ".join(map(_off_the_fence, values)) + (" ✓" if is_right else " ✗")
        for values, is_right in zip(
            outputs.tolist(), run.problem.are_right(outputs, rows, run.cutoff), strict=True
        )
    ]


def _off_the_fence(output: float) -> str:
    """Only an output that is truly undecided shows as 0.50."""
    decimals = next((n for n in range(2, 9) if round(output, n) != 0.5), 2)
    return fixed(output, decimals)


def confusion(run: Run) -> str:
    problem = run.problem
    rows, labels = problem.test_rows, sorted(problem.task.classes)
    actual, predicted = winners(problem.targets[rows]), run.classes_named(run.test_outputs)
    names = [escape_markdown(problem.task.classes[label]) for label in labels]
    lines = []
    for name, truth in zip(names, labels, strict=True):
        counts = [int(np.sum((actual == truth) & (predicted == label))) for label in labels]
        lines.append(
            [
                name,
                *(
                    f"**{n}**" if label == truth else str(n)
                    for n, label in zip(counts, labels, strict=True)
                ),
            ]
        )
    return table(["Actual ↓, predicted →", *names], lines)


@cache
def _scatter_spec() -> Spec:
    return finished(
        over("rows")
        .mark_circle(color=TEST, opacity=0.6)
        .encode(x="actual:Q", y="predicted:Q", tooltip=["actual:Q", "predicted:Q"]),
        over("perfect").mark_line(color="#868e96", strokeDash=[4, 3]).encode(x="at:Q", y="at:Q"),
        size=(400, 260),
    )


def predicted_against_actual(run: Run) -> Spec:
    problem = run.problem
    rows = problem.test_rows[:MOST_POINTS]
    actual, predicted = problem.targets[rows, 0], run.test_outputs[: len(rows), 0].copy()
    span = (float(min(actual.min(), predicted.min())), float(max(actual.max(), predicted.max())))
    name = problem.task.outputs[0]
    return with_data(
        with_scales(
            _scatter_spec(), x=Scale(f"Actual {name}", *span), y=Scale(f"Predicted {name}", *span)
        ),
        rows={"actual": actual, "predicted": predicted},
        perfect={"at": span},
    )


def weight_tables(run: Run) -> list[str]:
    network, names = run.network, node_names(run)
    tables = []
    for layer in range(1, len(network.sizes)):
        nodes = range(network.sizes[layer])
        sources = [link.source for link in network.links_into((layer, 0))]
        lines = [
            [
                "Bias" if source is None else escape_markdown(names[layer - 1, source]),
                *(fixed(network.weight(Link(layer, source, node)), 4) for node in nodes),
            ]
            for source in sources
        ]
        tables.append(
            table(["From ↓, to →", *(escape_markdown(names[layer, node]) for node in nodes)], lines)
        )
    return tables


def map_table(run: Run, selection: Selection, size: int = 5) -> str:
    points = run.problem.grid(size, selection.axes, selection.position)
    values = run.network.activations(run.problem.encode(points), [selection.node]).reshape(
        size, size
    )
    values = run.problem.in_own_units(selection.node, run.first.sizes, values)
    x, y = selection.axes[0], selection.axes[-1]
    axes = run.problem.source.axes
    lines = [
        [
            amount(points[row * size, y]) if x != y else "",
            *(fixed(value, 2) if abs(value) < 100 else amount(value) for value in values[row]),
        ]
        for row in range(size if x != y else 1)
    ]
    corner = (
        f"{escape_markdown(axes[y].name)} ↓, " * (x != y) + f"{escape_markdown(axes[x].name)} →"
    )
    return table([corner, *map(amount, points[:size, x].tolist())], lines)


def history_table(run: Run) -> str:
    past = run.past.thinned(12)
    rows = [readout(run, epoch, past.row(n)) for n, epoch in enumerate(past.epochs.tolist())]
    return table(list(rows[0]), [list(row.values()) for row in rows])
