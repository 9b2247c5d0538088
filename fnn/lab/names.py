"""What nodes, links and shares are called, wherever they are shown."""

import math
from collections.abc import Mapping

from fnn.core.network import Link, Node
from fnn.core.wiring import BIAS
from fnn.lab.run import Run

Names = Mapping[Node, str]


def node_names(run: Run) -> dict[Node, str]:
    deep = len(run.settings.hidden) > 1
    hidden = [
        f"Hidden {layer}.{index + 1}" if deep else f"Hidden {index + 1}"
        for layer, index in run.first.hidden_nodes
    ]
    names = [*run.problem.input_names, *hidden, *run.problem.source.outputs]
    return dict(zip(run.first.nodes, names, strict=True))


def link_name(link: Link, names: Names) -> str:
    receiver = names[link.layer, link.node]
    if link.source == BIAS:
        return f"Bias of {receiver}"
    return f"{names[link.layer - 1, link.source]} → {receiver}"


def percent(share: float) -> str:
    """Rounded down, so that only a perfect score shows as 100%."""
    return f"{math.floor(share * 1000 + 1e-9) / 10:g}%"


def node_id(node: Node) -> str:
    return f"node-{node[0]}-{node[1]}"


def link_id(link: Link) -> str:
    if link.source == BIAS:
        return f"bias-{link.layer}-{link.node}"
    return f"link-{link.layer}-{link.source}-{link.node}"
