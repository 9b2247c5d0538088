"""A worked step in words and sums, phase by phase. Every number is one that the core recorded."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from fnn.core.network import Link, Network, Node
from fnn.core.wiring import BIAS, Signals
from fnn.lab.names import Names
from fnn.lab.worked import WorkedStep
from fnn.views.text import fixed, plain, table

NODE_COLOURS = {"violet": "#9d4edd", "green": "#2b9348", "red": "#e5484d", "blue": "#2f7fe0"}
_FUNCTIONS = {"relu": "ReLU", "leaky_relu": "leaky ReLU"}
_SLOPES = {"sigmoid": "{a} × (1 − {a})", "tanh": "(1 − {a} × {a})", "linear": "1"}


class Phase(NamedTuple):
    title: str
    text: str  # Markdown
    links: Mapping[Link, str]  # those in play, with their labels
    nodes: list[Node]
    known_layers: int  # how many layers' activations have been worked out so far


class Wording:
    """How one network's nodes and numbers are written."""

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
        return (
            f"{value:z.0f}".replace("-", "−")
            if value in (-1, 0, 1)
            else fixed(value, self.decimals)
        )

    def factor(self, value: float) -> str:
        text = self.number(value)
        return f"({text})" if text.startswith("−") else text

    def weight(self, link: Link) -> str:
        return self.tinted((link.layer, link.node), self.factor(self.network.weight(link)))

    def function(self, layer: int) -> str:
        last = layer == len(self.network.sizes) - 1
        return self.network.output_activation if last else self.network.activation

    def equation(self, node: Node, signals: Signals) -> str:
        """A node's total input and activation, with the numbers filled in."""
        layer, index = node
        activation = self.number(signals.activation[node])
        if layer == 0:
            return f"{self.name(node)} is an input, with activation {activation}."
        terms = [
            f"{self.weight(Link(layer, source, index))} × {self.factor(signals.activation[layer - 1, source])}"
            for source in range(self.network.sizes[layer - 1])
        ]
        if self.network.wiring.has_bias[layer]:
            terms.insert(0, self.weight(Link(layer, BIAS, index)))
        total, function = self.number(signals.total[node]), self.function(layer)
        result = f"{_FUNCTIONS.get(function, function)}({total}) = **{activation}**"
        if function == "sigmoid":
            result = f"sigmoid({total}) = 1 / (1 + exp({self.number(-signals.total[node])})) = **{activation}**"
        if not self.network.wiring.is_on[node]:
            result = "**0**, because the node is switched off"
        return f"{self.name(node)}  \ntotal input = {' + '.join(terms)} = {total}  \nactivation = {result}"

    def delta(self, node: Node, signals: Signals) -> str:
        function, activation = self.function(node[0]), signals.activation[node]
        bent = "1" if activation > 0 else {"relu": "0"}.get(function, "0.01")
        slope = _SLOPES.get(function, bent).format(a=self.factor(activation))
        slope = slope if self.network.wiring.is_on[node] else "0"
        return f"delta = {self.factor(signals.error[node])} × {slope} = **{self.number(signals.delta[node])}**"


def phases(step: WorkedStep, words: Wording, row: int) -> list[Phase]:
    return [
        *_forward(step, words, row),
        _errors(step, words, row),
        _output_deltas(step, words, row),
        *_backward(step, words, row),
        _update(step, words),
    ]


def _layer(network: Network, layer: int) -> list[Node]:
    return [(layer, index) for index in range(network.sizes[layer])]


def _layer_name(network: Network, layer: int) -> str:
    if layer == len(network.sizes) - 1:
        return "the output"
    return "the hidden layer" if len(network.sizes) == 3 else f"hidden layer {layer}"


def _weights_into(network: Network, layer: int, biases: bool) -> dict[Link, str]:
    links = [
        link for link in network.links if link.layer == layer and (biases or link.source != BIAS)
    ]
    return {link: fixed(network.weight(link), 2) for link in links}


def _forward(step: WorkedStep, words: Wording, row: int) -> Iterator[Phase]:
    network = step.before
    for layer in range(1, len(network.sizes)):
        nodes = _layer(network, layer)
        lead = "Each node adds up weight × activation over the links into it"
        lead += ", starting from its bias." if network.wiring.has_bias[layer] else "."
        sums = [words.equation(node, step.rows[row].signals) for node in nodes]
        yield Phase(
            f"Forward to {_layer_name(network, layer)}",
            "\n\n".join([lead, *sums]),
            _weights_into(network, layer, True),
            nodes,
            layer + 1,
        )


