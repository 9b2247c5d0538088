"""The training of the map, as an animated GIF for slides."""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fnn.data.spelling import error_text
from fnn.data.tasks import NO_CLASS
from fnn.lab.play.selection import Selection
from fnn.lab.runs.run import MAX_REPLAY_SECONDS, Run
from fnn.views import palette
from fnn.views.data_points import markers_of, shown_rows
from fnn.views.scene import Scene

FRAMES, MILLISECONDS, LAST_MILLISECONDS = 60, 90, 2000
PIXELS, SIDE, CAPTION = 120, 480, 34
_COLOURS = [*palette.COLOURS, palette.marker(NO_CLASS).colour, "#ffffff", palette.INK]
_WHITE, _INK = len(_COLOURS) - 2, len(_COLOURS) - 1
_SIDES_AND_TURN = {
    "square": (4, 0), "diamond": (4, 45), "triangle-up": (3, 0), "triangle-left": (3, 90),
    "triangle-down": (3, 180), "triangle-right": (3, 270),
}  # fmt: skip


def training_gif(run: Run, selection: Selection) -> Iterator[bytes]:
    """Nothing until the last piece. The frames are closest at the start, where most happens."""
    epochs = np.unique((np.linspace(0, 1, FRAMES) ** 2 * run.epoch).round().astype(int)).tolist()
    is_quick = run.epoch * run.epoch_seconds <= MAX_REPLAY_SECONDS
    frames, at = [], run.nearest(0)
    for epoch in epochs:
        known = run.nearest(epoch)
        at = known if known.epoch > at.epoch else at
        while is_quick and at.epoch < epoch and not at.diverged:
            at = at.at(min(epoch, at.epoch + 1 + int(0.05 / at.epoch_seconds)))
            yield b""
        frames.append(_frame(Scene.at_rest(at, selection)))
        yield b""
    out, times = io.BytesIO(), [MILLISECONDS] * (len(frames) - 1) + [LAST_MILLISECONDS]
    frames[0].save(
        out, "GIF", save_all=True, append_images=frames[1:], duration=times, loop=0, optimize=False
    )
    yield out.getvalue()


def _frame(scene: Scene) -> Image.Image:
    run, problem, axes = scene.run, scene.run.problem, scene.selection.axes
    shades = scene.drawn([scene.selection.node], PIXELS)[0, 0]
    frame = Image.new("L", (SIDE, SIDE + CAPTION), _WHITE)
    frame.paste(Image.fromarray(shades).resize((SIDE, SIDE), Image.Resampling.BILINEAR))
    frame.putpalette(palette.as_bytes(_COLOURS))
    pen, rows = ImageDraw.Draw(frame), shown_rows(run)
    places = np.full((len(rows), 2), SIDE / 2)
    for side, axis in enumerate(axes):
        places[:, side] = np.interp(problem.inputs[rows, axis], problem.map_range(axis), (0, SIDE))
    for (x, y), marker in zip(places.tolist(), markers_of(problem, rows), strict=True):
        radius = (14 if len(rows) <= 16 else 6) * (0.85 if marker.shape == "circle" else 1.1)
        outline = _SIDES_AND_TURN.get(marker.shape, (20, 0))
        ink = _COLOURS.index(marker.colour)
        pen.regular_polygon((x, SIDE - y, radius), *outline, ink, _WHITE, 1 + int(radius) // 8)
    pen.rectangle((0, SIDE, SIDE, SIDE + CAPTION), _WHITE)
    words = f"Epoch {run.epoch:,}     Training error {error_text(run.scores.training_error)}"
    pen.text((8, SIDE + 5), words, _INK, ImageFont.load_default(20))
    return frame
