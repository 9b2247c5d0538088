import base64
import io
import re
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from PIL import Image

from fnn.core.checks import InputError
from fnn.views.data_points import shown_rows
from fnn.views.palette import STEPS
from fnn.views.readout import readout
from tests.support.cases import assert_same
from tests.support.driver import (
    assert_step_and_reset_show,
    choose,
    data,
    dot,
    epoch,
    errors,
    lone_page,
    named,
    page_work,
    press,
    ran,
    specs,
    text,
    visit,
    weights,
)


@pytest.mark.parametrize("page", ["Quadrants", "Weights_by_Hand", "Your_Data"])
def test_step_and_reset_show_in_the_graph_and_the_curves(page):
    assert_step_and_reset_show(visit(page))


def closer_look(app, panel):
    return text(choose(app.pills, "Look closer", panel)).replace("−", "-")


RUNS = {
    "truth table": ("AND", {}),
    "classes": ("Playground", {"dataset": "blobs", "output_activation": "softmax"}),
    "number": ("Playground", {"dataset": "hills"}),
    "table": ("Your_Data", {}),
}


@pytest.mark.parametrize("case", RUNS)
def test_each_closer_look_shows_the_runs_own_numbers(case):
    page, link = RUNS[case]
    app = visit(page, epoch=3, **link)
    run = page_work(app).run
    problem, row = run.problem, int(shown_rows(run)[0])

    output = run.network.predict(problem.encode(problem.inputs[[row]]))[0, 0]
    equation = closer_look(app, "Worked step").partition("The node on the map")[2]
    assert float(re.search(r"activation = .* = \*\*(\S+)\*\*", equation)[1]) == pytest.approx(
        output, abs=6e-5
    )

    said = closer_look(app, "Test results")
    assert (
        f"{len(problem.training)} rows train the network, and {len(problem.test)} test it" in said
    )
    assert f"**{list(readout(run, 3, run.scores).values())[-1]}**" in said

    said = closer_look(app, "Numbers")
    assert all(f"{run.network.weight(link):.4f}" in said for link in run.network.links)
    assert f"| 3 | {run.scores.training_error:.4f} |" in said

    closer_look(app, "Share and download")
    shared = dict(parse_qsl(urlsplit(app.code[0].value).query))
    assert urlsplit(app.code[0].value).path == f"/{page}"
    assert_same(page_work(visit(page, **shared)).run, run)
    assert len(app.get("download_button")) == 6


def test_run_n_is_exact_and_equals_stepping():
    stepped = visit("AND")
    for _ in range(3):
        press(stepped, "Step")
    jumped = visit("AND")
    choose(jumped.number_input, "Epochs to run", 3)
    press(jumped, "Run 3 epochs")
    assert epoch(jumped) == 3
    assert (page_work(jumped).run.state.weights == page_work(stepped).run.state.weights).all()


def test_start_and_stop_set_the_state_and_do_not_toggle_it():
    app = visit("XOR", speed="max")
    for label, playing in [("Start", True), ("Start", True), ("Stop", False), ("Stop", False)]:
        press(app, label)
        assert bool(page_work(app).playback.play) is playing
    assert epoch(app) > 0
    assert weights(app) == weights(visit("XOR", epoch=epoch(app)))


def test_the_map_is_the_selected_nodes_activation_under_the_training_points():
    app = visit("Quadrants", epoch=100)
    choose(app.selectbox, "Node on the map", (2, 1))
    run = page_work(app).run
    png = base64.b64decode(data(app, "map").url[0].split(",")[1])
    shades = np.array(Image.open(io.BytesIO(png))) / STEPS
    corners = run.predict([[0, 1], [1, 1], [0, 0], [1, 0]])[:, 1]
    assert shades[[0, 0, -1, -1], [0, -1, 0, -1]] == pytest.approx(corners, abs=0.01)
    assert corners.argmax() == 3
    points = data(app, "points")
    assert sorted(points.x) == sorted(run.problem.training.inputs[:, 0])
    assert points.groupby("Target")[["shape", "colour"]].first().nunique().tolist() == [4, 4]


def test_training_changes_the_charts_data_but_not_their_specs():
    app = visit("Quadrants")
    before = specs(app)
    press(app, "Run 400 epochs")
    assert specs(app) == before


def test_negative_links_are_dashed():
    app = visit("XOR")
    for name, weight in weights(app).items():
        assert ("dashed" in re.search(f'.*id="{name}".*', dot(app))[0]) == (weight < 0)


def test_a_rate_applies_mid_run_and_a_shape_restarts_and_says_so():
    app = visit("XOR", epoch=5)
    choose(app.select_slider, "Learning rate", 0.1)
    assert epoch(app) == 5
    assert data(app, "events")[["x", "label"]].to_numpy().tolist() == [[5, "Learning rate 0.1"]]
    choose(app.selectbox, "Hidden nodes", 3)
    assert epoch(app) == 0
    assert "link-2-2-0" in weights(app)
    assert "starts again" in text(app)
    assert app.query_params == {"epoch": "5"}  # as it arrived


def test_a_link_sets_the_run():
    app = visit("Playground", seed=5, hidden="4,3", dataset="Moons", speed="max", epoch=7)
    run = page_work(app).run
    assert (run.first.sizes, epoch(app)) == ([2, 4, 3, 1], 7)
    assert (run.settings.seed, run.settings.dataset, run.settings.speed) == (5, "moons", "max")
    assert not app.warning


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("seed", "x"),
        ("hidden", "4,99"),
        ("dataset", "![a](b)"),
        ("speed", -1),
        ("epoch", 999999999),
    ],
)
def test_a_wrong_link_value_gets_a_notice_and_the_default(name, value):
    app = visit("XOR", **{name: value})
    assert name in app.warning[0].value
    assert "![" not in app.warning[0].value
    assert (page_work(app).run.settings, epoch(app)) == (page_work(app).defaults, 0)


