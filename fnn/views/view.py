"""A live view: a drawing that lays it out, and the values of its marks in each frame."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from types import ModuleType

import altair as alt
import graphviz
import numpy as np

from fnn.core.checks import InputError, check_choice
from fnn.views import live
from fnn.views.charts import Scale, Spec, finished, over, with_data, with_scales
from fnn.views.marks import Columns, Mark
from fnn.views.scene import Scene

SQUARE = (310, 310)
MARGINS = (60, 66)  # about what the axes and a heading add
Scales = tuple[Scale | None, Scale]  # x and y; None leaves x to the layers, as bars need


@dataclass(frozen=True, eq=False)
class ChartView:
    """In play the chart is laid out again only when its scales change. Its marks move."""

    description: str  # for a screen reader
    layers: Callable[[], Sequence[alt.Chart]]  # called once
    scales: Callable[[Scene], Scales]
    marks: Callable[[Scene], Sequence[Mark]]
    fixed: Callable[[Scene], Mapping[str, Columns]] | None = None  # data that is still in play
    size: tuple[int, int] = (420, 150)  # inside the axes; the page then scales the whole chart
    fixed_follows_run: bool = True  # so the chart is drawn again at each Stop and Step
    follows_selection: bool = True  # or else its marks show all that the selection changes

    def layout(self, scene: Scene, at_rest: Scene) -> object:
        """Something that changes whenever painting its marks would not be enough."""
        run = at_rest.run
        follows = run if self.fixed and self.fixed_follows_run else None
        selection = self.follows_selection and at_rest.selection
        return self.scales(scene), run.problem, run.first, run.settings, selection, follows

    @cached_property
    def _spec(self) -> Spec:
        # The player reads a chart's size and scales off this unseen rectangle.
        frame = over("frame").mark_rect(opacity=0).encode(x="x:Q", x2="x2:Q", y="y:Q", y2="y2:Q")
        return finished(frame, *self.layers(), size=self.size)

    def aspect(self, scene: Scene) -> float:
        has_axes = self.scales(scene)[1].title is not None
        wider, taller = MARGINS if has_axes else (10, 25)
        return (self.size[0] + wider) / (self.size[1] + taller)

    def still(self, scene: Scene, marks: Sequence[Mark] | None = None) -> Spec:
        x, y = self.scales(scene)
        frame: dict[str, list[float]] = {}
        for side, scale in (("x", x or Scale(None, 0, 1)), ("y", y)):
            low, high = scale.straightened(np.array([scale.low, scale.high], float))
            frame |= {side: [float(scale.low)], f"{side}2": [float(scale.high)]}
            frame |= {f"{side}_from": [low], f"{side}_to": [high]}
        marks = self.marks(scene) if marks is None else marks
        moving = {mark.name: mark.columns() for mark in marks if not mark.on_hover}
        fixed = self.fixed(scene) if self.fixed else {}
        return with_data(with_scales(self._spec, x=x, y=y), frame=frame, **fixed, **moving)


@dataclass(frozen=True, eq=False)
class GraphView:
    description: str
    still: Callable[[Scene], graphviz.Digraph]
    marks: Callable[[Scene], Sequence[Mark]]
    aspect: Callable[[Scene], float]  # its width over its height
    outline: Callable[[Scene], object]  # all that the still shows, apart from its marks

    def layout(self, scene: Scene, at_rest: Scene) -> object:
        return self.outline(scene)


View = ChartView | GraphView


def view_named(name: str, course: Path) -> View:
    """From the course's own `views` folder, or else one that comes with fnn."""
    own = {file.stem: file for file in (course / "views").glob("[!_.]*.py")}
    bundled = [module.name for module in pkgutil.iter_modules(live.__path__)]
    if check_choice(name, "A view", [*bundled, *own]) in own:
        module = _loaded(own[name], own[name].stat().st_mtime_ns)
    else:
        module = importlib.import_module(f"{live.__name__}.{name}")
    view = getattr(module, "VIEW", None)
    if not isinstance(view, View):
        raise InputError(f"views/{name}.py must end with VIEW = ChartView(...).")
    return view


@lru_cache(maxsize=32)
def _loaded(file: Path, edited_at: int) -> ModuleType:
    # Not imported, so that an edit shows without a restart.
    module = ModuleType(file.stem)
    exec(compile(file.read_bytes(), file, "exec"), vars(module))
    return module
