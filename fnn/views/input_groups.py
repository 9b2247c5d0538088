"""How many input nodes are drawn as few boxes, and their links as few lines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fnn.core.checks import Floats
from fnn.core.network import Link, Network, Node
from fnn.data.columns import in_node_order
from fnn.data.features import PLAIN
from fnn.lab.runs.problem import Problem

MOST_BOXES = 8


class Group(NamedTuple):
    name: str
    nodes: Sequence[int]


def input_groups(problem: Problem) -> list[Group]:
    """Each node by itself if they are few. Else a box for each column, or for the most telling."""
    names = problem.input_names
    if len(names) <= MOST_BOXES or problem.features != PLAIN:
        return [Group(name, [node]) for node, name in enumerate(names)]
    columns, folded = list(problem.source.columns), []
    if len(columns) > MOST_BOXES:
        columns.sort(key=problem.source.relevance.__getitem__, reverse=True)
        columns, others = columns[: MOST_BOXES - 1], columns[MOST_BOXES - 1 :]
        folded = [Group(f"{len(others)} more columns", [n for each in others for n in each.nodes])]
    return [*(Group(column.name, column.nodes) for column in in_node_order(columns)), *folded]


def lone_inputs(groups: Sequence[Group]) -> list[Node]:
    return [(0, group.nodes[0]) for group in groups if len(group.nodes) == 1]


def drawn_links(network: Network, groups: Sequence[Group], values: Floats) -> dict[Link, Floats]:
    """The weight of each line, from `values` [frame, link]. A group's line has its strongest."""
    firsts = {group.nodes[0]: group.nodes for group in groups}
    drawn = {}
    for link in network.links:
        if link.layer > 1 or link.source is None:
            drawn[link] = values[:, network.position(link)]
        elif members := firsts.get(link.source):
            bundle = values[:, network.position(link._replace(source=0)) + np.array(members)]
            drawn[link] = bundle[np.arange(len(bundle)), np.abs(bundle).argmax(axis=1)]
    return drawn
