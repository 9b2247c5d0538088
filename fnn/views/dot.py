"""The network as a Graphviz graph. Every place is given, so nodes never change order."""

import zlib
from collections.abc import Collection, Mapping
from typing import NamedTuple

import graphviz
import numpy as np

from fnn.core.network import Link, Node
from fnn.lab.runs.names import link_id, link_name, node_id
from fnn.lab.runs.run import Run
from fnn.views.graph_layout import LETTER_WIDTH, Box, GraphLayout
from fnn.views.palette import (
    COLOURS,
    INK,
    LINK_STYLES,
    LinkStyle,
    ink_on,
    link_styles,
    marker,
    strong_weight,
)

OUTLINE = "#737b86"


class Face(NamedTuple):
    """A node's activation for one stimulus."""

    text: str
    shade: int


class Emphasis(NamedTuple):
    """For a worked step: the links in play with a label each, and a colour for each node."""

    links: Mapping[Link, str]
    nodes: Collection[Node]
    colours: Mapping[Node, str]
    notes: Mapping[Node, str] = {}  # written under a node


def network_graph(
    run: Run,
    layout: GraphLayout,
    faces: Mapping[Node, Face] | None = None,
    emphasis: Emphasis | None = None,
) -> graphviz.Digraph:
    drawing = _Drawing(run, layout, faces or {}, emphasis)
    weights = layout.strongest(run.network.values[np.newaxis])[0]
    for link, weight in zip(layout.lines, weights.tolist(), strict=True):
        drawing.add_line(link, weight)
    for node, box in layout.boxes.items():
        drawing.add_node(node, box)
    drawing.add_inputs()
    drawing.add_outputs()
    if not (emphasis and emphasis.colours):
        drawing.add_key()
    return drawing.graph


def _as_text(text: str) -> str:
    safe = "".join(letter if letter.isprintable() else " " for letter in text)
    # A tooltip is unescaped twice, so the backslash is swapped for its look-alike.
    return safe.replace("\\", "⧵").replace("&", "&amp;")


def _place(x: float, y: float) -> str:
    return f"{x:.1f},{y:.1f}"


