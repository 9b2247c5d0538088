"""What a click on the figure does."""

from fnn.lab.runs.names import link_id, node_id
from fnn.lab.work.page_work import PageWork
from fnn.ui.session import memory, page, session
from fnn.views.messages import Click

INSPECT, REMOVE = "inspect", "remove"  # what a click on the map does, unless it adds a class


def follow(work: PageWork, click: Click) -> None:
    run, selection, controls = work.run, work.selection, page().controls
    brush = memory().brush if "points" in controls else INSPECT
    nodes = {node_id(node): node for node in run.first.nodes}
    links = {link_id(link): link for link in run.first.links}
    match click:
        case Click(node=str(node)) if node in nodes:
            work.select(node=nodes[node])
        case Click(link=str(link)) if link in links and "weights" in controls:
            work.select(node=links[link].receiver)
            session().draw_attention(weight_field(link))
        case Click(view="map", at=tuple(place)) if (
            isinstance(brush, int) and len(selection.position) == 2
        ):
            add_point(work, [place[selection.axes.index(axis)] for axis in (0, 1)], brush)
        case Click(row=int(row)) if row < len(run.problem.inputs):
            if brush == REMOVE:
                remove_point(work, row)
            else:
                work.select(selection.on_row(run.problem, row))
        case Click(view="map"):
            work.select(selection.released())
        case Click(view="curves", at=(epoch, _)):
            work.playback.rewind(round(min(max(epoch, 0), 1e9)))


def weight_field(link: str) -> str:
    return f"[class*=st-key-weight-{link}--] input"


def add_point(work: PageWork, place: list[float], label: int) -> None:
    point = (*(float(f"{value:.4g}") for value in place), label)
    work.change(added=(*work.run.settings.added, point))


def remove_point(work: PageWork, row: int) -> None:
    problem, settings = work.run.problem, work.run.settings
    if row >= problem.drawn:
        work.change(added=[p for n, p in enumerate(settings.added) if n != row - problem.drawn])
    else:  # one point may stand for many equal rows
        equal = (problem.inputs[: problem.drawn] == problem.inputs[row]).all(axis=1)
        work.change(removed=sorted({*settings.removed, *equal.nonzero()[0].tolist()}))
