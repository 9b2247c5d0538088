"""The panel that trains the present settings from many seeds."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from fnn.core.checks import check_choice
from fnn.lab import pace
from fnn.lab.bench import Bench
from fnn.lab.experiments import MAX_STARTS, MAX_VARIANTS, Experiment, Start, wilson_interval
from fnn.lab.run import Run
from fnn.lab.settings import MAX_EPOCHS, Settings, spell
from fnn.ui import scripts
from fnn.ui.widgets import chart, draw_attention, select
from fnn.views import gallery
from fnn.views.text import error_text, plain

VARIABLE = {
    "nothing": "Only the seed",
    "hidden": "Hidden nodes",
    "learning_rate": "Learning rate",
    "activation": "Hidden activation",
}
LONGEST_SLICE = 0.7  # seconds of computing in one rerun, for a student who is alone


def _values(settings: Settings, varied: str) -> tuple[Sequence[Any], Sequence[Any]]:
    """What can be compared, and what is to begin with."""
    if varied == "hidden":
        shapes = [(size,) * max(len(settings.hidden), 1) for size in range(1, 9)]
        return [(), *shapes], shapes[1:4]
    if varied == "activation":
        return settings.choices(varied), ["sigmoid", "tanh", "relu"]
    return [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 3.0, 10.0], [0.03, 0.3, 3.0]


def many_starts(bench: Bench, starts: int, vary: str) -> None:
    settings = bench.run.settings
    check_choice(vary, "vary", VARIABLE)
    with st.container(horizontal=True, gap="small"):
        seeds = st.number_input(
            "Starts",
            1,
            MAX_STARTS,
            starts,
            10,
            key="starts",
            help="How many seeds to try, from 0 up.",
        )
        epochs = st.number_input(
            "Epochs each",
            1,
            MAX_EPOCHS,
            bench.defaults.epochs,
            10,
            key="start-epochs",
            help="How long each start trains.",
        )
        varied = st.selectbox(
            "What differs",
            VARIABLE,
            list(VARIABLE).index(vary),
            VARIABLE.__getitem__,
            key="varied",
            filter_mode=None,
            help="Every other setting is as in the figure.",
        )
        label = (
            "Success: test accuracy (%)"
            if settings.source.classify
            else "Success: error removed (%)"
        )
        usual = 100 if bench.run.problem.is_truth_table else 90
        bar = (
            st.number_input(
                label,
                1,
                100,
                usual,
                5,
                key=f"bar-{usual}",
                help="A start succeeds if it reaches this. For a number, it is how much of the "
                "error of always guessing the mean is gone.",
            )
            / 100
        )
    values: Sequence[Any] = ()
    with st.container():
        if varied != "nothing":
            options, usual_values = _values(settings, varied)
            picked = st.pills(
                "Values to compare",
                options,
                selection_mode="multi",
                default=usual_values,
                format_func=partial(spell, varied),
                key=f"values-{varied}-{len(settings.hidden)}",
                help=f"Up to {MAX_VARIANTS}.",
            )
            values = [option for option in options if option in picked]

    def begin() -> None:
        try:
            bench.stop()
            bench.experiment = Experiment.planned(
                bench.run.settings, seeds, epochs, None if varied == "nothing" else varied, values
            )
        except ValueError as error:
            st.session_state["refused-experiment"] = str(error)

    with st.container():
        st.button(
            "Run the starts",
            on_click=begin,
            type="primary",
            help="Trains them all, without animation.",
        )
        if refusal := st.session_state.pop("refused-experiment", None):
            st.error(plain(refusal))
    with st.container():
        if bench.experiment and bench.experiment.is_running:
            pause = _work_a_slice(bench)
            if bench.experiment.is_running:
                st.session_state["first-pause"] = pause
                _progress(bench)
        if bench.experiment and not bench.experiment.is_running:
            _results(bench, bench.experiment, bar)


def _work_a_slice(bench: Bench) -> float:
    """Returns how long to rest afterwards, so as to stay within a fair share."""
    member, before = id(bench) + 1, bench.experiment
    crowd = pace.CROWD.size_with(member)
    seconds = max(LONGEST_SLICE / crowd, 0.03)
    rest = seconds * (crowd / pace.SPARE_CORE - 1) if crowd > 1 else 0.0
    pace.CROWD.join(member, seconds + rest + 1)
    if before:
        after = before.advanced(seconds)
        if bench.experiment is before:  # unless it was cancelled or replaced meanwhile
            bench.experiment = after
    return rest


@st.fragment
def _progress(bench: Bench) -> None:
    pause = st.session_state.pop("first-pause", None)
    pause = _work_a_slice(bench) if pause is None else pause
    experiment = bench.experiment
    if not (experiment and experiment.is_running):
        st.rerun()

    def cancel() -> None:
        bench.experiment = replace(bench.experiment or experiment, cancelled=True, under_way=None)

    done = len(experiment.starts)
    st.progress(done / experiment.size, f"{done:,} of {experiment.size:,} starts trained")
    st.button("Cancel", on_click=cancel, help="Stops, and shows the starts that have finished.")
    scripts.mount(
        "ticker", "ticker", {"pause": 1000 * pause, "at": time.time()}, on_tick_change=lambda: None
    )


def _results(bench: Bench, experiment: Experiment, bar: float) -> None:
    if experiment.cancelled:
        st.markdown(f"Cancelled after {len(experiment.starts):,} of {experiment.size:,} starts.")
    name = experiment.varied or "hidden"
    for variant, settings in enumerate(experiment.variants):
        if starts := experiment.of_variant(variant):
            successes, count = sum(start.quality >= bar for start in starts), len(starts)
            low, high = wilson_interval(successes, count)
            with st.container(border=True):
                st.markdown(
                    f"{VARIABLE[name]}: {spell(name, getattr(settings, name))}. "
                    f"**{successes} of {count} succeeded: {successes / count:.0%}** "
                    f"(95% interval: {low:.0%} to {high:.0%})."
                )
                _gallery(bench, starts, experiment.epochs, bar)


def _gallery(bench: Bench, starts: list[Start], epochs: int, bar: float) -> None:
    list_key, maps_key = (f"{name}-{starts[0].variant}" for name in ("open", "maps"))

    def open_seed(seed: int | None) -> None:
        if seed is not None and 0 <= seed < len(starts):
            bench.displace(Run.begin(starts[int(seed)].settings), epochs)
            draw_attention(".st-key-figure")

    def open_picked() -> None:
        for picked in st.session_state[maps_key]["selection"]["picked"]:
            open_seed(picked["seed"])

    def words(seed: int) -> str:
        outcome = "succeeded" if starts[seed].quality >= bar else "failed"
        return f"Seed {seed}: {outcome}, error {error_text(starts[seed].curve.scores[-1, 0])}"

    with st.container(horizontal=True):
        with st.container(key=f"start-curves-{starts[0].variant}"):
            chart(gallery.all_curves(starts, bar), "The training error of every start", 240)
            select(
                "Open a start in the figure",
                {seed: words(seed) for seed in range(len(starts))},
                None,
                open_seed,
                "Or click its map. A cross marks a start that failed.",
                name=list_key,
            )
        st.vega_lite_chart(
            spec=gallery.final_maps(starts, bar),
            width="content",
            key=maps_key,
            on_select=open_picked,
            alt="The final map of every start",
        )
