"""Widgets that mirror a value kept elsewhere, and actions that explain a refusal."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import streamlit as st

from fnn.lab.bench import Bench
from fnn.ui import state
from fnn.views.charts import Spec


@dataclass
class _Mirror:
    key: str
    offer: object
    shown: object = None
    touched: bool = False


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
    mirrors = state.page_memory("mirrors", dict[str, _Mirror]())
    known = mirrors.get(name)
    if known and known.key in st.session_state and known.offer == offer:
        is_out_of_date = st.session_state[known.key] != value
        if is_out_of_date and known.touched:  # refused or tidied: mend it, and keep the focus
            st.session_state[known.key] = value
        elif is_out_of_date:
            known = None
    else:
        known = None
    current = mirrors[name] = known or _Mirror(f"{name}--{secrets.token_hex(4)}", offer)
    current.shown, current.touched = value, False

    def on_change() -> None:
        # Streamlit takes a late message from a widget that is gone for a change.
        new = st.session_state[current.key]
        if mirrors[name] is current and new != current.shown:
            current.shown, current.touched = new, True
            changed(new)

    if given_as == "index" and value is not None:
        value = list(offer).index(value)
    return {"key": current.key, "on_change": on_change, given_as: value}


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


def select_kept(label: str, words: Mapping[Any, str], key: str, help: str) -> Any:
    """A select box whose choice lives under `key`, and falls back to its first option."""
    if st.session_state.get(key) not in words:
        st.session_state[key] = next(iter(words))
    select(label, words, st.session_state[key], partial(st.session_state.__setitem__, key), help)
    return st.session_state[key]


def attempt(bench: Bench, action: Callable[..., object], /, *args: Any, **kwargs: Any) -> None:
    """A refused action leaves the run as it was, and says why."""
    try:
        action(*args, **kwargs)
    except ValueError as error:
        bench.notice = str(error)


def chart(spec: Spec, description: str, height: int) -> None:
    # The description must not vary: any change to it makes the browser rebuild the chart.
    st.vega_lite_chart(spec=spec, width="stretch", height=height, alt=description)


def draw_attention(selector: str) -> None:
    """Have the player scroll to an element, or put the cursor in it, once."""
    count = st.session_state["attentions"] = st.session_state.get("attentions", 0) + 1
    st.session_state["attention"] = f"{selector}|{count}"
