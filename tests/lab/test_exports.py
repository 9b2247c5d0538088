"""Downloads say what the run says, and a table's own words stay mere text in them."""

import csv
import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from fnn.core import activations
from fnn.data.features import FEATURES
from fnn.data.sources import from_frame
from fnn.data.tables import Choice
from fnn.lab.runs import exports
from fnn.lab.runs.run import Run
from fnn.lab.runs.script import script
from fnn.lab.saving.records import run_from, run_record
from fnn.lab.settings import Settings
from tests.support.cases import DAYS, PLAYGROUND, penguins, table_run

AWKWARD = ['=1+1"', "+'''\"\"\"\n1 / 0", "-{constants}\\", "@größe 名", "\t=A1", "long words " * 20]
PREDICT_WITH_EACH = """
import json, runpy, sys
found = []
for file, rows in json.load(sys.stdin):
    script = runpy.run_path(file)
    found.append([script["INPUTS"], script["OUTPUTS"], script["predict"](rows).tolist()])
print(json.dumps([found, "fnn" in sys.modules]))
"""


def awkward_run():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(18, 6)), columns=AWKWARD)
    frame["=class"] = AWKWARD * 3
    return table_run(from_frame("Awkward", frame, Choice(tuple(AWKWARD), "=class", True))).at(3)


def varied_runs():
    base = Settings().changed(**PLAYGROUND).changed(dataset="blobs", learning_rate=0.01)
    changes = [
        *({"activation": name} for name in activations.HIDDEN),
        *({"output_activation": name} for name in activations.OUTPUT),
        {"features": list(FEATURES)},
        {"features": ["y", "x"], "scale": False},
        {"activation": "sigmoid", "off": [(1, 0), (2, 1)]},
        {"hidden": [], "bias": "none"},
        {"dataset": "hills", "bias": "output"},
    ]
    runs = [Run.begin(base.changed(**values)) for values in changes]
    return [run.at(3) for run in (*runs, table_run(DAYS), table_run(penguins()), awkward_run())]


def cells(download):
    return list(csv.reader(io.StringIO(b"".join(download).decode("utf-8-sig"), newline="")))


def test_the_script_predicts_as_the_network_does_in_a_clean_process(tmp_path):
    runs, jobs = varied_runs(), []
    for number, run in enumerate(runs):
        file = tmp_path / f"network_{number}.py"
        file.write_text(script(run), encoding="utf-8")
        jobs.append([str(file), run.problem.inputs[:30].tolist()])
    command = [sys.executable, "-I", "-c", PREDICT_WITH_EACH]
    printed = subprocess.check_output(command, input=json.dumps(jobs), text=True, cwd=tmp_path)
    found, loaded_fnn = json.loads(printed)
    assert not loaded_fnn
    for run, (inputs, outputs, predicted) in zip(runs, found, strict=True):
        assert inputs == [axis.name for axis in run.problem.source.axes]
        assert outputs == list(run.problem.task.outputs)
        expected = run.predict(run.problem.inputs[:30])
        np.testing.assert_allclose(predicted, expected, rtol=0, atol=1e-9)


def test_the_script_prints_an_example_when_it_is_run(tmp_path):
    file = tmp_path / "network.py"
    file.write_text(script(table_run(penguins())), encoding="utf-8")
    printed = subprocess.check_output([sys.executable, "-I", file], text=True)
    assert "body_mass_g" in printed
    assert "Gentoo" in printed


@pytest.mark.parametrize("export", [exports.predictions_table, exports.weights_table])
def test_a_download_never_holds_a_formula(export):
    found = pd.Series([cell for row in cells(export(awkward_run())) for cell in row])
    texts = found[pd.to_numeric(found, errors="coerce").isna()]
    assert f"'{AWKWARD[0]}" in texts.tolist()
    assert not texts.str.match(r"\s*[=+@-]").any()


def test_the_tables_hold_the_runs_own_numbers():
    run = table_run(penguins()).at(30).at(12)
    history, predictions, weights = (
        pd.read_csv(io.BytesIO(b"".join(export(run))))
        for export in (exports.history_table, exports.predictions_table, exports.weights_table)
    )
    assert history.iloc[-1].tolist() == pytest.approx([12, *run.scores], rel=1e-12)
    assert weights["weight"].tolist() == pytest.approx(run.state.weights, rel=1e-12)
    test = predictions[predictions["split"] == "test"]
    assert (test["class"] == test["predicted class"]).mean() == run.scores.test_accuracy
    assert len(predictions) == 342


def test_a_history_that_was_thinned_for_storage_is_downloaded_whole():
    run = (
        Run.begin(Settings().changed(dataset="xor", hidden=[2])).at(900).changed(l2=0.001).at(2000)
    )
    restored = run_from(run_record(run, history_rows=100), {})
    assert len(restored.history.epochs) < 110
    assert cells(exports.history_table(restored)) == cells(exports.history_table(run))
    assert len(cells(exports.history_table(run))) == 1 + 2001
