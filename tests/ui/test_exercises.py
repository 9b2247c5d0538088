import json

import pytest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue

from fnn.lab.saving.schema import VERSION
from fnn.lab.work.files import to_file
from fnn.lab.work.grading import grade
from tests.support.courses import exercises_of, small_course, write_page
from tests.support.driver import (
    choose,
    epoch,
    named,
    page_work,
    press,
    ran,
    session,
    text,
    visit,
    weights,
)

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
    assert (epoch(app), page_work(app).run.settings.hidden) == (0, ())
    assert PREDICTION not in [radio.label for radio in app.radio]
    assert "What happened" not in text(press(app, "Step"))
    press(app, "Run 1,000 epochs")
    assert "You predicted: **It will come close**" in text(app)
    assert f"training error {page_work(app).run.scores.training_error:.4f}" in app.success[0].value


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
    assert "○ seed must be 0 (now 1)" in text(app)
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
    saved = to_file(session(first).work)

    app = choose(visit("XOR").radio, QUESTION, "It needs more epochs")
    offer(visit("My_Work", app), saved)
    assert f"your answer to “{QUESTION}”" in app.warning[0].value
    assert session(app).work.answers["XOR", QUESTION].response != RIGHT
    press(app, "Open it")
    assert r"\# \*my\* \[words\](x)" in text(app)
    visit("XOR", app)
    assert named(app.radio, QUESTION).value == RIGHT
    assert weights(press(app, "Step")) == weights(press(first, "Step"))


def test_a_damaged_or_newer_file_leaves_the_work_alone():
    app = visit("My_Work", visit("AND", epoch=5))
    saved = to_file(session(app).work)
    newer = json.dumps(json.loads(saved) | {"version": VERSION + 1}).encode()
    assert "damaged" in offer(app, saved[:200]).error[0].value
    assert "newer" in offer(app, newer).error[0].value
    assert epoch(visit("AND", app)) == 5


def test_clearing_forgets_everything():
    app = press(visit("My_Work", visit("AND", epoch=5)), "Yes, clear it all")
    assert epoch(visit("AND", app)) == 0


def marks(app, page):
    """As the gradebook gives them."""
    return [
        mark.done
        for mark in grade(to_file(session(app).work), exercises_of(app.course)).marks[page]
    ]


def predicted(app):
    ran(app.radio[0].set_value(app.radio[0].options[0]))
    return press(app, "Record my prediction")


def test_a_prediction_waits_for_a_whole_run_under_its_settings():
    app = press(press(predicted(visit("AND")), "Lesson defaults"), "Run 20 epochs")
    choose(app.select_slider, "Learning rate", 0.01)
    assert "learning rate must be 0.01 from epoch 0 (it was 0.5)" in text(app)
    assert not marks(app, "AND")[0]
    press(press(app, "Same weights again"), "Run 20 epochs")
    assert "What happened" in text(app)
    assert marks(app, "AND")[0]


def test_a_prediction_names_the_seed_that_it_needs():
    app = press(press(predicted(visit("AND")), "Reset"), "Run 20 epochs")
    assert "the run needs: seed must be 1 (now" in text(app)


def test_a_prediction_is_not_tested_by_typed_weights():
    app = predicted(visit("AND"))
    visit("AND", app, learning_rate=0.01, changes="[[0,{},[[1,0,0,5]]]]", epoch=20)
    assert "the weights must be those" in text(app)


def test_a_kept_setting_must_hold_over_the_whole_run():
    app = visit("Overfitting", l2=0.01, epoch=2000)
    assert "must be 0 from epoch 0 (it was 0.01)" in text(
        choose(app.select_slider, "L2 penalty", 0.0)
    )
    assert not app.success


def test_a_number_that_was_entered_early_earns_its_mark_when_the_run_gets_there():
    app = press(choose(visit("AND").text_input, "Your number", "-7.35"), "Run 20 epochs")
    assert "-7.35 matches your run." in text(app)
    assert marks(app, "AND")[1]


def test_a_long_written_answer_is_cut_with_a_message():
    app = visit("XOR")
    ran(app.text_area[0].set_value("word " * 1200))
    assert len(app.text_area[0].value) == 5000
    assert "the end was cut off" in text(app)
    ran(app.text_area[0].set_value(""))
    assert len(press(app, "Undo").text_area[0].value) == 5000


def test_the_device_is_asked_about_once_at_the_first_answer():
    app = visit("XOR")
    assert "your own device" not in text(app)
    assert "your own device" in text(choose(app.radio, QUESTION, RIGHT))
    assert "Kept on this device" in text(press(app, "Keep it on this device"))
    assert "your own device" not in text(choose(app.radio, QUESTION, "It needs more epochs"))


