"""The walk through one step of backprop, and the tiny network of the start page."""

import inspect
from functools import partial

import numpy as np
import streamlit as st

from fnn.core import losses, propagation
from fnn.core.network import Node
from fnn.data.published import EXAMPLES, PUBLISHED_ROWS
from fnn.lab.bench import Bench
from fnn.lab.names import node_names
from fnn.lab.run import Run
from fnn.lab.settings import Settings
from fnn.lab.setups import staged
from fnn.lab.worked import worked_row, worked_step
from fnn.ui import controls, figure, opening
from fnn.ui.widgets import attempt, chart, mirror
from fnn.views import frames, walk
from fnn.views.curves import curves
from fnn.views.graph import Emphasis, Reading, graph
from fnn.views.text import amount, fixed, plain, table

MOST_ROWS = 8


def _readings(run: Run, inputs: tuple[float, ...]) -> dict[Node, Reading]:
    return dict(
        zip(run.first.nodes, frames.readings(run, inputs, run.still.weights)[0], strict=True)
    )


def walk_through(bench: Bench) -> None:
    if bench.take:  # there is no player here to show a long replay
        bench.finish_hurrying()
    run = bench.run
    _sidebar(bench)
    rows = run.problem.training_rows.tolist()
    if len(rows) > MOST_ROWS or run.settings.batch_size < len(rows):
        st.warning(
            f"The walk needs one batch of up to {MOST_ROWS} rows. Choose an example in the sidebar."
        )
        return
    example = EXAMPLES.get(run.settings.dataset) if isinstance(run.settings.dataset, str) else None
    names = node_names(run)
    if example and len(example.node_names) == len(names):
        names = dict(zip(names, example.node_names, strict=True))
    step = worked_step(run, rows)
    words = walk.Wording(run.network, names, example.decimals if example else 4, coloured=True)

    with st.container(key="figure"):
        left, right = st.columns([9, 11], gap="medium")
        with left:
            labels = [", ".join(map(amount, run.problem.inputs[row].tolist())) for row in rows]
            row = (
                st.segmented_control(
                    "Row to follow",
                    range(len(rows)),
                    default=0,
                    required=True,
                    format_func=lambda n: f"({labels[n]})",
                    key=f"row-{len(rows)}",
                    size="small",
                    help="The inputs that are fed in.",
                )
                or 0
            )
        phases = walk.phases(step, words, row)
        with right:
            phase = _phase(phases)
            st.markdown(phase.text)
        with left:
            known = {
                node: reading
                for node, reading in _readings(run, tuple(run.problem.inputs[rows[row]])).items()
                if node[0] < phase.known_layers
            }
            emphasis = Emphasis(
                phase.links,
                phase.nodes,
                {node: walk.NODE_COLOURS[colour] for node, colour in words.colours.items()},
            )
            st.graphviz_chart(
                graph(run.network, names, markers=False, readings=known, emphasis=emphasis),
                width="stretch",
                height=250,
                alt=f"The network, with the links in play picked out: {phase.title}",
            )
            if example:
                st.caption(f"{example.note} Dashed links are negative.")
            _training(bench)
            figure.readout(run)
            lines = [
                [
                    f"({label})",
                    *(
                        ", ".join(fixed(value, 4) for value in values)
                        for values in (
                            worked.targets,
                            worked.signals.activation[-1, : len(worked.targets)],
                            worked.signals.error[-1, : len(worked.targets)],
                        )
                    ),
                ]
                for label, worked in zip(labels, step.rows, strict=True)
            ]
            st.markdown(table(["Row", "Expected", "Actual", "Error"], lines))
            chart(curves(run), figure.CURVES, figure.CURVES_HEIGHT)


def _phase(phases: list[walk.Phase]) -> walk.Phase:
    number = st.session_state.get("phase", 0) % len(phases)

    def turn(by: int) -> None:
        st.session_state["phase"] = (number + by) % len(phases)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button("Back", on_click=turn, args=(-1,), help="The phase before.")
        st.button(
            "Next",
            on_click=turn,
            args=(1,),
            type="primary",
            help="The next phase. Nothing changes until you press Train.",
        )
        st.markdown(f"**{number + 1} of {len(phases)}: {phases[number].title}**", width="content")
    return phases[number]


def _training(bench: Bench) -> None:
    with st.container(horizontal=True, gap="xxsmall"):
        for steps in (1, 100, 1000):
            help = (
                "Make the change that the last phase shows. Here a step is one epoch."
                if steps == 1
                else f"Repeat the whole step {steps:,} times."
            )
            st.button(
                f"Train {steps:,} step{'s' * (steps > 1)}",
                on_click=bench.step,
                args=(steps,),
                help=help,
                size="small",
            )
        st.button(
            "Reset",
            on_click=attempt,
            args=(bench, _reset, bench),
            size="small",
            help="Begin again: new random weights for XOR, the printed ones otherwise.",
        )


def _reset(bench: Bench) -> None:
    bench.again() if bench.run.changes else bench.reset()


def _sidebar(bench: Bench) -> None:
    settings = bench.run.settings

    def choose(key: str) -> None:
        bench.open(staged(bench.defaults, EXAMPLES[key].setup))

    with st.sidebar:
        chosen = settings.dataset if settings.dataset in EXAMPLES else None
        st.radio(
            "Example",
            EXAMPLES,
            format_func=lambda key: plain(PUBLISHED_ROWS[key].name),
            help="Follow a worked example from a text that you already have.",
            **mirror("example", chosen, choose),
        )
        if settings.bias != "all":
            change = partial(attempt, bench, bench.change)
            st.toggle(
                "Bias into the output",
                help="Without it, the output's dividing line must pass through the point where both hidden nodes are 0.",
                **mirror(
                    "output-bias",
                    settings.bias == "output",
                    lambda on: change(bias="output" if on else "none"),
                ),
            )
            controls.setting(bench, "seed")


def source_code() -> None:
    for function in (
        propagation.forward,
        losses.compare,
        propagation.backward,
        propagation.add_gradient,
    ):
        st.code(inspect.getsource(function), language="python")


def tiny_network() -> None:
    opening.wait_for_core()
    weights = {
        "hidden": [2],
        "weights": [[[3, -2], [2, 4]], [[4], [-3]]],
        "biases": [[-2, -1], [-0.5]],
    }
    run = staged(Settings(), weights)
    left, right = st.columns(2, gap="medium")
    with left:
        with st.container(horizontal=True, gap="medium"):
            inputs = tuple(
                st.slider(
                    axis.name, 0.0, 1.0, start, 0.05, help="The activation of this input node."
                )
                for axis, start in zip(run.problem.source.axes, (1.0, 0.25), strict=True)
            )
        names = node_names(run)
        emphasis = Emphasis(
            {link: fixed(run.network.weight(link), 1) for link in run.first.links}, [], {}
        )
        dot = graph(
            run.network, names, markers=False, readings=_readings(run, inputs), emphasis=emphasis
        )
        st.graphviz_chart(
            dot,
            width="stretch",
            height=230,
            alt="A network of two inputs, two hidden nodes and one output",
        )
    words = walk.Wording(run.network, names, decimals=2)
    signals = worked_row(run, np.array(inputs), np.zeros(1)).signals
    right.markdown("\n\n".join(words.equation(node, signals) for node in run.first.nodes[2:]))
