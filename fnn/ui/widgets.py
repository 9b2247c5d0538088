"""Widgets that mirror a value kept elsewhere, and actions that explain a refusal."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from fnn.lab.bench import Bench
from fnn.views.charts import Spec


def mirror(key: str, value: object, changed: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and pass a new one to `changed`."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: changed(st.session_state[key])}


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
