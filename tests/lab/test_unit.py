"""The mathematics of the perceptron, the error surface, screening and digits, against others'."""

import numpy as np
import pytest
from PIL import Image
from sklearn import metrics
from sklearn.linear_model import Perceptron

import fnn
from fnn.data import pictures
from fnn.data.sources import from_frame
from fnn.data.spelling import percent
from fnn.data.tables import Choice
from fnn.lab.exercises.goals import MEASURES, Goal
from fnn.lab.exercises.trials import Trial
from fnn.lab.runs import screening, slopes
from fnn.lab.runs.evidence import shifted_accuracy
from fnn.lab.runs.run import Run
from fnn.lab.runs.setups import lesson_defaults, staged
from fnn.lab.saving import records
from fnn.lab.settings import Settings
from fnn.views import rates
from fnn.views.live import fit, roc, slope, surface
from fnn.views.scene import Scene
from tests.support.cases import PATIENTS, assert_same, table_run
from tests.support.courses import ROOT

LINE = Settings().changed(dataset="line", batch_size=10, by_step=True)


def begun(**setup):
    return Run.begin(lesson_defaults(setup))


def mark(view, run, name):
    return next(each for each in view.marks(Scene.at_rest(run)) if each.name == name)


@pytest.mark.parametrize("dataset", ["two_sides", "xor_clouds"])
def test_the_perceptron_is_scikit_learns_row_by_row(dataset):
    run = begun(
        dataset=dataset, rows=40, output_activation="step", start_weights="zero", by_step=True
    )
    inputs, targets = run.problem.training.rows
    theirs = Perceptron(eta0=0.5, shuffle=False, max_iter=7, tol=None).fit(inputs, targets[:, 0])
    ours = run.at(7 * len(inputs)).network.values
    np.testing.assert_allclose(ours, [*theirs.intercept_, *theirs.coef_[0]], atol=1e-12)


@pytest.mark.parametrize("optimiser", ["sgd", "adam"])
def test_steps_add_up_to_epochs(optimiser):
    settings = Settings().changed(dataset="circle", rows=46, batch_size=5, optimiser=optimiser)
    steps, epochs = Run.begin(settings.changed(by_step=True)).at(15), Run.begin(settings).at(3)
    np.testing.assert_allclose(steps.state.weights, epochs.state.weights, rtol=1e-12)


def test_the_straight_line_diverges_just_past_its_limit():
    x = LINE.source.inputs[:, 0]
    limit = 2 / np.linalg.eigvalsh([[np.mean(x * x), x.mean()], [x.mean(), 1]]).max()
    below, above = (
        Run.begin(LINE.changed(learning_rate=limit * times)) for times in (0.999, 1.001)
    )
    assert limit == pytest.approx(0.587, abs=5e-4)  # as the lesson says
    assert below.at(5000).scores.training_error < 0.06
    assert above.at(5000).scores.training_error > 1000


@pytest.mark.parametrize("settings", [LINE, Settings().changed(dataset="xor", hidden=[2], rows=8)])
def test_the_surface_has_the_cores_errors_and_the_runs_own_path(settings):
    run = Run.begin(settings).at(4).changed(learning_rate=0.1).at(9)
    scene = Scene.at_rest(run)
    heights, (across, up), far = surface.heights(scene), surface.links(scene), surface.reach(scene)
    assert heights[0, -1] == pytest.approx(run.edited({across: far, up: far}).scores.training_error)
    assert heights[-1, -1] == pytest.approx(
        run.edited({across: far, up: -far}).scores.training_error
    )
    path = mark(surface.VIEW, run, "path")
    assert path.y[0, 0].tolist() == [run.at(epoch).network.weight(up) for epoch in range(10)]


def test_a_path_that_leaves_the_surface_is_said_to():
    run = Run.begin(LINE.changed(learning_rate=1)).at(6)
    assert "Off the picture" in mark(surface.VIEW, run, "heading").words[0][0]


def test_the_tangent_and_the_step_are_the_true_ones():
    run = Run.begin(LINE.changed(bias="none", learning_rate=0.1))
    tangent, step = mark(slope.VIEW, run, "tangent"), mark(slope.VIEW, run, "step")
    nudged = slopes.errors_at(run, run.state.weights + np.array([[0, -1e-6], [0, 1e-6]]))
    assert np.diff(tangent.y) / np.diff(tangent.x) == pytest.approx(np.diff(nudged)[0] / 2e-6)
    after = run.at(1)
    assert (step.x.flat[-1], step.y.flat[-1]) == pytest.approx(
        (after.state.weights[1], after.scores[0])
    )


def test_the_parts_of_a_curve_add_up_to_it():
    run, x = begun(dataset="wave", hidden=[5]).at(9), np.array([[-4.0], [0.5]])
    whole = fit.parts(Scene.at_rest(run), x).sum(axis=1)[0] + run.network.biases[-1]
    np.testing.assert_allclose(whole, run.predict(x)[:, 0])


def test_a_typed_start_outlasts_a_change_of_optimiser():
    run = staged(LINE, {"weights": [[[-3]]], "biases": [[2]]}).at(5)
    assert run.changed(optimiser="momentum").state.weights.tolist() == [2, -3]


def hearts(inputs=2, seed=0, **more):
    frame = fnn.read_table(ROOT / "pages/heart_traces.csv")
    table = from_frame("Hearts", frame, Choice(tuple(frame)[:inputs], "pathologic", True))
    return table_run(table, hidden=[4], loss="cross_entropy", training_share=0.6, seed=seed, **more)


