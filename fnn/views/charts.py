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
    del spec["config"]  # Altair's default sizes would fight Streamlit's
    return spec


def with_data(spec: Spec, **datasets: Columns) -> Spec:
    return spec | {"datasets": {name: pa.table(dict(data)) for name, data in datasets.items()}}


def with_axes(spec: Spec, **axes: tuple[str | None, tuple[float, float]]) -> Spec:
    """Set each axis's title and range on the first layer. A title is only ever shown as text."""
    first, *others = spec["layer"]
    encoding = dict(first["encoding"])
    for channel, (title, domain) in axes.items():
        axis = {"title": title, "grid": False, "tickCount": 5, "titlePadding": 4} if title else None
        scale = {"domain": list(domain), "nice": False, "zero": False}
        encoding[channel] = encoding[channel] | {"axis": axis, "scale": scale}
    return spec | {"layer": [first | {"encoding": encoding}, *others]}
