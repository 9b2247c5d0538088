"""What a click on the figure does."""

import numpy as np

from fnn.core.checks import InputError
from fnn.data.features import FEATURES
from fnn.lab.runs.names import link_id, node_id
from fnn.lab.runs.run import Run
from fnn.lab.settings import MOST_ADDED
from fnn.lab.work.page_work import PageWork
from fnn.ui.session import memory, page, session
from fnn.views.data_points import shown_rows
from fnn.views.messages import Click

INSPECT, REMOVE = "inspect", "remove"  # what a click on the map does, unless it adds a class
ERASER_REACH = 0.035  # of the map's width


def follow(work: PageWork, click: Click) -> None:
    run, selection, controls = work.run, work.selection, page().controls
    switchable = (
        run.settings.features if "features" in controls and run.settings.applies("features") else ()
    )
    features = {f"feature-{name}": name for name in FEATURES if switchable}
    features |= {node_id((0, index)): name for index, name in enumerate(switchable)}
    nodes = {node_id(node): node for node in run.first.nodes}
    links = {link_id(link): link for link in run.first.links}
    match click:
        case Click(node=str(node)) if node in features:
            chosen = set(switchable) ^ {features[node]}
            work.change(features=[name for name in FEATURES if name in chosen])
        case Click(node=str(node)) if node in nodes:
            work.select(node=nodes[node])
        case Click(link=str(link)) if link in links and "weights" in controls:
            work.select(node=links[link].receiver)
            session().draw_attention(weight_field(link))
        case Click(stroke=[_, *_]) if click.view in drawable_views(work):
            across = selection.axes[0] if click.view == "map" else 0
            use_brush(work, [(place[across], place[1 - across]) for place in click.stroke])
        case Click(row=int(row)) if row < len(run.problem.inputs):
            work.select(selection.on_row(run.problem, row))
        case Click(view="surface" | "slope", at=tuple(place)):
            spanning = [
                run.first.links[each] for each in selection.links[: 1 + (click.view == "surface")]
            ]
            start = {link: round(value, 2) for link, value in zip(spanning, place, strict=False)}
            work.playback.stop()
            work.replace(lambda run: run.again().edited(start))
        case Click(view="map" | "fit"):
            work.select(selection.released())
        case Click(view="curves", at=(epoch, _)):
            work.playback.rewind(round(min(max(epoch, 0), 1e9)))


def weight_field(link: str) -> str:
    return f"[class*=st-key-weight-{link}--] input"


def can_draw(work: PageWork) -> bool:
    settings = work.run.settings
    return "points" in page().controls and (len(settings.source.axes) == 2 or settings.is_curve)


def brush(work: PageWork) -> int | str:
    """On a map with no points, drawing is all that there is to do."""
    problem, chosen = work.run.problem, memory().brush
    if not can_draw(work):
        return INSPECT
    if chosen is not None and chosen in (INSPECT, REMOVE, *problem.task.drawable):
        return chosen
    return INSPECT if problem.drawn else 0


def drawable_views(work: PageWork) -> list[str]:
    return [] if brush(work) == INSPECT else ["map", "fit"]


def use_brush(work: PageWork, places: list[tuple[float, float]]) -> None:
    settings, label = work.run.settings, brush(work)
    if isinstance(label, int):
        points = [(float(f"{x:.4g}"), float(f"{y:.4g}"), label) for x, y in places]
        if len(settings.added) + len(points) > MOST_ADDED:
            raise InputError(f"A map can have {MOST_ADDED} drawn points. Erase some first.")
        work.change(added=(*settings.added, *points), split_added=True)
    else:
        remove_points(work, _rows_near(work.run, places))


def _rows_near(run: Run, places: list[tuple[float, float]]) -> set[int]:
    rows, problem = shown_rows(run), run.problem
    spans = [np.ptp(problem.map_range(axis)) for axis in (0, -1)]
    gaps = (problem.places(rows)[:, np.newaxis] - places) / spans
    return set(rows[(np.hypot(*gaps.T) < ERASER_REACH).any(axis=0)].tolist())


def remove_points(work: PageWork, rows: set[int]) -> None:
    problem, settings = work.run.problem, work.run.settings
    removed, listed = set(settings.removed), problem.inputs[: problem.drawn]
    for row in rows & set(range(problem.drawn)):  # one point may stand for many equal rows
        removed |= set((listed == problem.inputs[row]).all(axis=1).nonzero()[0].tolist())
    added = [each for n, each in enumerate(settings.added) if problem.drawn + n not in rows]
    work.change(added=added, removed=sorted(removed))
