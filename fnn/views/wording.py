"""One node's sums, written out with the numbers that the core recorded."""

import math
from collections.abc import Iterable

from fnn.core.layers import Signals
from fnn.core.network import Link, Network, Node
from fnn.data.spelling import fixed
from fnn.lab.runs.names import Names, link_id, node_id
from fnn.views.text import escape_markdown

NODE_COLOURS = {"violet": "#9d4edd", "green": "#2b9348", "red": "#e5484d", "blue": "#2f7fe0"}


class Wording:
    """How one network's nodes and numbers are written, in Markdown."""

    def __init__(
        self, network: Network, names: Names, decimals: int = 4, coloured: bool = False
    ) -> None:
        self.network, self.names, self.decimals = network, names, decimals
        receivers = network.nodes[network.sizes[0] :] if coloured else []
        self.colours = dict(zip(receivers, NODE_COLOURS, strict=False))

    def tinted(self, node: Node, markdown: str) -> str:
        return f":{self.colours[node]}[{markdown}]" if node in self.colours else markdown

    def pointing(self, place: str, markdown: str) -> str:
        """Beside a coloured graph, a term is a link that lights its place there."""
        return f"[{markdown}](#{place})" if self.colours else markdown

    def of(self, node: Node, value: float) -> str:
        return self.pointing(node_id(node), self.factor(value))

    def name(self, node: Node) -> str:
        return self.pointing(
            node_id(node), self.tinted(node, f"**{escape_markdown(self.names[node])}**")
        )

    def number(self, value: float) -> str:
        """A value that is exact in two decimals or fewer, such as 1 or 0.25, gets no more."""
        exact = [places for places in range(3) if round(value, places) == value]
        return fixed(value, min([*exact, self._decimals_for(value)]))

    def _decimals_for(self, value: float) -> int:
        """A small value keeps three figures, so that it can still be checked."""
        needed = 2 - math.floor(math.log10(abs(value))) if value else 0
        return min(max(self.decimals, needed), self.decimals + 2)

    def factor(self, value: float) -> str:
        text = self.number(value)
        return f"({text})" if text.startswith("−") else text

    def sum(self, values: Iterable[float]) -> str:
        return " + ".join(map(self.number, values)).replace("+ −", "− ")

    def weight(self, link: Link) -> str:
        tinted = self.tinted(link.receiver, self.factor(self.network.weight(link)))
        return self.pointing(link_id(link), tinted)

    def equation(self, node: Node, signals: Signals) -> str:
        """A node's total input and activation."""
        layer, index = node
        activation = self.number(signals.activation[node])
        if layer == 0:
            return f"{self.name(node)} is an input, with activation {activation}."
        before = signals.activation[layer - 1, : self.network.sizes[layer - 1]]
        terms = [
            f"{self.weight(Link(layer, source, index))} × {self.of((layer - 1, source), value)}"
            for source, value in enumerate(before)
        ]
        if self.network.shape.has_bias[layer]:
            terms.insert(0, self.weight(Link(layer, None, index)))
        total = self.number(signals.total[node])
        totals = signals.total[layer, : self.network.sizes[layer]]
        squeezed = self.network.activation_of(layer).function_words.format(
            total=total,
            minus_total=self.number(-signals.total[node]),
            exps=" + ".join(f"exp({self.number(each)})" for each in totals),
        )
        if not self.network.shape.is_on[node]:
            squeezed = "switched off"
        lines = [
            self.name(node),
            f"total input = {' + '.join(terms)} = {total}",
            f"activation = {squeezed} = **{activation}**",
        ]
        return "  \n".join(lines)

    def share(self, node: Node, signals: Signals) -> str:
        """What a hidden node is passed back from the layer ahead."""
        layer, index = node
        terms = [
            f"{self.weight(Link(layer + 1, index, n))} × {self.of((layer + 1, n), delta)}"
            for n, delta in enumerate(signals.delta[layer + 1, : self.network.sizes[layer + 1]])
        ]
        return f"share = {' + '.join(terms)} = {self.number(signals.error[node])}"

    def delta(self, node: Node, signals: Signals) -> str:
        function, activation = self.network.activation_of(node[0]), signals.activation[node]
        slope = function.slope_words.format(
            activation=self.factor(activation), slope=self.factor(function.slope(activation))
        )
        slope = slope if self.network.shape.is_on[node] else "0"
        error, delta = self.factor(signals.error[node]), self.number(signals.delta[node])
        return f"delta = {error} × {slope} = **{delta}**"
