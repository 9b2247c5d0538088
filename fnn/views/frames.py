"""Frames for the player: everything that it paints, already coloured and worded."""

import base64
import math
from typing import Any

import numpy as np

from fnn.core.checks import Floats
from fnn.core.network import Node
from fnn.lab.focus import Focus, grid
from fnn.lab.history import Scores
from fnn.lab.names import percent
from fnn.lab.run import Film, Run
from fnn.views import palette
from fnn.views.graph import Reading
from fnn.views.palette import Shades
from fnn.views.text import amount, error_text, fixed

Payload = dict[str, Any]


def node_shades(run: Run, nodes: list[Node], seen: Floats) -> Shades:
    """Colour activations [frame, node, row], each node by its own range."""
    ranges = palette.node_ranges(run)
    low, high = np.array([ranges[node] for node in nodes]).T[:, :, np.newaxis]
    return palette.shades(seen, low, high)


def _maps(run: Run, focus: Focus, nodes: list[Node], film: Floats, pixels: int) -> Shades:
    inputs = run.problem.encode(grid(run.problem, focus, pixels))
    seen = run.network.activations(inputs, nodes, film)
    return node_shades(run, nodes, seen).reshape(-1, pixels, pixels)


def large_maps(run: Run, focus: Focus, film: Floats, pixels: int) -> Shades:
    """The selected node's map in each frame; or the winning class, if that was asked for."""
    problem, outputs = run.problem, run.first.output_nodes
    if not (run.settings.decisions and problem.source.classify and focus.node in outputs):
        return _maps(run, focus, [focus.node], film, pixels)
    seen = run.network.activations(problem.encode(grid(problem, focus, pixels)), outputs, film)
    answers = problem.target_scaling.undo(seen.transpose(0, 2, 1).reshape(-1, len(outputs)))
    return palette.class_shades(problem.classes_of(answers), len(outputs)).reshape(
        -1, pixels, pixels
    )


def sheet(tiles: Shades) -> Payload:
    """Square tiles packed row by row into one picture."""
    count, pixels, _ = tiles.shape
    across = math.ceil(math.sqrt(count))
    padded = np.pad(tiles, [(0, -count % across), (0, 0), (0, 0)])
    rows = padded.reshape(-1, across, pixels, pixels).swapaxes(1, 2).reshape(-1, across * pixels)
    return {"url": palette.picture(rows), "pixels": pixels, "across": across, "height": len(rows)}


def readings(run: Run, position: tuple[float, ...], film: Floats) -> list[list[Reading]]:
    """Every node's activation for one stimulus, in each frame."""
    nodes = run.first.nodes
    seen = run.network.activations(run.problem.encode(np.array([position])), nodes, film)
    shades = node_shades(run, nodes, seen)[:, :, 0].tolist()
    return [
        [
            Reading(fixed(value, 2) if abs(value) < 100 else f"{value:.3g}", shade)
            for value, shade in zip(*frame, strict=True)
        ]
        for frame in zip(seen[:, :, 0].tolist(), shades, strict=True)
    ]


def node_readings(run: Run, position: tuple[float, ...]) -> dict[Node, Reading]:
    return dict(zip(run.first.nodes, readings(run, position, run.still.weights)[0], strict=True))


def readout_labels(run: Run) -> list[str]:
    last = "Test accuracy" if run.problem.source.classify else "Typical test miss"
    return ["Epoch", "Training error", "Test error", last]


def typical_miss(run: Run, error: float) -> str:
    """The root of a mean squared error, in the target's own units."""
    return amount(math.sqrt(error) * run.problem.target_scaling.spread[0])


def readout(run: Run, epoch: int, scores: Scores) -> list[str]:
    last = percent(scores.test_accuracy)
    if not run.problem.source.classify:
        last = typical_miss(run, scores.test_error)
    return [str(epoch), error_text(scores.training_error), error_text(scores.test_error), last]


def frames(run: Run, focus: Focus, film: Film, pixels: int, large_pixels: int = 0) -> Payload:
    """With a large map this is a reel, which leaves out the inputs because they never change."""
    network = run.first
    nodes = network.nodes[network.sizes[0] if large_pixels else 0 :]
    weights = film.weights[:, [network.position(link) for link in network.links]]
    scores = zip(film.epochs.tolist(), film.scores.tolist(), strict=True)
    return {
        "epochs": film.epochs.tolist(),
        "readouts": [readout(run, epoch, Scores(*row)) for epoch, row in scores],
        "styles": base64.b64encode(palette.link_styles(weights).tobytes()).decode(),
        "weights": base64.b64encode(weights.astype("<f4").tobytes()).decode(),
        "tilesPerFrame": len(nodes),
        "minimaps": sheet(_maps(run, focus, nodes, film.weights, pixels)),
        "large": sheet(large_maps(run, focus, film.weights, large_pixels))
        if large_pixels
        else None,
        "readings": readings(run, focus.position, film.weights) if focus.probing else None,
    }
