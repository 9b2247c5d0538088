"""The walk through one step of backprop."""

import inspect
from functools import partial

import streamlit as st

from fnn.core import losses, propagation
from fnn.data.published import EXAMPLES, PUBLISHED_ROWS
from fnn.lab.bench import Bench
from fnn.lab.names import node_names
from fnn.lab.run import Run
from fnn.lab.setups import staged
from fnn.lab.worked import WorkedStep, worked_step
from fnn.ui import controls, figure
from fnn.ui.widgets import attempt, chart, mirror
from fnn.views import walk
from fnn.views.curves import curves
from fnn.views.frames import node_readings
from fnn.views.graph import Emphasis, graph
from fnn.views.text import amount, plain
from fnn.views.wording import NODE_COLOURS, Wording

MOST_ROWS = 8


def walk_through(bench: Bench) -> None:
    if bench.take:  # there is no player here to show a long replay
        bench.finish_hurrying()
    run = bench.run
    _sidebar(bench)
    rows = run.problem.training_rows.tolist()
    if len(rows) > min(MOST_ROWS, run.settings.batch_size):
        st.warning(f"The walk needs one batch of up to {MOST_ROWS} rows. Choose an example.")
        return
    example = EXAMPLES.get(str(run.settings.dataset))
    names = node_names(run)
    if example and len(example.node_names) == len(names):
        names = dict(zip(names, example.node_names, strict=True))
    step = worked_step(run, rows)
    words = Wording(run.network, names, example.decimals if example else 4, coloured=True)
    stimuli = [tuple(run.problem.inputs[row].tolist()) for row in rows]
    labels = [f"({', '.join(map(amount, stimulus))})" for stimulus in stimuli]

    with st.container(key="figure"):
        choosing, turning = st.columns([9, 11], gap="medium", vertical_alignment="bottom")
        with choosing:
            row = _row_to_follow(labels)
        with turning:
            phase = _phase(walk.phases(step, words, row))
        drawing, telling = st.columns([9, 11], gap="medium")
        with drawing:
            _graph(run, words, phase, stimuli[row])
            if example:
                st.markdown(f":small[{example.note} Dashed links are negative.]")
        telling.container(key="phase-text").markdown(phase.text)
        _training(bench, step, labels)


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
    number: int = st.session_state.get("phase", 0) % len(phases)

    def turn(by: int) -> None:
        st.session_state["phase"] = (number + by) % len(phases)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button("Back", on_click=turn, args=(-1,), help="The phase before.")
        st.button("Next", on_click=turn, args=(1,), type="primary", help="The next phase.")
        st.markdown(f"**{number + 1} of {len(phases)}: {phases[number].title}**", width="content")
    return phases[number]


def _graph(run: Run, words: Wording, phase: walk.Phase, stimulus: tuple[float, ...]) -> None:
    readings = node_readings(run, stimulus)
    known = {node: reading for node, reading in readings.items() if node[0] < phase.known_layers}
    colours = {node: NODE_COLOURS[colour] for node, colour in words.colours.items()}
    emphasis = Emphasis(phase.links, phase.nodes, colours)
    dot = graph(run.network, words.names, markers=False, readings=known, emphasis=emphasis)
    st.graphviz_chart(dot, width="stretch", height=240, alt=f"The network. In play: {phase.title}")


def _training(bench: Bench, step: WorkedStep, labels: list[str]) -> None:
    pressing, reading = st.columns([9, 11], gap="medium")
    with pressing:
        with st.container(horizontal=True, gap="xxsmall"):
            for steps in (1, 100, 1000):
                label = f"Train {steps:,} step{'s' * (steps > 1)}"
                help = "Each step makes the change that the last phase shows. It is one epoch."
                st.button(label, None, help, bench.step, (steps,), size="small")
            help = "Begin again: new random weights for XOR, the printed ones otherwise."
            st.button("Reset", None, help, attempt, (bench, _reset, bench), size="small")
        st.markdown(walk.row_errors(step, labels))
    with reading:
        figure.readout(bench.run)
        chart(curves(bench.run), figure.CURVES, figure.CURVES_HEIGHT)


def _reset(bench: Bench) -> None:
    if bench.run.changes:  # the printed weights
        bench.again()
    else:
        bench.reset()


def _sidebar(bench: Bench) -> None:
    settings = bench.run.settings

    def choose(key: str) -> None:
        bench.open(staged(bench.defaults, EXAMPLES[key].setup))

    with st.sidebar:
        chosen = settings.dataset if settings.dataset in EXAMPLES else None
        st.radio(
            "Example (ours, or one from a text)",
            EXAMPLES,
            format_func=lambda key: plain(PUBLISHED_ROWS[key].name),
            help="Follow a worked example from a text that you already have.",
            **mirror("example", chosen, choose, list(EXAMPLES), "index"),
        )
        if settings.bias != "all":
            change = partial(attempt, bench, bench.change)
            st.toggle(
                "Bias into the output",
                help="Without it, the output is 0.5 whenever both hidden nodes are 0.",
                **mirror(
                    "output-bias",
                    settings.bias == "output",
                    lambda on: change(bias="output" if on else "none"),
                ),
            )
            controls.setting(bench, "seed")


def source_code() -> None:
    """The compiled loops that every run uses."""
    for function in (
        propagation.forward,
        losses.compare,
        propagation.backward,
        propagation.add_gradient,
    ):
        st.code(inspect.getsource(function), language="python")
