"""A worked step in words and sums, phase by phase. Every number is one that the core recorded."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from fnn.core.activations import ACTIVATIONS
from fnn.core.network import Link, Network, Node
from fnn.data.spelling import fixed
from fnn.lab.runs.names import link_id
from fnn.lab.runs.worked_step import WorkedRow, WorkedStep
from fnn.views.text import escape_markdown, table
from fnn.views.wording import Wording


class Phase(NamedTuple):
    title: str
    text: str  # Markdown
    links: Mapping[Link, str]  # those in play, with their labels
    nodes: list[Node]
    known_layers: int  # how many layers' activations have been worked out so far
    flowing: Mapping[Link, float] = {}  # the activation or delta that travels along each link
    is_backward: bool = False
    deltas_from: int | None = None  # the earliest layer whose deltas are known


def phases(step: WorkedStep, words: Wording, row: int) -> list[Phase]:
    return [
        *_forward(step, words, row),
        _errors(step, words, row),
        _output_deltas(step, words, row),
        *_backward(step, words, row),
        _update(step, words),
    ]


def _layer_name(network: Network, layer: int) -> str:
    if layer == len(network.sizes) - 1:
        return "the output"
    return "the hidden layer" if len(network.sizes) == 3 else f"hidden layer {layer}"


def _weights_into(network: Network, layer: int, biases: bool) -> dict[Link, str]:
    links = [link for link in network.links if link.layer == layer and (biases or link.sender)]
    return {link: fixed(network.weight(link), 2) for link in links}


def _forward(step: WorkedStep, words: Wording, row: int) -> Iterator[Phase]:
    network = step.before
    for layer in range(1, len(network.sizes)):
        nodes = network.layer(layer)
        lead = "Each node adds up weight × activation over the links into it"
        lead += ", starting from its bias." if network.shape.has_bias[layer] else "."
        sums = [words.equation(node, step.rows[row].signals) for node in nodes]
        yield Phase(
            f"Forward to {_layer_name(network, layer)}",
            "\n\n".join([lead, *sums]),
            _weights_into(network, layer, biases=True),
            nodes,
            layer + 1,
            {link: _sent(step.rows[row], link) for link in _weights_into(network, layer, False)},
        )


def _error_table(step: WorkedStep, words: Wording, row: int, with_delta: bool) -> str:
    network, lines = step.before, []
    for index, (targets, signals) in enumerate(step.rows):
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
    is_plain &= step.settings.rare_weight == 1
    last = f"Error × {ACTIVATIONS[network.output_activation].label}′" if is_plain else "Delta"
    return table(["For", "Target", "Output", "Error", last][: 4 + with_delta], lines)


def _errors(step: WorkedStep, words: Wording, row: int) -> Phase:
    lead = "Error = target − output. A positive error means that the output was too low."
    text = f"{lead}\n\n{_error_table(step, words, row, with_delta=False)}"
    return Phase("The error", text, {}, step.before.output_nodes, len(step.before.sizes))


def _output_deltas(step: WorkedStep, words: Wording, row: int) -> Phase:
    network, sums = step.before, []
    if step.settings.loss == "cross_entropy":
        lead = "With cross-entropy, an output's correction, its **delta**, is simply its error."
    elif step.settings.loss == "perceptron":
        lead = "In the perceptron rule, an output's **delta** is 1, −1 or 0: the sign of its error."
    elif network.output_activation == "softmax":
        lead = "Softmax outputs compete: **delta** = output × (error − the sum of error × output)."
    else:
        lead = (
            "The correction, called **delta**, is the error times the slope of the activation "
            f"function there, written {ACTIVATIONS[network.output_activation].label}′."
        )
        sums = [
            f"{words.name(node)}: {words.delta(node, step.rows[row].signals)}"
            for node in network.output_nodes
        ]
    if (times := step.settings.rare_weight) != 1:
        sums = [f"For a row of the rare class, the delta is then multiplied by {times:g}."]
    text = "\n\n".join([lead, *sums, _error_table(step, words, row, with_delta=True)])
    layers = len(network.sizes)
    title = "The output's correction"
    return Phase(title, text, {}, network.output_nodes, layers, deltas_from=layers - 1)


def _backward(step: WorkedStep, words: Wording, row: int) -> Iterator[Phase]:
    network, signals = step.before, step.rows[row].signals
    lead = (
        "A hidden node has no target. Its error is its share of the deltas ahead: "
        "weight × delta along each link out of it."
    )
    for layer in range(len(network.sizes) - 2, 0, -1):
        nodes = network.layer(layer)
        sums = [
            f"{words.name(node)}  \n{words.share(node, signals)}  \n{words.delta(node, signals)}"
            for node in nodes
        ]
        yield Phase(
            f"Back to {_layer_name(network, layer)}",
            "\n\n".join([lead, *sums]),
            links := _weights_into(network, layer + 1, biases=False),
            nodes,
            len(network.sizes),
            {link: signals.delta[link.receiver] for link in links},
            is_backward=True,
            deltas_from=layer,
        )


def _sent(row: WorkedRow, link: Link) -> float:
    return float(row.signals.activation[link.sender]) if link.sender else 1.0


def _push(step: WorkedStep, words: Wording, link: Link) -> str:
    if len(step.rows) > 1:
        return words.sum(_sent(row, link) * row.signals.delta[link.receiver] for row in step.rows)
    (row,) = step.rows
    return f"{words.factor(_sent(row, link))} × {words.factor(row.signals.delta[link.receiver])}"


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
        receiver, old, new = link.receiver, network.weight(link), step.after.weight(link)
        sender = escape_markdown(words.names[link.sender]) if link.sender else "bias"
        arrow = "▲" if new > old else "▼" if new < old else "="
        arrows[link] = f"{arrow}{abs(new - old):.3f}"
        gains[receiver] += abs(new) - abs(old)
        push = _push(step, words, link)
        lines.append(
            [
                words.pointing(
                    link_id(link),
                    words.tinted(receiver, f"{sender} → {escape_markdown(words.names[receiver])}"),
                ),
                words.number(old),
                f"{rate} × ({push})" if is_plain and rate != "1" else push,
                f"{words.number(new - old)} {arrow}",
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
    for label, (targets, signals) in zip(labels, step.rows, strict=True):
        columns = targets, signals.activation[-1, :outputs], signals.error[-1, :outputs]
        lines.append([label, *(", ".join(fixed(v, 4) for v in values) for values in columns)])
    return table(["Row", "Target", "Output", "Error"], lines)
