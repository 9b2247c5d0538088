"""A worked step in words and sums, phase by phase. Every number is one that the core recorded."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from fnn.core.network import Link, Network, Node
from fnn.core.wiring import BIAS
from fnn.lab.worked import WorkedStep
from fnn.views.text import fixed, plain, table
from fnn.views.wording import Wording


class Phase(NamedTuple):
    title: str
    text: str  # Markdown
    links: Mapping[Link, str]  # those in play, with their labels
    nodes: list[Node]
    known_layers: int  # how many layers' activations have been worked out so far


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
            _weights_into(network, layer, biases=True),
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
            f"function there, written {network.output_activation}′."
        )
        sums = [
            f"{words.name(node)}: {words.delta(node, step.rows[row].signals)}"
            for node in network.output_nodes
        ]
    text = "\n\n".join([lead, *sums, _error_table(step, words, row, with_delta=True)])
    return Phase("The output's correction", text, {}, network.output_nodes, len(network.sizes))


def _backward(step: WorkedStep, words: Wording, row: int) -> Iterator[Phase]:
    network, signals = step.before, step.rows[row].signals
    lead = (
        "A hidden node has no target. Its error is its share of the deltas ahead: "
        "weight × delta along each link out of it."
    )
    for layer in range(len(network.sizes) - 2, 0, -1):
        nodes = _layer(network, layer)
        sums = [
            f"{words.name(node)}  \n{words.share(node, signals)}  \n{words.delta(node, signals)}"
            for node in nodes
        ]
        yield Phase(
            f"Back to {_layer_name(network, layer)}",
            "\n\n".join([lead, *sums]),
            _weights_into(network, layer + 1, biases=False),
            nodes,
            len(network.sizes),
        )


def _push(step: WorkedStep, words: Wording, link: Link) -> str:
    if len(step.rows) > 1:
        return words.sum(-row.gradient[step.before.position(link)] for row in step.rows)
    signals = step.rows[0].signals
    activation = 1 if link.source == BIAS else signals.activation[link.layer - 1, link.source]
    return f"{words.factor(activation)} × {words.factor(signals.delta[link.layer, link.node])}"


def _update(step: WorkedStep, words: Wording) -> Phase:
    network, settings, count = step.before, step.settings, len(step.rows)
    rate = f"{settings.learning_rate / count:g}"
    is_plain = settings.optimiser == "sgd" and not (settings.l1 or settings.l2)
    lead = "Each link is pushed by the activation at its start × the delta at its end. "
    if is_plain:
        pushes = f"the sum of the {count} rows' pushes" if count > 1 else "the push"
        lead += f"Its change is the learning rate, {rate}, times {pushes}."
    else:
        lead += "The optimiser and any penalty turn that push into the change."

    lines, arrows, gains = [], {}, dict.fromkeys(network.nodes[network.sizes[0] :], 0.0)
    for link in network.links:
        receiver, old, new = (link.layer, link.node), network.weight(link), step.after.weight(link)
        sender = "bias" if link.source == BIAS else plain(words.names[link.layer - 1, link.source])
        arrows[link] = "▲" if new > old else "▼" if new < old else "="
        gains[receiver] += abs(new) - abs(old)
        push = _push(step, words, link)
        lines.append(
            [
                words.tinted(receiver, f"{sender} → {plain(words.names[receiver])}"),
                words.number(old),
                f"{rate} × ({push})" if is_plain and rate != "1" else push,
                f"{words.number(new - old)} {arrows[link]}",
                f"**{words.number(new)}**",
            ]
        )
    header = ["Link", "Old", "Rate × push" if is_plain else "Push", "Change", "New"]
    gaining = [node for node, gain in gains.items() if gain > 0]
    named = ", ".join(map(words.name, gaining)) or "no node"
    ending = f"Gaining weight, as the links into them move away from zero overall: {named}."
    text = "\n\n".join([lead, table(header, lines), ending])
    return Phase("The weights change", text, arrows, gaining, len(network.sizes))


def row_errors(step: WorkedStep, labels: list[str]) -> str:
    outputs = step.before.sizes[-1]
    lines = []
    for label, (targets, signals, _) in zip(labels, step.rows, strict=True):
        columns = targets, signals.activation[-1, :outputs], signals.error[-1, :outputs]
        lines.append([label, *(", ".join(fixed(v, 4) for v in values) for values in columns)])
    return table(["Row", "Expected", "Actual", "Error"], lines)
