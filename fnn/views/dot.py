"""The network as a Graphviz graph. Every place is worked out here, so nodes never change order."""

import zlib
from collections.abc import Collection, Mapping
from typing import NamedTuple

import graphviz

from fnn.core.network import Link, Network, Node
from fnn.lab.runs.names import Names, link_id, link_name, node_id
from fnn.views.palette import COLOURS, INK, LINK_STYLES, ink_on, link_styles, marker
from fnn.views.text import shorten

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
    markers: bool = False,
    faces: Mapping[Node, Face] | None = None,
    emphasis: Emphasis | None = None,
) -> graphviz.Digraph:
    drawing = _Drawing(network, names, faces or {}, emphasis)
    for link in network.links:
        drawing.add_link(link)
    for node in network.nodes:
        drawing.add_node(node)
        drawing.add_name(node, markers)
    return drawing.graph


def _as_text(text: str) -> str:
    safe = "".join(letter if letter.isprintable() else " " for letter in text)
    # A tooltip is unescaped twice, so the backslash is swapped for its look-alike.
    return safe.replace("\\", "⧵").replace("&", "&amp;")


def _place(x: float, y: float) -> str:
    return f"{x:.1f},{y:.1f}"


def _boxes(sizes: list[int], widest_gap: int) -> dict[Node, Box]:
    height = max(min(max(sizes), 4) * 78, min(max(sizes), 8) * 46, max(sizes) * 17, 200)
    gap = min(widest_gap, 520 / (len(sizes) - 1))
    boxes = {}
    for layer, size in enumerate(sizes):
        pitch = min(height / size, 104)
        side = min(LARGEST_NODE, gap * 0.48, min(pitch, height / min(max(sizes), 8)) * 0.76)
        for index in range(size):
            boxes[layer, index] = Box(layer * gap, ((size - 1) / 2 - index) * pitch, side)
    return boxes


class _Drawing:
    def __init__(
        self, network: Network, names: Names, faces: Mapping[Node, Face], emphasis: Emphasis | None
    ) -> None:
        self.network, self.names, self.faces, self.emphasis = network, names, faces, emphasis
        self.boxes = _boxes(network.sizes, widest_gap=180 if emphasis else 150)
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
            looks = {"fillcolor": COLOURS[shade], "fontcolor": ink_on(shade), "label": text}
        self.graph.node(
            self.name(node),
            id=node_id(node),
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

    def add_link(self, link: Link) -> None:
        end, emphasis = self.boxes[link.receiver], self.emphasis
        x1 = end.x - end.side / 2
        if link.sender:
            start, source = self.boxes[link.sender], self.name(link.sender)
            x0, y0 = start.x + start.side / 2, start.y
            share = (link.sender[1] + 0.5) / self.network.sizes[link.layer - 1]
            y1 = end.y + end.side * 0.4 * (0.5 - share)
            label_at = x0 + (x1 - x0) * 0.36, y0 + (y1 - y0) * 0.24  # on the curve, a third along
        else:  # a stub at the node's lower left corner
            x0, y0, y1 = x1 - end.side * 0.3, end.y - end.side * 0.56, end.y - end.side * 0.3
            source, label_at = self.name(link.receiver, "b"), (x0 - 12, y0 - 2)
            self.graph.node(source, shape="point", width="0.01", style="invis", pos=_place(x0, y0))
        bend = (x0 + x1) / 2

        value = self.network.values[self.network.position(link)]
        colour, width, negative = LINK_STYLES[link_styles(value)]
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
            tooltip=graphviz.nohtml(_as_text(f"{link_name(link, self.names)}: {value:z.4f}")),
            **looks,
        )

    def add_name(self, node: Node, markers: bool) -> None:
        (x, y, side), sizes, name = self.boxes[node], self.network.sizes, self.names[node]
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
        text = shorten(text, LONGEST_LABEL)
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
