"""The exercise in which a number is read off a run, or worked out from it."""

import streamlit as st

from fnn.core.checks import check_choice, check_number
from fnn.lab.exercises.goals import MEASURES, Measure
from fnn.lab.exercises.kinds import NumberToRead
from fnn.lab.exercises.points import Worth
from fnn.lab.runs.run import Run
from fnn.lab.runs.setups import Setup, checked_setup, trained
from fnn.ui.panels.card import Card, identity
from fnn.ui.panels.claims import epochs_of, exact_goal, goal_for, register_personal_trial
from fnn.ui.panels.student import with_own_seed
from fnn.ui.session import page_work
from fnn.ui.widgets import button, mirror
from fnn.views.text import escape_markdown


def number(
    run: Run,
    text: str,
    *,
    measure: str | Measure,
    tolerance: float,
    hint: str = "",
    setup: Setup | None = None,
    id: str | None = None,
    points: float = 1,
    attempts: int | None = None,
    later: float = 1,
    personal: bool = False,
    **conditions: float,
) -> None:
    """A number that must be within `tolerance` of `measure`.

    That is taken on the run in the figure or, if it is personal, on the setup trained from the
    student's own seed.
    """
    measure = measure if callable(measure) else MEASURES[check_choice(measure, "measure", MEASURES)]
    given, work = checked_setup(setup), page_work()
    goal = goal_for(given, conditions)
    if personal:
        epochs = epochs_of(given)
        setup = given = with_own_seed({**given, "stop_epoch": epochs})
        goal = exact_goal(given, {**conditions, "from_epoch": epochs, "within_epochs": epochs})
    exercise = NumberToRead(
        *identity(id, text),
        goal,
        measure,
        check_number(tolerance, "tolerance", 0),
        worth=Worth.of(points, attempts, later),
        personal=personal,
    )
    card = Card(exercise)
    if personal:
        register_personal_trial(exercise, given)

    def judged_run() -> Run:
        if personal and goal.unmet(work.run):  # they may well have tried things out on it since
            return trained(work.defaults, given)
        return work.run.with_whole_history(1)

    def obstacle(typed: str) -> str:
        """What keeps a number from being judged at all."""
        if not exercise.is_attempt(typed):
            return f"“{escape_markdown(typed)}” is not a number like 0.25 or 1200."
        if work.playback.play and not personal:
            return "Press Check when you want to stop the run and check it."
        if not personal and (unmet := goal.unmet(work.run)):
            return f"First the run needs: {escape_markdown('; '.join(unmet))}."
        return ""

    def enter(typed: str) -> None:
        if exercise.worth.counts_attempts or card.mark.done:
            card.draft = typed
        else:
            work.playback.stop()
            card.record(typed, judged_run())

    def objection() -> str:
        if card.mark.done or not card.draft:
            return ""
        if found := obstacle(card.draft):
            return found
        if card.draft != card.response:
            return ""
        unmet = escape_markdown("; ".join(goal.unmet(work.run)[:3]))
        elsewhere = f" The figure is not on that run, which needs: {unmet}." * bool(unmet)
        return f"That is not within {tolerance:g} of your run's value. {hint}{elsewhere}"

    def body() -> None:
        def check() -> None:
            work.playback.stop()
            card.draft = typed = st.session_state[field["key"]]
            if not (card.mark.done or obstacle(typed)):
                card.record(typed, judged_run())

        with st.container(horizontal=True, vertical_alignment="bottom"):
            field = mirror(f"number-{card.key}", card.draft, enter)
            help = f"It is checked against your run, and may be out by {tolerance:g}."
            st.text_input("Your number", max_chars=30, width=200, help=help, **field)
            button("Check", f"check-{card.key}", "Stops the run, and checks it.", check)
        if card.mark.done:
            st.success(f"{escape_markdown(card.response)} matches your run.")
        elif words := objection():
            st.warning(words)

    card.draw(body, setup, objection, lambda: f"✓ Your number, {card.response}, matches this run.")
