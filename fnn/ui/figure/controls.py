"""The buttons that work the run, and a widget for any setting."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import streamlit as st

from fnn.core.checks import InputError, check_choice
from fnn.data.published import printed
from fnn.data.spelling import counted
from fnn.lab.runs.names import node_names
from fnn.lab.settings import MAX_LAYERS, SETTINGS, spell
from fnn.lab.settings.value_types import LAYER_SIZE, Number, OneOf, Several, Switch, Whole
from fnn.lab.work.page_work import PageWork
from fnn.ui.parts import part
from fnn.ui.widgets import button, mirror, select
from fnn.views.text import escape_markdown

ON_THE_FIGURE = (
    "weights",
    "points",
    "hidden_space",
    "surface",
)  # their controls sit by what they change
CHOICES = (
    *(name for name in SETTINGS if name not in ("added", "removed", "split_added")),
    "weights",
    "points",
)
MOST_UNGROUPED = 7
_STEP_HELP = ("Train for one epoch: every training row, once.", "Update the weights once.")


def checked(controls: Sequence[str]) -> tuple[str, ...]:
    if not isinstance(controls, list | tuple):
        raise InputError(f"controls must be a list, such as [{controls!r}].")
    return tuple(dict.fromkeys(check_choice(name, "A control", CHOICES) for name in controls))


def transport(work: PageWork, place: str) -> None:
    """The player answers Start, Stop and Step itself. These actions serve until it has loaded."""
    playback = work.playback
    actions: list[tuple[str, Callable[[], None], str]] = [
        ("Start", playback.start, "Train until you press Stop."),
        ("Stop", playback.stop, "Pause at what is on screen."),
        ("Step", playback.step, _STEP_HELP[work.run.settings.by_step]),
        ("Reset", partial(reset, work), reset_help(work)),
    ]
    with st.container(key=f"transport-{place}", horizontal=True, gap="xsmall", wrap=False):
        for label, action, help in actions:
            # Start's look stays the same in play, because a change would take the focus from it.
            look = "primary" if label == "Start" else "secondary"
            button(label, f"{label.lower()}-{place}", help, action, type=look, width="stretch")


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


def sidebar(work: PageWork, controls: Sequence[str]) -> None:
    with st.sidebar:
        part("transport-side", partial(transport, work, "side"), partial(reset_help, work))
        _group(work, "Play", [], partial(_play_controls, work))
        names = [name for name in controls if name not in (*ON_THE_FIGURE, "speed", "epochs")]
        if len(names) <= MOST_UNGROUPED:
            _group(work, "Settings", names)
        else:
            ordered = [name for name in SETTINGS if name in names]
            for group, members in groupby(ordered, lambda name: SETTINGS[name].group):
                with st.expander(group, expanded=group == "Data"):
                    _group(work, group, list(members))
        part("restarts", partial(_restarts, work))


def _group(
    work: PageWork, title: str, names: list[str], draw: Callable[[], None] | None = None
) -> None:
    def shows() -> object:
        settings = work.run.settings
        values = [
            (getattr(settings, name), settings.applies(name))
            for name in names or ("epochs", "speed")
        ]
        return (
            values,
            settings.dataset,
            settings.hidden,
            settings.output_activation,
            settings.by_step,
        )

    def settings() -> None:
        for name in names:
            setting(work, name)

    if names or draw:
        part(f"controls-{title}", draw or settings, shows)


def _play_controls(work: PageWork) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        setting(work, "epochs")
        label, help = (
            work.run.settings.worded(f"Run {counted(work.run.settings.epochs, 'epoch')}"),
            "Jump ahead by exactly this many.",
        )
        button(label, "run", help, lambda: work.playback.step(work.run.settings.epochs))
    setting(work, "speed")


def _restarts(work: PageWork) -> None:
    with st.container(key="small-restarts", horizontal=True, gap="xsmall"):
        help = "Back to epoch 0, with the same starting weights and data."
        button("Same weights again", "again", help, work.again)
        help = "Put every setting back as the lesson opened."
        button("Lesson defaults", "defaults", help, lambda: work.open(work.lessons_run))


def change(work: PageWork, name: str, value: object) -> None:
    with work.explaining_refusal():
        work.change(**{name: value})


def with_layers(hidden: tuple[int, ...], count: int) -> tuple[int, ...]:
    return (hidden + (hidden[-1:] or (2,)) * MAX_LAYERS)[:count]


def setting(work: PageWork, name: str, place: str = "") -> None:
    """`place` tells a second widget for the same setting from the sidebar's."""
    declared, settings = SETTINGS[name], work.run.settings
    declared = declared._replace(label=settings.worded(declared.label))
    if settings.by_step and name == "epochs":
        declared = declared._replace(help="How many updates the Run button adds.")
    value, value_type = getattr(settings, name), declared.value_type
    common: dict[str, Any] = {"help": declared.help, "disabled": not settings.applies(name)}

    changed, key = partial(change, work, name), f"{name}{place}".replace(" ", "-")

    def words(option: object) -> str:
        return spell(name, option)

    if name == "hidden":
        _layers(value, changed)
    elif name in ("sample", "start"):
        button(declared.label, name, action=partial(changed, (value + 1) % 1_000_000), **common)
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
            **mirror(key, list(value), lambda nodes: changed(sorted(nodes)), names, "default"),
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
                key,
                list(value),
                lambda keys: changed([key for key in labels if key in keys]),
                given_as="default",
            ),
        )
    elif isinstance(value_type, OneOf):
        offered = {option: words(option) for option in (*settings.choices(name), value)}
        select(declared.label, offered, value, changed, name=key, **common)
    elif isinstance(value_type, Number):
        stops = sorted(
            {*map(float, value_type.stops), *([value] if isinstance(value, float) else [])}
        )
        st.select_slider(
            declared.label,
            [*stops, *filter(None, [value_type.beyond])],
            format_func=words,
            **common,
            **mirror(key, value, changed),
        )
    elif isinstance(value_type, Whole):
        st.number_input(
            declared.label,
            value_type.low,
            value_type.high,
            step=value_type.step,
            **common,
            **mirror(key, value, changed),
        )
    elif isinstance(value_type, Switch):
        st.toggle(declared.label, **common, **mirror(key, value, changed))


def _layers(hidden: tuple[int, ...], change: Callable[[object], None]) -> None:
    def relayer(count: int) -> None:
        change(with_layers(hidden, count))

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
