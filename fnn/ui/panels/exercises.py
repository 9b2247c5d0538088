"""Exercises on the page. How each kind is marked is in fnn.lab.exercises.kinds."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

import streamlit as st

from fnn.core.checks import InputError, check_choice, check_number
from fnn.lab.exercises.goals import MEASURES, Measure
from fnn.lab.exercises.kinds import (
    Challenge,
    Exercise,
    NumberToRead,
    Prediction,
    Question,
    Written,
    read_number,
)
from fnn.lab.runs.run import Run
from fnn.lab.runs.setups import Setup, checked_setup, typed_weights
from fnn.lab.saving.schema import LONGEST_ANSWER
from fnn.lab.settings import SETTINGS, Effect
from fnn.ui.panels.claims import goal_for, preset, register_trial, set_up
from fnn.ui.session import memory, page, page_work, session
from fnn.ui.storage.status import ask_about_device
from fnn.ui.widgets import mirror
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


def _choices(options: object, name: str) -> list[str]:
    """Numbers are choices too, and are saved as their text."""
    plain = isinstance(options, list | tuple | range) and 2 <= len(options) <= MOST_OPTIONS
    values = list(options) if plain and isinstance(options, Sequence) else []
    words = [str(value) for value in values if isinstance(value, str | int | float)]
    if not words or len(set(words) - {""}) < len(values) or not all(map(_can_be_saved, words)):
        raise InputError(
            f"{name} must be 2 to {MOST_OPTIONS} different words or numbers, not {options!r:.60}."
        )
    return words


class Card:
    """One exercise in its frame, and this student's answer to it."""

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
        _, self.answer, self.is_done = session().work.mark(self.page, exercise)
        self.response = self.answer.response if self.answer else ""

    def record(self, response: str, run: Run | None = None, options: Sequence[str] = ()) -> None:
        session().work.answer(self.page, self.exercise, response, run, options)
        memory().last_answered = self.exercise.id

    def judge(self, news: str) -> None:
        """Record the run as soon as it rests on what the exercise asks for."""
        playback = page_work().playback
        if self.is_done or playback.play or not self.exercise.is_done(self.response, playback.run):
            return
        run = playback.run.with_whole_history(1)
        if self.exercise.is_done(self.response, run):
            self.record(self.response, run)
            playback.tell(news)
            st.rerun()  # the lesson list and the figure, above, show it

    def results(self) -> str:
        run = session().work.run_of(self.answer.run) if self.answer and self.answer.run else None
        return f"at epoch {run.epoch:,}, {readout.results(run)}" if run else ""

    @contextmanager
    def shown(self, setup: Setup | None = None) -> Iterator[None]:
        with st.container(border=True, key=f"exercise-{self.key}"):
            text = f"**{self.exercise.heading}{' ✓' * self.is_done}** · {self.exercise.text}"
            if self.answer and self.answer.done and not self.is_done:
                text += "  \n:small[*This has changed since you did it, and needs doing again.*]"
            st.markdown(text)
            if setup is not None:
                preset("Set up the figure", **checked_setup(setup))
            yield
            if memory().last_answered == self.exercise.id:
                ask_about_device()


def question(
    text: str,
    *,
    right: str,
    wrong: Mapping[str, str],
    because: str = "",
    setup: Setup | None = None,
    id: str | None = None,
) -> None:
    """A choice between `right` and the keys of `wrong`, whose values say why not."""
    if not isinstance(wrong, Mapping):
        raise InputError("wrong must be a dict of the other answers and the feedback for each.")
    right, *others = _choices([right, *wrong], "right and the keys of wrong")
    feedback = dict(zip(others, wrong.values(), strict=True))
    options = sorted(
        [right, *others], key=lambda option: zlib.crc32(f"{text}{option}".encode(errors="replace"))
    )
    card = Card(Question(*identity(id, text), right, tuple(options)))
    chosen = card.response if card.response in options else None
    with card.shown(setup):
        field = mirror(
            f"choice-{card.key}",
            chosen,
            lambda new: card.record(new, None, options),
            options,
            "index",
        )
        st.radio(text, options, label_visibility="collapsed", **field)
        if chosen == right:
            st.success(f"Right. {because}")
        elif chosen:
            st.warning(f"Not quite. {feedback[chosen]}")
        elif card.response:
            verdict = "That was right, and still counts." if card.is_done else "Choose again."
            earlier = escape_markdown(card.response)
            st.info(f"The choices have changed since you chose “{earlier}”. {verdict}")


