"""What a student can take away: tables for a spreadsheet, and a script that needs only NumPy."""

import csv
import io
import pprint
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from fnn.core.activations import ACTIVATIONS
from fnn.core.checks import Integers
from fnn.core.reading import winners
from fnn.data.features import FEATURES, PLAIN
from fnn.lab.runs.names import node_names
from fnn.lab.runs.run import Run

ROWS_AT_ONCE = 500  # as Python objects, rows take many times the room of their file

_SCRIPT = '''"""A trained network. Call predict(rows), with a value in each row for each input."""

import numpy as np

{constants}


def hidden_activation(total):
    return {hidden}


def output_activation(total):
    return {output}


def predict(rows):
    """One row of OUTPUTS for each row of INPUTS, both in the data's own units."""
    values = np.atleast_2d(np.array(rows, dtype=float))
{features}    values = (values - INPUT_CENTRE) / INPUT_SPREAD
    for weights, biases in zip(WEIGHTS[:-1], BIASES[:-1]):
        values = hidden_activation(values @ np.array(weights) + biases)
    values = output_activation(values @ np.array(WEIGHTS[-1]) + BIASES[-1])
    return values * OUTPUT_SPREAD + OUTPUT_CENTRE


if __name__ == "__main__":
    print(dict(zip(INPUTS, EXAMPLE)))
    print(dict(zip(OUTPUTS, predict([EXAMPLE])[0].tolist())))
'''


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte order mark, which Excel needs, and no text that a spreadsheet would run."""
    content = io.BytesIO()
    out = io.TextIOWrapper(content, "utf-8-sig", newline="", write_through=True)
    writer = csv.writer(out)
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)
    return content.getvalue()


def _inert(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def history_table(run: Run) -> bytes:
    past, names = run.with_whole_history().past, run.problem.task.score_names
    rows = zip(past.epochs.tolist(), *past.scores.T[: len(names)].tolist(), strict=True)
    return to_csv(["epoch", *names], rows)


def predictions_table(run: Run) -> bytes:
    problem, source, task = run.problem, run.problem.source, run.problem.task
    header = ["row", "split", *(axis.name for axis in source.axes)]
    header += [f"{role}: {name}" for role in ("target", "output") for name in task.outputs]
    header += ["class", "predicted class"] if task.classes else []

    def lines(split: str, rows: Integers) -> Iterator[list[object]]:
        outputs = run.predict(problem.inputs[rows])
        numbers = np.hstack([problem.inputs[rows], problem.targets[rows], outputs])
        for row, values, answer in zip(rows, numbers.tolist(), winners(outputs), strict=True):
            classes = (problem.classes[row], answer) if task.classes else ()
            yield [problem.row_number(row), split, *values, *map(task.class_name, classes)]

    splits = {"training": np.sort(problem.training_rows), "test": np.sort(problem.test_rows)}
    blocks = (
        lines(split, rows[first : first + ROWS_AT_ONCE])
        for split, rows in splits.items()
        for first in range(0, len(rows), ROWS_AT_ONCE)
    )
    return to_csv(header, chain.from_iterable(blocks))


def weights_table(run: Run) -> bytes:
    names = node_names(run)
    rows = [
        [
            link.layer,
            names[link.sender] if link.sender else "bias",
            names[link.receiver],
            run.network.weight(link),
        ]
        for link in run.network.links
    ]
    return to_csv(["into layer", "from", "to", "weight"], rows)


def script(run: Run) -> str:
    network, problem, settings = run.network, run.problem, run.settings
    weights = network.weights
    for layer, node in settings.off:
        weights[layer][node] = 0
    biases = network.biases or [None] * len(weights)
    constants = {
        "INPUTS": [axis.name for axis in problem.source.axes],
        "OUTPUTS": list(problem.task.outputs),
        "EXAMPLE": [axis.middle for axis in problem.source.axes],
        "INPUT_CENTRE": problem.scaling.centre.tolist(),
        "INPUT_SPREAD": problem.scaling.spread.tolist(),
        "OUTPUT_CENTRE": problem.target_scaling.centre.tolist(),
        "OUTPUT_SPREAD": problem.target_scaling.spread.tolist(),
        "WEIGHTS": [table.tolist() for table in weights],
        "BIASES": [0.0 if bias is None else bias.tolist() for bias in biases],
    }
    terms = ", ".join(FEATURES[name].code for name in settings.features)
    features = f"    x, y = values.T\n    values = np.column_stack([{terms}])\n"
    return _SCRIPT.format(
        constants="\n".join(
            f"{name} = {pprint.pformat(value, compact=True)}" for name, value in constants.items()
        ),
        hidden=ACTIVATIONS[settings.activation].code,
        output=ACTIVATIONS[settings.output_activation].code,
        features="" if settings.features == PLAIN else features,
    )