def test_a_link_does_not_lose_the_students_run():
    app = visit("XOR", visit("AND", visit("XOR", epoch=9)), hidden=4)
    assert epoch(app) == 0
    press(app, "Undo")
    assert epoch(app) == 9


def test_each_page_keeps_its_run_and_leaving_stops_it():
    app = visit("AND", epoch=4)
    kept = weights(app)
    press(visit("XOR", app), "Start")
    playing = page_work(app)
    visit("AND", app)
    assert (epoch(app), weights(app), playing.playback.play) == (4, kept, None)


def test_rewinding_shows_the_earlier_figure_and_goes_on_from_it():
    app = visit("XOR", epoch=30)
    at_thirty = weights(app)
    choose(app.slider, "Rewind to epoch", 10)
    assert weights(app) == weights(visit("XOR", epoch=10))
    assert (errors(app).index.max(), errors(app, "future").index.max()) == (10, 30)
    choose(app.number_input, "Epochs to run", 20)
    assert weights(press(app, "Run 20 epochs")) == at_thirty


def test_points_fade_with_distance_from_the_slice_and_the_axes_stay_different():
    app = visit("Octants")
    choose(app.slider, "Z", 0.9)
    points, inputs = data(app, "points"), page_work(app).run.problem.inputs
    distance = abs(inputs[points.row, 2] - 0.9)
    assert (np.diff(distance) <= 0).all()
    assert points.opacity.is_monotonic_increasing and points.depth.is_monotonic_decreasing
    assert set(points.depth) == {0, 1, 2, 3}
    choose(app.selectbox, "Across", 1)
    assert page_work(app).selection.axes == (1, 0)


def test_a_data_point_puts_activations_in_the_graph_and_the_sliders_move_the_ring():
    app = visit("AND", epoch=20)
    ran(named(app.selectbox, "Data point").select_index(2))
    assert data(app, "ring").to_numpy().tolist() == [[0, 0]]
    choose(app.slider, "Input A", 0.9)
    choose(app.slider, "Input B", 0.7)
    assert data(app, "ring").to_numpy().tolist() == [[0.9, 0.7]]
    output = page_work(app).run.predict([[0.9, 0.7]])[0, 0]
    assert f"label={output:.2f} " in re.search('.*id="node-1-0".*', dot(app))[0]


def test_in_the_hidden_space_a_line_comes_to_separate_xor():
    def is_separated(app):
        choose(app.toggle, "Show the hidden space", True)
        points, ((x, y), (x2, y2)) = (
            data(app, "points"),
            data(app, "borders")[["x", "y"]].to_numpy(),
        )
        side = (x2 - x) * (points.y - y) > (y2 - y) * (points.x - x)
        return (side == (points.Target == "1")).nunique() == 1

    assert not is_separated(visit("XOR"))
    assert is_separated(visit("XOR", epoch=50))


def test_xor_without_a_hidden_layer_is_one_click_and_is_diagnosed():
    app = press(press(visit("XOR"), "No hidden layer"), "Run 50 epochs")
    assert set(weights(app)) == {"bias-1-0", "link-1-0-0", "link-1-1-0"}
    assert "Without a hidden layer" in text(app)
    assert epoch(press(app, "Add a hidden layer")) == 0
    assert errors(press(app, "Run 50 epochs")).Training[50] < 0.01
    assert page_work(press(app, "Undo")).run.settings.hidden == ()


def test_the_start_pages_sums_follow_its_sliders():
    app = choose(visit("Start").slider, "Input B", 1.0)
    assert "(−2) + 3 × 1 + 2 × 1 = 3 " in text(app)
    assert "= **0.9526**" in text(app)


@pytest.mark.parametrize(
    ("call", "choice"),
    [
        ("lesson.simulation(dataset='xorr')", "quadrants"),
        ("lesson.simulation(hiden=[2])", "'hidden'"),
        ("lesson.simulation(controls=['rate'])", "learning_rate"),
        ("lesson.simulaton()", "simulation"),
        ("lesson.question('?', rite='a', wrong={'b': ''})", "right, wrong"),
        ("lesson.challenge(lesson.simulation(), '?', eror_below=1)", "error_below"),
    ],
)
def test_a_typo_in_a_page_names_the_valid_choices(call, choice):
    app = lone_page(call)
    assert not app.exception
    assert choice in app.error[0].value.replace("\\", "")


def test_lesson_defaults_bring_back_the_weights_that_a_page_gives():
    app = press(lone_page("lesson.simulation(weights=[[[2], [3]]])"), "Reset")
    assert weights(press(app, "Lesson defaults"))["link-1-1-0"] == 3


@pytest.mark.parametrize("error", [ValueError, InputError])
def test_a_bug_in_the_library_is_not_blamed_on_the_page(error, monkeypatch):
    def broken(*_):
        raise error("injected")

    monkeypatch.setattr("fnn.views.dot._place", lambda *_, **__: broken())
    app = lone_page("lesson.simulation()")
    assert "injected" in app.exception[0].message
    assert not app.error


def test_a_claim_says_when_it_is_about_another_run():
    assert "another run" not in text(visit("AND", epoch=20))
    assert "a different run from yours: one with seed 1" in text(visit("AND", seed=8, epoch=20))
    app = choose(visit("AND", learning_rate=3, epoch=5).select_slider, "Learning rate", 0.5)
    assert "one with learning rate 0.5" in text(app)
