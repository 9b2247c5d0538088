"""What a view is given to draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from fnn.core.checks import Floats
from fnn.core.network import Node
from fnn.lab.play.pacing import MINIMAP_PIXELS
from fnn.lab.play.selection import Selection
from fnn.lab.runs.history import Snapshots
from fnn.lab.runs.run import Run
from fnn.views import palette
from fnn.views.palette import Shades

MINIMAP_PIXELS_AT_REST = 96  # enough to fill the map when a node is hovered


@dataclass(frozen=True, eq=False)
class Scene:
    """The frames of one reel; or, at rest, a single frame."""

    run: Run  # at the last frame
    snapshots: Snapshots  # one row for each frame
    selection: Selection
    playing: bool = False

    @classmethod
    def at_rest(cls, run: Run, selection: Selection | None = None) -> Self:
        return cls(run, run.snapshot, selection or Selection.first(run))

    @property
    def weights(self) -> list[Floats]:
        """For each layer of links, [frame, from, to]."""
        return [table[:, 1:] for table in self._tables]

    @property
    def biases(self) -> list[Floats]:
        """For each layer of links, [frame, to]."""
        return [table[:, 0] for table in self._tables]

    @cached_property
    def _tables(self) -> list[Floats]:
        networks = [self.run.first.with_values(values) for values in self.snapshots.weights]
        layers = range(1, len(self.run.first.sizes))
        return [np.array([network.table(layer) for network in networks]) for layer in layers]

    def activations(self, inputs: Floats, nodes: Sequence[Node]) -> Floats:
        """[frame, node, row], for rows of inputs in the data's own units."""
        fed = self.run.problem.encode(np.asarray(inputs, float))
        return self.run.network.activations(fed, nodes, self.snapshots.weights)

    def shades(self, seen: Floats, nodes: Sequence[Node]) -> Shades:
        """Colour activations [frame, node, row], each node by its own range."""
        low, high = np.array([self.node_ranges[node] for node in nodes]).T[:, :, np.newaxis]
        return palette.shades(seen, low, high)

    @cached_property
    def node_ranges(self) -> dict[Node, tuple[float, float]]:
        return palette.node_ranges(self.run)

    def grid(self, size: int) -> Floats:
        """Inputs that cover the map, row by row from its top left corner."""
        return self.run.problem.grid(size, self.selection.axes, self.selection.position)

    def maps(self, nodes: Sequence[Node], pixels: int) -> Shades:
        """[frame, node, y, x]"""
        shades = self.shades(self.activations(self.grid(pixels), nodes), nodes)
        return shades.reshape(-1, len(nodes), pixels, pixels)

    @cached_property
    def minimaps(self) -> list[tuple[list[Node], Shades]]:
        """Groups of nodes with their maps. The inputs' never change, so a reel leaves them out."""
        network = self.run.first
        inputs, others = network.layer(0), network.nodes[network.sizes[0] :]
        if self.playing:
            return [(others, self.maps(others, MINIMAP_PIXELS))]
        return [(nodes, self.maps(nodes, MINIMAP_PIXELS_AT_REST)) for nodes in (inputs, others)]
