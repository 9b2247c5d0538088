import base64
import io
import re

import numpy as np
import pytest
from driver import (
    FILES,
    bench,
    choose,
    data,
    dot,
    epoch,
    named,
    press,
    ran,
    specs,
    text,
    visit,
    weights,
)
from PIL import Image
from streamlit.testing.v1 import AppTest

import fnn
from fnn.lab.names import link_id
from fnn.views.palette import STEPS

WITH_FIGURE = [page for page in FILES if page not in ("Start", "Backprop", "My_Work")]


def test_the_stable_addresses_exist():
    assert list(FILES) == [
        *("Start", "AND", "XOR", "Quadrants", "Octants", "Backprop", "Weights_by_Hand"),
        *("Playground", "Overfitting", "Many_Starts", "Your_Data", "My_Work"),
    ]


@pytest.mark.parametrize("page", WITH_FIGURE)
def test_step_and_reset_show_in_the_graph_and_the_curves(page):
    app = visit(page)
    assert 3 <= len(app.session_state["page"].exercises) <= 5
    before = weights(app)
    press(app, "Step")
    run = bench(app).run
    assert epoch(app) == 1
    assert weights(app) != before
    expected = {link_id(link): run.network.weight(link) for link in run.network.links}
    assert weights(app) == pytest.approx(expected, abs=5.1e-5)
    errors = data(app, "errors")
    assert errors.epoch.tolist() == [0, 1]
    assert errors.Training[1] == fnn.mean_squared_error(run.network, run.problem.training)
    assert errors.Test[1] == fnn.mean_squared_error(run.network, run.problem.test)

    press(app, "Same weights again")
    assert (epoch(app), weights(app)) == (0, before)
    press(app, "Reset")
    assert epoch(app) == 0
    assert bench(app).run.settings.seed != run.settings.seed


@pytest.mark.parametrize("page", WITH_FIGURE)
@pytest.mark.parametrize("panel", ["Worked step", "Test results", "Numbers", "Share and download"])
def test_every_closer_look_opens(page, panel):
    app = visit(page)
    before = len(text(app))
    choose(app.pills, "Look closer", panel)
    assert len(text(app)) > before


@pytest.mark.parametrize("page", ["AND", "XOR", "Quadrants", "Octants"])
def test_the_first_lessons_unfold_in_5_to_15_seconds_and_every_control_has_help(page):
    app = visit(page)
    settings = bench(app).run.settings
    assert 5 <= settings.epochs / settings.speed <= 15
    side = app.sidebar
    controls = [*side.button, *side.selectbox, *side.number_input, *side.select_slider]
    assert all(control.help for control in controls)
    assert len(controls) <= 15


def test_run_n_is_exact_and_equals_stepping():
    stepped = visit("AND")
    for _ in range(3):
        press(stepped, "Step")
    jumped = visit("AND")
    choose(jumped.number_input, "Epochs to run", 3)
    press(jumped, "Run 3 epochs")
    assert epoch(jumped) == 3
    assert (bench(jumped).run.state.weights == bench(stepped).run.state.weights).all()


def test_start_and_stop_set_the_state_and_do_not_toggle_it():
    app = visit("XOR", speed="max")
    for label, playing in [("Start", True), ("Start", True), ("Stop", False), ("Stop", False)]:
        press(app, label)
        assert bool(bench(app).take) is playing
    assert epoch(app) > 0
    assert weights(app) == weights(visit("XOR", epoch=epoch(app)))


def test_the_map_is_the_selected_nodes_activation_under_the_training_points():
    app = visit("Quadrants", epoch=100)
    choose(app.selectbox, "Node on the map", (2, 1))
    run = bench(app).run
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
        assert ("dashed" in re.search(f'id="{name}".*', dot(app))[0]) == (weight < 0)


def test_a_rate_applies_mid_run_and_a_shape_restarts_and_says_so():
    app = visit("XOR", epoch=5)
    choose(app.select_slider, "Learning rate", 0.1)
    assert epoch(app) == 5
    assert data(app, "marks")[["epoch", "label"]].to_numpy().tolist() == [[5, "Learning rate 0.1"]]
    choose(app.selectbox, "Hidden nodes", 3)
    assert epoch(app) == 0
    assert "link-2-2-0" in weights(app)
    assert "starts again" in app.toast[0].value
    assert app.query_params == {"hidden": "3", "learning_rate": "0.1"}


