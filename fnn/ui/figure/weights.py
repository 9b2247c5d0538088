"""A table of fields in which weights are set by hand."""

from functools import partial

import streamlit as st

from fnn.core.network import Link, Network
from fnn.lab.exercises.kinds import read_number
from fnn.lab.play.selection import Selection
from fnn.lab.runs.names import link_id, link_name, node_names
from fnn.lab.runs.run import LARGEST_EDIT
from fnn.lab.work.page_work import PageWork
from fnn.ui.figure.clicks import weight_field
from fnn.ui.parts import part
from fnn.ui.session import memory
from fnn.ui.widgets import mirror
from fnn.views.marks import Mark, Texts
from fnn.views.scene import Scene
from fnn.views.text import escape_markdown

MOST_AT_ONCE = 13  # a larger network shows one node's weights at a time


def _rows(network: Network, selection: Selection) -> list[list[Link]]:
    """The links into each node that is shown, with its bias last."""
    receivers = network.nodes[network.sizes[0] :]
    if len(network.links) > MOST_AT_ONCE:
        receivers = [selection.node if selection.node in receivers else receivers[0]]
    return [
        sorted(network.links_into(node), key=lambda link: not link.sender) for node in receivers
    ]


def _spelt(weight: float) -> str:
    return f"{weight:z.4f}".rstrip("0").removesuffix(".")


def editor(work: PageWork) -> None:
    def shows() -> object:
        return work.run.first, work.selection.node, bool(work.playback.play) or work.run

    part("weights", partial(_fields, work), shows)


def _fields(work: PageWork) -> None:
    network, names = work.run.network, node_names(work.run)
    refused, memory().refused_weight = memory().refused_weight, None
    with st.container(key="weights"):
        if len(network.links) > MOST_AT_ONCE:
            st.caption("Click a link, or choose a node, to edit the weights into it.")
        for links in _rows(network, work.selection):
            with st.container(horizontal=True, gap="xsmall"):
                for link in links:
                    # In play the player fills it in, so no rerun takes it from under the cursor.
                    shown = "" if work.playback.play else _spelt(network.weight(link))
                    with st.container():
                        st.text_input(
                            escape_markdown(link_name(link, names)),
                            **mirror(f"weight-{link_id(link)}", shown, partial(_set, work, link)),
                        )
                        if refused and refused[0] == link:
                            st.error(refused[1])


def marks(scene: Scene) -> list[Mark]:
    network = scene.run.first
    links = [link for row in _rows(network, scene.selection) for link in row]
    weights = scene.snapshots.weights[:, [network.position(link) for link in links]]
    words = [list(map(_spelt, frame)) for frame in weights.tolist()]
    selectors = [weight_field(link_id(link)) for link in links]
    return [Texts("weights", words, selectors=selectors)] if scene.playing else []


def _set(work: PageWork, link: Link, typed: str) -> None:
    weight = read_number(typed)
    if weight is not None and abs(weight) <= LARGEST_EDIT:
        with work.explaining_refusal():
            work.edit({link: weight})
        return
    cause = (
        f"“{escape_markdown(typed[:20])}” will not do"
        if typed.strip()
        else "A weight cannot be empty"
    )
    advice = f"Type a number from −{LARGEST_EDIT} to {LARGEST_EDIT}, such as −2.5."
    memory().refused_weight = link, f"{cause}. {advice} The old value stays."
