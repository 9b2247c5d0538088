"""What a view is given to draw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from fnn.core.checks import Floats, InputError
from fnn.core.network import Node
from fnn.data.pictures import shifted
from fnn.lab.play.pacing import MINIMAP_PIXELS
from fnn.lab.play.selection import Selection
from fnn.lab.runs.history import Snapshots
from fnn.lab.runs.run import Run
from fnn.lab.runs.screening import choosing_rows
from fnn.views import palette
from fnn.views.blending import KeyFrames, evenly, key_frames
from fnn.views.enlarging import enlarged
from fnn.views.graph_layout import GraphLayout
from fnn.views.marks import Mark
from fnn.views.palette import Shades

MINIMAP_PIXELS_AT_REST = 64  # enough to fill the map when a node is hovered


@dataclass(frozen=True, eq=False)
class Scene:
    """The frames of one reel; or, at rest, a single frame."""

    run: Run  # at the last frame
    snapshots: Snapshots  # one row for each frame
    selection: Selection
    playing: bool = False
    most_pictures: int = 1
    offers_features: bool = False  # the graph shows those that are switched off too
    marks: dict[str, Sequence[Mark]] = field(default_factory=dict)  # by view, once worked out

    @classmethod
    def at_rest(cls, run: Run, selection: Selection | None = None, **more: Any) -> Self:
        return cls(run, run.snapshot, selection or Selection.first(run), **more)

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

    def now_and_then(self, work: Callable[[Floats], Floats]) -> Floats:
        """`work(weights)` for each frame. In play it is done only as often as pictures are made."""
        count = len(self.snapshots.epochs)
        frames = evenly(count, self.most_pictures)
        found = np.array([work(self.snapshots.weights[frame]) for frame in frames])
        return found.take(np.searchsorted(frames, np.arange(count), side="right") - 1, axis=0)

    @cached_property
    def stimulus(self) -> Floats:
        """The selected inputs. A picture is moved by the run's shift."""
        side, position = self.run.problem.source.picture_side, np.array(self.selection.position)
        return shifted(position, side, self.run.settings.shift) if side else position

    @property
    def is_blank(self) -> bool:
        """Whether the stimulus is a picture of nothing."""
        return bool(self.run.problem.source.picture_side) and not any(self.selection.position)

    @cached_property
    def choosing_outputs(self) -> Floats:
        """[frame, row, output] in their own units, for the rows that a threshold is chosen on."""
        run, (_, rows) = self.run, choosing_rows(self.run)
        if not run.problem.task.classes:
            raise InputError("This view needs a data set of classes.")
        seen = self.activations(run.problem.inputs[rows], run.first.output_nodes)
        return run.problem.target_scaling.undo(seen.swapaxes(1, 2))

    def shades(self, seen: Floats, nodes: Sequence[Node]) -> Shades:
        """Colour activations [frame, node, row], each node by its own range."""
        return palette.shades(seen, *self._ranges(nodes))

    def _ranges(self, nodes: Sequence[Node]) -> Floats:
        return np.array([self.node_ranges[node] for node in nodes]).T[:, :, np.newaxis]

    @cached_property
    def node_ranges(self) -> dict[Node, tuple[float, float]]:
        return palette.node_ranges(self.run)

    @cached_property
    def graph(self) -> GraphLayout:
        return GraphLayout(self.run, self.offers_features)

    def grid(self, size: int) -> Floats:
        """Inputs that cover the map, row by row from its top left corner."""
        return self.run.problem.grid(size, self.selection.axes, self.selection.position)

    def only(self, frames: list[int]) -> Self:
        part = replace(self, snapshots=self.snapshots.only(np.array(frames)), marks={})
        vars(part)["node_ranges"] = self.node_ranges
        return part

    def drawn(self, nodes: Sequence[Node], pixels: int) -> Shades:
        return palette.shades(self._shares(nodes, pixels), 0, 1)

    def _shares(self, nodes: Sequence[Node], pixels: int) -> Floats:
        """[frame, node, y, x] from blue, 0, to orange. An output is pale at its cutoff."""
        run, (low, high) = self.run, self._ranges(nodes)
        shares: Floats = (self.activations(self.grid(pixels), nodes) - low) / (high - low)
        if run.cutoff != 0.5 and nodes[-1] in run.first.output_nodes:
            shares[:, -1] = np.interp(shares[:, -1], [0, run.cutoff, 1], [0, 0.5, 1])
        return shares.reshape(-1, len(nodes), pixels, pixels)

    def _minimaps(self, nodes: Sequence[Node], pixels: int) -> Shades:
        """Of one input, a node's activation is a curve, with the ground under it coloured."""
        if not self.run.settings.is_curve:
            return self.drawn(nodes, pixels)
        low, high = self._ranges(nodes)
        heights = (self.activations(self.grid(pixels)[:pixels], nodes) - low) / (high - low)
        under = (0.1 + 0.8 * heights[:, :, np.newaxis]) * pixels - np.arange(pixels)[::-1, None]
        return palette.shades(under.clip(0, 1), -1, 1)

    def _weight_pictures(self) -> KeyFrames:
        """Each node's are coloured by its own strongest, or by what a strong one will come to."""
        side, frames = (
            self.run.problem.source.picture_side,
            evenly(len(self.snapshots.epochs), self.most_pictures),
        )
        weights = self.only(frames).weights[0].swapaxes(1, 2)
        reach = np.abs(weights).max(axis=2, keepdims=True).clip(0.4) * 0.8
        shades = palette.shades(weights, -reach, reach).reshape(len(frames), -1, side, side)
        return KeyFrames(frames, [False] * len(frames), shades)

    def maps(self, nodes: Sequence[Node], pixels: int) -> KeyFrames:
        """Each node's map, worked out at `pixels` and enlarged, in the frames that need one."""
        _, keys = self.minimaps[-1]
        shares = self.only(keys.frames)._shares(nodes, pixels)
        return keys._replace(shades=palette.shades(enlarged(shares), 0, 1))

    @cached_property
    def minimaps(self) -> list[tuple[list[Node], KeyFrames]]:
        """Groups of nodes with their maps. The inputs' never change, so a reel leaves them out."""
        network = self.run.first
        if self.run.problem.source.picture_side:
            return [(network.layer(1), self._weight_pictures())]
        inputs, others = (
            [n for n in self.graph.boxes if not n[0]],
            network.nodes[network.sizes[0] :],
        )
        if not self.playing:
            sizes = (inputs, MINIMAP_PIXELS_AT_REST // 2), (others, MINIMAP_PIXELS_AT_REST)
            return [
                (nodes, KeyFrames([0], [False], self._minimaps(nodes, size)))
                for nodes, size in sizes
                if nodes
            ]

        def draw(frames: list[int], pixels: int) -> Shades:
            return self.only(frames)._minimaps(others, pixels)

        count = len(self.snapshots.epochs)
        return [(others, key_frames(draw, count, MINIMAP_PIXELS, self.most_pictures))]

    @property
    def picture_count(self) -> int:
        return len(self.minimaps[-1][1].frames) if "minimaps" in vars(self) else self.most_pictures