def test_a_link_sets_the_run():
    app = visit("Playground", seed=5, hidden="4,3", dataset="Moons", speed="max", epoch=7)
    run = bench(app).run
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
    assert (bench(app).run.settings, epoch(app)) == (bench(app).defaults, 0)


def test_a_link_does_not_lose_the_students_run():
    app = visit("XOR", visit("AND", visit("XOR", epoch=9)), hidden=4)
    assert epoch(app) == 0
    press(app, "Bring it back")
    assert epoch(app) == 9


def test_each_page_keeps_its_run_and_leaving_stops_it():
    app = visit("AND", epoch=4)
    kept = weights(app)
    press(visit("XOR", app), "Start")
    playing = bench(app)
    visit("AND", app)
    assert (epoch(app), weights(app), playing.take) == (4, kept, None)


def test_rewinding_shows_the_earlier_figure_and_goes_on_from_it():
    app = visit("XOR", epoch=30)
    at_thirty = weights(app)
    choose(app.slider, "Rewind to epoch", 10)
    assert weights(app) == weights(visit("XOR", epoch=10))
    assert (data(app, "errors").epoch.max(), data(app, "future").epoch.max()) == (10, 30)
    choose(app.number_input, "Epochs to run", 20)
    assert weights(press(app, "Run 20 epochs")) == at_thirty


def test_points_fade_with_distance_from_the_slice_and_the_axes_stay_different():
    app = visit("Octants")
    choose(app.slider, "Z", 0.9)
    points, inputs = data(app, "points"), bench(app).run.problem.inputs
    distance = abs(inputs[points.row, 2] - 0.9)
    assert (np.diff(distance) <= 0).all()
    assert points.opacity.is_monotonic_increasing and points.depth.is_monotonic_decreasing
    assert set(points.depth) == {0, 1, 2, 3}
    choose(app.selectbox, "Across", 1)
    assert bench(app).focus.axes == (1, 0)


def test_a_data_point_puts_activations_in_the_graph_and_the_sliders_move_the_ring():
    app = visit("AND", epoch=20)
    ran(named(app.selectbox, "Data point").select_index(2))
    assert data(app, "ring").to_numpy().tolist() == [[0, 0]]
    choose(app.slider, "Input A", 0.9)
    choose(app.slider, "Input B", 0.7)
    assert data(app, "ring").to_numpy().tolist() == [[0.9, 0.7]]
    output = bench(app).run.predict([[0.9, 0.7]])[0, 0]
    assert f'label="{output:.2f}"' in re.search('id="node-1-0".*', dot(app))[0]


def test_in_the_hidden_space_a_line_comes_to_separate_xor():
    def is_separated(app):
        choose(app.toggle, "Show the hidden space", True)
        points, line = data(app, "points"), data(app, "borders").iloc[0]
        side = (line.x2 - line.x) * (points.y - line.y) > (line.y2 - line.y) * (points.x - line.x)
        return (side == (points.Target == "1")).nunique() == 1

    assert not is_separated(visit("XOR"))
    assert is_separated(visit("XOR", epoch=50))


def test_xor_without_a_hidden_layer_is_one_click_and_is_diagnosed():
    app = press(press(visit("XOR"), "No hidden layer"), "Run 50 epochs")
    assert set(weights(app)) == {"bias-1-0", "link-1-0-0", "link-1-1-0"}
    assert "hidden layer" in app.info[0].value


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
    source = f"from fnn.ui import lesson\nlesson.start('T')\n{call}"
    app = AppTest.from_string(source, default_timeout=120).run()
    assert not app.exception
    assert choice in app.error[0].value.replace("\\", "")


def test_lesson_defaults_bring_back_the_weights_that_a_page_gives():
    source = "from fnn.ui import lesson\nlesson.start('T')\nlesson.simulation(weights=[[[2], [3]]])"
    app = press(ran(AppTest.from_string(source, default_timeout=120)), "Reset")
    assert weights(press(app, "Lesson defaults"))["link-1-1-0"] == 3
