"""The weights into each node of the first layer, laid out as the picture that they look at."""

import math

import altair as alt
import numpy as np

from fnn.core.checks import InputError
from fnn.lab.runs.names import node_names
from fnn.views.charts import BARE, Scale, heading_layer, over
from fnn.views.marks import Columns, Mark, Pictures
from fnn.views.scene import Scene
from fnn.views.view import ChartView

WIDTH, HEIGHT, LABEL = 470, 160, 16


def layers() -> list[alt.Chart]:
    return [
        over("tiles")
        .mark_image(aspect=False)
        .encode(url="url:N", x="x:Q", x2="x2:Q", y="y:Q", y2="y2:Q"),
        over("tile_labels").mark_text(fontSize=13, dy=9).encode(x="x:Q", y="y:Q", text="text:N"),
        heading_layer(),
    ]


def scales(scene: Scene) -> tuple[Scale, Scale]:
    if not scene.run.problem.source.picture_side:
        raise InputError("The view weight_pictures needs a data set of pictures.")
    return BARE, BARE


def _places(count: int) -> Columns:
    down = 1 if count <= 6 else 2 if count <= 20 else 3
    across = math.ceil(count / down)
    side = min(WIDTH / across - 4, HEIGHT / down - LABEL)
    row, column = np.divmod(np.arange(count), across)
    left, top = 0.5 + (column - across / 2) * (side + 4) / WIDTH, 1 - row * (side + LABEL) / HEIGHT
    return {"x": left, "x2": left + side / WIDTH, "y": top - side / HEIGHT, "y2": top}


def marks(scene: Scene) -> list[Mark]:
    (_, pictures), *_ = (each for each in scene.minimaps if each[0][0][0] == 1)
    return [Pictures("tiles", pictures, looks=_places(scene.run.first.sizes[1]))]


def fixed(scene: Scene) -> dict[str, Columns]:
    network, names = scene.run.first, node_names(scene.run)
    places, words = (
        _places(network.sizes[1]),
        [names[node].split()[-1] for node in network.layer(1)],
    )
    kind = "hidden node" if scene.run.settings.hidden else "output"
    return {
        "tile_labels": {"text": words, "x": (places["x"] + places["x2"]) / 2, "y": places["y"]},
        "heading": {"text": [f"Each {kind}'s weights: ink on orange excites it, on blue damps it"]},
    }


VIEW = ChartView(
    "Each node's weights as a picture",
    layers,
    scales,
    marks,
    fixed,
    (WIDTH, HEIGHT),
    fixed_follows_run=False,
    follows_selection=False,
)
