"""What a page says will happen, and the buttons that set it up."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from fnn.core.checks import check_number
from fnn.lab.exercises.goals import Goal
from fnn.lab.exercises.kinds import OnARun
from fnn.lab.exercises.trials import PersonalTrial, Trial
from fnn.lab.runs.setups import Setup, checked_setup, settings_of, typed_weights
from fnn.lab.settings import SETTINGS, Effect, Settings, spell, value_label
from fnn.ui import widgets
from fnn.ui.parts import part
from fnn.ui.session import page, page_work, session
from fnn.views.text import escape_markdown


def set_up(setup: Setup) -> None:
    work = page_work()
    with work.explaining_refusal():
        work.set_up(setup)
    session().draw_attention(".st-key-figure")


def preset(label: str, **setup: object) -> None:
    """A button that sets the figure up: the lesson's defaults, with these settings instead."""
    page().presets.append(checked_setup(setup))
    page().preset_buttons.append((label, setup))
    key = f"preset-{len(page().presets)}"
    with st.container(width="content"):
        part(key, partial(preset_button, label, key, setup))


def preset_button(label: str, key: str, setup: Setup) -> None:
    help = "Sets the figure up for this, at epoch 0. Undo takes it back."
    widgets.button(label, f"small-{key}", help, partial(set_up, setup), icon=":material/tune:")


def settings_for(setup: Setup) -> Settings:
    return settings_of(page_work().defaults, setup)


def epochs_of(setup: Setup) -> int:
    return int(setup.get("epochs", page_work().defaults.epochs))


def goal_for(setup: Setup, conditions: Mapping[str, float], keep: Sequence[str] = ()) -> Goal:
    return Goal.of(conditions, settings_for(setup), keep)


def untyped(goal: Goal, setup: Setup) -> Goal:
    """With no weights typed in, apart from the setup's."""
    return replace(goal, typed=typed_weights(page_work().defaults, setup))


def exact_goal(setup: Setup, conditions: Mapping[str, float]) -> Goal:
    """Only the very run that the setup describes can meet it."""
    every = [name for name, setting in SETTINGS.items() if setting.effect is not Effect.VIEW]
    return untyped(goal_for(setup, conditions, every), setup)


def register_personal_trial(exercise: OnARun, setup: Setup) -> None:
    what = f"The personal exercise “{exercise.text[:60]}”"
    page().trials.append(PersonalTrial(what, page_work().defaults, setup, exercise))


def register_trial(what: str, setup: Setup, goal: Goal, usually: float | None = None) -> None:
    usually = usually if usually is None else check_number(usually, "usually", 0, 1)
    page().trials.append(Trial(what, page_work().defaults, setup, goal, usually))


def claim(
    text: str,
    *,
    setup: Setup | None = None,
    button: str = "",
    usually: float | None = None,
    **conditions: float,
) -> None:
    """Show `text`, and have `fnn check` train `setup` to see that the conditions hold.

    With `usually`, it also tries many seeds, and the page says for what share of them it holds.
    """
    setup = checked_setup(setup)
    register_trial(f"The claim “{text!s:.60}”", setup, goal_for(setup, conditions), usually)
    if usually is not None:
        share = (
            "nearly every random start"
            if usually >= 0.95
            else f"about {round(10 * usually)} random starts in 10"
        )
        text += f" :small[(True of {share}.)]"
    note = partial(_about_another_run, setup, settings_for(setup))
    with st.container(horizontal=bool(button), vertical_alignment="center"):
        if button:
            preset(button, **setup)
        part(f"claim-{len(page().trials)}", lambda: st.markdown(f"{text}{note()}"), note)


def _about_another_run(setup: Setup, claimed: Settings) -> str:
    """A claim with a setup names it in its own words, so only other differences could mislead."""
    run = page_work().run
    differences: dict[str, object] = {}
    for stage in run.settings_so_far:
        differences |= claimed.differences_in_numbers(stage)
    if differences.keys() & setup.keys():
        return ""
    words = [
        f"no {value_label(name).lower()}"
        if value == ()
        else f"{value_label(name).lower()} {spell(name, value)}"
        for name, value in differences.items()
    ]
    given = page_work().lessons_run.changes
    if "weights" not in setup and any(c.weights and c not in given for c in run.changes):
        words.append("no weights typed in")
    if not words:
        return ""
    listed = escape_markdown(", ".join(words[:3])) + ", and more" * (len(words) > 3)
    return f"  \n:small[*That describes a different run from yours: one with {listed}.*]"
