"""Widgets that mirror a value kept elsewhere, and that rerun only what they change."""

import secrets
from collections.abc import Callable, Mapping
from typing import Any, Literal

import streamlit as st
from graphviz import Digraph

from fnn.ui.parts import acting
from fnn.ui.session import Mirror, memory
from fnn.views.charts import Spec


def mirror(
    name: str,
    value: object,
    changed: Callable[[Any], object],
    offer: Any = None,
    given_as: Literal["value", "default", "index"] = "value",
) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and pass a new one to `changed`.

    If something else alters the value, or what is on `offer`, the widget is replaced. A message
    already on its way from the browser would otherwise put the old value back.
    """
    mirrors = memory().mirrors
    known = mirrors.get(name)
    if known and known.key in st.session_state and known.offer == offer:
        is_out_of_date = st.session_state[known.key] != value
        if is_out_of_date and known.touched:  # refused or tidied: mend it, and keep the focus
            st.session_state[known.key] = value
        elif is_out_of_date:
            known = None
    else:
        known = None
    current = mirrors[name] = known or Mirror(f"{name}--{secrets.token_hex(4)}", offer)
    current.shown, current.touched = value, False

    def on_change() -> None:
        # Streamlit takes a late message from a widget that is gone for a change.
        new = st.session_state[current.key]
        if mirrors[name] is current and new != current.shown:
            current.shown, current.touched = new, True
            changed(new)

    if given_as == "index" and value is not None:
        value = list(offer).index(value)
    return {"key": current.key, "on_change": acting(on_change), given_as: value}


def select(
    label: str,
    words: Mapping[Any, str],
    value: object,
    changed: Callable[[Any], object],
    help: str,
    **options: Any,
) -> None:
    """A mirrored select box of the keys of `words`."""
    if len(set(words.values())) < len(words):  # it tells its options apart by their words
        words = {key: f"{n}. {word}" for n, (key, word) in enumerate(words.items(), start=1)}
    if len(words) <= 12:
        options["filter_mode"] = None  # so that a phone's keyboard stays away
    name = options.pop("name", label.lower().replace(" ", "-"))
    mirrored = mirror(name, value, changed, words, "index")
    st.selectbox(
        label, list(words), format_func=words.__getitem__, help=help, **options, **mirrored
    )


def button(
    label: str, key: str | None, help: str, action: Callable[[], object], **looks: Any
) -> None:
    st.button(label, key, help, acting(action), **looks)


def drawing(still: Spec | Digraph | str, description: str) -> None:
    """A chart or a graph. The style sheet scales it to the room that it has."""
    # The description must not vary: any change to it makes the browser rebuild the chart.
    if isinstance(still, dict):
        st.vega_lite_chart(spec=still, width="content", alt=description)
    else:
        st.graphviz_chart(still, width="stretch", alt=description)


def style(*rules: str) -> None:
    """Rules that are worked out from the run. Alone, they would not be replaced with their part."""
    st.html(f'<span class="fnn-style"></span><style>{" ".join(rules)}</style>')
