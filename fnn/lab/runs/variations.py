"""The values of a setting that many starts can compare."""

from typing import Any

from fnn.lab.settings import SETTINGS, Effect, Settings
from fnn.lab.settings.value_types import Number, OneOf

_CHOSEN_BY_HAND = ("added", "split_added", "removed", "off", "seed", "sample", "start", "by_step")
VARIABLE = [
    name
    for name, setting in SETTINGS.items()
    if setting.effect is not Effect.VIEW and name not in _CHOSEN_BY_HAND
]
_LISTED: dict[str, list[Any]] = {
    "rows": [10, 20, 40, 80, 200, 500, 1000, 2000],
    "batch_size": [1, 2, 5, 10, 30, 100],
    "features": [("x", "y"), ("x2", "y2"), ("x", "y", "xy"), ("x", "y", "sin_x", "sin_y")],
    "scale": [False, True],
}
_USUAL: dict[str, list[Any]] = {
    "learning_rate": [0.03, 0.3, 3.0],
    "rows": [20, 80, 500],
    "l1": [0.0, 0.001, 0.01],
    "l2": [0.0, 0.001, 0.01, 0.1],
    "validation_share": [0.0, 0.2],
    "noise": [0.0, 0.2, 0.4],
    "training_share": [0.1, 0.5, 0.9],
    "batch_size": [1, 10, 100],
}


def values_of(name: str, settings: Settings) -> tuple[list[Any], list[Any]]:
    """Those on offer, and those that are chosen to begin with."""
    value_type = SETTINGS[name].value_type
    if name == "hidden":
        shapes = [(size,) * max(len(settings.hidden), 1) for size in (*range(1, 9), 16)]
        return [(), *shapes], shapes[1:4]
    offered = _LISTED.get(name, [])
    if isinstance(value_type, OneOf):
        offered = settings.choices(name)
    elif isinstance(value_type, Number):
        offered = [float(stop) for stop in value_type.stops]
    return offered, _USUAL.get(name, offered[:3])
