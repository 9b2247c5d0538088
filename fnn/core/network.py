"""A network: its layers, weights and biases. Nothing changes one; training makes a new one."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from fnn.core.activations import ACTIVATIONS, HIDDEN, NUMBERS, OUTPUT, Activation
from fnn.core.checks import Floats, InputError, check_choice, finite_array
from fnn.core.layers import blank_signals, laid_out, shape_of
from fnn.core.reading import read_nodes

Node = tuple[int, int]  # layer, index


class Link(NamedTuple):
    """The place of one weight, or of one bias."""

    layer: int  # the layer that it leads into
    source: int | None  # a node of the layer before; a bias has none
    node: int

    @property
    def receiver(self) -> Node:
        return self.layer, self.node

    @property
    def sender(self) -> Node | None:
        return None if self.source is None else (self.layer - 1, self.source)


@lru_cache(maxsize=2048)
def _links_into(layer: int, node: int, senders: int, has_bias: bool) -> tuple[Link, ...]:
    """Shared, because a class has very many networks of one shape."""
    return tuple(Link(layer, source, node) for source in [*[None] * has_bias, *range(senders)])


class Network:
    """Fully connected layers, from `weights[layer][from][to]` and `biases[layer][to]`.

    `biases=None` means no biases; None in place of one layer's means none in that layer.
    """

    def __init__(
        self,
        weights: Iterable[ArrayLike],
        biases: Iterable[ArrayLike | None] | None = None,
        activation: str = "sigmoid",
        output_activation: str = "sigmoid",
    ) -> None:
        self.activation = check_choice(activation, "activation", HIDDEN)
        self.output_activation = check_choice(output_activation, "output_activation", OUTPUT)
        tables = _checked_weights(weights)
        offsets = _checked_biases(biases, tables)
        self.sizes = [len(tables[0]), *(table.shape[1] for table in tables)]
        if output_activation == "softmax" and self.sizes[-1] < 2:
            raise InputError("A softmax output_activation needs at least two outputs.")

        stretches = []
        for table, bias in zip(tables, offsets, strict=True):
            bias_row = np.zeros(table.shape[1]) if bias is None else bias
            stretches.append(np.vstack([bias_row, table]).T.ravel())
        # Layer by layer, each node's bias (0 if it has none) and then the weights into it.
        self.values: Floats = np.concatenate(stretches)
        self._layer_starts = np.cumsum([0, 0, *map(len, stretches)]).tolist()
        self.shape = shape_of(
            self.sizes,
            [*[NUMBERS[activation]] * len(tables), NUMBERS[output_activation]],
            [False, *(bias is not None for bias in offsets)],
        )

    def __repr__(self) -> str:
        return f"<Network {'-'.join(map(str, self.sizes))}>"

    @property
    def weights(self) -> list[Floats]:
        return [self.table(layer)[1:] for layer in range(1, len(self.sizes))]

    @property
    def biases(self) -> list[Floats | None] | None:
        biases = [
            self.table(layer)[0] if self.shape.has_bias[layer] else None
            for layer in range(1, len(self.sizes))
        ]
        return biases if self.shape.has_bias.any() else None

    def table(self, layer: int) -> Floats:
        """[from, to] for one layer of links, under a first row of biases."""
        start, end = self._layer_starts[layer : layer + 2]
        return self.values[start:end].reshape(self.sizes[layer], -1).T.copy()

    def activation_of(self, layer: int) -> Activation:
        is_output = layer == len(self.sizes) - 1
        return ACTIVATIONS[self.output_activation if is_output else self.activation]

    def layer(self, layer: int) -> list[Node]:
        return [(layer, index) for index in range(self.sizes[layer])]

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for layer in range(len(self.sizes)) for node in self.layer(layer)]

    @property
    def hidden_nodes(self) -> list[Node]:
        return self.nodes[self.sizes[0] : -self.sizes[-1]]

    @property
    def output_nodes(self) -> list[Node]:
        return self.nodes[-self.sizes[-1] :]

    def links_into(self, receiver: Node) -> list[Link]:
        """Its bias first, if it has one."""
        layer, node = receiver
        return [*_links_into(layer, node, self.sizes[layer - 1], bool(self.shape.has_bias[layer]))]

    @cached_property
    def links(self) -> list[Link]:
        """Every weight and bias that the network has."""
        return [link for node in self.nodes[self.sizes[0] :] for link in self.links_into(node)]

    def position(self, link: Link) -> int:
        """Where a link is in `values`."""
        bias: int = self._layer_starts[link.layer] + link.node * (1 + self.sizes[link.layer - 1])
        return bias if link.source is None else bias + 1 + link.source

    def weight(self, link: Link) -> float:
        return float(self.values[self.position(link)])

    def with_values(self, values: Floats) -> Self:
        if values.shape != self.values.shape:
            raise InputError(f"This network takes {len(self.values)} weights and biases.")
        changed = copy(self)
        changed.values = values
        return changed

    def with_nodes_off(self, nodes: Iterable[Node]) -> Self:
        is_on = np.ones_like(self.shape.is_on)
        for node in nodes:
            is_on[node] = False
        changed = copy(self)
        changed.shape = self.shape._replace(is_on=is_on)
        return changed

    def predict(self, inputs: ArrayLike) -> Floats:
        """The outputs [row, output] for `inputs` [row, input]."""
        outputs: Floats = self.activations(inputs, self.output_nodes)[0]
        return outputs.T.copy()

    def activations(
        self, inputs: ArrayLike, nodes: Sequence[Node], snapshots: Floats | None = None
    ) -> Floats:
        """Activations [snapshot, node, row], under each snapshot of `values` or else its own."""
        rows = finite_array(inputs, "inputs", 2)
        self.check_width(rows, "inputs", 0)
        snapshots = self.values[np.newaxis] if snapshots is None else snapshots
        if snapshots.shape[1] != len(self.values) or not set(nodes) <= set(self.nodes):
            raise ValueError("These nodes or weights belong to a network of another shape.")
        seen = np.empty((len(snapshots), len(nodes), len(rows)))
        room = laid_out(self.shape, self.values), blank_signals(self.shape)
        read_nodes(
            self.shape, snapshots, rows, np.array(nodes, np.int64).reshape(-1, 2), *room, seen
        )
        return seen

    def check_width(self, table: Floats, name: str, layer: int) -> None:
        if table.shape[1] != self.sizes[layer]:
            raise InputError(
                f"{name} has {table.shape[1]} columns, but the network needs {self.sizes[layer]}."
            )


def _checked_weights(weights: Iterable[ArrayLike]) -> list[Floats]:
    layers = list(weights) if isinstance(weights, Iterable) else []
    if not layers:
        raise InputError("weights must be a list of tables, one for each layer of links.")
    tables = [finite_array(table, f"weights[{layer}]", 2) for layer, table in enumerate(layers)]
    for layer, (before, table) in enumerate(pairwise(tables), start=1):
        if len(table) != before.shape[1]:
            raise InputError(
                f"weights[{layer}] has {len(table)} rows, "
                f"but the layer before has {before.shape[1]} nodes."
            )
    return tables


def _checked_biases(
    biases: Iterable[ArrayLike | None] | None, tables: list[Floats]
) -> list[Floats | None]:
    if biases is None:
        return [None] * len(tables)
    layers = list(biases) if isinstance(biases, Iterable) else []
    if len(layers) != len(tables):
        raise InputError(f"biases has {len(layers)} layers, but weights has {len(tables)}.")
    checked = [
        None if bias is None else finite_array(bias, f"biases[{layer}]", 1)
        for layer, bias in enumerate(layers)
    ]
    for layer, (bias, table) in enumerate(zip(checked, tables, strict=True)):
        if bias is not None and len(bias) != table.shape[1]:
            raise InputError(
                f"biases[{layer}] has {len(bias)} values, "
                f"but that layer has {table.shape[1]} nodes."
            )
    return checked
