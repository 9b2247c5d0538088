"""Random walks through the app, as a student might take them."""

import json
import re

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from fnn.lab.work.files import to_file
from fnn.lab.work.grading import grade
from fnn.lab.work.restoring import take_in
from tests.support.cases import seeded
from tests.support.courses import RELEASED, exercises_of
from tests.support.driver import named, page_work, ran, session, visit

PAGES = ["AND", "XOR", "Weights_by_Hand"]
LINKS = [
    {"seed": 0, "epoch": 20},
    {"learning_rate": 3, "epoch": 20},
    {"hidden": 4, "seed": 0, "epoch": 50},
]
pick = st.integers(0, 11)


def look(run):
    return (
        run.origin.differences_in_numbers(type(run.origin)()),
        run.changes,
        run.epoch,
        run.state.weights.tolist(),
    )


class Student(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.page, self.stored, self.answers, self.file = "AND", {}, {}, None
        self.app = self.keep(visit(self.page))

    def keep(self, app):
        """Store the pieces that the browser was sent, as it would."""
        for component in app.get("bidi_component"):
            if component.proto.bytes.startswith(b'["storage'):
                self.stored |= json.loads(component.proto.bytes)[1]["pieces"]
        self.stored |= session(app).copy.unsent_pieces()  # those of a rerun that was cut short...
        session(app).copy.send_again(session(app).copy.times)  # ...which it would ask for again
        self.stored |= session(app).copy.unsent_pieces()
        return app

    def do(self, widget):
        self.keep(ran(widget))

    def replacing(self, action):
        """Whatever `action` does to the run, the earlier one can be had back, and the later too."""
        before = page_work(self.app).run
        steps = set(session(self.app).work.undo_steps[self.page].back)
        action()
        after = page_work(self.app).run
        if set(session(self.app).work.undo_steps[self.page].back) == steps:
            is_untouched = before.furthest == 0 and not before.changes and not before.origin.added
            assert is_untouched or look(after.at(before.epoch))[2:] == look(before)[2:]
            return
        for button, expected in (("Undo", before), ("Redo", after)):
            self.do(named(self.app.button, button).click())
            assert look(page_work(self.app).run) == look(expected)

    @rule(page=st.sampled_from(PAGES))
    def change_page(self, page):
        self.page = page
        self.keep(visit(page, self.app))

    @rule(link=st.sampled_from(LINKS))
    def follow_a_link(self, link):
        self.replacing(lambda: self.keep(visit(self.page, self.app, **link)))

    @rule(button=st.sampled_from(["Step", "Run"]))
    def train(self, button):
        self.do(next(each for each in self.app.button if each.label.startswith(button)).click())

    @rule(rate=st.sampled_from([0.01, 0.5, 3.0]))
    def change_a_setting(self, rate):
        self.replacing(
            lambda: self.do(named(self.app.select_slider, "Learning rate").set_value(rate))
        )

    @rule(epoch=pick)
    def rewind(self, epoch):
        slider = named(self.app.slider, "Rewind to epoch")
        self.do(slider.set_value(min(epoch, int(slider.max))))

    @rule(n=pick)
    def start_over_or_use_a_preset(self, n):
        buttons = [
            b
            for b in self.app.button
            if b.key in ("reset-side", "again", "defaults") or "preset" in (b.key or "")
        ]
        self.replacing(lambda: self.do(buttons[n % len(buttons)].click()))

    @precondition(lambda self: self.page == "Weights_by_Hand")
    @rule(n=pick, weight=st.sampled_from(["4", "-6", "-2"]))
    def edit_a_weight(self, n, weight):
        fields = self.app.text_input
        self.replacing(lambda: self.do(fields[n % len(fields)].set_value(weight)))

    @rule(n=pick, choice=pick)
    def answer(self, n, choice):
        fields = [*self.app.radio, *self.app.text_area]
        field = fields[n % len(fields)]
        response = (
            field.options[choice % len(field.options)]
            if field.type == "radio"
            else f"Words {choice}"
        )
        self.do(field.set_value(response))
        if (field.key or "").startswith("guess"):
            self.replacing(lambda: self.do(named(self.app.button, "Record my prediction").click()))
        self.answers[self.page, field.label] = response

    @precondition(lambda self: not named(self.app.button, "Undo").disabled)
    @rule()
    def undo(self):
        steps = session(self.app).work.undo_steps[self.page].back
        for page, _, answer in steps[max(steps)].answers:
            self.answers[page, answer.text] = answer.response
        self.do(named(self.app.button, "Undo").click())

    @rule()
    def save(self):
        self.file = to_file(session(self.app).work), dict(self.answers), self.runs()

    @precondition(lambda self: self.file)
    @rule(regret=st.booleans())
    def open_the_file(self, regret):
        content, answers, runs = self.file
        before = self.runs()
        self.keep(visit("My_Work", self.app))
        self.do(self.app.file_uploader[0].set_value(("w.json", content, "application/json")))
        self.do(named(self.app.button, "Open it").click())
        assert self.runs() == before | runs
        if regret:
            self.do(named(self.app.button, "Undo").click())
            assert self.runs() == before
        else:
            self.answers |= answers
        self.change_page(self.page)

    @rule()
    def reload(self):
        work = session(self.app).work
        before = self.runs(touched=True), {page: list(work.undo_steps[page].back) for page in PAGES}
        self.app = visit(self.page)
        take_in(session(self.app).copy, list(self.stored.items()), self.page)
        self.do(self.app)
        work = session(self.app).work
        assert session(self.app).copy.damage == []
        assert (
            self.runs(touched=True),
            {page: list(work.undo_steps[page].back) for page in PAGES},
        ) == before

    def runs(self, touched=False):
        pages = session(self.app).work.pages.items()
        return {name: look(page.run) for name, page in pages if not (touched and page.is_untouched)}

    @invariant()
    def no_answer_is_lost(self):
        answers = session(self.app).work.answers
        assert (
            self.answers.items()
            <= {(page, each.text): each.response for (page, _), each in answers.items()}.items()
        )

    @invariant()
    def the_gradebook_agrees_with_the_page(self):
        report = grade(to_file(session(self.app).work), exercises_of(RELEASED))
        assert report.problems == []
        cards = [part.value for part in self.app.markdown if re.match(r"\*\*.*\*\* · ", part.value)]
        assert ["✓**" in card for card in cards] == [mark.done for mark in report.marks[self.page]]
        for page in PAGES:
            done, total = sum(mark.done for mark in report.marks[page]), len(report.marks[page])
            badge = "" if not done else " ✓" if done == total else f" :small[{done}/{total}]"
            assert page.replace("_", " ") + badge in [link.value for link in self.app.page_link]


TestStudent = Student.TestCase
TestStudent.settings = settings(seeded(8), stateful_step_count=30)
