"""Pin a run, change one thing, and see the two side by side."""

from dataclasses import replace

import streamlit as st

from fnn.lab.bench import Bench
from fnn.lab.focus import Focus
from fnn.lab.run import Run
from fnn.lab.settings import SPECS, Effect, spell, value_label
from fnn.ui.widgets import chart
from fnn.views.curves import two_runs
from fnn.views.heatmap import heatmap
from fnn.views.results import description
from fnn.views.text import plain


def compare(bench: Bench) -> None:
    run, pinned = bench.run, bench.pinned

    def pin(keep: bool) -> None:
        bench.stop()
        bench.pinned = bench.run if keep else None

    def rerun_to(epoch: int) -> None:
        bench.again()
        bench.go_to(epoch)

    with st.container(horizontal=True, gap="xsmall"):
        st.button(
            "Pin this run",
            on_click=pin,
            args=(True,),
            icon=":material/keep:",
            help="Keeps it for comparison while you change a setting.",
        )
        if pinned:
            st.button(
                f"Train the new settings to epoch {pinned.epoch:,}",
                "catch-up",
                on_click=rerun_to,
                args=(pinned.epoch,),
                type="primary",
                help="From epoch 0. Layers of the same shape start from the same weights.",
            )
            st.button("Unpin", on_click=pin, args=(False,), help="Forgets the pinned run.")
    if not pinned:
        return
    changes = [
        f"{value_label(name)}: "
        f"{plain(spell(name, getattr(pinned.settings, name)))} → **{plain(spell(name, value))}**"
        for name, value in run.settings.differences(pinned.settings).items()
        if SPECS[name].effect is not Effect.VIEW
    ]
    if changes:
        same_start = (
            run.first.sizes == pinned.first.sizes
            and (run.first.values == pinned.first.values).all()
        )
        st.markdown(
            "; ".join(changes) + "." + " Both start from the same weights." * bool(same_start)
        )
    else:
        st.markdown("The settings are the same so far. Change one in the sidebar.")
    with st.container(key="at-rest-compare"):
        _side_by_side(bench, pinned)


def _side_by_side(bench: Bench, pinned: Run) -> None:
    run = bench.run
    chart(two_runs(pinned, run), "The error curves of the pinned run and the present one", 220)
    for column, label, each in zip(st.columns(2), ("Pinned", "Now"), (pinned, run), strict=True):
        focus = Focus.first(each)
        if each.problem.source == run.problem.source:
            focus = replace(focus, axes=bench.focus.axes, position=bench.focus.position)
        with column:
            st.markdown(f"**{label}.** {description(each)}")
            chart(heatmap(each, focus), f"{label}: the first output's map", 340)
