"""Points, attempts and personal exercises, as a student meets them."""

import tomllib

import pytest

from fnn.cli import checking
from fnn.lab.exercises.personal import seed_for, tidy_id
from fnn.lab.work.files import to_file
from fnn.lab.work.grading import grade
from fnn.ui.course import START_PAGE
from tests.support.courses import SHIPPED, exercises_of, small_course
from tests.support.driver import choose, page_work, press, ran, session, text, visit

RUN = "run = lesson.simulation(epochs=5, controls=['seed'])\n"
QUESTION = "lesson.question('Q?', right='a', wrong={{'b': 'Bee.', 'c': 'See.'}}, points=4, {})"
BIAS = "lesson.number(run, 'Bias?', measure=lambda r: r.network.values[0], tolerance=0.001, {})"


def opened(tmp_path, body):
    return visit("Task", course=small_course(tmp_path, Task=RUN + body))


def graded(app):
    return grade(to_file(session(app).work), exercises_of(app.course))


def points(app):
    return [mark.points for mark in graded(app).marks["Task"]]


def checked(app, option):
    return press(choose(app.radio, "Q?", option), "Check my answer")


@pytest.mark.parametrize(
    ("rule", "tried", "earned"),
    [
        ("later=0.5", "a", 4),
        ("later=0.5", "bba", 2),
        ("later=0.5", "bca", 1),
        ("attempts=2", "ba", 4),
        ("attempts=2", "bca", 0),
    ],
)
def test_later_attempts_earn_less_on_the_page_and_in_the_gradebook(rule, tried, earned, tmp_path):
    app = opened(tmp_path, QUESTION.format(rule))
    for option in tried:
        checked(app, option)
    assert f"You have {earned} of 4 points." in text(app)
    assert points(app) == [earned]
    assert graded(app).marks["Task"][0].attempts == tuple(dict.fromkeys(tried))
    assert f"| Task | 1 of 1 ✓ | {earned} of 4 |" in text(visit("My_Work", app))


def test_a_choice_costs_nothing_and_tells_nothing_until_it_is_checked(tmp_path):
    app = opened(tmp_path, QUESTION.format("attempts=1"))
    assert "Bee." not in text(choose(app.radio, "Q?", "b"))
    assert "Right." not in text(choose(app.radio, "Q?", "a"))
    assert points(app) == [0]
    assert "See." in text(choose(press(app, "Check my answer").radio, "Q?", "c"))
    assert points(app) == [4]


def test_with_no_rule_any_attempt_earns_all_and_the_first_is_kept(tmp_path):
    app = choose(opened(tmp_path, QUESTION.format("")).radio, "Q?", "c")
    (mark,) = graded(choose(app.radio, "Q?", "a")).marks["Task"]
    assert (mark.points, mark.attempts) == (4, ("c", "a"))


def test_a_number_that_cannot_be_judged_yet_uses_no_attempt(tmp_path):
    app = opened(tmp_path, BIAS.format("later=0.5, from_epoch=5"))
    assert "First the run needs" in text(press(choose(app.text_input, "Your number", "1"), "Check"))
    press(app, "Run 5 epochs")
    for typed in ("one", "2", f"{page_work(app).run.network.values[0]:.3f}"):
        press(choose(app.text_input, "Your number", typed), "Check")
    assert points(app) == [0.5]


def test_a_written_answer_earns_nothing_until_it_is_marked(tmp_path):
    app = opened(tmp_path, "lesson.written('Why?', points=3)")
    assert points(ran(app.text_area[0].set_value("x"))) == [0]
    assert "| 0 of 3 (3 to be marked) |" in text(visit("My_Work", app))


def as_student(tmp_path, body, student_id):
    app = opened(tmp_path, body)
    assert [field.label for field in app.text_input] == ["Your student ID"]
    return choose(app.text_input, "Your student ID", student_id)


def own_bias(app):
    run = page_work(press(press(app, "Set up the figure"), "Run 5 epochs")).run
    return f"{run.network.values[0]:.3f}"


def test_two_ids_have_different_answers_and_ones_fails_for_the_other(tmp_path):
    ada, bo = (
        as_student(tmp_path / id, BIAS.format("personal=True"), id) for id in ("v 007", "V7")
    )
    hers, his = own_bias(ada), own_bias(bo)
    assert points(choose(ada.text_input, "Your number", hers)) == [1]
    assert points(choose(bo.text_input, "Your number", hers)) == [0]
    choose(bo.number_input, "Seed", seed_for("V007"))
    assert points(press(press(bo, "Run 5 epochs"), "Check")) == [0]
    assert "The figure is not on that run" in text(bo)
    assert points(choose(bo.text_input, "Your number", his)) == [1]


def test_work_for_another_id_does_not_count_until_that_id_is_back(tmp_path):
    app = as_student(tmp_path, BIAS.format("personal=True"), "007")
    answer = own_bias(app)
    visit("My_Work", choose(app.text_input, "Your number", answer))
    choose(app.text_input, "Your student ID", "008")
    assert points(app) == [0] and graded(app).marks["Task"][0].is_for_another_id
    assert "done for another ID" in app.warning[0].value
    choose(app.text_input, "Your student ID", " 00 7")
    assert points(app) == [1] and not app.warning
    assert points(choose(visit("Task", app).text_input, "Your number", "99")) == [1]


def test_a_personal_challenge_needs_the_students_own_seed(tmp_path):
    body = "lesson.challenge(run, 'Go.', error_below=0.24, personal=True, solution={})"
    app = press(as_student(tmp_path, body, "007"), "Run 5 epochs")
    assert f"seed must be {seed_for('007')}" in text(app) and points(app) == [0]
    assert points(press(press(app, "Set up the figure"), "Run 5 epochs")) == [1]


def test_an_id_keeps_its_zeros_and_its_seed_for_good():
    assert tidy_id(" v00\u00a0１2\u200b\t") == "V0012"
    assert seed_for("v 0012") == 995518355 != seed_for("V12")


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        (
            "lesson.challenge(run, 'Go', error_below=0.025, personal=True, solution={})",
            "of 200 IDs",
        ),
        ("lesson.challenge(run, 'Go', accuracy=1, personal=True)", "needs a solution"),
        (
            "lesson.number(run, 'N', measure='epoch', tolerance=0, personal=True)",
            "answers that differ",
        ),
        ("lesson.written('W', points=-1)", "points must be"),
        (QUESTION.format("attempts=0"), "attempts must be"),
    ],
)
def test_check_finds_a_task_that_is_unfair_or_not_personal(line, fault, tmp_path):
    course = small_course(tmp_path, Task=RUN + line)
    (found,) = checking.faults(course / START_PAGE, course / "pages/50_Task.py")
    assert fault in found


@pytest.mark.lessons("Octants", "Weights_by_Hand", "Gradient_Descent", "Overfitting", "Playground")
def test_each_part_of_the_course_has_a_personal_exercise():
    course = exercises_of(SHIPPED)
    for part in tomllib.loads((SHIPPED / "pages/parts.toml").read_text()).values():
        assert any(each.personal for page in part for each in course.get(page, ()))