@pytest.mark.lessons("Screening")
@pytest.mark.parametrize("threshold", [0.1, 0.5])
def test_the_roc_curve_and_the_rates_are_scikit_learns(threshold):
    run = hearts(validation_share=0.2).at(30).changed(threshold=threshold)
    problem, scores = run.problem, run.test_outputs[:, 0]
    truth, said = problem.classes[problem.test_rows] == 0, scores > threshold
    theirs = metrics.roc_curve(truth, scores, drop_intermediate=False)[:2]
    np.testing.assert_allclose(screening.roc_curve(truth, scores), theirs)
    assert [
        MEASURES[name](run)
        for name in ("auc", "sensitivity", "specificity", "predictive_value", "accuracy")
    ] == pytest.approx(
        [
            metrics.roc_auc_score(truth, scores),
            100 * metrics.recall_score(truth, said),
            100 * metrics.recall_score(~truth, ~said),
            100 * metrics.precision_score(truth, said),
            100 * metrics.accuracy_score(truth, said),
        ]
    )
    splits = problem.training_rows, problem.validation_rows, problem.test_rows
    assert sorted(np.concatenate(splits)) == list(range(2113))
    assert [np.sum(problem.classes[rows] == 0) for rows in splits] == [105, 35, 35]


@pytest.mark.lessons("Screening")
@pytest.mark.parametrize(
    ("inputs", "figures"), [(2, (96, 59, 96, 88, 89)), (5, (97, 75, 98, 96, 93))]
)
def test_screening_reaches_its_figures_over_seeds(inputs, figures):
    def figures_of(run):
        low = run.changed(threshold=0.1)
        found = [MEASURES[name](run) for name in ("accuracy", "sensitivity", "auc")]
        return [
            *found[:2],
            100 * found[2],
            MEASURES["sensitivity"](low),
            MEASURES["specificity"](low),
        ]

    found = np.median([figures_of(hearts(inputs, seed).at(100)) for seed in range(20)], axis=0)
    assert found == pytest.approx(figures, abs=2.5)


def test_a_weighted_row_counts_as_so_many_copies():
    run = begun(dataset="and", rows=40, batch_size=20, rare_weight=3)
    inputs, targets = run.problem.training.rows
    rows = np.repeat(np.arange(20), np.where(targets[:, 0], 3, 1))
    copies = fnn.Dataset(inputs[rows], targets[rows])
    theirs = fnn.train(run.network, copies, 1, 0.5 * len(rows) / 20, len(rows))
    np.testing.assert_allclose(run.at(1).state.weights, theirs.values)


def test_a_split_with_no_positive_row_says_so_and_the_rare_class_may_be_the_off_one():
    frame = PATIENTS.assign(outcome=["death"] + ["life"] * 9)
    run = table_run(from_frame("Rare", frame, Choice(("age",), "outcome", True))).changed(
        threshold=0.1
    )
    assert run.cutoff == 0.9
    assert "No test row is of the rare class, **death**" in rates.rare_class(run)
    assert "not defined" in rates.rates(run)
    assert "No ROC curve" in mark(roc.VIEW, run, "heading").words[0][0]
    assert "not defined" in Goal({"sensitivity": 0.5}).unmet(run)[0]


@pytest.mark.parametrize(("hidden", "figures"), [([], (90, 64, 23)), ([16], (92, 65, 24))])
def test_digits_reach_their_figures_over_seeds(hidden, figures):
    runs = [begun(dataset="digits", hidden=hidden, seed=seed).at(20) for seed in range(5)]
    found = [[100 * shifted_accuracy(run.changed(shift=by)) for by in range(3)] for run in runs]
    assert np.median(found, axis=0) == pytest.approx(figures, abs=2)


def test_runs_on_pictures_share_their_rows_and_are_saved_without_them():
    first, second = (begun(dataset="digits", hidden=[16], seed=seed).at(1) for seed in (1, 2))
    assert np.may_share_memory(first.problem.training.inputs, second.problem.training.inputs)
    problem = first.problem
    np.testing.assert_array_equal(problem.test.inputs, problem.inputs[problem.test_rows])
    assert_same(records.run_from(records.run_record(first), {}), first)


def test_a_drawing_is_the_same_wherever_and_however_small_it_is_made():
    seven = np.array([(0, 0), (0.7, 0), (0.3, 1)])
    large, small = (pictures.from_strokes([stroke], 14) for stroke in (seven, 0.1 * seven + 0.8))
    np.testing.assert_allclose(large, small, atol=0.1)
    assert pictures.from_strokes([[(0.5, 0.5)]], 14).any()


def test_an_instructors_sheet_is_read_saved_or_refused(tmp_path):
    sheet = np.hstack([np.eye(3)] * 5 + [np.ones((3, 3))] * 5) * 255
    Image.fromarray(sheet.astype(np.uint8)).save(file := tmp_path / "shapes.png")
    table = pictures.from_sheet("Shapes", file, 3, ("line", "block"))
    assert (table.inputs[:].sum(axis=1) == table.targets[:] @ [3, 9]).all()
    assert records.table_from(records.table_record(table), table.fingerprint).picture_side == 3
    with pytest.raises(ValueError, match="not equally many tiles of 4 × 4"):
        pictures.from_sheet("Shapes", file, 4, ("line", "block"))


@pytest.mark.parametrize(("usually", "holds"), [(0.6, True), (1, False), (0.2, False)])
def test_a_claim_about_what_is_usual_is_tried_over_seeds(usually, holds):
    xor = Settings().changed(dataset="xor", hidden=[2], seed=1, epochs=50)
    assert (not Trial("", xor, {}, Goal({"error_below": 0.01}), usually).shortfalls()) == holds


def test_a_goal_that_is_only_just_missed_says_so():
    run = Run.begin(Settings())
    (words,) = Goal({"accuracy": run.scores.test_accuracy + 1e-6}).unmet(run)
    assert words.endswith(f"(now just under {percent(run.scores.test_accuracy)})")
