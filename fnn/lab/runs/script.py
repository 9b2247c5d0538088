"""A trained network as a script that needs only NumPy."""

import inspect
import pprint

import numpy as np

from fnn.core.activations import ACTIVATIONS
from fnn.data.columns import in_node_order
from fnn.data.features import FEATURES, PLAIN
from fnn.lab.runs.answers import class_names, probabilities
from fnn.lab.runs.run import Run

_SCRIPT = '''"""A trained network. A row is a list or a dict, with a value for each of INPUTS."""

import numpy as np

{constants}


def hidden_activation(total):
    return {hidden}


def output_activation(total):
    return {output}


def input_nodes(row):
    """The numbers, and then a 0 or 1 for each value of each text column."""
    cells = row if isinstance(row, dict) else dict(zip(INPUTS, row, strict=True))
    nodes = [float(cells[name]) for name in INPUTS if name not in TEXT_VALUES]
    for name, values in TEXT_VALUES.items():
        known = [value.casefold() for value in values]
        cell = str(cells[name])
        if cell.casefold() not in known:
            raise ValueError(f"{{name}} must be one of {{values}}, not {{cell!r}}.")
        place = values.index(cell) if cell in values else known.index(cell.casefold())
        nodes += [float(each == place) for each in range(len(values))]
    return nodes


def predict(rows):
    """One row of OUTPUTS for each row of INPUTS, both in the data's own units."""
    values = np.array([input_nodes(row) for row in rows])
{features}    values = (values - INPUT_CENTRE) / INPUT_SPREAD
    for weights, biases in zip(WEIGHTS[:-1], BIASES[:-1]):
        values = hidden_activation(values @ np.array(weights) + biases)
    values = output_activation(values @ np.array(WEIGHTS[-1]) + BIASES[-1])
    return values * OUTPUT_SPREAD + OUTPUT_CENTRE
{classes}

if __name__ == "__main__":
    print(dict(zip(INPUTS, EXAMPLE)))
    print({answer})
'''
_CLASSES = '''

{probabilities}

def predict_probabilities(rows):
    """For each row, the probability of each of CLASSES."""
    return probabilities(predict(rows))


def predict_class(rows):
    outputs = predict(rows)
    places = outputs.argmax(axis=1) if len(OUTPUTS) > 1 else 1 * (outputs[:, 0] > CUTOFF)
    return [CLASSES[place] for place in places]
'''


def script(run: Run) -> str:
    network, problem, settings = run.network, run.problem, run.settings
    weights, columns = network.weights, problem.source.columns
    for layer, node in settings.off:
        weights[layer][node] = 0
    biases = network.biases or [None] * len(weights)
    typical = np.array([axis.middle for axis in problem.source.axes])
    constants = {
        "INPUTS": [column.name for column in columns],
        "TEXT_VALUES": {c.name: list(c.values) for c in in_node_order(columns) if c.values},
        "OUTPUTS": list(problem.task.outputs),
        **({"CLASSES": class_names(problem), "CUTOFF": run.cutoff} if problem.task.classes else {}),
        "EXAMPLE": [np.array(column.read(typical)).item() for column in columns],
        "INPUT_CENTRE": problem.scaling.centre.tolist(),
        "INPUT_SPREAD": problem.scaling.spread.tolist(),
        "OUTPUT_CENTRE": problem.target_scaling.centre.tolist(),
        "OUTPUT_SPREAD": problem.target_scaling.spread.tolist(),
        "WEIGHTS": [table.tolist() for table in weights],
        "BIASES": [0.0 if bias is None else bias.tolist() for bias in biases],
    }
    terms = ", ".join(FEATURES[name].code for name in settings.features)
    features = f"    x, y = values.T\n    values = np.column_stack([{terms}])\n"
    classes, answer = "", "dict(zip(OUTPUTS, predict([EXAMPLE])[0].tolist()))"
    if problem.task.classes:
        source = inspect.getsource(probabilities).replace(": Floats", "").replace(" -> Floats", "")
        classes = _CLASSES.format(probabilities=source)
        answer = "dict(zip(CLASSES, predict_probabilities([EXAMPLE])[0].tolist()))"
    return _SCRIPT.format(
        constants="\n".join(
            f"{name} = {pprint.pformat(value, compact=True, sort_dicts=False)}"
            for name, value in constants.items()
        ),
        hidden=ACTIVATIONS[settings.activation].code,
        output=ACTIVATIONS[settings.output_activation].code,
        features="" if settings.features == PLAIN else features,
        classes=classes,
        answer=answer,
    )
