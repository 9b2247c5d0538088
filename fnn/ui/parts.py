"""Parts of a page that rerun by themselves, when what they show has changed.

A widget's callback goes through `acting`, which then reruns just those parts.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from fnn.ui.session import Part, page
from fnn.ui.streamlit_internals import is_fragment_run, is_in_session, send_the_rest_whole


def part(key: str, draw: Callable[[], object], shows: Callable[[], object] = tuple) -> None:
    """`shows` gives something quick to compare, which changes whenever `draw` would differ."""
    if not is_in_session():
        draw()
        return

    outer = page().drawing

    def draw_and_note() -> None:
        send_the_rest_whole()
        current = page()
        current.drawing = (*outer, key)
        try:
            draw()
        finally:
            current.drawing = outer
        current.parts[key] = Part(shows, shows(), outer)

    st.fragment(draw_and_note, key=key)()


def page_shows(shows: Callable[[], object]) -> None:
    """The whole page must rerun whenever this changes."""
    page().whole.append(Part(shows, shows(), ()))


def acting(action: Callable[..., object]) -> Callable[..., None]:
    own = page().drawing[-1:]

    def act(*args: Any, **kwargs: Any) -> None:
        if player := page().player:
            player.obey(before_control=True)
        action(*args, **kwargs)
        refresh(own)

    return act


def refresh(own: tuple[str, ...]) -> None:
    """From a callback: rerun the part whose widget it is, and all that are now out of date."""
    if not is_fragment_run():
        return
    current = page()
    if any(each.is_stale for each in current.whole):
        st.rerun("app")
    if current.player:
        current.player.update()
    changed = [key for key, each in current.parts.items() if each.is_stale]
    if any(each.is_stale for each in current.whole):  # play may have come to rest
        st.rerun("app")
    keys = list(dict.fromkeys([*own, *changed]))
    # A part that holds others draws them again, or else no longer has them.
    current.parts = {
        key: each for key, each in current.parts.items() if not set(each.inside) & set(keys)
    }
    if keys != list(own):
        st.rerun([key for key in keys if key in current.parts])
