"""The frame round any exercise, and what every kind does alike."""

import zlib
from collections.abc import Callable, Sequence

import streamlit as st

from fnn.core.checks import InputError
from fnn.data.spelling import counted
from fnn.lab.exercises.kinds import Exercise, NumberToRead, Prediction, Question
from fnn.lab.exercises.points import in_words, out_of
from fnn.lab.runs.run import Run
from fnn.lab.runs.setups import Setup, checked_setup
from fnn.lab.saving.schema import LONGEST_ANSWER
from fnn.lab.work.marks import Mark
from fnn.ui.panels.claims import preset_button
from fnn.ui.panels.student import id_field
from fnn.ui.parts import part
from fnn.ui.session import memory, page, page_work, session
from fnn.ui.storage.status import ask_about_device
from fnn.views import readout
from fnn.views.text import escape_markdown

MOST_OPTIONS = 50


def identity(id: str | None, text: str) -> tuple[str, str]:
    """The first two fields of any exercise. Both are written into saved work."""
    for name, value in (("An exercise's text", text), ("id", text if id is None else id)):
        if not isinstance(value, str) or not value.strip() or not _can_be_saved(value):
            raise InputError(f"{name} must be some words in quotes, not {value!r:.40}.")
    return id or text, text


def _can_be_saved(text: str) -> bool:
    return len(text) <= LONGEST_ANSWER and text.encode(errors="ignore").decode() == text


def choices(options: object, name: str) -> list[str]:
    """Numbers are choices too, and are saved as their text."""
    plain = isinstance(options, list | tuple | range) and 2 <= len(options) <= MOST_OPTIONS
    values = list(options) if plain and isinstance(options, Sequence) else []
    words = [str(value) for value in values if isinstance(value, str | int | float)]
    if not words or len(set(words) - {""}) < len(values) or not all(map(_can_be_saved, words)):
        raise InputError(
            f"{name} must be 2 to {MOST_OPTIONS} different words or numbers, not {options!r:.60}."
        )
    return words


def _standing(mark: Mark) -> str:
    """What the exercise has earned, or can still earn."""
    worth, student_id = mark.exercise.worth, session().work.student_id
    if mark.exercise.is_marked_by_hand:
        return f"Up to {in_words(worth.points)}, which your instructor gives after reading it."
    for_trying = ", for testing a guess, right or wrong" * isinstance(mark.exercise, Prediction)
    if mark.done:
        return f"You have {out_of(mark.points, worth.points)}{for_trying}."
    used = 0 if mark.needs_doing_again else len(mark.attempts)
    now, next_time = worth.at(used + 1), worth.at(used + 2)
    is_free = isinstance(mark.exercise, NumberToRead | Question) and not worth.counts_attempts
    words = f"{in_words(now)}{for_trying}{', at any attempt' * is_free}."
    if worth.counts_attempts and now:
        words = f"{in_words(now)} at this attempt, and then {in_words(next_time)}."
        if now == next_time and worth.attempts:
            words = f"{in_words(now)}, with {counted(worth.attempts - used, 'attempt')} left."
    elif worth.points and not now:
        words = "No points are left, but you can go on for practice."
    if mark.exercise.personal and student_id:
        words += f" The run is your own, for ID {escape_markdown(student_id)}."
    elif mark.exercise.personal:
        words += " Each student gets their own run. Type your ID, once, and press Enter."
    if mark.is_for_another_id:
        words += " *You did it for another ID, so it needs doing again.*"
    elif mark.needs_doing_again:
        words += " *This has changed since you did it, and needs doing again.*"
    return words


class Card:
    """One exercise, and this student's answer to it."""

    def __init__(self, exercise: Exercise) -> None:
        for other in page().exercises:
            if other.id == exercise.id or other.text == exercise.text:
                same = "text" if other.text == exercise.text else "id"
                raise InputError(
                    f"Two exercises have the same {same}: {getattr(other, same)[:60]!r}."
                )
        page().exercises.append(exercise)
        self.exercise, self.page = exercise, page().name
        self.key = f"{zlib.crc32(exercise.id.encode()):x}"

    @property
    def mark(self) -> Mark:
        return session().work.mark(self.page, self.exercise)

    @property
    def response(self) -> str:
        answer = self.mark.answer
        return answer.response if answer else ""

    @property
    def draft(self) -> str:
        """What is entered, which is the response once it has been recorded."""
        return memory().drafts.get(self.exercise.id, self.response)

    @draft.setter
    def draft(self, entered: str) -> None:
        memory().drafts[self.exercise.id] = entered

    def record(self, response: str, run: Run | None = None, options: Sequence[str] = ()) -> None:
        session().work.answer(self.page, self.exercise, response, run, options)
        memory().drafts.pop(self.exercise.id, None)
        memory().last_answered = self.exercise.id

    def results(self) -> str:
        answer = self.mark.answer
        run = session().work.run_of(answer.run) if answer and answer.run else None
        return run.settings.worded(f"at epoch {run.epoch:,}, {readout.results(run)}") if run else ""

    @property
    def _lacks_id(self) -> bool:
        return self.exercise.personal and not session().work.student_id

    def _is_newly_met(self) -> bool:
        playback = page_work().playback
        if (
            self.mark.done
            or self._lacks_id
            or playback.play
            or not self.exercise.is_done(self.response, playback.run)
        ):
            return False
        return self.exercise.is_done(self.response, playback.run.with_whole_history(1))

    def draw(
        self,
        body: Callable[[], object],
        setup: Setup | None = None,
        shows: Callable[[], object] = tuple,
        news: Callable[[], str] | None = None,
    ) -> None:
        """`shows` covers what `body` shows besides the answer.

        With `news`, the run is recorded as soon as it rests on what the exercise asks for, and
        the student is told so.
        """
        if setup is not None:
            page().presets.append(checked_setup(setup))

        def is_asking() -> bool:
            is_last = memory().last_answered == self.exercise.id
            return is_last and session().copy.keeping.device == "unasked"

        def frame() -> None:
            if news and self._is_newly_met():
                self.record(self.response, page_work().run.with_whole_history(1))
                page_work().playback.tell(news())
                st.rerun()  # the lesson list and the figure, above, show it
            mark = self.mark
            with st.container(border=True, key=f"exercise-{self.key}"):
                heading = f"**{self.exercise.heading}{' ✓' * mark.done}**"
                st.markdown(f"{heading} · {self.exercise.text}  \n:small[{_standing(mark)}]")
                if self._lacks_id:
                    with st.container(width=320):
                        id_field(f"student-{self.key}")
                    return
                if setup is not None:
                    preset_button("Set up the figure", f"preset-{self.key}", setup)
                body()
                if is_asking():
                    ask_about_device()

        part(
            f"card-{self.key}",
            frame,
            lambda: (self.mark, is_asking(), news and self._is_newly_met(), shows()),
        )
