"""What nodes and links are called, wherever they are shown."""

from collections.abc import Mapping

from fnn.core.network import Link, Node
from fnn.data.published import printed
from fnn.data.sources import Table
from fnn.lab.runs.run import Run

Names = Mapping[Node, str]


def node_names(run: Run) -> dict[Node, str]:
    deep = len(run.settings.hidden) > 1
    hidden = [
        f"Hidden {layer}.{index + 1}" if deep else f"Hidden {index + 1}"
        for layer, index in run.first.hidden_nodes
    ]
    if text := printed(run.settings.dataset, run.settings.hidden):
        hidden = text.hidden_names
    outputs, source = run.problem.task.outputs, run.problem.source
    if isinstance(source, Table) and [name.casefold() for name in outputs] in (["yes"], ["true"]):
        outputs = (source.target_name,)  # a bare "yes" would not say what it is
    names = [*run.problem.input_names, *hidden, *outputs]
    return dict(zip(run.first.nodes, names, strict=True))


def link_name(link: Link, names: Names) -> str:
    if link.sender is None:
        return f"Bias of {names[link.receiver]}"
    return f"{names[link.sender]} → {names[link.receiver]}"


def node_id(node: Node) -> str:
    return f"node-{node[0]}-{node[1]}"


def link_id(link: Link) -> str:
    if link.source is None:
        return f"bias-{link.layer}-{link.node}"
    return f"link-{link.layer}-{link.source}-{link.node}"
