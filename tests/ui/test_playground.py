import gc
import re
import weakref

import numpy as np
import pytest

from fnn.data.generators import DATASETS
from fnn.lab.settings import SETTINGS
from tests.support.driver import (
    choose,
    data,
    datasets,
    dot,
    epoch,
    errors,
    named,
    page_work,
    press,
    ran,
    session,
    text,
    visit,
    weights,
)


@pytest.mark.parametrize("dataset", [name for name in DATASETS if "blank" not in name])
def test_every_data_set_trains_with_every_view_on(dataset):
    views = {"show_test": "true", "decisions": "true", "log_scale": "true", "mark_best": "true"}
    app = visit("Playground", dataset=dataset, epoch=20, **views)
    assert errors(app).Training[20] < errors(app).Training[0]
    assert "Always guessing" in text(choose(app.pills, "Look closer", "Test results"))


def test_every_sidebar_choice_can_be_made():
    app = visit("Playground", dataset="blobs")
    for name in ["activation", "output_activation", "loss", "start_weights", "optimiser"]:
        for option in page_work(app).run.settings.choices(name):
            choose(app.selectbox, SETTINGS[name].label, option)
            assert getattr(page_work(app).run.settings, name) == option


def test_invalid_pairings_are_not_offered():
    app = visit("Playground", loss="cross_entropy")
    assert "Softmax" not in named(app.selectbox, "Output activation").options
    choose(app.selectbox, "Output activation", "tanh")
    assert named(app.selectbox, "Loss").options == ["Squared error"]
    assert data(app, "key").text.tolist() == ["-1", "0", "1"]
    choose(app.selectbox, "Data set", "plane")
    assert named(app.selectbox, "Output activation").options == ["Linear"]


def test_inputs_switch_on_and_off_but_not_all_off():
    app = choose(visit("Playground").pills, "Input nodes", ["xy", "x2", "sin_y"])
    assert re.findall(r'id="node-0-\d".*tooltip="?(.*?)"? width', dot(app)) == [
        "x²",
        "x·y",
        "sin y",
    ]
    choose(app.pills, "Input nodes", [])
    assert "Every input is switched off" in text(app)
    assert page_work(app).run.first.sizes[0] == 3


def test_an_empty_split_is_explained():
    app = visit("Playground", rows=4)
    assert "no training rows" in text(choose(app.select_slider, "Training share", 0.1))


def test_a_new_sample_keeps_the_weights():
    app = visit("Playground")
    before, points = weights(app), data(app, "points")
    press(app, "New sample")
    assert weights(app) == before
    assert not points.x.equals(data(app, "points").x)


def test_points_are_added_and_removed_without_a_pointer():
    app = visit("Playground")
    count = len(data(app, "points"))
    choose(app.pills, "Click or drag on the map to", "remove")
    ran(named(app.selectbox, "Data point").select_index(2))
    assert len(data(press(app, "Remove this one"), "points")) == count - 1
    choose(app.pills, "Click or drag on the map to", 0)
    ran(named(app.selectbox, "Data point").select_index(1))
    choose(app.slider, "x", 5.5)
    points = data(press(app, "Add at the ring"), "points")
    assert points[points.x == 5.5].Target.tolist() == ["Inside"]


def test_divergence_stops_finite_and_says_why():
    app = visit("Playground", dataset="plane", activation="linear", learning_rate=10)
    press(app, "Run 200 epochs")
    assert epoch(app) < 200
    assert "learning rate" in text(app)
    assert np.isfinite(errors(app).to_numpy()).all()
    assert not re.search(r"\b(nan|inf)\b", text(app) + dot(app), re.IGNORECASE)


def test_the_confusion_table_counts_the_test_rows():
    app = choose(visit("Playground", dataset="blobs", epoch=3).pills, "Look closer", "Test results")
    rows = re.findall(r"\| (?:Top|Left|Right) \|((?: \**\d+\** \|){3})", text(app))
    counts = np.array([re.findall(r"\d+", row) for row in rows], int)
    assert counts.sum() == 250
    assert counts.trace() / 250 == page_work(app).run.scores.test_accuracy


