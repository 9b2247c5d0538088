"""From a table to nodes, splits and scaling, and on to a network that has learnt it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from fnn.data.sources import from_frame, truth_table
from fnn.data.tables import Choice, suggest
from tests.support.cases import DAYS, OUTCOMES, PATIENTS, penguins, table_run


def iris():
    frame = load_iris(as_frame=True).frame
    return from_frame("Iris", frame, suggest(frame))


def labelled(labels):
    frame = pd.DataFrame({"x": np.arange(len(labels), dtype=float), "label": list(labels)})
    return from_frame("Letters", frame, Choice(("x",), "label", True))


def test_a_text_input_gets_a_node_for_each_value_and_two_classes_get_one_output():
    assert OUTCOMES.input_names == ("age", "ward = A", "ward = B", "ward = C")
    assert OUTCOMES.inputs[:2].tolist() == [[23, 1, 0, 0], [35, 0, 1, 0]]
    assert (OUTCOMES.task.off_name, OUTCOMES.task.outputs) == ("home", ("stay",))
    assert OUTCOMES.targets[:, 0].tolist() == (PATIENTS.outcome == "stay").tolist()


def test_several_classes_get_an_output_each():
    assert penguins().task.outputs == ("Adelie", "Chinstrap", "Gentoo")
    assert penguins().targets[:].sum(axis=0).tolist() == [151, 68, 123]
    assert iris().task.outputs == ("target = 0", "target = 1", "target = 2")


def test_only_chosen_columns_drop_a_row_and_rows_keep_their_numbers():
    frame = PATIENTS.assign(age=PATIENTS.age.mask(PATIENTS.index == 1), days=np.nan)
    problem = table_run(from_frame("Gaps", frame, Choice(("age",), "outcome", True))).problem
    assert [problem.row_number(row) for row in range(problem.drawn)] == [1, *range(3, 11)]


@pytest.mark.parametrize("seed", range(3))
def test_the_split_is_stratified_and_uses_each_row_once(seed):
    problem = table_run(penguins(), seed=seed).problem
    assert np.bincount(problem.classes[problem.training_rows]).tolist() == [106, 48, 86]
    assert sorted([*problem.training_rows, *problem.test_rows]) == list(range(342))


def test_scaling_is_fitted_on_the_training_rows_only():
    problem = table_run(DAYS).problem
    for raw, training, test in zip(
        (DAYS.inputs[:], DAYS.targets[:]), problem.training.rows, problem.test.rows, strict=True
    ):
        seen = raw[problem.training_rows]
        assert seen.mean() != pytest.approx(raw.mean())
        np.testing.assert_allclose(training, (seen - seen.mean()) / seen.std())
        np.testing.assert_allclose(test, (raw[problem.test_rows] - seen.mean()) / seen.std())


def test_a_number_is_predicted_in_its_own_units():
    run = table_run(DAYS, learning_rate=0.03).at(100)
    assert run.predict([[25], [65]])[:, 0] == pytest.approx([1, 7], abs=1.5)


def test_a_constant_input_is_scaled_to_zero():
    table = from_frame("Flat", PATIENTS.assign(year=2012.0), Choice(("year",), "outcome", True))
    assert not table_run(table).problem.test.inputs.any()


@pytest.mark.parametrize("labels", ["aabb", "aaab", "aabc", "aaaaaaaaabbbbbbbbbc"])
@pytest.mark.parametrize("share", [0.1, 0.7])
def test_tiny_tables_and_lone_rows_train_on_every_class(labels, share):
    run = table_run(labelled(labels), training_share=share).at(20)
    assert {labels[row] for row in run.problem.training_rows} == set(labels)
    assert np.isfinite(run.past.scores).all()


def test_a_table_of_nothing_but_lone_rows_is_refused():
    with pytest.raises(ValueError, match="no test rows"):
        table_run(labelled("abcd"))


def test_rows_repeated_across_the_split_are_counted():
    frame = pd.concat([PATIENTS.iloc[2:4]] * 10, ignore_index=True)
    table = from_frame("Twins", frame, Choice(("age",), "outcome", True))
    assert table_run(table).problem.repeated_in_test == 6
    assert table_run(OUTCOMES).problem.repeated_in_test == 0


@pytest.mark.parametrize(
    ("rows", "message"), [([(0, 1)], "needs 2 inputs"), ([(0, 1e19, 1)], "“B” holds 1e")]
)
def test_a_faulty_truth_table_is_refused(rows, message):
    with pytest.raises(ValueError, match=message):
        truth_table("Faulty", ["A", "B"], ["Out"], rows)


@pytest.mark.parametrize("table", [penguins(), iris()], ids=["penguins", "iris"])
def test_the_defaults_learn_a_real_table(table):
    runs = [table_run(table, seed=seed).at(100) for seed in range(20)]
    assert np.median([run.scores.test_accuracy for run in runs]) >= 0.93
