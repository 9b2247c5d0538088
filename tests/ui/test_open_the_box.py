import inspect
import re

import numpy as np
import pytest

from fnn.core import activations, optimisers, propagation, training
from fnn.views.palette import COLOURS, STEPS
from tests.support.courses import SHIPPED
from tests.support.driver import (
    choose,
    dot,
    epoch,
    errors,
    lone_page,
    named,
    page_work,
    press,
    session,
    text,
    visit,
    weights,
)


def whole_walk(app):
    said = []
    for _ in range(6):
        said.append(text(app))
        press(app, "Next")
    return "\n".join(said).replace("−", "-")


# From Matt Mazur (2015), and from Han and Kamber's Data Mining: Concepts and Techniques.
@pytest.mark.lessons("Backprop")
@pytest.mark.parametrize(
    ("example", "figures"),
    [
        ("Mazur", "0.75136507 0.772928465 0.149780716 0.24975114 0.19956143 0.29950229"),
        ("Mazur", "0.35891648 0.51130127 0.408666186 0.561370121"),
        ("Han and Kamber", "0.1312 -0.0087 -0.0065 0.474 0.192 -0.306 -0.508 0.194 -0.261 -0.138"),
    ],
)
def test_the_published_figures_are_on_the_page(example, figures):
    said = whole_walk(choose(visit("Backprop", course=SHIPPED).radio, "Example", example))
    shown = [float(number) for number in re.findall(r"-?\d\.\d+", said)]
    for figure in figures.split():
        assert float(figure) in [round(n, len(figure.partition(".")[2])) for n in shown]


def test_the_graph_picks_out_the_links_in_play():
    def in_play(app):
        return set(re.findall(r'in-play.*id="link-(\d)', dot(app)))

    app = visit("Backprop")
    assert in_play(app) == {"1"}
    assert in_play(press(app, "Next")) == {"2"}
    assert in_play(press(app, "Next")) == set()


def test_the_new_weights_shown_are_those_that_a_step_gives():
    app = press(visit("Backprop"), "Back")
    promised = re.findall(r"\| \*\*(\S+)\*\* \|", text(app).replace("−", "-"))
    press(app, "Train 1 step")
    assert list(map(float, promised)) == list(weights(app).values())
    assert epoch(press(press(app, "Train 100 steps"), "Train 1,000 steps")) == 1101


def test_the_switch_removes_the_outputs_bias_and_the_source_is_shown():
    app = visit("Backprop")
    others = weights(app)
    del others["bias-2-0"]
    assert weights(choose(app.toggle, "Bias into the output", False)) == others
    shown = [code.value for code in app.code]
    steps = propagation.forward, propagation.output_deltas, propagation.backward, propagation.update
    for function in (
        activations.sigmoid,
        activations.sigmoid_slope,
        *steps,
        training.learn,
        optimisers.descend,
    ):
        assert inspect.getsource(function).removeprefix("@compiled\n").strip() in shown


def test_a_link_to_a_published_example_opens_on_its_printed_weights():
    app = visit("Backprop", dataset="mazur", bias="all", learning_rate=0.5, batch_size=1)
    assert "0.5933" in text(app)
    assert weights(press(app, "Reset"))["link-1-0-0"] == 0.15
    readout = "".join(part.value for part in app.html)
    assert "Test" not in readout and "Rows right" not in readout
    assert list(errors(app)) == ["Training"]


def test_the_walk_shows_a_constant_input_as_on_and_names_its_own_button():
    app = visit("Backprop")
    assert COLOURS[STEPS] in re.search('.*id="node-0-2"', dot(app))[0]
    next(radio for radio in app.radio if "no bias" in radio.label).set_value(
        "Yes, just as well"
    ).run()
    assert "Press Train 1,000 steps." in text(press(app, "Record my prediction"))
    assert "What happened: at epoch 1,000" in text(press(app, "Train 1,000 steps"))


