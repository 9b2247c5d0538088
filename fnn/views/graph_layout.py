"""Where the graph's boxes and lines go. Many nodes share a row, and their links share a line."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fnn.core.checks import Floats, Integers
from fnn.core.network import Link, Node
from fnn.data.columns import in_node_order
from fnn.data.features import FEATURES, PLAIN, feature_names
from fnn.lab.runs.names import node_names
from fnn.lab.runs.run import Run
from fnn.views.text import shorten_apart

MOST_ROWS, LONGEST_LABEL = 8, 18
WIDTH, NARROWEST_GAP, LARGEST_NODE, LETTER_WIDTH = 480, 38, 56, 7.2


class Row(NamedTuple):
    """Some nodes of one layer. Inputs that share a row are one box; hidden nodes have one each."""

    name: str
    nodes: Sequence[int]  # none for a feature that is switched off
    feature: str = ""  # if it can be switched


class Box(NamedTuple):
    x: float
    y: float
    side: float


def _input_rows(run: Run, offers_features: bool) -> list[Row]:
    """Each node by itself if they are few. Else a box for each column, or for the most telling."""
    problem, names = run.problem, run.problem.input_names
    if side := problem.source.picture_side:
        return [Row(f"{side} × {side}", range(len(names)))]
    if offers_features and run.settings.applies("features"):
        every_name = feature_names([axis.name for axis in problem.source.axes], tuple(FEATURES))
        return [
            Row(name, [problem.features.index(key)] if key in problem.features else [], key)
            for key, name in zip(FEATURES, every_name, strict=True)
        ]
    if len(names) <= MOST_ROWS or problem.features != PLAIN:
        return [Row(name, [node]) for node, name in enumerate(names)]
    columns, folded = list(problem.source.columns), []
    if len(columns) > MOST_ROWS:
        columns.sort(key=problem.source.relevance.__getitem__, reverse=True)
        columns, others = columns[: MOST_ROWS - 1], columns[MOST_ROWS - 1 :]
        folded = [Row(f"{len(others)} more columns", [n for each in others for n in each.nodes])]
    return [*(Row(column.name, column.nodes) for column in in_node_order(columns)), *folded]


class GraphLayout:
    """In points, with y upwards from the middle."""

    def __init__(self, run: Run, offers_features: bool = False, least_height: int = 160) -> None:
        network, self.names = run.first, node_names(run)
        self.network, self.has_markers = (
            network,
            len(run.problem.task.classes) > 0 and run.problem.use != "whole",
        )
        self.has_picture = bool(run.problem.source.picture_side)
        self.rows = [_input_rows(run, offers_features)]
        for layer, size in enumerate(network.sizes[1:], start=1):
            across = math.ceil(size / MOST_ROWS) if layer < len(network.sizes) - 1 else 1
            firsts = range(0, size, across)
            self.rows.append(
                [Row(self.names[layer, n], range(n, min(n + across, size))) for n in firsts]
            )
        self.labels = [
            shorten_apart([row.name for row in self.rows[layer]], LONGEST_LABEL)
            for layer in (0, -1)
        ]
        tallest = max(map(len, self.rows))
        self.tall = max(min(tallest, 4) * 66, min(tallest, 8) * 38, tallest * 22, least_height)
        self._place(tallest)

    def _place(self, tallest: int) -> None:
        before, after = (LETTER_WIDTH * max(map(len, labels)) + 10 for labels in self.labels)
        after += 18 * self.has_markers
        across = [1, *(len(rows[0].nodes) for rows in self.rows[1:])]
        room, gaps = WIDTH - before - after, len(self.rows) - 1
        widest = max(min(LARGEST_NODE, room / (sum(across) + 0.9 * gaps)), 27)
        usual = self.tall / min(tallest, MOST_ROWS) * (0.66 if tallest <= 4 else 0.84)
        sides = [min(widest, usual, self.tall / len(rows) * 0.84) for rows in self.rows]
        if self.has_picture:
            sides[0] = LARGEST_NODE
        blocks = [count * (side + 2) - 2 for count, side in zip(across, sides, strict=True)]
        gap = max((room - sum(blocks)) / gaps, NARROWEST_GAP)
        lefts = before + np.cumsum([0, *blocks[:-1]]) + gap * np.arange(len(blocks))
        self.spans = [
            (left, left + block) for left, block in zip(lefts.tolist(), blocks, strict=True)
        ]
        self.sides, self.width = sides, self.spans[-1][1] + after
        self.top, self.bottom = self.tall / 2 + 8, -self.tall / 2 - 22  # names above, the key below

    @property
    def aspect(self) -> float:
        return float(self.width / (self.top - self.bottom))

    def box(self, layer: int, place: int, across: int = 0) -> Box:
        count, side = len(self.rows[layer]), self.sides[layer]
        y = ((count - 1) / 2 - place) * min(self.tall / count, 100)
        return Box(self.spans[layer][0] + side / 2 + across * (side + 2), y, side)

    @cached_property
    def boxes(self) -> dict[Node, Box]:
        """Of the nodes that have one to themselves."""
        return {
            (layer, node): self.box(layer, place, across)
            for layer, rows in enumerate(self.rows)
            for place, row in enumerate(rows)
            for across, node in enumerate(row.nodes)
            if layer or len(row.nodes) == 1
        }

    @cached_property
    def lines(self) -> dict[Link, tuple[int | None, int]]:
        """Each goes by its first link, and joins two rows. Only a lone node's bias is drawn."""
        found: dict[Link, tuple[int | None, int]] = {}
        for layer, rows in enumerate(self.rows[1:], start=1):
            for end, row in enumerate(rows):
                if self.network.shape.has_bias[layer] and len(rows[0].nodes) == 1:
                    found[Link(layer, None, row.nodes[0])] = None, end
                for start, before in enumerate(self.rows[layer - 1]):
                    for source in before.nodes[:1]:
                        found[Link(layer, source, row.nodes[0])] = start, end
        return found

    def bundle(self, link: Link) -> Integers:
        """Where in a network's values the links of one line are."""
        start, end = self.lines[link]
        nodes = self.rows[link.layer][end].nodes
        biases = [self.network.position(Link(link.layer, None, node)) for node in nodes]
        if start is None:
            return np.array(biases)
        sources = np.array(self.rows[link.layer - 1][start].nodes)
        return np.ravel(1 + sources[:, np.newaxis] + biases)  # a node's weights follow its bias

    def strongest(self, values: Floats) -> Floats:
        """[frame, line] from `values` [frame, link]."""
        weights = values[:, [bundle[0] for bundle in self._bundles]]
        for line, bundle in enumerate(self._bundles):
            if len(bundle) > 1:
                each = values[:, bundle]
                weights[:, line] = each[np.arange(len(each)), np.abs(each).argmax(axis=1)]
        return weights

    @cached_property
    def _bundles(self) -> list[Integers]:
        return [self.bundle(link) for link in self.lines]
