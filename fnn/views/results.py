"""How a run is doing, row by row: as tables, as a chart, and in one sentence."""

from functools import cache

import numpy as np

from fnn.core.network import Link
from fnn.core.wiring import BIAS
from fnn.lab.focus import MOST_POINTS, Focus, drawn_rows, grid
from fnn.lab.names import node_names
from fnn.lab.run import Run
from fnn.views.charts import Spec, finished, over, with_axes, with_data
from fnn.views.frames import readout, readout_labels
from fnn.views.palette import TEST
from fnn.views.text import amount, fixed, plain, table

LONGEST_TRUTH_TABLE = 16


def description(run: Run) -> str:
    _, *scores = zip(readout_labels(run), readout(run, run.epoch, run.scores), strict=True)
    shape = "-".join(map(str, run.first.sizes))
    said = ", ".join(f"{label.lower()} {value}" for label, value in scores)
    return f"A {shape} network at epoch {run.epoch:,}: {said}."


def truth_table(run: Run) -> str:
    problem, source = run.problem, run.problem.source
    rows = drawn_rows(problem, np.arange(problem.drawn))[:LONGEST_TRUTH_TABLE]
    outputs = run.predict(problem.inputs[rows])
    right = problem.are_right(outputs, rows)
    lines = [
        [
            *map(amount, problem.inputs[row].tolist()),
            ", ".join(map(amount, problem.targets[row].tolist())),
            ", ".join(fixed(value, 2) for value in output) + (" ✓" if ok else " ✗"),
        ]
        for row, output, ok in zip(rows, outputs, right, strict=True)
    ]
    return table([*(plain(axis.name) for axis in source.axes), "Target", "Output"], lines)


def confusion(run: Run) -> str:
    problem = run.problem
    count, rows = len(problem.source.outputs), problem.test_rows
    labels = range(-1, 1) if count == 1 else range(count)
    actual = problem.classes_of(problem.targets[rows])
    predicted = problem.classes_of(run.predict(problem.inputs[rows]))
    names = [plain(problem.class_name(label)) for label in labels]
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
        .mark_circle(color=TEST, opacity=0.6, aria=False)
        .encode(x="actual:Q", y="predicted:Q", tooltip=["actual:Q", "predicted:Q"]),
        over("perfect")
        .mark_line(color="#868e96", strokeDash=[4, 3], aria=False)
        .encode(x="at:Q", y="at:Q"),
    )


def predicted_against_actual(run: Run) -> Spec:
    problem = run.problem
    rows = problem.test_rows[:MOST_POINTS]
    actual, predicted = problem.targets[rows, 0], run.predict(problem.inputs[rows])[:, 0].copy()
    span = (float(min(actual.min(), predicted.min())), float(max(actual.max(), predicted.max())))
    name = problem.source.outputs[0]
    return with_data(
        with_axes(_scatter_spec(), x=(f"Actual {name}", span), y=(f"Predicted {name}", span)),
        rows={"actual": actual, "predicted": predicted},
        perfect={"at": span},
    )


def weight_tables(run: Run) -> list[str]:
    network, names = run.network, node_names(run)
    tables = []
    for layer in range(1, len(network.sizes)):
        nodes = range(network.sizes[layer])
        sources = range(BIAS if network.wiring.has_bias[layer] else 0, network.sizes[layer - 1])
        lines = [
            [
                "Bias" if source == BIAS else plain(names[layer - 1, source]),
                *(fixed(network.weight(Link(layer, source, node)), 4) for node in nodes),
            ]
            for source in sources
        ]
        tables.append(
            table(["From ↓, to →", *(plain(names[layer, node]) for node in nodes)], lines)
        )
    return tables


def map_table(run: Run, focus: Focus, size: int = 5) -> str:
    points = grid(run.problem, focus, size)
    values = run.network.activations(run.problem.encode(points), [focus.node]).reshape(size, size)
    x, y = focus.axes[0], focus.axes[-1]
    axes = run.problem.source.axes
    lines = [
        [
            amount(points[row * size, y]) if x != y else "",
            *(fixed(value, 2) for value in values[row]),
        ]
        for row in range(size if x != y else 1)
    ]
    corner = f"{plain(axes[y].name)} ↓, " * (x != y) + f"{plain(axes[x].name)} →"
    return table([corner, *map(amount, points[:size, x].tolist())], lines)


def history_table(run: Run) -> str:
    past = run.curve.until(run.epoch).thinned(12)
    scores = zip(past.epochs.tolist(), past.scores.tolist(), strict=True)
    return table(
        readout_labels(run), [readout(run, epoch, type(run.scores)(*row)) for epoch, row in scores]
    )
