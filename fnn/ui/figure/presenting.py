"""Present: the figure alone on the screen. Its layout and keys are in browser/present.*."""

from collections.abc import Sequence

import streamlit as st

from fnn.lab.settings import SETTINGS, Effect
from fnn.lab.work.page_work import PageWork
from fnn.ui import scripts
from fnn.ui.figure import controls
from fnn.ui.panels.claims import preset_button
from fnn.ui.parts import page_shows, part
from fnn.ui.session import memory, page, session
from fnn.ui.widgets import button
from fnn.views.messages import Presentation

MOST_CONTROLS = 3
_NOT_IN_THE_BAR = ("hidden", "dataset", "features", "off", "speed", "epochs", "sample", "seed")


def is_presenting() -> bool:
    """`present=true` in a link counts once, so that leaving it is not undone."""
    current, asked = session(), st.query_params.get("present", "").lower() in ("true", "1")
    if asked and not memory().has_followed_present:
        current.presenting = memory().has_followed_present = True
    page_shows(lambda: current.presenting)
    scripts.send("presentation", Presentation(current.presenting))
    return current.presenting


def switch() -> None:
    current = session()

    def toggle() -> None:
        current.presenting = not current.presenting

    def draw() -> None:
        label, icon = ("Leave", "close") if current.presenting else ("Present", "slideshow")
        help = "The figure alone. Space starts and stops, arrow and page keys step, and Esc leaves."
        button(label, "present", help, toggle, icon=f":material/{icon}:")

    with st.container(key="presenting" if current.presenting else "small-present", width="content"):
        part("present-switch", draw)


def few_controls(work: PageWork, exposed: Sequence[str]) -> None:
    """Those that work on a run in play come first."""
    names = [n for n in exposed if n not in (*_NOT_IN_THE_BAR, "weights", "points", "surface")]
    names = [name for name in names if work.run.settings.applies(name)]
    names.sort(key=lambda name: SETTINGS[name].effect is not Effect.LIVE)
    names = ["speed", *names[:MOST_CONTROLS]]

    def draw() -> None:
        with st.container(key="present-bar"):
            for number, (label, setup) in enumerate(page().preset_buttons):
                preset_button(label, f"presented-{number}", setup)
            for name in names:
                controls.setting(work, name, "presented")

    part("present-controls", draw, lambda: work.run.settings)
