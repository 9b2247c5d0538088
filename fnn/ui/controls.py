"""The buttons that work the run, and a widget for any setting."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import streamlit as st

from fnn.core.checks import check_choice
from fnn.lab.bench import Bench
from fnn.lab.kinds import LAYER_SIZE, Number, OneOf, Several, Switch, Whole
from fnn.lab.names import node_names
from fnn.lab.settings import MAX_LAYERS, SPECS, spell
from fnn.ui import player
from fnn.ui.widgets import attempt, mirror, select
from fnn.views.text import plain

ON_THE_FIGURE = ("weights", "points", "hidden_space")  # their controls sit by what they change
CHOICES = (*(name for name in SPECS if name not in ("added", "removed")), "weights", "points")
MOST_UNGROUPED = 7


def checked(controls: Sequence[str]) -> tuple[str, ...]:
    if isinstance(controls, str):
        raise ValueError(f"controls must be a list, such as [{controls!r}].")
    return tuple(dict.fromkeys(check_choice(name, "A control", CHOICES) for name in controls))


def transport(bench: Bench, place: str) -> None:
    def step() -> None:
        player.halt(bench)
        bench.step()

    others: list[tuple[str, Callable[[], None], str]] = [
        ("Stop", partial(player.halt, bench), "Pause at the epoch on screen."),
        ("Step", step, "Train for one epoch: every training row, once."),
        (
            "Reset",
            partial(attempt, bench, bench.reset),
            "Begin again with new random weights and new data.",
        ),
    ]
    with st.container(key=f"transport-{place}", horizontal=True, gap="xsmall", wrap=False):
        _start_button(bench, place)
        for label, action, help in others:
            st.button(label, f"{label.lower()}-{place}", help, action, width="stretch")


@st.fragment
def _start_button(bench: Bench, place: str) -> None:
    # Its type stays the same while playing, because a change would take the focus from it.
    help = "Train until you press Stop."
    st.button(
        "Start", f"start-{place}", help, player.start, (bench,), type="primary", width="stretch"
    )


def sidebar(bench: Bench, controls: Sequence[str]) -> None:
    settings = bench.run.settings
    with st.sidebar:
        transport(bench, "side")
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
            setting(bench, "epochs")
            label = f"Run {settings.epochs:,} epoch{'s' * (settings.epochs > 1)}"
            st.button(
                label,
                "run",
                "Jump ahead by exactly this many.",
                lambda: bench.step(bench.run.settings.epochs),
            )
        setting(bench, "speed")
        names = [name for name in controls if name not in (*ON_THE_FIGURE, "speed", "epochs")]
        if len(names) <= MOST_UNGROUPED:
            for name in names:
                setting(bench, name)
        else:
            ordered = [name for name in SPECS if name in names]
            for group, members in groupby(ordered, lambda name: SPECS[name].group):
                with st.expander(group, expanded=group == "Data"):
                    for name in members:
                        setting(bench, name)
        with st.container(horizontal=True, gap="xsmall"):
            st.button(
                "Same weights again",
                "again",
                "Back to epoch 0, with the same starting weights and data.",
                bench.again,
                size="small",
            )
            st.button(
                "Lesson defaults",
                "defaults",
                "Put every setting back as the lesson opened.",
                lambda: bench.displace(bench.lessons_run),
                size="small",
            )


def setting(bench: Bench, name: str) -> None:
    spec, settings = SPECS[name], bench.run.settings
    value, kind = getattr(settings, name), spec.kind
    common: dict[str, Any] = {"help": spec.help, "disabled": not settings.applies(name)}

    def change(new: object) -> None:
        attempt(bench, bench.change, **{name: new})

    def words(option: object) -> str:
        return spell(name, option)

    if name == "hidden":
        _layers(value, change)
    elif name == "sample":
        st.button(spec.label, name, on_click=change, args=((value + 1) % 1_000_000,), **common)
    elif name == "off" and not settings.hidden:
        return
    elif name == "off":
        names = node_names(bench.run)
        st.pills(
            spec.label,
            bench.run.first.hidden_nodes,
            selection_mode="multi",
            format_func=lambda node: names[node],
            **common,
            **mirror(name, list(value), lambda nodes: change(sorted(nodes)), names, "default"),
        )
    elif isinstance(kind, Several) and isinstance(kind.item, OneOf):
        labels = kind.item.labels
        st.pills(
            spec.label,
            labels,
            selection_mode="multi",
            format_func=lambda key: plain(labels[key]),
            **common,
            **mirror(
                name,
                list(value),
                lambda keys: change([key for key in labels if key in keys]),
                given_as="default",
            ),
        )
    elif isinstance(kind, OneOf):
        offered = {option: words(option) for option in (*settings.choices(name), value)}
        select(spec.label, offered, value, change, name=name, **common)
    elif isinstance(kind, Number):
        stops = sorted({*map(float, kind.stops), *([value] if isinstance(value, float) else [])})
        st.select_slider(
            spec.label,
            [*stops, *filter(None, [kind.beyond])],
            format_func=words,
            **common,
            **mirror(name, value, change),
        )
    elif isinstance(kind, Whole):
        st.number_input(
            spec.label,
            kind.low,
            kind.high,
            step=kind.step,
            **common,
            **mirror(name, value, change),
        )
    elif isinstance(kind, Switch):
        st.toggle(spec.label, **common, **mirror(name, value, change))


def _layers(hidden: tuple[int, ...], change: Callable[[object], None]) -> None:
    def relayer(count: int) -> None:
        change((hidden + (hidden[-1:] or (2,)) * MAX_LAYERS)[:count])

    def resize(layer: int, size: int) -> None:
        change((*hidden[:layer], size, *hidden[layer + 1 :]))

    def counts(low: int, high: int) -> dict[int, str]:
        return {count: str(count) for count in range(low, high + 1)}

    spec, help = SPECS["hidden"], "How many nodes this hidden layer has."
    with st.container(key="layers", horizontal=True, gap="xsmall"):
        select(spec.label, counts(0, MAX_LAYERS), len(hidden), relayer, spec.help)
        for layer, size in enumerate(hidden):
            label = f"Layer {layer + 1} nodes" if len(hidden) > 1 else "Hidden nodes"
            select(label, counts(1, LAYER_SIZE.high), size, partial(resize, layer), help)