def test_a_page_brings_its_own_examples_and_switching_can_be_undone():
    app = lone_page(
        "data = lesson.truth_table('Or', ['a', 'b'], ['y'], [[0, 1, 1]], repeat=False)\n"
        "lesson.setup(dataset='xor_bias_unit', hidden=[2], batch_size=4)\n"
        "mine = lesson.example('Mine', 'A note.', dataset=data, hidden=[], weights=[[[1], [2]]])\n"
        "lesson.walk_through([lesson.example('XOR'), mine])"
    )
    choose(press(app, "Train 100 steps").radio, "Example", "Mine")
    assert "A note." in text(app) and weights(app)["link-1-1-0"] == 2
    assert epoch(press(app, "Undo")) == 100


def test_weights_set_by_hand_earn_ticks_and_training_goes_on_from_them():
    app = visit("Weights_by_Hand")
    seen = [errors(app).Training[0]]
    for label, typed in [
        ("Input A → Output", "4"),
        ("Input B → Output", "4,0"),
        ("Bias of Output", "−6"),
    ]:
        seen.append(errors(choose(app.text_input, label, typed)).Training[0])
    assert len(set(seen)) == 4
    assert re.findall(r"\| (\S+) ✓ \|", text(app)) == ["0.00", "0.12", "0.12", "0.88"]
    assert session(app).work.answers["Weights_by_Hand", "Make AND, with no training."].done
    assert 4 < weights(press(app, "Step"))["link-1-0-0"] < 5


@pytest.mark.parametrize("typed", ["", "abc", "inf", "nan", "1e999", "5000"])
def test_a_bad_weight_is_refused_and_the_old_one_stays(typed):
    app = visit("Weights_by_Hand")
    choose(app.text_input, "Bias of Output", "2")
    choose(app.text_input, "Bias of Output", typed)
    assert "The old value stays" in app.error[0].value
    assert (weights(app)["bias-1-0"], named(app.text_input, "Bias of Output").value) == (2, "2")


def test_a_hidden_node_can_be_switched_off():
    app = visit(
        "Weights_by_Hand", dataset="xor", hidden=2, start_weights="lesson", seed=1, epoch=50
    )
    assert errors(app).Training.iloc[-1] < 0.01
    choose(app.pills, "Nodes switched off", [(1, 0)])
    assert errors(app).Training.iloc[-1] > 0.2
    assert page_work(app).run.epoch == 50


def by_hand(*values, **link):
    app = visit("Weights_by_Hand", **link)
    for field, value in zip([field.label for field in app.text_input], values, strict=True):
        choose(app.text_input, field, str(value))
    return app


def test_an_output_of_exactly_a_half_gets_no_tick():
    app = by_hand(4, 4, 0, dataset="or")
    assert "| 0.50 ✗ |" in text(app)
    assert not app.success
    assert "every weight at zero" in named(app.button, "Reset").help


def test_the_errors_of_a_truth_table_can_be_worked_out_from_it():
    app = by_hand(-3, 8, -4, -8, -8, 12, 8, 8, -12, dataset="xor", hidden=2)
    rows = np.array(re.findall(r"[✓✗] \| (\S+) \| (\d+) / (\d+) \|", text(app)), float)
    assert f"squared errors is **{rows[:, 0].mean():.3f}" in text(app)
    weighted = [np.average(rows[:, 0], weights=rows[:, split]) for split in (1, 2)]
    assert weighted == pytest.approx(errors(app)[["Training", "Test"]].iloc[0].tolist(), abs=1e-4)


@pytest.mark.parametrize("button", ["Reset", "OR", "Lesson defaults"])
def test_typed_weights_come_back_with_undo(button):
    app = by_hand(4, 5, -6)
    typed = weights(app)
    assert weights(press(app, button)) != typed
    assert weights(press(app, "Undo")) == typed
    assert set(weights(press(app, "Redo")).values()) == {0}
