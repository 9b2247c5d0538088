"""The course as shipped. These tests find its pages, so adding or dropping one breaks none."""

import pytest

from fnn.lab.work.files import from_file
from fnn.ui.outlines import outline
from tests.support.courses import REFERENCE, RELEASED, SHIPPED, pages_of
from tests.support.driver import assert_step_and_reset_show, page_work, session, visit

FIRST_LESSONS = ["AND", "XOR", "Quadrants", "Octants"]


@pytest.mark.parametrize("page", pages_of(SHIPPED))
def test_each_page_opens_and_its_figure_trains(page):
    app = visit(page, course=SHIPPED)
    player = session(app).page.player
    assert app.title
    if (
        player
        and {"graph", "curves"} <= player.views.keys()
        and player.work.run.settings.learning_rate
        and not player.work.run.problem.source.picture_side  # its lines are bundles
    ):
        assert_step_and_reset_show(app)


@pytest.mark.parametrize(
    "page", [pytest.param(name, marks=pytest.mark.lessons(name)) for name in FIRST_LESSONS]
)
def test_the_first_lessons_are_simple_and_every_control_has_help(page):
    app = visit(page, course=SHIPPED)
    settings, side = page_work(app).run.settings, app.sidebar
    controls = [*side.button, *side.selectbox, *side.number_input, *side.select_slider]
    assert 5 <= settings.epochs / settings.speed <= 15
    assert all(control.help for control in controls)
    assert len(controls) <= 15
    assert 3 <= len(session(app).page.exercises) <= 5


LESSONS_OF_VERSION_1 = list(pages_of(RELEASED))[1:-1]


@pytest.mark.parametrize(
    "page",
    [pytest.param(name, marks=pytest.mark.lessons(name)) for name in LESSONS_OF_VERSION_1],
)
def test_answers_of_version_1_find_their_exercises_by_id(page):
    work = from_file((REFERENCE / "whole_course_version_1.json").read_bytes())
    ids = {name for of_page, name in work.answers if of_page == page}
    assert ids - {"simple-network"} <= {
        exercise.id for exercise in outline(pages_of(SHIPPED)[page]).exercises
    }
