"""How steep the error is for the weights into each layer, and how many nodes are dead."""

import altair as alt
import numpy as np

from fnn.core.checks import Floats
from fnn.lab.runs import slopes
from fnn.views.charts import Scale, over
from fnn.views.marks import Bars, Mark, Texts
from fnn.views.scene import Scene
from fnn.views.view import ChartView

ROWS, LEAST, MOST = 100, 1e-7, 1.0


def layers() -> list[alt.Chart]:
    layer = alt.X("layer:N", sort=None, title="Into layer", axis=alt.Axis(labelAngle=0))
    return [
        over("sizes").mark_bar(color="#4d9be0", clip=True).encode(layer, y="y:Q", y2="base:Q"),
        over("dead_labels").mark_text(y=-9, fontSize=13).encode(layer, text="text:N"),
    ]


def scales(scene: Scene) -> tuple[None, Scale]:
    return None, Scale("Size of the gradient", LEAST, MOST, log=True, format=".0e", grid=True)


def sizes(scene: Scene) -> Floats:
    """[frame, layer]: the root of the mean square, over that layer's weights."""
    network = scene.run.first

    def by_layer(weights: Floats) -> Floats:
        tables = network.with_values(slopes.gradient(scene.run, weights, ROWS)).weights
        return np.array([np.sqrt(np.mean(table**2)) for table in tables])

    return scene.now_and_then(by_layer)


def dead(scene: Scene) -> Floats:
    """[frame, layer]: how many nodes give exactly 0 for every row."""
    network, inputs = scene.run.network, scene.run.problem.training.inputs[:ROWS]
    nodes = network.nodes[network.sizes[0] :]

    def by_layer(weights: Floats) -> Floats:
        is_dead = ~network.activations(inputs, nodes, weights[np.newaxis])[0].any(axis=1)
        return np.bincount([layer - 1 for layer, _ in nodes], is_dead).astype(float)

    return scene.now_and_then(by_layer)


def marks(scene: Scene) -> list[Mark]:
    names = [*map(str, range(1, len(scene.run.settings.hidden) + 1)), "Output"]
    words = [[f"{count:.0f} dead" * bool(count) for count in frame] for frame in dead(scene)]
    looks = {"layer": names, "base": [LEAST] * len(names)}
    return [
        Bars("sizes", sizes(scene).clip(1.3 * LEAST, MOST), looks=looks),  # even 0 leaves a stub
        Texts("dead_labels", words, looks={"layer": names}),
    ]


VIEW = ChartView("The size of the gradient in each layer", layers, scales, marks, size=(330, 150))
