"""The training error over two weights, as contours, with the path that the run has taken."""

import math

import altair as alt
import numpy as np
from PIL import Image

from fnn.core.checks import Floats, InputError
from fnn.core.network import Link
from fnn.data.spelling import amount
from fnn.lab.runs import slopes
from fnn.lab.runs.history import Snapshots
from fnn.lab.runs.names import link_name, node_names
from fnn.views import palette
from fnn.views.charts import Scale, heading_layer, lines_layer, over
from fnn.views.marks import Columns, Lines, Mark, Points, Texts
from fnn.views.scene import Scene
from fnn.views.view import SQUARE, ChartView

MOST_SAMPLES, FEWEST_SAMPLES, PIXELS, BANDS = 61, 9, 400, 12
WORK = 10_000_000  # uses of a weight that one surface may take


def layers() -> list[alt.Chart]:
    return [
        over("contours")
        .mark_image(aspect=False, smooth=True)
        .encode(url="url:N", x="x:Q", x2="x2:Q", y="y:Q", y2="y2:Q"),
        lines_layer("path", color=palette.PATH, strokeWidth=2, strokeJoin="round"),
        over("now")
        .mark_circle(size=130, opacity=1, color=palette.PATH, stroke="#fff", clip=True)
        .encode(x="x:Q", y="y:Q"),
        heading_layer(),
    ]


def links(scene: Scene) -> list[Link]:
    every = scene.run.first.links
    if len(every) < 2:
        raise InputError("The error surface needs a network with two weights or more.")
    return [every[place] for place in scene.selection.links]


def reach(scene: Scene) -> float:
    return palette.strong_weight(scene.run) * 0.8


def scales(scene: Scene) -> tuple[Scale, Scale]:
    names = node_names(scene.run)
    x, y = (Scale(link_name(link, names), -reach(scene), reach(scene)) for link in links(scene))
    return x, y


def heights(scene: Scene) -> Floats:
    """[down, across] from the top left corner, with every other weight as it is now."""
    run, across, up = scene.run, *map(scene.run.first.position, links(scene))
    each = len(run.problem.training) * (len(run.first.values) + 20)
    count = min(max(math.isqrt(WORK // each), FEWEST_SAMPLES), MOST_SAMPLES)
    values, steps = np.tile(run.state.weights, (count, count, 1)), np.linspace(-1, 1, count)
    values[:, :, across], values[:, :, up] = reach(scene) * steps, -reach(scene) * steps[:, None]
    return slopes.errors_at(run, values.reshape(count * count, -1)).reshape(count, count)


def _contours(errors: Floats) -> palette.Shades:
    """The bands narrow towards the lowest error, where the ground is flattest."""
    edge = 0.5 - 0.5 * len(errors) / PIXELS  # the samples at the rim lie on the picture's edge
    box = (edge, edge, len(errors) - edge, len(errors) - edge)
    coarse = Image.fromarray(errors.astype(np.float32))
    fine = np.array(coarse.resize((PIXELS, PIXELS), Image.Resampling.BICUBIC, box))
    shares = ((fine - errors.min()) / max(float(np.ptp(errors)), 1e-12)).clip(0, 0.999)
    bands = (shares**0.35 * BANDS).astype(int)
    is_line = (bands != np.roll(bands, 1, 0)) | (bands != np.roll(bands, 1, 1))
    return np.asarray(palette.STEPS // 2 - 4 * bands - 14 * is_line).astype(np.uint8)


def path(scene: Scene) -> tuple[Floats, np.ndarray]:
    """The weights [point, link] from the start, and how many of those points each frame shows."""
    frames = scene.snapshots
    whole = Snapshots.end_to_end([slopes.path_until(scene.run, int(frames.epochs[0])), frames])
    epochs, rows = np.unique(whole.epochs, return_index=True)
    return whole.weights[rows], np.searchsorted(epochs, frames.epochs, side="right")


def marks(scene: Scene) -> list[Mark]:
    places = [scene.run.first.position(link) for link in links(scene)]
    weights, drawn = path(scene)
    (x, y), now = (
        weights[np.newaxis, np.newaxis][..., places].T.swapaxes(1, 3),
        scene.snapshots.weights[:, places],
    )
    usual = (
        "Error: darker is higher"
        if len(scene.run.first.links) == 2
        else "A slice of the error: other weights are held"
    )
    words = [
        [
            f"Off the picture, at {amount(a)} and {amount(b)}"
            if max(abs(a), abs(b)) > reach(scene)
            else usual
        ]
        for a, b in now.tolist()
    ]
    return [
        Lines("path", x, y, drawn),
        Points("now", now[:, :1], now[:, 1:]),
        Texts("heading", words),
    ]


def fixed(scene: Scene) -> dict[str, Columns]:
    far, url = reach(scene), palette.picture(_contours(heights(scene)))
    return {"contours": {"url": [url], "x": [-far], "x2": [far], "y": [-far], "y2": [far]}}


VIEW = ChartView(
    "The training error over two weights, with the path so far",
    layers,
    scales,
    marks,
    fixed,
    SQUARE,
)
