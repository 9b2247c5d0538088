"""A link reproduces a run, and a damaged one gives a complaint and the lesson's defaults."""

import json
from functools import cache
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from fnn.core.network import Link
from fnn.lab.runs import links
from fnn.lab.runs.run import Run
from fnn.lab.runs.setups import staged
from fnn.lab.settings import Settings
from tests.support.cases import ANY_JSON, OUTCOMES, any_settings, assert_same, mutate, seeded

XOR = Settings().changed(dataset="xor", hidden=[2], seed=1)


def followed(parameters, defaults):
    address = urlencode(parameters)
    return links.open_link(dict(parse_qsl(address, keep_blank_values=True)), Run.begin(defaults))


@cache
def edited_run():
    run = Run.begin(XOR.changed(hidden=[3, 2], optimiser="adam", learning_rate=0.01))
    run = run.edited({Link(1, None, 2): 0.1 + 0.2}).at(4).changed(l2=0.00001, off=[(1, 1)])
    return run.at(9).edited({Link(3, 1, 0): -7}).at(20)


@seeded(60)
@given(any_settings(), any_settings())
def test_any_settings_come_back_from_their_link_on_any_page(settings, defaults):
    assume(links.can_carry(settings, defaults))
    opened = followed(links.settings_parameters(settings, defaults), defaults)
    assert (opened.run.settings, opened.complaints) == (settings, [])


@pytest.mark.parametrize("epoch", [20, 6])
def test_a_link_carries_the_epoch_the_edits_and_the_changes(epoch):
    run = edited_run().at(epoch)
    opened = followed(links.run_parameters(run, Run.begin(XOR)), XOR)
    assert opened.complaints == []
    assert_same(opened.run.at(opened.epoch), run)
    assert_same(opened.run.at(30), run.at(30))


def test_a_link_is_short_and_can_be_typed():
    typed = {"dataset": "circle", "hidden": "4,2", "seed": "7", "speed": "max"}
    settings = XOR.changed(dataset="circle", hidden=[4, 2], seed=7, speed="max")
    assert followed(typed, XOR).run.settings == settings
    assert links.settings_parameters(settings, XOR) == typed
    assert links.settings_parameters(XOR, XOR) == {}


def test_a_link_keeps_a_default_that_its_other_values_would_clear():
    defaults = XOR.changed(off=[(1, 0)])
    settings = defaults.changed(hidden=[3], off=[(1, 0)])
    opened = followed(links.settings_parameters(settings, defaults), defaults)
    assert opened.run.settings == settings


def test_a_link_cannot_carry_an_uploaded_table():
    assert not links.can_carry(XOR.changed(dataset=OUTCOMES), XOR)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("hidden", "4,banana"),
        ("hidden", "1,1,1,1,1,1,1"),
        ("learning_rate", "NaN"),
        ("dataset", "../secret"),
        ("epoch", "999999999"),
        ("epoch", "-1"),
        ("changes", '[[3,{"hidden":[8]},[]]]'),
        ("changes", "[[3,{},[[1,9,0,1]]]]"),
        ("changes", "[" * 100_000),
        ("rows", "9" * 5000),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_value_gives_one_complaint_and_the_rest_still_counts(name, text):
    opened = followed({name: text, "seed": "5"}, XOR)
    assert len(opened.complaints) == 1
    assert (opened.run.settings, opened.epoch, opened.run.changes) == (XOR.changed(seed=5), 0, ())


def test_a_link_that_asks_for_too_much_computing_is_refused():
    opened = followed({"hidden": "8,8,8,8,8,8", "rows": "5000", "epoch": "1000000"}, XOR)
    assert opened.epoch == 0
    assert "the limit is 60" in opened.complaints[0]


@seeded(300)
@given(st.data())
def test_a_mutated_link_opens_a_usable_run_within_the_work_limit(data):
    parameters = links.run_parameters(edited_run(), Run.begin(XOR))
    if data.draw(st.booleans()):
        parameters["changes"] = json.dumps(mutate(data.draw, json.loads(parameters["changes"])))
    for name in data.draw(st.lists(st.sampled_from(links.PARAMETERS), max_size=2)):
        parameters[name] = data.draw(st.text(max_size=8) | ANY_JSON.map(json.dumps))
    run, epoch, complaints = links.open_link(parameters, Run.begin(XOR))
    assert epoch * len(run.problem.training) * len(run.first.links) < 1e11
    assert np.isfinite(run.at(10).past.scores).all()
    assert all(len(complaint.encode()) < 600 for complaint in complaints)


def test_a_link_keeps_the_weights_that_the_page_gives_until_it_changes_the_network():
    lessons_run = staged(Settings(), {"weights": [[[2], [3]]]})
    assert links.open_link({"epoch": "5"}, lessons_run).run.network.weights[0].tolist() == [
        [2],
        [3],
    ]
    assert not links.open_link({"seed": "5"}, lessons_run).run.changes
    random = Run.begin(Settings())
    assert_same(links.open_link(links.run_parameters(random, lessons_run), lessons_run).run, random)
