"""The walk through one step of backprop."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import streamlit as st

from fnn.core.layers import Signals
from fnn.data.spelling import amount, counted, fixed
from fnn.lab.runs.names import link_id, node_names
from fnn.lab.runs.run import Run
from fnn.lab.runs.setups import Setup, settings_of
from fnn.lab.runs.worked_step import WorkedStep, worked_step
from fnn.lab.work.page_work import PageWork
from fnn.ui import scripts
from fnn.ui.figure import advice, controls, presenting
from fnn.ui.panels.closer_look import take_away
from fnn.ui.parts import page_shows, part
from fnn.ui.session import memory, page
from fnn.ui.storage.sync import sync
from fnn.ui.undo_buttons import undo_buttons
from fnn.ui.widgets import button, drawing, mirror
from fnn.views import readout, walk
from fnn.views.dot import Emphasis, network_graph
from fnn.views.graph_layout import GraphLayout
from fnn.views.live import curves
from fnn.views.live.graph import still_faces
from fnn.views.messages import Flow
from fnn.views.scene import Scene
from fnn.views.text import escape_markdown
from fnn.views.wording import NODE_COLOURS, Wording

MOST_ROWS = 8
STEPS = (1, 100, 1000)


class Example(NamedTuple):
    label: str
    note: str
    decimals: int
    setup: Setup


def walk_through(work: PageWork, examples: Sequence[Example]) -> None:
    work.playback.finish_hurrying()
    page().how_to_train = _how_to_train

    def example() -> Example | None:
        dataset = work.run.settings.dataset
        return next(
            (e for e in examples if settings_of(work.defaults, e.setup).dataset == dataset), None
        )

    def walk_or_warn() -> None:
        rows = work.run.problem.training_rows.tolist()
        if len(rows) > min(MOST_ROWS, work.run.settings.batch_size):
            st.warning(f"The walk needs one batch of up to {MOST_ROWS} rows. Choose an example.")
            undo_buttons()
        else:
            _walk(work, rows, example() or Example("", "", 4, {}))

    def sharing() -> None:
        with st.expander("Share and download", key="share", on_change="rerun") as panel:
            if panel.open:
                take_away(work)

    page_shows(lambda: work.playback.play)  # a long jump, which only a full run finishes
    presenting.is_presenting()
    with st.sidebar:
        part("examples", lambda: _choices(work, examples, example()), lambda: work.run.settings)
    with st.container(key="figure"):
        part("walk", walk_or_warn, lambda: (work.run, work.playback.notice))
    part("sharing", sharing, lambda: st.session_state.get("share") and work.run)
    sync("storage-after-figure")


def _how_to_train(steps: int) -> str:
    size = max(size for size in STEPS if size <= max(steps, 1))
    return (
        f"Press Train {counted(size, 'step')}"
        + f" until it reaches step {steps:,}" * (size != steps)
        + "."
    )


def _walk(work: PageWork, rows: list[int], example: Example) -> None:
    run = work.run
    step = worked_step(run, rows)
    words = Wording(run.network, node_names(run), example.decimals, coloured=True)
    stimuli = [run.problem.inputs[row].tolist() for row in rows]
    labels = [f"({', '.join(map(amount, stimulus))})" for stimulus in stimuli]
    choosing, turning = st.columns(2, gap="medium", vertical_alignment="bottom")
    with choosing:
        row = _row_to_follow(labels)
    with turning:
        phase = _phase(walk.phases(step, words, row))
    showing, telling = st.columns(2, gap="medium")
    with showing:
        _graph(run, words, phase, stimuli[row], step.rows[row].signals)
        st.markdown(f":small[{example.note} Point at a term to find it on the graph.]")
    telling.container(key="phase-text").markdown(phase.text)
    _training(work, step, labels)


def _row_to_follow(labels: list[str]) -> int:
    row = st.segmented_control(
        "Row to follow",
        range(len(labels)),
        default=0,
        required=True,
        format_func=labels.__getitem__,
        key=f"row-{labels}",
        help="The inputs that are fed in.",
    )
    return row or 0


def _phase(phases: list[walk.Phase]) -> walk.Phase:
    number = memory().phase % len(phases)

    def turn(by: int) -> None:
        memory().phase = (memory().phase + by) % len(phases)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        button("Back", "queued-back", "The phase before.", partial(turn, -1))
        button("Next", "queued-next", "The next phase.", partial(turn, 1), type="primary")
        title = f"{number + 1} of {len(phases)}: {phases[number].title}"
        st.html(f'<strong class="fnn-phase" role="status">{title}</strong>')
        presenting.switch()
    return phases[number]


def _graph(
    run: Run, words: Wording, phase: walk.Phase, stimulus: Sequence[float], signals: Signals
) -> None:
    scene = Scene.at_rest(run)
    faces = still_faces(scene, stimulus)
    known = {node: face for node, face in faces.items() if node[0] < phase.known_layers}
    colours = {node: NODE_COLOURS[colour] for node, colour in words.colours.items()}
    deltas = {
        node: f"δ {fixed(signals.delta[node], 3)}"
        for node in faces
        if phase.deltas_from and node[0] >= phase.deltas_from
    }
    turns: dict[int, dict[str, str]] = defaultdict(dict)
    for link, value in phase.flowing.items():
        turns[link.node][link_id(link)] = (
            f"δ {fixed(value, 3)}" if phase.is_backward else fixed(value, 2)
        )
    with st.container(key="flow"):
        dot = network_graph(
            run,
            GraphLayout(run, least_height=250),
            known,
            Emphasis(phase.links, phase.nodes, colours, deltas),
        )
        drawing(dot, f"The network. In play: {phase.title}")
    scripts.send("flow", Flow(list(turns.values()), phase.is_backward))


def _training(work: PageWork, step: WorkedStep, labels: list[str]) -> None:
    pressing, reading = st.columns(2, gap="medium")
    with pressing:
        with st.container(key="small-training", horizontal=True, gap="xxsmall"):
            for steps in STEPS:
                help = "Each step makes the change that the last phase shows. It is one epoch."
                label = f"Train {counted(steps, 'step')}"
                button(label, f"queued-train-{steps}", help, partial(work.playback.step, steps))
            button("Reset", "reset", controls.reset_help(work), partial(_reset, work))
        with st.container():
            advice.notice(work)
        st.container(key="row-errors").markdown(walk.row_errors(step, labels))
    with reading:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(readout.html(work.run))
            undo_buttons()
        view = curves.VIEW
        with st.container(key="walk-curves"):
            drawing(view.still(Scene.at_rest(work.run)), view.description)


def _reset(work: PageWork) -> None:
    if work.run.changes:  # the example gives its own weights
        work.again()
    else:
        controls.reset(work)


def _choices(work: PageWork, examples: Sequence[Example], chosen: Example | None) -> None:
    by_label = {escape_markdown(example.label): example for example in examples}

    def choose(label: str) -> None:
        with work.explaining_refusal():
            work.set_up(by_label[label].setup)

    if examples:
        shown = escape_markdown(chosen.label) if chosen else None
        st.radio(
            "Example",
            by_label,
            help="Follow ours, or one from a text that you already have.",
            **mirror("example", shown, choose, list(by_label), "index"),
        )
    if (bias := work.run.settings.bias) != "all":
        st.toggle(
            "Bias into the output",
            help="Without it, the output is 0.5 whenever both hidden nodes are 0.",
            **mirror(
                "output-bias",
                bias == "output",
                lambda on: work.change(bias="output" if on else "none"),
            ),
        )
        controls.setting(work, "seed")
