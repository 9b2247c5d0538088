"""Pin a run, change one thing, and see the two side by side."""

from functools import partial

import numpy as np
import streamlit as st

from fnn.data.spelling import error_text
from fnn.lab.runs.run import Run
from fnn.lab.settings import SETTINGS, Effect, spell, value_label
from fnn.lab.work.page_work import PageWork
from fnn.ui.parts import part
from fnn.ui.widgets import button, drawing
from fnn.views.comparison import two_runs
from fnn.views.live import map as map_view
from fnn.views.readout import description
from fnn.views.scene import Scene
from fnn.views.text import escape_markdown


def compare(work: PageWork) -> None:
    part(
        "compare",
        partial(_panel, work),
        lambda: work.pinned and (work.pinned, work.run, work.selection),
    )


def _panel(work: PageWork) -> None:
    run, pinned = work.run, work.pinned

    def pin(keep: bool) -> None:
        work.playback.stop()
        work.pin(work.run if keep else None)

    def rerun_to(epoch: int) -> None:
        work.again()
        work.playback.go_to(epoch)

    with st.container(horizontal=True, gap="xsmall"):
        help = "Keeps it for comparison while you change a setting."
        button("Pin this run", None, help, partial(pin, True), icon=":material/keep:")
        if pinned:
            label = f"Train the new settings to epoch {pinned.epoch:,}"
            help = "From epoch 0. Layers of the same shape start from the same weights."
            button(label, "catch-up", help, partial(rerun_to, pinned.epoch), type="primary")
            button("Unpin", None, "Forgets the pinned run.", partial(pin, False))
    if not pinned:
        return
    changes = [
        f"{value_label(name)}: {before} → **{now}**"
        for name, setting in SETTINGS.items()
        if setting.effect is not Effect.VIEW
        and (before := _course_of(pinned, name)) != (now := _course_of(run, name))
    ]
    edits = [
        [c for c in each.changes if c.weights and c.epoch <= each.epoch] for each in (pinned, run)
    ]
    changes += ["The weights that were set by hand differ"] * (edits[0] != edits[1])
    if changes:
        same_start = np.array_equal(pinned.nearest(0).state.weights, run.nearest(0).state.weights)
        st.markdown("; ".join(changes) + "." + " Both start from the same weights." * same_start)
    elif run.settings.differences_in_numbers(run.origin):
        st.markdown("Both were trained alike. Train the new settings to see what they change.")
    else:
        st.markdown("The settings are the same so far. Change one in the sidebar.")
    with st.container(key="at-rest-compare"):
        _side_by_side(work, pinned)


def _course_of(run: Run, name: str) -> str:
    """The values that a setting had while the run was trained."""
    stages = [(0, getattr(run.origin, name))]
    stages += [
        (c.epoch, c.settings[name])
        for c in run.changes
        if name in c.settings and c.epoch < run.epoch
    ]
    words = [spell(name, value) + f" from epoch {epoch:,}" * bool(epoch) for epoch, value in stages]
    return escape_markdown(", then ".join(words))


def _side_by_side(work: PageWork, pinned: Run) -> None:
    run = work.run
    drawing(two_runs(pinned, run), "The error curves of the pinned run and the present one")
    for column, label, each in zip(st.columns(2), ("Pinned", "Now"), (pinned, run), strict=True):
        scene = Scene.at_rest(each, work.selection.carried_over(run, each))
        with column:
            best = (
                f"{error_text(each.past.test_error.min())}, at epoch {each.past.best_test_epoch:,}"
            )
            st.markdown(f"**{label}.** {description(each)} Lowest test error: **{best}**.")
            drawing(map_view.VIEW.still(scene), f"{label}: the first output's map")