def test_compare_names_the_difference_and_starts_from_the_same_weights():
    app = press(visit("Playground", epoch=30), "Pin this run")
    choose(app.select_slider, "Learning rate", 0.03)
    press(app, "Train the new settings to epoch 30")
    assert "Learning rate: 0.3 → **0.03**. Both start from the same weights." in text(app)
    both = (
        data(app, "both").query("split == 'Training'").pivot(index="x", columns="run", values="y")
    )
    assert both.Now[0] == both.Pinned[0]
    assert both.Now[30] > both.Pinned[30]
    assert len({maps.url[0] for maps in datasets(app, "map")[1:]}) == 2


def finished(app):
    while page_work(app).experiment.is_running:
        ran(app)
    return app


def test_many_starts_shows_shares_and_opens_a_seed_on_the_same_curve():
    app = finished(press(visit("Many_Starts"), "Run the starts"))
    shares = [int(n) for n in re.findall(r"\*\*(\d+) of 100 succeeded", text(app))]
    assert shares == pytest.approx([62, 93, 98], abs=6)
    assert data(app, "maps").failed.value_counts().tolist() == [9, 9]
    assert data(app, "estimates")["mean"].tolist() == [share / 100 for share in shares]
    theirs = data(app, "curves").query("seed == 7").set_index("epoch").error
    choose(app.selectbox, "Open a start in the figure", 7)
    assert errors(app).Training[theirs.index].tolist() == theirs.tolist()


def test_many_starts_can_be_cancelled_and_too_much_is_refused():
    app = choose(visit("Many_Starts").number_input, "Epochs each", 3000)
    press(app, "Run the starts")
    assert "of 300 starts" in app.progress[0].text
    assert "Cancelled after" in text(press(app, "Cancel"))
    choose(app.number_input, "Epochs each", 1_000_000)
    assert "the limit is" in press(app, "Run the starts").error[0].value


def test_overfitting_marks_the_best_test_epoch():
    app = visit("Overfitting", epoch=2000)
    assert data(app, "resting_events").x.tolist() == [errors(app).Test.idxmin()]
    assert "overfitting" in text(app)
    assert epoch(press(app, "Rewind to epoch 82")) == 82


def test_compare_names_a_setting_that_was_changed_just_before_pinning():
    app = press(
        choose(visit("Overfitting", epoch=50).select_slider, "L2 penalty", 0.01), "Pin this run"
    )
    assert "L2 penalty: 0 → **0.01**" in text(press(app, "Train the new settings to epoch 50"))
    assert page_work(press(press(app, "Unpin"), "Undo")).pinned.epoch == 50


def test_results_of_many_starts_say_when_the_figure_has_other_settings():
    app = finished(press(visit("Playground"), "Run the starts"))
    assert "not those now in the figure" not in text(app)
    choose(app.selectbox, "Hidden activation", "relu")
    assert "not those now in the figure: hidden activation Tanh" in text(app)


@pytest.mark.parametrize(
    "replace",
    [lambda app: press(app, "Circle"), lambda app: choose(app.selectbox, "Data set", "moons")],
)
def test_drawn_points_come_back_with_undo(replace):
    app = visit("Playground", added="[[1,2,0],[3,4,-1]]")
    assert not page_work(replace(app)).run.settings.added
    assert "2 drawn points" in named(app.button, "Undo").help
    assert page_work(press(app, "Undo")).run.settings.added == ((1, 2, 0), (3, 4, -1))


def test_the_figure_of_a_page_that_is_left_is_not_kept_in_memory():
    app = visit("Playground")
    left = weakref.ref(session(app).page.player)
    visit("AND", app)
    gc.collect()
    assert left() is None
