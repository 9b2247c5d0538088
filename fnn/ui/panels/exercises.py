"""Exercises on the page. How each kind is marked is in fnn.lab.exercises.kinds."""

import zlib
from collections.abc import Mapping, Sequence

import streamlit as st

from fnn.core.checks import InputError
from fnn.lab.exercises.kinds import (
    Challenge,
    Prediction,
    Question,
    Written,
)
from fnn.lab.exercises.points import Worth
from fnn.lab.runs.run import Run
from fnn.lab.runs.setups import Setup, checked_setup
from fnn.lab.saving.schema import LONGEST_ANSWER
from fnn.ui.panels.card import Card, choices, identity
from fnn.ui.panels.claims import (
    epochs_of,
    exact_goal,
    goal_for,
    preset_button,
    register_personal_trial,
    register_trial,
    set_up,
    untyped,
)
from fnn.ui.panels.student import with_own_seed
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
    points: float = 1,
    attempts: int | None = None,
    later: float = 1,
) -> None:
    """A choice between `right` and the keys of `wrong`, whose values say why not."""
    if not isinstance(wrong, Mapping):
        raise InputError("wrong must be a dict of the other answers and the feedback for each.")
    right, *others = choices([right, *wrong], "right and the keys of wrong")
    feedback = dict(zip(others, wrong.values(), strict=True))
    options = sorted(
        [right, *others], key=lambda option: zlib.crc32(f"{text}{option}".encode(errors="replace"))
    )
    worth = Worth.of(points, attempts, later)
    card = Card(Question(*identity(id, text), right, tuple(options), worth=worth))

    def choose(option: str) -> None:
        # An arrow key or a stray tap selects a choice too, and must not cost points.
        if worth.counts_attempts:
            card.draft = option
        else:
            card.record(option, None, options)

    def body() -> None:
        def check() -> None:
            if (option := st.session_state[field["key"]]) and not card.mark.done:
                card.record(option, None, options)

        chosen = card.draft if card.draft in options else None
        field = mirror(f"choice-{card.key}", chosen, choose, options, "index")
        st.radio(text, options, label_visibility="collapsed", **field)
        if worth.counts_attempts and not card.mark.done:
            help = "Your choice counts only once you press this."
            button("Check my answer", f"check-{card.key}", help, check, disabled=not chosen)
        if chosen and not (chosen == card.response or card.mark.done):
            return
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
    points: float = 1,
    **conditions: float,
) -> None:
    """Record a guess, set the figure up, and once it has run show the guess beside the result."""
    setup, options, work = checked_setup(setup), choices(options, "options"), page_work()
    epochs = epochs_of(setup)
    goal = exact_goal(setup, {"from_epoch": epochs})
    card = Card(Prediction(*identity(id, text), goal, tuple(options), worth=Worth.of(points)))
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


def challenge(
    run: Run,
    text: str,
    *,
    hints: Sequence[str] = (),
    setup: Setup | None = None,
    keep: Sequence[str] = (),
    solution: Setup | None = None,
    id: str | None = None,
    points: float = 1,
    personal: bool = False,
    **conditions: float,
) -> None:
    """Judged whenever the run is at rest. `keep` names settings that must stay as in `setup`."""
    if not conditions:
        raise InputError("A challenge needs a condition, such as error_below=0.01.")
    goal = goal_for(checked_setup(setup), conditions, keep)
    if personal:
        setup = with_own_seed(checked_setup(setup))
        goal = untyped(goal_for(setup, conditions, [*keep, "seed"]), setup)
    exercise = Challenge(*identity(id, text), goal, worth=Worth.of(points), personal=personal)
    card = Card(exercise)
    if personal:
        if solution is None:
            raise InputError("A personal challenge needs a solution, to show that all can meet it.")
        register_personal_trial(exercise, {**(setup or {}), **solution})
    elif solution is not None:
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


def written(
    text: str, *, setup: Setup | None = None, id: str | None = None, points: float = 1
) -> None:
    """A few sentences for the instructor to read."""
    card = Card(Written(*identity(id, text), worth=Worth.of(points)))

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
