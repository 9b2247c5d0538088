"""Exercises on the page. How each kind is marked is in fnn.lab.exercises.kinds."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

import streamlit as st

from fnn.core.checks import InputError, check_choice, check_number
from fnn.lab.exercises.goals import MEASURES, Measure
from fnn.lab.exercises.kinds import (
    Challenge,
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
from fnn.ui.panels.card import Card, choices, identity
from fnn.ui.panels.claims import goal_for, preset_button, register_trial, set_up
from fnn.ui.parts import part
from fnn.ui.session import memory, page, page_work
from fnn.ui.widgets import button, mirror
from fnn.views.text import escape_markdown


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
    right, *others = choices([right, *wrong], "right and the keys of wrong")
    feedback = dict(zip(others, wrong.values(), strict=True))
    options = sorted(
        [right, *others], key=lambda option: zlib.crc32(f"{text}{option}".encode(errors="replace"))
    )
    card = Card(Question(*identity(id, text), right, tuple(options)))

    def body() -> None:
        chosen = card.response if card.response in options else None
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
            verdict = "That was right, and still counts." if card.mark.done else "Choose again."
            earlier = escape_markdown(card.response)
            st.info(f"The choices have changed since you chose “{earlier}”. {verdict}")

    card.draw(body, setup)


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
    setup, options, work = checked_setup(setup), choices(options, "options"), page_work()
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

    def needs() -> str:
        is_waiting = card.response and not card.mark.done
        return escape_markdown("; ".join(goal.unmet(work.run)[:4])) if is_waiting else ""

    def body() -> None:
        if not card.response:
            guess = st.radio(
                text, options, index=None, key=f"guess-{card.key}", label_visibility="collapsed"
            )
            help = "It cannot be changed afterwards. This also sets the figure up."
            button(
                "Record my prediction", f"record-{card.key}", help, commit, disabled=guess is None
            )
            return
        st.markdown(f"You predicted: **{escape_markdown(card.response)}**")
        if card.mark.done:
            st.success(f"What happened: {card.results()}. {outcome}")
        else:
            st.markdown(f"Now test it. When stopped, the run needs: {needs() or 'nothing more'}.")
            preset_button("Set up the figure", f"preset-{card.key}", trial)

    card.draw(
        body,
        None,
        needs,
        lambda: f"✓ You predicted “{card.response}”. The result is on its card, below.",
    )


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

    def objection() -> str:
        if card.mark.done or not card.response:
            return ""
        if read_number(card.response) is None:
            return f"“{escape_markdown(card.response)}” is not a number like 0.25 or 1200."
        if work.playback.play:
            return "Press Check when you want to stop the run and check it."
        if unmet := goal.unmet(work.run):
            return f"First the run needs: {escape_markdown('; '.join(unmet))}."
        return f"That is not within {tolerance:g} of your run's value. {hint}"

    def body() -> None:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            field = mirror(f"number-{card.key}", card.response, check)
            help = "It is checked against your run as it stands now."
            st.text_input("Your number", max_chars=30, width=200, help=help, **field)
            button(
                "Check", f"check-{card.key}", "Stops the run, and checks it.", work.playback.stop
            )
        if card.mark.done:
            st.success("That matches your run.")
        elif card.response:
            st.warning(objection())

    card.draw(body, setup, objection, lambda: f"✓ Your number, {card.response}, matches this run.")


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

    def needs() -> str:
        findings = goal.findings(page_work().run)
        listed = (f"{'✓' if met else '○'} {escape_markdown(words)}" for met, words in findings)
        return f"When stopped, it needs: {' · '.join(listed)}"

    def body() -> None:
        if card.mark.done:
            st.success(f"Met: {card.results()}.")
        else:
            with st.container(key=f"at-rest-{card.key}"):
                part(f"needs-{card.key}", lambda: st.markdown(needs()), needs)
        for count, hint in enumerate([hints] if isinstance(hints, str) else hints, start=1):
            st.expander(f"Hint {count}", type="compact").markdown(hint)

    card.draw(body, setup, news=lambda: f"✓ Challenge met: {text.replace('*', '')}")


def written(text: str, *, setup: Setup | None = None, id: str | None = None) -> None:
    """A few sentences for the instructor to read."""
    card = Card(Written(*identity(id, text)))

    def record(words: str) -> None:
        memory().cut_short = card.exercise.id * (len(words) > LONGEST_ANSWER)
        card.record(words)

    def body() -> None:
        field = mirror(f"written-{card.key}", card.response, record)
        st.text_area(
            text, label_visibility="collapsed", placeholder="It is saved as you type.", **field
        )
        if memory().cut_short == card.exercise.id:
            st.warning(f"An answer can have {LONGEST_ANSWER:,} characters, so the end was cut off.")

    card.draw(body, setup)
