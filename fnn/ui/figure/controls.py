"""The buttons that work the run, and a widget for any setting."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import streamlit as st

from fnn.core.checks import InputError, check_choice
from fnn.data.published import printed
from fnn.lab.runs.names import node_names
from fnn.lab.settings import MAX_LAYERS, SETTINGS, spell
from fnn.lab.settings.value_types import LAYER_SIZE, Number, OneOf, Several, Switch, Whole
from fnn.lab.work.page_work import PageWork
from fnn.ui.figure.player import Player
from fnn.ui.widgets import mirror, select
from fnn.views.text import escape_markdown

ON_THE_FIGURE = ("weights", "points", "hidden_space")  # their controls sit by what they change
CHOICES = (*(name for name in SETTINGS if name not in ("added", "removed")), "weights", "points")
MOST_UNGROUPED = 7


def checked(controls: Sequence[str]) -> tuple[str, ...]:
    if not isinstance(controls, list | tuple):
        raise InputError(f"controls must be a list, such as [{controls!r}].")
    return tuple(dict.fromkeys(check_choice(name, "A control", CHOICES) for name in controls))


def transport(work: PageWork, player: Player, place: str) -> None:
    def step() -> None:
        player.stop()
        work.playback.step()

    others: list[tuple[str, str, Callable[[], None], str]] = [
        ("Stop", "stop", player.stop, "Pause at the epoch on screen."),
        ("Step", "queued-step", step, "Train for one epoch: every training row, once."),
        ("Reset", "reset", partial(reset, work), reset_help(work)),
    ]
    with st.container(key=f"transport-{place}", horizontal=True, gap="xsmall", wrap=False):
        _start_button(player, place)
        for label, key, action, help in others:
            st.button(label, f"{key}-{place}", help, action, width="stretch")


def reset(work: PageWork) -> None:
    with work.explaining_refusal():
        work.reset()


def reset_help(work: PageWork) -> str:
    """Only what another seed really changes in this run."""
    settings = work.run.settings
    text = printed(settings.dataset, settings.hidden)
    weights = "new random weights"
    if text and text.weights:
        weights = "the printed weights"
    elif settings.start_weights == "zero":
        weights = "every weight at zero"
    rows = {"draw": " and new data", "whole": ""}.get(
        settings.source.use, " and the rows reshuffled"
    )
    return f"Begin again with {weights}{rows}."


@st.fragment
def _start_button(player: Player, place: str) -> None:
    # Its type stays the same while playing, because a change would take the focus from it.
    help = "Train until you press Stop."
    st.button("Start", f"start-{place}", help, player.start, type="primary", width="stretch")


def sidebar(work: PageWork, player: Player, controls: Sequence[str]) -> None:
    settings = work.run.settings
    with st.sidebar:
        transport(work, player, "side")
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
            setting(work, "epochs")
            label = f"Run {settings.epochs:,} epoch{'s' * (settings.epochs > 1)}"
            st.button(
                label,
                "run",
                "Jump ahead by exactly this many.",
                lambda: work.playback.step(work.run.settings.epochs),
            )
        setting(work, "speed")
        names = [name for name in controls if name not in (*ON_THE_FIGURE, "speed", "epochs")]
        if len(names) <= MOST_UNGROUPED:
            for name in names:
                setting(work, name)
        else:
            ordered = [name for name in SETTINGS if name in names]
            for group, members in groupby(ordered, lambda name: SETTINGS[name].group):
                with st.expander(group, expanded=group == "Data"):
                    for name in members:
                        setting(work, name)
        with st.container(key="small-restarts", horizontal=True, gap="xsmall"):
            st.button(
                "Same weights again",
                "again",
                "Back to epoch 0, with the same starting weights and data.",
                work.again,
            )
            st.button(
                "Lesson defaults",
                "defaults",
                "Put every setting back as the lesson opened.",
                lambda: work.open(work.lessons_run),
            )


def setting(work: PageWork, name: str) -> None:
    declared, settings = SETTINGS[name], work.run.settings
    value, value_type = getattr(settings, name), declared.value_type
    common: dict[str, Any] = {"help": declared.help, "disabled": not settings.applies(name)}

    def change(new: object) -> None:
        with work.explaining_refusal():
            work.change(**{name: new})

    def words(option: object) -> str:
        return spell(name, option)

    if name == "hidden":
        _layers(value, change)
    elif name == "sample":
        st.button(declared.label, name, on_click=change, args=((value + 1) % 1_000_000,), **common)
    elif name == "off" and not settings.hidden:
        return
    elif name == "off":
        names = node_names(work.run)
        st.pills(
            declared.label,
            work.run.first.hidden_nodes,
            selection_mode="multi",
            format_func=lambda node: names[node],
            **common,
            **mirror(name, list(value), lambda nodes: change(sorted(nodes)), names, "default"),
        )
    elif isinstance(value_type, Several) and isinstance(value_type.item, OneOf):
        labels = value_type.item.labels
        st.pills(
            declared.label,
            labels,
            selection_mode="multi",
            format_func=lambda key: escape_markdown(labels[key]),
            **common,
            **mirror(
                name,
                list(value),
                lambda keys: change([key for key in labels if key in keys]),
                given_as="default",
            ),
        )
    elif isinstance(value_type, OneOf):
        offered = {option: words(option) for option in (*settings.choices(name), value)}
        select(declared.label, offered, value, change, name=name, **common)
    elif isinstance(value_type, Number):
        stops = sorted(
            {*map(float, value_type.stops), *([value] if isinstance(value, float) else [])}
        )
        st.select_slider(
            declared.label,
            [*stops, *filter(None, [value_type.beyond])],
            format_func=words,
            **common,
            **mirror(name, value, change),
        )
    elif isinstance(value_type, Whole):
        st.number_input(
            declared.label,
            value_type.low,
            value_type.high,
            step=value_type.step,
            **common,
            **mirror(name, value, change),
        )
    elif isinstance(value_type, Switch):
        st.toggle(declared.label, **common, **mirror(name, value, change))


def _layers(hidden: tuple[int, ...], change: Callable[[object], None]) -> None:
    def relayer(count: int) -> None:
        change((hidden + (hidden[-1:] or (2,)) * MAX_LAYERS)[:count])

    def resize(layer: int, size: int) -> None:
        change((*hidden[:layer], size, *hidden[layer + 1 :]))

    def counts(low: int, high: int) -> dict[int, str]:
        return {count: str(count) for count in range(low, high + 1)}

    declared, help = SETTINGS["hidden"], "How many nodes this hidden layer has."
    with st.container(key="layers", horizontal=True, gap="xsmall"):
        select(declared.label, counts(0, MAX_LAYERS), len(hidden), relayer, declared.help)
        for layer, size in enumerate(hidden):
            label = f"Layer {layer + 1} nodes" if len(hidden) > 1 else "Hidden nodes"
            select(label, counts(1, LAYER_SIZE.high), size, partial(resize, layer), help)
