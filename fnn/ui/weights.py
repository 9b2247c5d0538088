"""A table of fields in which weights are set by hand."""

from functools import partial

import streamlit as st

from fnn.core.network import Link
from fnn.core.wiring import BIAS
from fnn.lab.bench import Bench
from fnn.lab.exercises import read_number
from fnn.lab.names import link_id, link_name, node_names
from fnn.lab.run import LARGEST_EDIT
from fnn.ui.widgets import attempt, mirror
from fnn.views.text import plain

MOST_AT_ONCE = 13  # a larger network shows one node's weights at a time


def editor(bench: Bench) -> None:
    network, names = bench.run.network, node_names(bench.run)
    refused = st.session_state.pop("refused-weight", None)
    receivers = network.nodes[network.sizes[0] :]
    with st.container(key="weights"):
        if len(network.links) > MOST_AT_ONCE:
            receivers = [bench.focus.node if bench.focus.node in receivers else receivers[0]]
            st.caption("Click a link, or choose a node, to edit the weights into it.")
        for receiver in receivers:
            links = [link for link in network.links if (link.layer, link.node) == receiver]
            with st.container(horizontal=True, gap="xsmall"):
                for link in sorted(links, key=lambda link: link.source == BIAS):
                    with st.container():
                        shown = f"{network.weight(link):z.4f}".rstrip("0").removesuffix(".")
                        st.text_input(
                            plain(link_name(link, names)),
                            **mirror(f"weight-{link_id(link)}", shown, partial(_set, bench, link)),
                        )
                        if refused and refused[0] == link:
                            st.error(refused[1])


def _set(bench: Bench, link: Link, typed: str) -> None:
    weight = read_number(typed)
    if weight is not None and abs(weight) <= LARGEST_EDIT:
        attempt(bench, bench.edit, {link: weight})
        return
    cause = f"“{plain(typed[:20])}” will not do" if typed.strip() else "A weight cannot be empty"
    advice = f"Type a number from −{LARGEST_EDIT} to {LARGEST_EDIT}, such as −2.5."
    st.session_state["refused-weight"] = (link, f"{cause}. {advice} The old value stays.")