def _error_table(step: WorkedStep, words: Wording, row: int, with_delta: bool) -> str:
    network, lines = step.before, []
    for index, (targets, signals, _) in enumerate(step.rows):
        for node in network.output_nodes:
            values = [
                targets[node[1]],
                signals.activation[node],
                signals.error[node],
                signals.delta[node],
            ]
            cells = [words.number(value) for value in values[: 3 + with_delta]]
            label = (
                f"Row {index + 1}" + " ◂" * (index == row)
                if len(step.rows) > 1
                else words.name(node)
            )
            lines.append([label, *cells])
    is_plain = step.settings.loss == "squared" and network.output_activation != "softmax"
    last = f"Error × {network.output_activation}′" if is_plain else "Delta"
    return table(["For", "Expected", "Actual", "Error", last][: 4 + with_delta], lines)


def _errors(step: WorkedStep, words: Wording, row: int) -> Phase:
    lead = "Error = expected − actual. A positive error means that the output was too low."
    text = f"{lead}\n\n{_error_table(step, words, row, with_delta=False)}"
    return Phase("The error", text, {}, step.before.output_nodes, len(step.before.sizes))


def _output_deltas(step: WorkedStep, words: Wording, row: int) -> Phase:
    network, sums = step.before, []
    if step.settings.loss == "cross_entropy":
        lead = "With cross-entropy, an output's correction, its **delta**, is simply its error."
    elif network.output_activation == "softmax":
        lead = "Softmax outputs compete: **delta** = output × (error − the sum of error × output)."
    else:
        lead = (
            "The correction, called **delta**, is the error times the slope of the activation "
            f"function there, written {network.output_activation}′. Where it is flat, little changes."
        )
        sums = [
            f"{words.name(node)}: {words.delta(node, step.rows[row].signals)}"
            for node in network.output_nodes
        ]
    text = "\n\n".join([lead, *sums, _error_table(step, words, row, with_delta=True)])
    return Phase("The output's correction", text, {}, network.output_nodes, len(network.sizes))


def _backward(step: WorkedStep, words: Wording, row: int) -> Iterator[Phase]:
    network, signals = step.before, step.rows[row].signals
    for layer in range(len(network.sizes) - 2, 0, -1):
        parts = [
            "A hidden node has no target. Its error is its share of the deltas ahead: weight × delta along each link out of it."
        ]
        for node in _layer(network, layer):
            shares = [
                f"{words.weight(Link(layer + 1, node[1], ahead[1]))} × {words.factor(signals.delta[ahead])}"
                for ahead in _layer(network, layer + 1)
            ]
            share = f"share = {' + '.join(shares)} = {words.number(signals.error[node])}"
            parts.append(f"{words.name(node)}  \n{share}  \n{words.delta(node, signals)}")
        yield Phase(
            f"Back to {_layer_name(network, layer)}",
            "\n\n".join(parts),
            _weights_into(network, layer + 1, False),
            _layer(network, layer),
            len(network.sizes),
        )


def _update(step: WorkedStep, words: Wording) -> Phase:
    network, settings, count = step.before, step.settings, len(step.rows)
    rate = f"{settings.learning_rate / count:g}"
    is_plain = settings.optimiser == "sgd" and not (settings.l1 or settings.l2)
    lead = "Each link is pushed by the activation at its start × the delta at its end. "
    if not is_plain:
        lead += "The optimiser and any penalty turn that push into the change."
    else:
        pushes = f"the sum of the {count} rows' pushes" if count > 1 else "the push"
        lead += f"Its change is the learning rate, {rate}, times {pushes}."
    lines, labels, gains = [], {}, dict.fromkeys(network.nodes[network.sizes[0] :], 0.0)
    for link in network.links:
        receiver, old, new = (link.layer, link.node), network.weight(link), step.after.weight(link)
        if count > 1:
            push = " + ".join(
                words.factor(-row.gradient[network.position(link)]) for row in step.rows
            )
        else:
            signals = step.rows[0].signals
            activation = (
                1 if link.source == BIAS else signals.activation[link.layer - 1, link.source]
            )
            push = f"{words.factor(activation)} × {words.factor(signals.delta[receiver])}"
        sender = "bias" if link.source == BIAS else plain(words.names[link.layer - 1, link.source])
        labels[link] = "▲" if new > old else "▼" if new < old else "="
        gains[receiver] += abs(new) - abs(old)
        lines.append(
            [
                words.tinted(receiver, f"{sender} → {plain(words.names[receiver])}"),
                words.number(old),
                f"{rate} × ({push})" if is_plain else push,
                f"{words.number(new - old)} {labels[link]}",
                f"**{words.number(new)}**",
            ]
        )
    gaining = [words.name(node) for node, gain in gains.items() if gain > 0]
    ending = (
        f"Gaining weight, as their links grow stronger overall: {', '.join(gaining) or 'no node'}."
    )
    header = ["Link", "Old", "Rate × push" if is_plain else "Push", "Change", "New"]
    text = "\n\n".join([lead, table(header, lines), ending])
    return Phase(
        "The weights change",
        text,
        labels,
        [node for node, gain in gains.items() if gain > 0],
        len(network.sizes),
    )
