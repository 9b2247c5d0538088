"""One node's sums, written out with the numbers that the core recorded."""

from collections.abc import Iterable

from fnn.core.activations import LEAK
from fnn.core.network import Link, Network, Node
from fnn.core.wiring import BIAS, Signals
from fnn.lab.names import Names
from fnn.views.text import fixed, plain

NODE_COLOURS = {"violet": "#9d4edd", "green": "#2b9348", "red": "#e5484d", "blue": "#2f7fe0"}
_FUNCTIONS = {"relu": "ReLU", "leaky_relu": "leaky ReLU"}
_SLOPES = {"sigmoid": "{a} × (1 − {a})", "tanh": "(1 − {a} × {a})", "linear": "1"}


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

    def name(self, node: Node) -> str:
        return self.tinted(node, f"**{plain(self.names[node])}**")

    def number(self, value: float) -> str:
        """A value that is exact in two decimals or fewer, such as 1 or 0.25, gets no more."""
        exact = [places for places in range(3) if round(value, places) == value]
        return fixed(value, min([*exact, self.decimals]))

    def factor(self, value: float) -> str:
        text = self.number(value)
        return f"({text})" if text.startswith("−") else text

    def sum(self, values: Iterable[float]) -> str:
        return " + ".join(map(self.number, values)).replace("+ −", "− ")

    def weight(self, link: Link) -> str:
        return self.tinted((link.layer, link.node), self.factor(self.network.weight(link)))

    def _function(self, layer: int) -> str:
        last = layer == len(self.network.sizes) - 1
        return self.network.output_activation if last else self.network.activation

    def equation(self, node: Node, signals: Signals) -> str:
        """A node's total input and activation."""
        layer, index = node
        activation = self.number(signals.activation[node])
        if layer == 0:
            return f"{self.name(node)} is an input, with activation {activation}."
        before = signals.activation[layer - 1, : self.network.sizes[layer - 1]]
        terms = [
            f"{self.weight(Link(layer, source, index))} × {self.factor(value)}"
            for source, value in enumerate(before)
        ]
        if self.network.wiring.has_bias[layer]:
            terms.insert(0, self.weight(Link(layer, BIAS, index)))
        total, function = self.number(signals.total[node]), self._function(layer)
        squeezed = f"{_FUNCTIONS.get(function, function)}({total})"
        if function == "sigmoid":
            squeezed += f" = 1 / (1 + exp({self.number(-signals.total[node])}))"
        elif function == "softmax":
            totals = signals.total[layer, : self.network.sizes[layer]]
            squeezed = f"exp({total}) / ({' + '.join(f'exp({self.number(t)})' for t in totals)})"
        if not self.network.wiring.is_on[node]:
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
            f"{self.weight(Link(layer + 1, index, ahead))} × {self.factor(delta)}"
            for ahead, delta in enumerate(signals.delta[layer + 1, : self.network.sizes[layer + 1]])
        ]
        return f"share = {' + '.join(terms)} = {self.number(signals.error[node])}"

    def delta(self, node: Node, signals: Signals) -> str:
        function, activation = self._function(node[0]), signals.activation[node]
        bent = "1" if activation > 0 else "0" if function == "relu" else f"{LEAK:g}"
        slope = _SLOPES.get(function, bent).format(a=self.factor(activation))
        slope = slope if self.network.wiring.is_on[node] else "0"
        error, delta = self.factor(signals.error[node]), self.number(signals.delta[node])
        return f"delta = {error} × {slope} = **{delta}**"
