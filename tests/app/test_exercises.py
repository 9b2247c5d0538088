import json

from driver import bench, choose, epoch, named, press, ran, text, visit, weights

PREDICTION = "With no hidden layer, will 1,000 epochs be enough to learn XOR?"
QUESTION = "Why does the error stall without a hidden layer?"
RIGHT = "No straight line separates the two classes"


def progress(app, page):
    return next(link.value for link in app.page_link if link.value.startswith(page))


def test_a_question_gives_feedback_and_counts_when_right():
    app = choose(visit("XOR").radio, QUESTION, "It needs more epochs")
    assert "Try 1,000" in app.warning[0].value
    assert progress(app, "XOR") == "XOR"
    assert "1/4" in progress(choose(app.radio, QUESTION, RIGHT), "XOR")


def test_a_prediction_is_recorded_first_and_then_set_beside_the_result():
    app = choose(visit("XOR", epoch=2000).radio, PREDICTION, "It will come close")
    press(app, "Record my prediction")
    assert (epoch(app), bench(app).run.settings.hidden) == (0, ())
    assert PREDICTION not in [radio.label for radio in app.radio]
    assert "What happened" not in text(press(app, "Step"))
    press(app, "Run 1,000 epochs")
    assert "You predicted: **It will come close**" in text(app)
    assert f"training error was {bench(app).run.scores.training_error:.4f}" in app.success[0].value


def test_a_number_is_checked_against_the_students_own_run():
    app = visit("AND", seed=4)
    assert "First the run needs" in text(choose(app.text_input, "Your number", "1"))
    press(app, "Run 20 epochs")
    assert "not within" in text(press(app, "Check"))
    assert "is not a number" in text(choose(app.text_input, "Your number", "*big*"))
    choose(app.text_input, "Your number", f"{weights(app)['bias-1-0']:.1f}")
    assert "matches" in app.success[0].value


def test_a_challenge_is_judged_on_the_live_network_with_its_settings_kept():
    app = press(visit("XOR"), "Run 50 epochs")
    assert "○ seed must be 0" in text(app)
    press(press(app, "Set up the figure"), "Run 50 epochs")
    assert not app.success
    press(choose(app.selectbox, "Hidden nodes", 4), "Run 50 epochs")
    assert app.success[0].value.startswith("Met")
    assert press(app, "Reset").success


def offer(app, content):
    return ran(app.file_uploader[0].set_value(("work.json", content, "application/json")))


def test_saved_work_opens_whole_and_asks_before_replacing_an_answer():
    first = choose(visit("XOR", hidden=3, epoch=12).radio, QUESTION, RIGHT)
    ran(first.text_area[0].set_value("# *my* [words](x)"))
    saved = first.session_state["work"].to_file()

    app = choose(visit("XOR").radio, QUESTION, "It needs more epochs")
    offer(visit("My_Work", app), saved)
    assert "replaces 1 of your present answers" in app.warning[0].value
    assert app.session_state["work"].answers["XOR"][QUESTION].response != RIGHT
    press(app, "Open it and replace them")
    assert r"\# \*my\* \[words\](x)" in text(app)
    visit("XOR", app)
    assert named(app.radio, QUESTION).value == RIGHT
    assert weights(press(app, "Step")) == weights(press(first, "Step"))


def test_a_damaged_or_newer_file_leaves_the_work_alone():
    app = visit("My_Work", visit("AND", epoch=5))
    saved = app.session_state["work"].to_file()
    newer = json.dumps(json.loads(saved) | {"version": 2}).encode()
    assert "damaged" in offer(app, saved[:200]).error[0].value
    assert "newer" in offer(app, newer).error[0].value
    assert epoch(visit("AND", app)) == 5


def test_clearing_forgets_everything():
    app = press(visit("My_Work", visit("AND", epoch=5)), "Yes, clear it all")
    assert epoch(visit("AND", app)) == 0
