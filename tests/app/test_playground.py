import re

import numpy as np
import pytest
from driver import (
    bench,
    choose,
    data,
    datasets,
    dot,
    epoch,
    named,
    press,
    ran,
    text,
    visit,
    weights,
)

from fnn.data.generators import DATASETS
from fnn.lab.settings import SPECS


@pytest.mark.parametrize("dataset", DATASETS)
def test_every_data_set_trains_with_every_view_on(dataset):
    views = {"show_test": "true", "decisions": "true", "log_scale": "true", "mark_best": "true"}
    app = visit("Playground", dataset=dataset, epoch=20, **views)
    errors = data(app, "errors").Training
    assert errors.iloc[-1] < errors.iloc[0]
    assert "test" in text(choose(app.pills, "Look closer", "Test results"))


def test_every_sidebar_choice_can_be_made():
    app = visit("Playground", dataset="blobs")
    for name in ["activation", "output_activation", "loss", "start_weights", "optimiser"]:
        for option in bench(app).run.settings.choices(name):
            choose(app.selectbox, SPECS[name].label, option)
            assert getattr(bench(app).run.settings, name) == option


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
    assert re.findall(r'id="node-0-\d".*tooltip="(.*)"', dot(app)) == ["x²", "x·y", "sin y"]
    choose(app.pills, "Input nodes", [])
    assert "Every input is switched off" in text(app)
    assert bench(app).run.first.sizes[0] == 3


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
    choose(app.selectbox, "A click on the map", "remove")
    ran(named(app.selectbox, "Data point").select_index(2))
    assert len(data(press(app, "Remove this one"), "points")) == count - 1
    choose(app.selectbox, "A click on the map", 0)
    ran(named(app.selectbox, "Data point").select_index(1))
    choose(app.slider, "x", 5.5)
    points = data(press(app, "Add at the ring"), "points")
    assert points[points.x == 5.5].Target.tolist() == ["Inside"]


def test_divergence_stops_finite_and_says_why():
    app = visit("Playground", dataset="plane", activation="linear", learning_rate=10)
    press(app, "Run 200 epochs")
    assert epoch(app) < 200
    assert "learning rate" in app.info[0].value
    assert np.isfinite(data(app, "errors").to_numpy()).all()
    assert not re.search(r"\b(nan|inf)\b", text(app) + dot(app), re.IGNORECASE)


def test_the_confusion_table_counts_the_test_rows():
    app = choose(visit("Playground", dataset="blobs", epoch=3).pills, "Look closer", "Test results")
    rows = re.findall(r"\| (?:Top|Left|Right) \|((?: \**\d+\** \|){3})", text(app))
    counts = np.array([re.findall(r"\d+", row) for row in rows], int)
    assert counts.sum() == 250
    assert counts.trace() / 250 == bench(app).run.scores.test_accuracy


def test_compare_names_the_difference_and_starts_from_the_same_weights():
    app = press(visit("Playground", epoch=30), "Pin this run")
    choose(app.select_slider, "Learning rate", 0.03)
    press(app, "Train the new settings to epoch 30")
    assert "Learning rate: 0.3 → **0.03**. Both start from the same weights." in text(app)
    both = datasets(app, "errors")[1].pivot(index="epoch", columns="run", values="Training")
    assert both.Now[0] == both.Pinned[0]
    assert both.Now[30] > both.Pinned[30]
    assert len({maps.url[0] for maps in datasets(app, "map")[1:]}) == 2


def finished(app):
    while bench(app).experiment.is_running:
        ran(app)
    return app


def test_many_starts_shows_shares_and_opens_a_seed_on_the_same_curve():
    app = finished(press(visit("Many_Starts"), "Run the starts"))
    shares = [int(n) for n in re.findall(r"\*\*(\d+) of 100 succeeded", text(app))]
    assert shares == pytest.approx([62, 93, 98], abs=6)
    assert len(data(app, "maps")) == 100
    theirs = data(app, "curves").query("seed == 7").set_index("epoch").error
    choose(app.selectbox, "Open a start in the figure", 7)
    assert data(app, "errors").set_index("epoch").Training[theirs.index].tolist() == theirs.tolist()


def test_many_starts_can_be_cancelled_and_too_much_is_refused():
    app = choose(visit("Many_Starts").number_input, "Epochs each", 3000)
    press(app, "Run the starts")
    assert "of 300 starts" in app.progress[0].text
    assert "Cancelled after" in text(press(app, "Cancel"))
    choose(app.number_input, "Epochs each", 1_000_000)
    assert "the limit is" in press(app, "Run the starts").error[0].value


def test_overfitting_marks_the_best_test_epoch():
    app = visit("Overfitting", epoch=2000)
    errors = data(app, "errors")
    assert data(app, "marks").epoch.tolist() == [errors.epoch[errors.Test.idxmin()]]
    assert "overfitting" in app.info[0].value
