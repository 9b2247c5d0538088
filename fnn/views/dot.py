"""The network as a Graphviz graph. Every place is worked out here, so nodes never change order."""

import zlib
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import graphviz
import numpy as np

from fnn.core.network import Link, Network, Node
from fnn.lab.runs.names import Names, link_id, link_name, node_id
from fnn.views.input_groups import Group, drawn_links
from fnn.views.palette import COLOURS, INK, LINK_STYLES, ink_on, link_styles, marker
from fnn.views.text import shorten_apart

LARGEST_NODE, LETTER_WIDTH, LONGEST_LABEL = 54, 6.6, 22
OUTLINE = "#737b86"


class Face(NamedTuple):
    """A node's activation for one stimulus."""

    text: str
    shade: int


class Box(NamedTuple):
    x: float
    y: float
    side: float


class Emphasis(NamedTuple):
    """For a worked step: the links in play with a label each, and a colour for each node."""

    links: Mapping[Link, str]
    nodes: Collection[Node]
    colours: Mapping[Node, str]


def network_graph(
    network: Network,
    names: Names,
    *,
    groups: Sequence[Group] = (),
    markers: bool = False,
    faces: Mapping[Node, Face] | None = None,
    emphasis: Emphasis | None = None,
) -> graphviz.Digraph:
    groups = groups or [Group(names[node], [node[1]]) for node in network.layer(0)]
    drawing = _Drawing(network, names, groups, faces or {}, emphasis)
    for link, weights in drawn_links(network, groups, network.values[np.newaxis]).items():
        drawing.add_link(link, weights[0])
    for node in drawing.boxes:
        drawing.add_node(node)
        drawing.add_name(node, markers)
    return drawing.graph


def _as_text(text: str) -> str:
    safe = "".join(letter if letter.isprintable() else " " for letter in text)
    # A tooltip is unescaped twice, so the backslash is swapped for its look-alike.
    return safe.replace("\\", "⧵").replace("&", "&amp;")


def _place(x: float, y: float) -> str:
    return f"{x:.1f},{y:.1f}"


def _boxes(layers: list[list[Node]], widest_gap: int) -> dict[Node, Box]:
    sizes = [len(nodes) for nodes in layers]
    height = max(min(max(sizes), 4) * 78, min(max(sizes), 8) * 46, max(sizes) * 17, 200)
    gap = min(widest_gap, 520 / (len(sizes) - 1))
    boxes = {}
    for layer, size in enumerate(sizes):
        pitch = min(height / size, 104)
        side = min(LARGEST_NODE, gap * 0.48, min(pitch, height / min(max(sizes), 8)) * 0.76)
        for index, node in enumerate(layers[layer]):
            boxes[node] = Box(layer * gap, ((size - 1) / 2 - index) * pitch, side)
    return boxes


