"""The one place where numbers become colours, widths and markers."""

import base64
import io
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from fnn.core.checks import Floats
from fnn.core.network import Node
from fnn.data.tasks import NO_CLASS
from fnn.lab.runs.run import Run

Shades = NDArray[np.uint8]  # indices into COLOURS

BLUE, PALE, GREY, ORANGE = (10, 108, 186), (232, 234, 235), (158, 163, 170), (243, 139, 26)
INK = "#1b2430"
TRAINING, TEST, PATH = "#8b5cf6", "#0d9488", "#e03184"
STEPS = 128  # from blue to orange
FULL_COLOUR = 0.25  # the share of a strong weight at which a link's colour stops deepening


class Marker(NamedTuple):
    colour: str
    shape: str
    glyph: str

    @property
    def boost(self) -> float:
        """Vega sizes a shape by the square round it, so the pointed ones look small."""
        return 1.0 if self.shape in ("square", "circle") else 1.7


_SHAPES = {
    "square": "■", "triangle-up": "▲", "diamond": "◆", "triangle-down": "▼",
    "cross": "✚", "triangle-left": "◄", "triangle-right": "►", "circle": "●",
}  # fmt: skip
_INKS = [
    "#d9480f",
    "#2b9348",
    "#9d4edd",
    "#0c8599",
    "#e03184",
    "#a07800",
    "#4263eb",
    "#8d6e63",
    "#74a012",
]
# Eight shapes against nine colours, so that no two of twenty classes look the same.
MARKERS = [Marker(_INKS[n % 9], *list(_SHAPES.items())[n % 8]) for n in range(20)]


def marker(label: int) -> Marker:
    return Marker("#737b86", "circle", "●") if label == NO_CLASS else MARKERS[label]


def _diverging(places: Floats, middle: tuple[int, int, int]) -> list[str]:
    stops = np.array([BLUE, middle, ORANGE])
    channels = [np.interp(places, [-1, 0, 1], stops[:, channel]) for channel in range(3)]
    return ["#" + bytes(rgb).hex() for rgb in np.column_stack(channels).round().astype(np.uint8)]


def _tint(colour: str) -> str:
    return "#" + bytes((value * 2 + 255 * 3) // 5 for value in bytes.fromhex(colour[1:])).hex()


def as_bytes(colours: list[str]) -> bytes:
    return bytes.fromhex("".join(colour[1:] for colour in colours))


_GREYS = [f"#{17 * level:02x}{17 * level:02x}{17 * level:02x}" for level in range(16)]
COLOURS = _diverging(np.linspace(-1, 1, STEPS + 1), PALE)
COLOURS += [*(_tint(each.colour) for each in MARKERS), *_GREYS, *_INKS]
_PNG_PALETTE = as_bytes(COLOURS)


def shades(values: Floats, low: Floats | float, high: Floats | float) -> Shades:
    scaled = (values - low) * (STEPS / (high - low)) + 0.5
    return np.asarray(scaled.clip(0, STEPS, out=scaled).astype(np.uint8))


def class_shades(classes: NDArray[np.int64], outputs: int) -> Shades:
    return ((classes + 1) * STEPS if outputs == 1 else STEPS + 1 + classes).astype(np.uint8)


def greys(pixels: Floats) -> Shades:
    """From black at 0 to white at 1."""
    return np.asarray(STEPS + 1 + len(MARKERS) + np.rint(15 * pixels.clip(0, 1)), np.uint8)


def marker_shades(classes: NDArray[np.int64]) -> Shades:
    return (len(COLOURS) - len(_INKS) + classes % len(_INKS)).astype(np.uint8)


def ink_on(shade: int) -> str:
    return "#ffffff" if shade < STEPS // 6 else INK


def picture(pixels: Shades) -> str:
    image = Image.fromarray(pixels)
    image.putpalette(_PNG_PALETTE)
    out = io.BytesIO()
    image.save(out, "PNG", compress_level=3)
    return "data:image/png;base64," + base64.b64encode(out.getvalue()).decode()


class LinkStyle(NamedTuple):
    colour: str
    width: float
    negative: bool


_SHARES = np.linspace(-1, 1, 200)  # an even count: no style straddles zero
LINK_STYLES = [
    LinkStyle(colour, round(0.7 + 6.3 * abs(share), 2), share < 0)
    for colour, share in zip(_diverging(_SHARES / FULL_COLOUR, GREY), _SHARES.tolist(), strict=True)
]


def strong_weight(run: Run) -> float:
    """The size at which a link stops thickening. Sigmoids need far larger weights than the rest."""
    activation = run.first.activation_of(1)
    steepest = activation.slope(activation.function(1e-9))
    strong = 10 if steepest < 0.5 else 5
    return strong if run.first.sizes[0] <= 16 or run.problem.source.picture_side else 2


def link_styles(shares: Floats) -> Shades:
    """Indices into LINK_STYLES, for weights as shares of a strong one."""
    return np.floor(100 + 100 * shares).clip(0, 199).astype(np.uint8)


def node_ranges(run: Run) -> dict[Node, tuple[float, float]]:
    """The activations that each node shows as full blue and full orange."""
    problem, network = run.problem, run.first
    fed = problem.training.inputs[: 20_000 // network.sizes[0]]
    lows, highs = fed.min(axis=0), fed.max(axis=0)
    if all((axis.low, axis.high) == (0, 1) for axis in problem.source.axes):
        lows, highs = lows.clip(max=0), highs.clip(min=1)
    inputs = list(zip(lows.tolist(), highs.tolist(), strict=True))
    hidden = [network.activation_of(layer).colours for layer, _ in network.hidden_nodes]
    low, high = problem.target_scaling.apply(np.array(problem.output_range)[:, np.newaxis])[:, 0]
    ranges = [*inputs, *hidden, *[(float(low), float(high))] * network.sizes[-1]]
    return {
        node: (low, high if high > low else low + 1 + abs(low))  # a constant needs some width
        for node, (low, high) in zip(network.nodes, ranges, strict=True)
    }
