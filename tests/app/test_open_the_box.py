import inspect
import math
import re

import pytest
from driver import bench, choose, data, dot, epoch, named, press, text, visit, weights

from fnn.core import propagation
from fnn.lab.names import node_names
from fnn.lab.run import Run
from fnn.lab.settings import Settings
from fnn.lab.worked import worked_step
from fnn.views.walk import phases
from fnn.views.wording import Wording


def whole_walk(app):
    said = []
    for _ in range(6):
        said.append(text(app))
        press(app, "Next")
    return "\n".join(said).replace("−", "-")


# From Matt Mazur (2015), and from Han and Kamber's Data Mining: Concepts and Techniques.
@pytest.mark.parametrize(
    ("example", "figures"),
    [
        ("mazur", "0.75136507 0.772928465 0.149780716 0.24975114 0.19956143 0.29950229"),
        ("mazur", "0.35891648 0.51130127 0.408666186 0.561370121"),
        ("han_kamber", "0.474 0.192 -0.306 -0.508 0.194 -0.261 -0.138"),
    ],
)
def test_the_published_figures_are_on_the_page(example, figures):
    said = whole_walk(
        choose(visit("Backprop").radio, "Example (ours, or one from a text)", example)
    )
    shown = [float(number) for number in re.findall(r"-?\d\.\d+", said)]
    for figure in figures.split():
        assert float(figure) in [round(n, len(figure.partition(".")[2])) for n in shown]


def test_the_graph_picks_out_the_links_in_play():
    def in_play(app):
        return set(re.findall(r'id="link-(\d).*in-play', dot(app)))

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
    for function in (propagation.forward, propagation.backward):
        assert inspect.getsource(function).strip() in [code.value for code in app.code]


def value(formula):
    return eval(formula, {"exp": math.exp})


@pytest.mark.parametrize(
    ("settings", "rows"),
    [
        ({"dataset": "xor_bias_unit", "hidden": [2], "learning_rate": 4}, [0, 1, 2, 3]),
        ({"dataset": "quadrants", "hidden": [3, 2], "activation": "tanh", "off": [(1, 0)]}, [5]),
        ({"dataset": "hills", "hidden": [4], "activation": "leaky_relu", "scale": True}, [7]),
        ({"dataset": "blobs", "output_activation": "softmax", "scale": True}, [2]),
    ],
)
def test_the_terms_shown_add_up_to_the_results_shown(settings, rows):
    run = Run.begin(Settings().changed(seed=3, start_weights="unit", **settings))
    words = Wording(run.network, node_names(run), decimals=6)
    said = "\n".join(phase.text for phase in phases(worked_step(run, rows), words, 0))
    said = said.replace("**", "").replace("−", "-").replace("×", "*")
    sums = re.findall(r"(?:total input|share|delta|activation) = (.*) = (\S+)", said)
    sums = [(terms.rpartition(" = ")[2], result) for terms, result in sums]
    sums = [pair for pair in sums if not re.match("[a-z]", pair[0].removeprefix("exp("))]
    changes = re.findall(r"→ .*? \| (\S+) \| (.*?) \| (\S+) [▲▼=] \| (\S+) \|", said)
    assert len(sums) >= len(run.first.nodes) - run.first.sizes[0]
    assert len(changes) == len(run.first.links)
    for terms, result in sums:
        assert value(terms) == pytest.approx(float(result), abs=1e-5)
    for old, terms, change, new in changes:
        assert value(terms) == pytest.approx(float(change), abs=1e-5)
        assert float(old) + float(change) == pytest.approx(float(new), abs=2e-6)


def test_weights_set_by_hand_earn_ticks_and_training_goes_on_from_them():
    app = visit("Weights_by_Hand")
    errors = [data(app, "errors").Training[0]]
    for label, typed in [
        ("Input A → Output", "4"),
        ("Input B → Output", "4,0"),
        ("Bias of Output", "−6"),
    ]:
        errors.append(data(choose(app.text_input, label, typed), "errors").Training[0])
    assert len(set(errors)) == 4
    assert re.findall(r"\| (\S+) ✓ \|", text(app)) == ["0.00", "0.12", "0.12", "0.88"]
    assert app.session_state["work"].answers["Weights_by_Hand"]["Make AND, with no training."].done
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
    assert data(app, "errors").Training.iloc[-1] < 0.01
    choose(app.pills, "Nodes switched off", [(1, 0)])
    assert data(app, "errors").Training.iloc[-1] > 0.2
    assert bench(app).run.epoch == 50
