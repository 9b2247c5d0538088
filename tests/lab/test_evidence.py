"""Scores beside simpler models, with intervals; inputs that leak; defaults that do not overfit."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import datasets
from sklearn.linear_model import LogisticRegression, Ridge

from fnn.data.sources import from_frame
from fnn.data.tables import suggest
from fnn.lab.runs import evidence
from tests.support.cases import penguins, table_run


def table_of(frame):
    return from_frame("Table", frame, suggest(frame))


def wide(rows=200, classes=False):
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(rows, 20))).add_prefix("c")
    target = 2 * frame.c7 - frame.c12 + random.normal(size=rows)
    for column in range(10):
        frame[f"t{column}"] = random.choice(["u", "v", "w"], rows)
    return frame.assign(target=np.where(target > 0, "up", "down") if classes else target)


TABLES = {
    "penguins": penguins(),
    "cancer": table_of(datasets.load_breast_cancer(as_frame=True).frame),
    "diabetes": table_of(datasets.load_diabetes(as_frame=True).frame),
    "wide number": table_of(wide()),
    "wide class": table_of(wide(classes=True)),
}


def score(problem, outputs):
    if problem.task.classes:
        return evidence.test_score(problem, outputs).value
    targets = problem.targets[problem.test_rows]
    return 1 - np.mean((outputs - targets) ** 2) / targets.var()


def scikit_learn_score(problem):
    targets = problem.classes if problem.task.classes else problem.targets[:, 0]
    model = LogisticRegression(max_iter=1000) if problem.task.classes else Ridge()
    model.fit(problem.training.inputs, targets[problem.training_rows])
    return model.score(problem.test.inputs, targets[problem.test_rows])


@pytest.mark.parametrize("name", TABLES)
def test_the_linear_model_is_scikit_learns_and_the_defaults_keep_up_with_it(name):
    runs = [table_run(TABLES[name], seed=seed).at(100) for seed in range(10)]
    theirs = np.median([scikit_learn_score(run.problem) for run in runs])
    linear = np.median([score(run.problem, run.problem.linear_outputs) for run in runs])
    assert linear == pytest.approx(theirs, abs=0.02)
    assert np.median([score(run.problem, run.test_outputs) for run in runs]) > theirs - 0.03


def test_the_stated_score_is_the_readouts():
    run = table_run(penguins()).at(3)
    assert evidence.test_score(run.problem, run.test_outputs).value == run.scores.test_accuracy
    assert evidence.test_score(run.problem, run.problem.guessed_outputs).value == 45 / 102


def test_intervals_match_scipys():
    theirs = stats.binomtest(9, 10).proportion_ci(method="wilson")
    assert evidence.share_of(9, 10)[1:] == pytest.approx(theirs, abs=1e-6)
    for count in (2, 3, 5, 30):
        values = np.arange(1.0, count + 1)
        mean, _, high = evidence.mean_of(values)
        t = np.log(high / mean) * mean / stats.sem(values)
        assert t == pytest.approx(stats.t.ppf(0.975, count - 1), rel=0.03)


@pytest.mark.parametrize("classes", [False, True])
def test_only_an_input_that_tells_the_target_is_pointed_out(classes):
    frame = wide(classes=classes).sort_values("target")
    assert not evidence.giveaways(table_run(table_of(frame)).problem)
    frame.insert(0, "bill", frame.target.str.upper() if classes else np.exp(frame.target))
    found = evidence.giveaways(table_run(table_of(frame)).problem)
    assert [column.name for column in found] == ["bill"]


def test_the_columns_that_matter_come_first():
    found = evidence.importances(table_run(TABLES["wide number"]).at(100))
    assert [column.name for column in found][:2] == ["c7", "c12"]