def test_questions_in_a_loop_are_all_counted_and_numbers_can_be_choices(tmp_path):
    body = (
        "run = lesson.simulation(epochs=5)\n"
        "for n in range(3): lesson.question(f'{n} + 1?', right=n + 1, wrong={9: 'No.'})\n"
        "lesson.prediction(run, 'How many?', options=[0, 1, 2])"
    )
    app = choose(visit("Sums", course=small_course(tmp_path, Sums=body)).radio, "1 + 1?", "2")
    assert "1/4" in progress(app, "Sums")
    press(press(choose(app.radio, "How many?", "0"), "Record my prediction"), "Run 5 epochs")
    assert "| Sums | 2 of 4 |" in text(visit("My_Work", app))
    assert marks(app, "Sums") == [False, True, False, True]


ASKED = "lesson.question({text!r}, right={right!r}, wrong={{'No': ''}}, id={id!r})"


@pytest.mark.parametrize(
    ("before", "after", "stays"),
    [
        ({"id": "q"}, {"id": "q", "text": "Reworded?"}, True),
        ({"id": "q"}, {"id": "q", "right": "Yes, indeed"}, True),
        ({}, {"id": "q"}, True),
        ({"id": "q"}, {}, True),
        ({}, {"text": "Reworded?"}, False),
        ({"id": "q"}, {"id": "other", "text": "Another?"}, False),
    ],
)
def test_an_answer_follows_its_exercise_through_an_edit_or_is_shown_as_left_over(
    before, after, stays, tmp_path
):
    first = {"text": "Is it?", "right": "Yes", "id": None}
    course = small_course(tmp_path, Edited=ASKED.format(**first | before))
    app = choose(visit("Edited", course=course).radio, "Is it?", "Yes")
    write_page(course, "Edited", ASKED.format(**first | after))
    assert ("✓" in progress(visit("Edited", app), "Edited")) == stays
    assert ("| Is it? | Yes |" in text(app)) != stays
    assert ("| Is it? | Yes | has changed or gone |" in text(visit("My_Work", app))) != stays
    assert marks(app, "Edited") == [stays]


def test_a_challenge_that_has_become_harder_says_so_everywhere(tmp_path):
    body = "lesson.challenge(lesson.simulation(), 'Learn.', id='c', error_below={})"
    course = small_course(tmp_path, Edited=body.format(0.1))
    app = visit("Edited", course=course, epoch=20)
    assert marks(app, "Edited") == [True]
    write_page(course, "Edited", body.format(0.0001))
    assert "has changed since you did it" in text(visit("Edited", app))
    assert marks(app, "Edited") == [False]


def test_new_defaults_reach_only_a_run_that_the_student_has_not_touched(tmp_path):
    course = small_course(tmp_path, Edited="lesson.simulation(seed=1)")
    idle, busy = visit("Edited", course=course), press(visit("Edited", course=course), "Step")
    write_page(course, "Edited", "lesson.simulation(seed=2)")
    assert page_work(visit("Edited", idle)).run.settings.seed == 2
    assert (epoch(visit("Edited", busy)), page_work(busy).run.settings.seed) == (1, 1)
    assert page_work(press(busy, "Lesson defaults")).run.settings.seed == 2


def test_opening_anothers_file_names_all_that_it_replaces_and_can_be_undone():
    theirs = choose(visit("My_Work", visit("AND", seed=3, epoch=2)).text_input, "Your name", "Bo")
    app = choose(visit("My_Work", visit("AND", epoch=9)).text_input, "Your name", "Ada")
    prompt = offer(app, to_file(session(theirs).work)).warning[0].value
    assert "your name, Ada" in prompt and "your AND run, at epoch 9" in prompt
    assert named(press(app, "Open it").text_input, "Your name").value == "Bo"
    assert named(press(app, "Undo").text_input, "Your name").value == "Ada"
    assert epoch(visit("AND", app)) == 9


def test_a_damaged_record_is_named_and_the_rest_opens():
    saved = json.loads(to_file(session(choose(visit("XOR", epoch=5).radio, QUESTION, RIGHT)).work))
    saved["runs"]["XOR"]["run"]["weights"] = "?"
    app = offer(visit("My_Work"), json.dumps(saved).encode())
    assert "The run of XOR is damaged" in app.warning[0].value
    assert "| XOR | 1 of 4 |" in text(press(app, "Open it"))


def test_a_rerun_does_not_drop_the_reply_to_a_download():
    visit("My_Work")
    queue, reply, other = ForwardMsgQueue(), ForwardMsg(), ForwardMsg()
    reply.backend_operation_response.request_id = "mine"
    other.delta.new_element.markdown.body = "Stale"
    for message in (reply, other):
        queue.enqueue(message)
    queue.clear(retain_lifecycle_msgs=True)
    assert queue.flush() == [reply]
