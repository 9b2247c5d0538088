"""The code that takes one step, as it really is."""

import inspect
from collections.abc import Callable

import streamlit as st

from fnn.core import activations, optimisers, propagation, training

SHOWN_CODE: dict[str, list[Callable[..., object]]] = {
    "The step": [training.learn, optimisers.descend],
    "Sigmoid and slope": [activations.sigmoid, activations.sigmoid_slope],
    "Forward": [propagation.forward, propagation.add_up, propagation.list_senders],
    "Output deltas": [propagation.output_deltas],
    "Backward": [propagation.backward],
    "Update": [propagation.update],
}


def source_code() -> None:
    """The loops that every run uses."""
    for tab, functions in zip(st.tabs(list(SHOWN_CODE)), SHOWN_CODE.values(), strict=True):
        for function in functions:
            tab.code(inspect.getsource(function).removeprefix("@compiled\n"), language="python")
