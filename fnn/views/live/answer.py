"""How the hidden nodes and the outputs answer the one input that is selected."""

import altair as alt
import numpy as np

from fnn.lab.runs.names import node_names
from fnn.views import palette
from fnn.views.charts import BARE, Scale, over
from fnn.views.marks import Bars, Columns, Mark
from fnn.views.scene import Scene
from fnn.views.text import shorten
from fnn.views.view import ChartView

OUTPUTS, HIDDEN = (0.1, 0.55), (0.7, 0.95)  # the heights that each row of bars has
FULL_HIDDEN = 2  # times the activation that shows as full orange


def layers() -> list[alt.Chart]:
    bar = {"x": "x:Q", "x2": "x2:Q", "y": "y:Q", "y2": "base:Q"}
    return [
        over("slots").mark_rect(color="#868e96", opacity=0.15).encode(**bar),
        over("bars").mark_rect().encode(alt.Color("colour:N", scale=None), **bar),
        over("bar_labels").mark_text(fontSize=14).encode(x="x:Q", y="y:Q", text="text:N"),
    ]


def scales(scene: Scene) -> tuple[Scale, Scale]:
    return BARE, BARE


def _slots(scene: Scene) -> Columns:
    sizes = scene.run.first.sizes
    rows = [(sizes[1] * (len(sizes) > 2), HIDDEN), (sizes[-1], OUTPUTS)]
    left = np.concatenate([0.17 + 0.83 * np.arange(count) / max(count, 1) for count, _ in rows])
    counts = [count for count, _ in rows]
    return {
        "x": left,
        "x2": left + np.repeat([0.7 / max(count, 1) for count in counts], counts),
        "base": np.repeat([low for _, (low, _) in rows], counts),
        "y": np.repeat([high for _, (_, high) in rows], counts),
        "colour": np.repeat([palette.TEST, palette.COLOURS[palette.STEPS]], counts),
    }


def marks(scene: Scene) -> list[Mark]:
    network, slots = scene.run.first, _slots(scene)
    nodes = network.layer(1) * (len(network.sizes) > 2) + network.output_nodes
    low, high = np.array([scene.node_ranges[node] for node in nodes]).T
    is_open = np.array([not network.activation_of(layer).levels_off for layer, _ in nodes])
    seen = scene.activations(np.array([scene.stimulus]), nodes)[:, :, 0]
    shares = ((seen - low) / (high - low) / np.where(is_open, FULL_HIDDEN, 1)).clip(0, 1)
    shares *= not scene.is_blank
    return [Bars("bars", slots["base"] + shares * (slots["y"] - slots["base"]), looks=slots)]


def fixed(scene: Scene) -> dict[str, Columns]:
    network, slots, names = scene.run.first, _slots(scene), node_names(scene.run)
    count = network.sizes[-1]
    words = [shorten(names[node], 40 // count) for node in network.output_nodes]
    middles = ((slots["x"] + slots["x2"]) / 2)[-count:]
    return {
        "slots": slots,
        "bar_labels": {
            "text": [*words, "Outputs", "Hidden" * (len(network.sizes) > 2)],
            "x": [*middles, 0.075, 0.075],
            "y": [*[0.03] * count, np.mean(OUTPUTS), np.mean(HIDDEN)],
        },
    }


VIEW = ChartView(
    "The activations of the hidden nodes and the outputs, as bars",
    layers,
    scales,
    marks,
    fixed,
    (390, 135),
    fixed_follows_run=False,
    follows_selection=False,
)
