"""What all charts share: a spec that Altair builds once, and named data that changes under it."""

from typing import Any, NamedTuple

import altair as alt
import numpy as np
import pyarrow as pa

from fnn.core.checks import Floats
from fnn.views.marks import Columns

Spec = dict[str, Any]


class Scale(NamedTuple):
    """One side of a chart."""

    title: str | None  # only ever shown as text; None hides the axis
    low: float
    high: float
    log: bool = False
    format: str = ""  # of its labels, for d3-format
    grid: bool = False

    def straightened(self, values: Floats) -> Floats:
        """Values on a scale along which equal steps are equally long."""
        return np.log10(values.clip(self.low * 1e-3)) if self.log else values


BARE = Scale(None, 0, 1)  # for a chart that is only a layout


def over(data: str, name: str | None = None) -> alt.Chart:
    """A layer that draws named data. The player finds its marks by `name`."""
    return alt.Chart(alt.NamedData(data), name=name or data)


def lines_layer(data: str, **looks: Any) -> alt.Chart:
    """For the mark `Lines`."""
    chart: alt.Chart = over(data).mark_line(clip=True, **looks)
    return chart.encode(x="x:Q", y="y:Q", detail="item:N", order="along:Q")


def heading_layer(**looks: Any) -> alt.Chart:
    """Above the chart, from the data or the mark called `heading`."""
    chart: alt.Chart = over("heading").mark_text(
        x=0, y=-11, align="left", fontSize=14, fontWeight=600, **looks
    )
    return chart.encode(text="text:N")


def finished(*layers: Any, size: tuple[int, int] = (420, 150)) -> Spec:
    spec: Spec = alt.layer(*layers).to_dict(validate=False)
    # Not Altair's sizes, nor a tooltip of raw columns on every mark.
    spec["config"] = {
        "axis": {"labelPadding": 4, "titlePadding": 4, "labelFontSize": 13, "titleFontSize": 13},
        "legend": {"labelFontSize": 13},
        "mark": {"tooltip": None, "aria": False},
    }
    padding = {"left": 2, "top": 3, "right": 8, "bottom": 2}
    return spec | {
        "width": size[0],
        "height": size[1],
        "autosize": {"type": "pad"},
        "padding": padding,
    }


def with_data(spec: Spec, **datasets: Columns) -> Spec:
    return spec | {"datasets": {name: pa.table(dict(data)) for name, data in datasets.items()}}


def with_scales(spec: Spec, **scales: Scale | None) -> Spec:
    """Set the first layer's x and y, which the others then share."""
    first, *others = spec["layer"]
    encoding = dict(first["encoding"])
    for channel, scale in scales.items():
        if scale is None:
            del encoding[channel], encoding[f"{channel}2"]
            continue
        axis = {"title": scale.title, "grid": scale.grid, "tickCount": 5 if channel == "x" else 4}
        axis |= {"format": scale.format, "minExtent": 34 * (channel == "y")} if scale.format else {}
        axis |= {"tickMinStep": 1} if scale.format.endswith("d") else {}
        domain = {"domain": [scale.low, scale.high], "nice": False, "zero": False}
        encoding[channel] = encoding[channel] | {
            "axis": axis if scale.title else None,
            "scale": domain | {"type": "log" if scale.log else "linear"},
        }
    return spec | {"layer": [first | {"encoding": encoding}, *others]}