class _Drawing:
    def __init__(
        self,
        network: Network,
        names: Names,
        groups: Sequence[Group],
        faces: Mapping[Node, Face],
        emphasis: Emphasis | None,
    ) -> None:
        self.network, self.faces, self.emphasis = network, faces, emphasis
        inputs = {(0, group.nodes[0]): group for group in groups}
        self.bundles = {node: len(group.nodes) for node, group in inputs.items() if group.nodes[1:]}
        self.names = {**names, **{node: group.name for node, group in inputs.items()}}
        self.layers = [list(inputs), *map(network.layer, range(1, len(network.sizes)))]
        self.labels = {
            node: label
            for nodes in self.layers
            for node, label in zip(
                nodes, shorten_apart([self.names[n] for n in nodes], LONGEST_LABEL), strict=True
            )
        }
        self.boxes = _boxes(self.layers, widest_gap=180 if emphasis else 150)
        self.graph = graphviz.Digraph(
            "Network",
            graph_attr={
                "layout": "nop2",
                "bgcolor": "transparent",
                "pad": "0.06",
                "outputorder": "edgesfirst",
            },
            node_attr={
                "shape": "box",
                "fixedsize": "true",
                "label": "",
                "fontsize": "13",
                "margin": "0",
            },
            edge_attr={"dir": "none", "fontsize": "11"},
        )
        # When names stay the same, the browser spends far longer working out an animation that
        # Streamlit never plays than it does drawing. So each drawing has names of its own.
        shown = network.values.tobytes() + network.shape.is_on.tobytes()
        self.suffix = f"{zlib.crc32(shown + ascii((names, faces, emphasis)).encode()):x}"

    def name(self, node: Node, part: str = "n") -> str:
        return f"{part}{node[0]}_{node[1]}_{self.suffix}"

    def add_node(self, node: Node) -> None:
        (x, y, side), emphasis = self.boxes[node], self.emphasis
        looks = {"fillcolor": "#e8eaeb", "fontcolor": INK}
        if node in self.faces:
            text, shade = self.faces[node]
            looks = {
                "fillcolor": COLOURS[shade],
                "fontcolor": ink_on(shade),
                "label": text.replace("\n", r"\n"),
            }
        if count := self.bundles.get(node):
            looks |= {"label": f"×{count}", "peripheries": "2"}
        self.graph.node(
            self.name(node),
            id=f"group-{node[1]}" if count else node_id(node),
            pos=_place(x, y),
            width=f"{side / 72:.3f}",
            height=f"{side / 72:.3f}",
            style="rounded,filled" + ",dashed" * (not self.network.shape.is_on[node]),
            color=emphasis.colours.get(node, OUTLINE) if emphasis else OUTLINE,
            penwidth="4" if emphasis and node in emphasis.nodes else "1.2",
            tooltip=graphviz.nohtml(_as_text(self.names[node])),
            **looks,
            **{"class": "on" if self.network.shape.is_on[node] else "off"},
        )

    def add_link(self, link: Link, value: float) -> None:
        end, emphasis = self.boxes[link.receiver], self.emphasis
        x1 = end.x - end.side / 2
        if link.sender:
            start, source = self.boxes[link.sender], self.name(link.sender)
            x0, y0 = start.x + start.side / 2, start.y
            before = self.layers[link.layer - 1]
            share = (before.index(link.sender) + 0.5) / len(before)
            y1 = end.y + end.side * 0.4 * (0.5 - share)
            label_at = x0 + (x1 - x0) * 0.36, y0 + (y1 - y0) * 0.24  # on the curve, a third along
        else:  # a stub at the node's lower left corner
            x0, y0, y1 = x1 - end.side * 0.3, end.y - end.side * 0.56, end.y - end.side * 0.3
            source, label_at = self.name(link.receiver, "b"), (x0 - 12, y0 - 2)
            self.graph.node(source, shape="point", width="0.01", style="invis", pos=_place(x0, y0))
        bend = (x0 + x1) / 2

        name = link_name(link, self.names)
        name += (
            f", the strongest of {self.bundles[link.sender]}" if link.sender in self.bundles else ""
        )
        colour, width, negative = LINK_STYLES[link_styles(np.array(value))]
        looks = {"style": "dashed"} if negative else {}
        if emphasis:
            colour, width = emphasis.colours.get(link.receiver, colour), width + 1
            if link in emphasis.links:
                looks |= {
                    "label": emphasis.links[link],
                    "lp": _place(*label_at),
                    "class": "in-play",
                }
            else:
                colour += "38"
        self.graph.edge(
            source,
            self.name(link.receiver),
            id=link_id(link),
            pos=" ".join(_place(*at) for at in [(x0, y0), (bend, y0), (bend, y1), (x1, y1)]),
            color=colour,
            penwidth=f"{width:g}",
            tooltip=graphviz.nohtml(_as_text(f"{name}: {value:z.4f}")),
            **looks,
        )

    def add_name(self, node: Node, markers: bool) -> None:
        (x, y, side), sizes, name = self.boxes[node], self.network.sizes, self.labels[node]
        if node[0] == 0:
            self._write(self.name(node, "t"), name, x - side / 2 - 6, y, -1)
        elif node[0] == len(sizes) - 1:
            if markers:
                colour, _, glyph = marker(node[1])
                self._write(self.name(node, "m"), glyph, x + side / 2 + 13, y, 0, colour)
            self._write(self.name(node, "t"), name, x + side / 2 + (23 if markers else 6), y, 1)
        elif self.emphasis or (len(sizes) == 3 and max(sizes) <= 4):
            self._write(self.name(node, "t"), name, x, y + side / 2 + 9, 0)

    def _write(self, name: str, text: str, x: float, y: float, side: int, colour: str = "") -> None:
        """Text that ends at x (side -1), is centred on it (0) or starts there (1)."""
        width = LETTER_WIDTH * len(text) + 8
        self.graph.node(
            name,
            graphviz.nohtml(_as_text(text) + {-1: r"\r", 0: "", 1: r"\l"}[side]),
            shape="plaintext",
            pos=_place(x + side * width / 2, y),
            width=f"{width / 72:.3f}",
            height="0.2",
            **({"fontcolor": colour} if colour else {"class": "name"}),
        )
