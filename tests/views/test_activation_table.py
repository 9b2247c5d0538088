"""Each row of the table of activations says one thing, wherever it is used.

The gradients of each row are checked against finite differences in tests/core/test_gradients.py.
"""

import math
import re

import numpy as np
import pytest

from fnn.core.activations import ACTIVATIONS, HIDDEN, OUTPUT
from fnn.lab.runs.names import node_names
from fnn.lab.runs.run import Run
from fnn.lab.runs.script import script as exported
from fnn.lab.runs.worked_step import worked_step
from fnn.lab.settings import Settings
from fnn.views.walk import phases
from fnn.views.wording import Wording

BASE = {"dataset": "blobs", "hidden": [6, 3], "scale": True, "seed": 3, "start_weights": "unit"}
EVERY_ROW = [{"activation": name} for name in HIDDEN] + [
    {"output_activation": name} for name in OUTPUT
]


def value(formula):
    return eval(formula, vars(math).copy())


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_the_slope_is_the_functions_and_the_colours_cover_what_levels_off(name):
    row = ACTIVATIONS[name]
    for total in (-2.1, -0.3, 0.4, 1.7):
        rise = (row.function(total + 1e-6) - row.function(total - 1e-6)) / 2e-6
        assert row.slope(row.function(total)) == pytest.approx(rise, abs=1e-6)
    if row.hidden:
        assert (
            [row.function(-50), row.function(50)] == pytest.approx(row.colours)
        ) == row.levels_off


@pytest.mark.parametrize(
    ("settings", "rows"),
    [
        *((BASE | values, [2]) for values in EVERY_ROW),
        ({"dataset": "xor_bias_unit", "hidden": [2], "learning_rate": 4}, [0, 1, 2, 3]),
        (BASE | {"off": [(1, 0)], "loss": "cross_entropy"}, [5]),
    ],
    ids=str,
)
def test_the_terms_of_a_worked_step_add_up_to_the_results_shown(settings, rows):
    run = Run.begin(Settings().changed(**settings))
    words = Wording(run.network, node_names(run), decimals=6)
    said = "\n".join(phase.text for phase in phases(worked_step(run, rows), words, 0))
    said = said.replace("**", "").replace("−", "-").replace("×", "*")
    sums = re.findall(
        r"(?:total input|share|delta|activation) = (.*) = ([-\d.]+)\s*$", said, re.MULTILINE
    )
    sums = [
        (terms.rpartition(" = ")[2], result) for terms, result in sums if terms != "switched off"
    ]
    changes = re.findall(r"→ .*? \| (\S+) \| (.*?) \| (\S+) [▲▼=] \| (\S+) \|", said)
    assert len(sums) >= 4 * len(run.first.hidden_nodes)
    assert len(changes) == len(run.first.links)
    for terms, result in sums:
        assert value(terms) == pytest.approx(float(result), abs=2e-5)
    for old, terms, change, new in changes:
        assert value(terms) == pytest.approx(float(change), abs=1e-5)
        assert float(old) + float(change) == pytest.approx(float(new), abs=2e-6)


@pytest.mark.parametrize("values", EVERY_ROW, ids=str)
def test_the_exported_script_computes_it(values):
    run, script = Run.begin(Settings().changed(**BASE, **values)), {"__name__": "exported"}
    exec(exported(run), script)
    inputs = run.problem.inputs
    np.testing.assert_allclose(script["predict"](inputs), run.predict(inputs), rtol=0, atol=1e-9)