class _Drawing:
    def __init__(
        self, run: Run, layout: GraphLayout, faces: Mapping[Node, Face], emphasis: Emphasis | None
    ) -> None:
        self.run, self.layout, self.faces, self.emphasis = run, layout, faces, emphasis
        self.strong, self.count = strong_weight(run), 0
        self.graph = graphviz.Digraph(
            "Network",
            graph_attr={
                "layout": "nop2",
                "bgcolor": "transparent",
                "pad": "0",
                "outputorder": "edgesfirst",
            },
            node_attr={"shape": "box", "fixedsize": "shape", "label": "", "margin": "0"},
            edge_attr={"dir": "none"},
        )
        # When names stay the same, the browser spends far longer working out an animation that
        # Streamlit never plays than it does drawing. So each drawing has names of its own.
        shown = run.network.values.tobytes() + run.network.shape.is_on.tobytes()
        looks = ascii((layout.rows, faces, emphasis, run.settings.name_nodes))
        self.suffix = f"{zlib.crc32(shown + looks.encode()):x}"
        self.corner = self._shape(0, layout.bottom, 0.1, 0.1, style="invis")
        self._shape(layout.width, layout.top, 0.1, 0.1, style="invis")

    def name(self, node: Node) -> str:
        return f"n{node[0]}_{node[1]}_{self.suffix}"

    def _shape(
        self, x: float, y: float, width: float, height: float, name: str = "", **looks: str
    ) -> str:
        self.count += 1
        name = name or f"s{self.count}_{self.suffix}"
        size = {"width": f"{width / 72:.3f}", "height": f"{height / 72:.3f}"}
        self.graph.node(name, pos=_place(x, y), **size, **looks)
        return name

    def _box(self, box: Box, tip: str, name: str = "", kind: str = "on", **looks: str) -> None:
        usual = {"fillcolor": "#e8eaeb", "fontcolor": INK, "color": OUTLINE, "penwidth": "1.2"}
        usual |= {"style": "rounded,filled" + ",dashed" * (kind != "on"), "class": kind}
        tooltip = graphviz.nohtml(_as_text(tip))
        self._shape(box.x, box.y, box.side, box.side, name, tooltip=tooltip, **usual | looks)

    def _write(
        self, text: str, x: float, y: float, side: int = 0, kind: str = "name", colour: str = ""
    ) -> None:
        """Text that ends at x (side -1), is centred on it (0) or starts there (1)."""
        width = LETTER_WIDTH * len(text) + 2
        label = graphviz.nohtml(_as_text(text) + {-1: r"\r", 0: "", 1: r"\l"}[side])
        looks = {"fontcolor": colour} if colour else {"class": kind}
        self._shape(x + side * width / 2, y, width, 14, label=label, shape="plaintext", **looks)

    def add_node(self, node: Node, box: Box) -> None:
        layout, emphasis, looks = self.layout, self.emphasis, {"id": node_id(node)}
        if node in self.faces:
            text, shade = self.faces[node]
            looks |= {"fillcolor": COLOURS[shade], "fontcolor": ink_on(shade)}
            looks["label"] = text.replace("\n", r"\n")
        if emphasis:
            looks["color"] = emphasis.colours.get(node, OUTLINE)
            looks["penwidth"] = "4" if node in emphasis.nodes else "1.2"
            if node in emphasis.notes:
                self._write(emphasis.notes[node], box.x, box.y - box.side / 2 - 11, kind="in-play")
        kind = "on" if self.run.network.shape.is_on[node] else "off"
        self._box(box, layout.names[node], self.name(node), kind, **looks)
        if not 0 < node[0] < len(layout.rows) - 1:
            return
        name, spans = layout.names[node], layout.spans
        if max(map(len, layout.rows)) <= 4:
            has_room = spans[1][0] - spans[0][0] > LETTER_WIDTH * len(name) + 8
            self._write(name if has_room else name.split()[-1], box.x, box.y + box.side / 2 + 9)
        elif self.run.settings.name_nodes:
            self._write(name.split()[-1], box.x, box.y + box.side / 4, kind="tag")

    def add_inputs(self) -> None:
        layout = self.layout
        for place, (row, label) in enumerate(zip(layout.rows[0], layout.labels[0], strict=True)):
            box = layout.box(0, place)
            self._write(label, box.x - box.side / 2 - 6, box.y, -1)
            if not row.nodes:
                self._box(box, row.name, kind="unused", id=f"feature-{row.feature}")
            elif len(row.nodes) > 1:
                name, first = self.name((0, row.nodes[0])), row.nodes[0]
                self._box(box, row.name, name, id=f"group-{first}", label=f"×{len(row.nodes)}")

    def add_outputs(self) -> None:
        layout, edge = self.layout, self.layout.spans[-1][1]
        for node, label in enumerate(layout.labels[1]):
            y = layout.box(-1, node).y
            if layout.has_markers:
                colour, _, glyph = marker(node)
                self._write(glyph, edge + 13, y, colour=colour)
            self._write(label, edge + 6 + 18 * layout.has_markers, y, 1)

    def _style(self, weight: float) -> LinkStyle:
        return LINK_STYLES[link_styles(np.array(weight / self.strong))]

    def add_key(self) -> None:
        y, x = self.layout.bottom + 8, self.layout.width / 2 - 110
        self._write("Weight", x - 6, y, -1)
        for share in (-0.5, -0.1, 0.1, 0.5):
            colour, width, is_dashed = self._style(share * self.strong)
            for middle, length in [(3, 6), (12, 6), (21, 6)] if is_dashed else [(12, 24)]:
                self._shape(
                    x + middle, y, length, width, style="filled", color=colour, penwidth="0"
                )
            self._write(f"{share * self.strong:+.2g}".replace("-", "−"), x + 27, y, 1)
            x += 68

    def add_line(self, link: Link, weight: float) -> None:
        layout, emphasis, (start, end) = self.layout, self.emphasis, self.layout.lines[link]
        box, rows = layout.box(link.layer, end), layout.rows[link.layer - 1]
        x1, name = box.x - box.side / 2, link_name(link, layout.names)
        if link.sender and start is not None:
            x0, y0 = layout.spans[link.layer - 1][1], layout.box(link.layer - 1, start).y
            y1, source = (
                box.y + box.side * 0.4 * (0.5 - (start + 0.5) / len(rows)),
                self.name(link.sender),
            )
            along = 0.3 + 0.16 * (end % 2)  # so that the labels of crossing links keep apart
            label_at = x0 + (x1 - x0) * along, y0 + (y1 - y0) * along * along * (3 - 2 * along)
            if (count := len(layout.bundle(link))) > 1:
                name = f"Strongest of {count} links from {rows[start].name}"
        else:  # a stub at the node's lower left corner
            x0, y0, y1 = x1 - box.side * 0.3, box.y - box.side * 0.56, box.y - box.side * 0.3
            source, label_at = self.corner, (x0 - 18, y0 - 2)
        bend, (colour, width, is_negative) = (x0 + x1) / 2, self._style(weight)
        looks = {"style": "dashed"} if is_negative else {}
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
            tooltip=graphviz.nohtml(_as_text(f"{name}: {weight:z.4f}")),
            **looks,
        )
