"""What all charts share: a spec that Altair builds once, and named data that changes under it."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import pyarrow as pa

Spec = dict[str, Any]
Columns = Mapping[str, Any]


def over(data: str, name: str | None = None) -> alt.Chart:
    """A chart of named data. The player finds its marks by the class `NAME_marks`."""
    return alt.Chart(alt.NamedData(data), name=name or data)


def finished(*layers: Any) -> Spec:
    spec: Spec = alt.layer(*layers).to_dict(validate=False)
    spec["config"] = {"axis": {"labelPadding": 4, "titlePadding": 4}}  # and not Altair's sizes
    return spec | {"padding": {"left": 1, "top": 3, "right": 8, "bottom": 1}}


def with_data(spec: Spec, **datasets: Columns) -> Spec:
    return spec | {"datasets": {name: pa.table(dict(data)) for name, data in datasets.items()}}


def with_axes(spec: Spec, **axes: tuple[str | None, tuple[float, float]]) -> Spec:
    """Set each axis's title and range on the first layer. A title is only ever shown as text."""
    first, *others = spec["layer"]
    encoding = dict(first["encoding"])
    for channel, (title, domain) in axes.items():
        axis = {"title": title, "grid": False, "tickCount": 5} if title else None
        scale = {"domain": list(domain), "nice": False, "zero": False}
        encoding[channel] = encoding[channel] | {"axis": axis, "scale": scale}
    return spec | {"layer": [first | {"encoding": encoding}, *others]}