def prediction(
    run: Run,
    text: str,
    *,
    options: Sequence[str],
    outcome: str = "",
    setup: Setup | None = None,
    id: str | None = None,
    **conditions: float,
) -> None:
    """Record a guess, set the figure up, and once it has run show the guess beside the result."""
    setup, options, work = checked_setup(setup), _choices(options, "options"), page_work()
    epochs = setup.get("epochs", work.defaults.epochs)
    every_setting = [
        name for name, setting in SETTINGS.items() if setting.effect is not Effect.VIEW
    ]
    goal = goal_for(setup, {"from_epoch": epochs}, every_setting)
    goal = replace(goal, typed=typed_weights(work.defaults, setup))
    card = Card(Prediction(*identity(id, text), goal))
    register_trial(f"The outcome of “{text[:60]}”", setup, goal_for(setup, conditions))
    trial = {**setup, "stop_epoch": epochs}

    def commit() -> None:
        if (guess := st.session_state[f"guess-{card.key}"]) is not None:
            card.record(guess, None, options)
            set_up(trial)
            work.playback.tell(f"Prediction recorded. {page().how_to_train(epochs)}")

    card.judge(f"✓ You predicted “{card.response}”. The result is on its card, below.")
    with card.shown():
        if not card.response:
            guess = st.radio(
                text, options, index=None, key=f"guess-{card.key}", label_visibility="collapsed"
            )
            help = "It cannot be changed afterwards. This also sets the figure up."
            st.button(
                "Record my prediction", f"record-{card.key}", help, commit, disabled=guess is None
            )
            return
        st.markdown(f"You predicted: **{escape_markdown(card.response)}**")
        if card.is_done:
            st.success(f"What happened: {card.results()}. {outcome}")
        else:
            unmet = escape_markdown("; ".join(goal.unmet(work.run)[:4]))
            st.markdown(f"Now test it. When stopped, the run needs: {unmet or 'nothing more'}.")
            preset("Set up the figure", **trial)


def number(
    run: Run,
    text: str,
    *,
    measure: str | Measure,
    tolerance: float,
    hint: str = "",
    setup: Setup | None = None,
    id: str | None = None,
    **conditions: float,
) -> None:
    """A number that must be within `tolerance` of `measure`, taken on the student's own run."""
    measure = measure if callable(measure) else MEASURES[check_choice(measure, "measure", MEASURES)]
    goal, work = goal_for(checked_setup(setup), conditions), page_work()
    card = Card(
        NumberToRead(*identity(id, text), goal, measure, check_number(tolerance, "tolerance", 0))
    )

    def check(typed: str) -> None:
        work.playback.stop()
        card.record(typed, work.run.with_whole_history(1))

    card.judge(f"✓ Your number, {card.response}, matches this run.")
    with card.shown(setup):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            field = mirror(f"number-{card.key}", card.response, check)
            help = "It is checked against your run as it stands now."
            st.text_input("Your number", max_chars=30, width=200, help=help, **field)
            st.button(
                "Check", f"check-{card.key}", "Stops the run, and checks it.", work.playback.stop
            )
        if card.is_done:
            st.success("That matches your run.")
        elif card.response and read_number(card.response) is None:
            st.warning(f"“{escape_markdown(card.response)}” is not a number like 0.25 or 1200.")
        elif card.response and work.playback.play:
            st.info("Press Check when you want to stop the run and check it.")
        elif card.response and (unmet := goal.unmet(work.run)):
            st.warning(f"First the run needs: {escape_markdown('; '.join(unmet))}.")
        elif card.response:
            st.warning(f"That is not within {tolerance:g} of your run's value. {hint}")


def challenge(
    run: Run,
    text: str,
    *,
    hints: Sequence[str] = (),
    setup: Setup | None = None,
    keep: Sequence[str] = (),
    solution: Setup | None = None,
    id: str | None = None,
    **conditions: float,
) -> None:
    """Judged whenever the run is at rest. `keep` names settings that must stay as in `setup`."""
    if not conditions:
        raise InputError("A challenge needs a condition, such as error_below=0.01.")
    goal = goal_for(checked_setup(setup), conditions, keep)
    card = Card(Challenge(*identity(id, text), goal))
    if solution is not None:
        register_trial(f"The solution to “{text[:60]}”", {**(setup or {}), **solution}, goal)
    card.judge(f"✓ Challenge met: {text.replace('*', '')}")
    with card.shown(setup):
        if card.is_done:
            st.success(f"Met: {card.results()}.")
        else:
            findings = [
                f"{'✓' if met else '○'} {escape_markdown(words)}"
                for met, words in goal.findings(page_work().run)
            ]
            with st.container(key=f"at-rest-{card.key}"):
                st.markdown("When stopped, it needs: " + " · ".join(findings))
        for count, hint in enumerate([hints] if isinstance(hints, str) else hints, start=1):
            st.expander(f"Hint {count}", type="compact").markdown(hint)


def written(text: str, *, setup: Setup | None = None, id: str | None = None) -> None:
    """A few sentences for the instructor to read."""
    card = Card(Written(*identity(id, text)))

    def record(words: str) -> None:
        memory().cut_short = card.exercise.id * (len(words) > LONGEST_ANSWER)
        card.record(words)

    with card.shown(setup):
        field = mirror(f"written-{card.key}", card.response, record)
        st.text_area(
            text, label_visibility="collapsed", placeholder="It is saved as you type.", **field
        )
        if memory().cut_short == card.exercise.id:
            st.warning(f"An answer can have {LONGEST_ANSWER:,} characters, so the end was cut off.")
