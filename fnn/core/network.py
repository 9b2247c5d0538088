"""A network: its layers, weights and biases. Nothing changes one; training makes a new one."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from fnn.core import activations
from fnn.core.checks import Floats, check_choice, finite_array
from fnn.core.epochs import survey
from fnn.core.wiring import BIAS, Wiring

Node = tuple[int, int]  # layer, index


class Link(NamedTuple):
    layer: int  # the layer that it leads into
    source: int  # a node of the layer before, or BIAS
    node: int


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
        self.activation = check_choice(activation, "activation", activations.HIDDEN)
        self.output_activation = check_choice(
            output_activation, "output_activation", activations.OUTPUT
        )
        tables = _checked_weights(weights)
        offsets = _checked_biases(biases, tables)
        self.sizes = [len(tables[0]), *(table.shape[1] for table in tables)]
        if output_activation == "softmax" and self.sizes[-1] < 2:
            raise ValueError("A softmax output_activation needs at least two outputs.")

        stretches = []
        for table, bias in zip(tables, offsets, strict=True):
            bias_row = np.zeros(table.shape[1]) if bias is None else bias
            stretches.append(np.vstack([bias_row, table]).T.ravel())
        self.values: Floats = np.concatenate(stretches)  # laid out as `wiring` describes
        self.wiring = self._wire([bias is not None for bias in offsets])

    def _wire(self, has_bias: list[bool]) -> Wiring:
        first_link = np.zeros((len(self.sizes), max(self.sizes)), np.int64)
        used = 0
        for layer, (before, size) in enumerate(pairwise(self.sizes), start=1):
            first_link[layer, :size] = used + 1 + np.arange(size) * (before + 1)
            used += size * (before + 1)
        kinds = [activations.HIDDEN[self.activation]] * (len(self.sizes) - 1)
        return Wiring(
            sizes=np.array(self.sizes, np.int64),
            kinds=np.array([*kinds, activations.OUTPUT[self.output_activation]], np.int64),
            has_bias=np.array([False, *has_bias]),
            first_link=first_link,
            is_on=np.ones(first_link.shape),
        )

    def __repr__(self) -> str:
        return f"<Network {'-'.join(map(str, self.sizes))}>"

    @property
    def weights(self) -> list[Floats]:
        return [self._table(layer)[1:] for layer in range(1, len(self.sizes))]

    @property
    def biases(self) -> list[Floats | None] | None:
        biases = [
            self._table(layer)[0] if self.wiring.has_bias[layer] else None
            for layer in range(1, len(self.sizes))
        ]
        return biases if self.wiring.has_bias.any() else None

    def _table(self, layer: int) -> Floats:
        start = self.position(Link(layer, BIAS, 0))
        size, width = self.sizes[layer], self.sizes[layer - 1] + 1
        return self.values[start : start + size * width].reshape(size, width).T.copy()

    @cached_property
    def nodes(self) -> list[Node]:
        return [(layer, index) for layer, size in enumerate(self.sizes) for index in range(size)]

    @property
    def hidden_nodes(self) -> list[Node]:
        return self.nodes[self.sizes[0] : -self.sizes[-1]]

    @property
    def output_nodes(self) -> list[Node]:
        return self.nodes[-self.sizes[-1] :]

    @cached_property
    def links(self) -> list[Link]:
        """Every weight and bias that the network has."""
        links = []
        for layer, node in self.hidden_nodes + self.output_nodes:
            if self.wiring.has_bias[layer]:
                links.append(Link(layer, BIAS, node))
            links += [Link(layer, source, node) for source in range(self.sizes[layer - 1])]
        return links

    def position(self, link: Link) -> int:
        return int(self.wiring.first_link[link.layer, link.node]) + link.source

    def weight(self, link: Link) -> float:
        return float(self.values[self.position(link)])

    def with_values(self, values: Floats) -> Self:
        if values.shape != self.values.shape:
            raise ValueError(f"This network takes {len(self.values)} weights and biases.")
        changed = copy(self)
        changed.values = values
        return changed

    def with_nodes_off(self, nodes: Iterable[Node]) -> Self:
        is_on = np.ones(self.wiring.is_on.shape)
        for node in nodes:
            is_on[node] = 0.0
        changed = copy(self)
        changed.wiring = self.wiring._replace(is_on=is_on)
        return changed

    def predict(self, inputs: ArrayLike) -> Floats:
        """The outputs [row, output] for `inputs` [row, input]."""
        outputs: Floats = self.activations(inputs, self.output_nodes)[0]
        return outputs.T.copy()

    def activations(
        self, inputs: ArrayLike, nodes: Sequence[Node], film: Floats | None = None
    ) -> Floats:
        """Activations [frame, node, row], under each row of `film` or the network's own weights."""
        rows = finite_array(inputs, "inputs", 2)
        self.check_width(rows, "inputs", 0)
        film = self.values[np.newaxis] if film is None else film
        if film.shape[1] != len(self.values) or not set(nodes) <= set(self.nodes):
            raise ValueError("These nodes or weights belong to a network of another shape.")
        return survey(self.wiring, film, rows, np.array(nodes, np.int64).reshape(-1, 2))

    def check_width(self, table: Floats, name: str, layer: int) -> None:
        if table.shape[1] != self.sizes[layer]:
            raise ValueError(
                f"{name} has {table.shape[1]} columns, but the network needs {self.sizes[layer]}."
            )


def _checked_weights(weights: Iterable[ArrayLike]) -> list[Floats]:
    layers = list(weights) if isinstance(weights, Iterable) else []
    if not layers:
        raise ValueError("weights must be a list of tables, one for each layer of links.")
    tables = [finite_array(table, f"weights[{layer}]", 2) for layer, table in enumerate(layers)]
    for layer, (before, table) in enumerate(pairwise(tables), start=1):
        if len(table) != before.shape[1]:
            raise ValueError(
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
        raise ValueError(f"biases has {len(layers)} layers, but weights has {len(tables)}.")
    checked = [
        None if bias is None else finite_array(bias, f"biases[{layer}]", 1)
        for layer, bias in enumerate(layers)
    ]
    for layer, (bias, table) in enumerate(zip(checked, tables, strict=True)):
        if bias is not None and len(bias) != table.shape[1]:
            raise ValueError(
                f"biases[{layer}] has {len(bias)} values, "
                f"but that layer has {table.shape[1]} nodes."
            )
    return checked
