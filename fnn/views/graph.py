"""The network as Graphviz DOT. Every place is worked out here, so nodes never change order."""

import zlib
from collections.abc import Collection, Mapping
from typing import NamedTuple

from fnn.core.network import Link, Network, Node
from fnn.core.wiring import BIAS
from fnn.lab.names import Names, link_id, link_name, node_id
from fnn.views.palette import COLOURS, INK, LINK_STYLES, ink_on, link_styles, marker
from fnn.views.text import shorten

LARGEST_NODE, LETTER_WIDTH, LONGEST_LABEL = 54, 6.6, 22
_MARK = "\0"


class Reading(NamedTuple):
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


def graph(
    network: Network,
    names: Names,
    *,
    markers: bool = True,
    readings: Mapping[Node, Reading] | None = None,
    emphasis: Emphasis | None = None,
) -> str:
    boxes = _boxes(network.sizes, widest_gap=180 if emphasis else 150)
    lines = [
        *(_link(network, link, boxes, names, emphasis) for link in network.links),
        *(_node(network, node, boxes[node], names, readings, emphasis) for node in network.nodes),
        *_labels(network, boxes, names, markers, every_node=emphasis is not None),
    ]
    body = "\n".join(lines)
    # When names stay the same, the browser spends far longer working out an animation that
    # Streamlit never plays than it does drawing. So each drawing has names of its own.
    body = body.replace(_MARK, f"{zlib.crc32(body.encode()):x}")
    return (
        "digraph Network {\nlayout=nop2 bgcolor=transparent pad=0.06 outputorder=edgesfirst\n"
        'node [shape=box fixedsize=true label="" fontsize=13 margin=0]\n'
        "edge [dir=none fontsize=11]\n"
        f"{body}\n}}"
    )


def _quoted(text: str) -> str:
    safe = "".join(letter if letter.isprintable() else " " for letter in text)
    # A tooltip is unescaped twice, so the backslash is swapped for its look-alike.
    return '"' + safe.replace("\\", "⧵").replace("&", "&amp;").replace('"', '\\"') + '"'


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


def _name(node: Node) -> str:
    return f"n{node[0]}_{node[1]}_{_MARK}"


def _node(
    network: Network,
    node: Node,
    box: Box,
    names: Names,
    readings: Mapping[Node, Reading] | None,
    emphasis: Emphasis | None,
) -> str:
    style = "rounded,filled" if network.wiring.is_on[node] else "rounded,filled,dashed"
    looks = f'fillcolor="#e8eaeb" fontcolor="{INK}"'
    if readings and node in readings:
        text, shade = readings[node]
        looks = f'fillcolor="{COLOURS[shade]}" fontcolor="{ink_on(shade)}" label={_quoted(text)}'
    outline = emphasis.colours.get(node, "#737b86") if emphasis else "#737b86"
    width = 4 if emphasis and node in emphasis.nodes else 1.2
    return (
        f'{_name(node)} [id="{node_id(node)}" pos="{box.x:.1f},{box.y:.1f}" '
        f'width={box.side / 72:.3f} height={box.side / 72:.3f} style="{style}" {looks} '
        f'color="{outline}" penwidth={width} tooltip={_quoted(names[node])}]'
    )


def _link(
    network: Network, link: Link, boxes: Mapping[Node, Box], names: Names, emphasis: Emphasis | None
) -> str:
    receiver = (link.layer, link.node)
    end, extra = boxes[receiver], ""
    x1 = end.x - end.side / 2
    if link.source == BIAS:  # a stub at the node's lower left corner
        x0, y0, y1 = x1 - end.side * 0.3, end.y - end.side * 0.56, end.y - end.side * 0.3
        source = f"b{_name(receiver)}"
        extra = f'{source} [shape=point width=0.01 style=invis pos="{x0:.1f},{y0:.1f}"]\n'
    else:
        sender = (link.layer - 1, link.source)
        start, source = boxes[sender], _name(sender)
        x0, y0 = start.x + start.side / 2, start.y
        y1 = end.y + end.side * 0.4 * (0.5 - (link.source + 0.5) / network.sizes[link.layer - 1])
    bend = (x0 + x1) / 2
    curve = f"{x0:.1f},{y0:.1f} {bend:.1f},{y0:.1f} {bend:.1f},{y1:.1f} {x1:.1f},{y1:.1f}"

    weight = network.weight(link)
    colour, width, negative = LINK_STYLES[link_styles(network.values[network.position(link)])]
    looks = "style=dashed" if negative else ""
    if emphasis:
        colour, width = emphasis.colours.get(receiver, colour), width + 1
        if link in emphasis.links:
            x, y = x0 + (x1 - x0) * 0.36, y0 + (y1 - y0) * 0.24  # on the curve, a third along
            x, y = (x0 - 12, y0 - 2) if link.source == BIAS else (x, y)
            looks += f' label={_quoted(emphasis.links[link])} lp="{x:.1f},{y:.1f}" class="in-play"'
        else:
            colour += "38"
    tooltip = _quoted(f"{link_name(link, names)}: {weight:z.4f}")
    return (
        f'{extra}{source} -> {_name(receiver)} [id="{link_id(link)}" pos="{curve}" '
        f'color="{colour}" penwidth={width} tooltip={tooltip} {looks}]'
    )


def _labels(
    network: Network, boxes: Mapping[Node, Box], names: Names, markers: bool, every_node: bool
) -> list[str]:
    lines: list[str] = []

    def write(text: str, x: float, y: float, side: int, looks: str = 'class="name"') -> None:
        """Text that ends at x (side -1), is centred on it (0) or starts there (1)."""
        text = shorten(text, LONGEST_LABEL)
        width = LETTER_WIDTH * len(text) + 8
        label = _quoted(text)[:-1] + {-1: '\\r"', 0: '"', 1: '\\l"'}[side]
        lines.append(
            f't{len(lines)}_{_MARK} [shape=plaintext pos="{x + side * width / 2:.1f},{y:.1f}" '
            f"width={width / 72:.3f} height=0.2 label={label} {looks}]"
        )

    for node, (x, y, side) in boxes.items():
        if node[0] == 0:
            write(names[node], x - side / 2 - 6, y, -1)
        elif node[0] == len(network.sizes) - 1:
            if markers:
                colour, _, glyph = marker(node[1])
                write(glyph, x + side / 2 + 13, y, 0, f'fontcolor="{colour}"')
            write(names[node], x + side / 2 + (23 if markers else 6), y, 1)
        elif every_node or (len(network.sizes) == 3 and max(network.sizes) <= 4):
            write(names[node], x, y + side / 2 + 9, 0)
    return lines
