"""The server's side of the player: what it is sent, and what its reports do."""

from dataclasses import replace
from typing import Any

import streamlit as st

from fnn.lab.bench import Bench, Reel
from fnn.lab.focus import map_range
from fnn.lab.names import link_id, node_id
from fnn.ui import scripts, state
from fnn.ui.widgets import attempt, draw_attention
from fnn.views import reel

LOOP = "loop"  # the fragment that reruns while playing
INSPECT, REMOVE = "inspect", "remove"  # what a click on the map does, unless it adds a class


def show_still(bench: Bench) -> None:
    page = state.page()
    data = reel.still(bench) | {"page": page.name, "attention": st.session_state.get("attention")}
    scripts.mount(
        "player",
        "player",
        data,
        on_halt_change=lambda: _halt_if_asked(bench),
        on_pick_change=lambda: attempt(bench, _pick, bench, page.controls),
    )


def _report(key: str, event: str) -> dict[str, Any]:
    value = scripts.reported(key, event)
    return value if isinstance(value, dict) else {}


def _count(report: dict[str, Any], name: str) -> int | None:
    value = report.get(name)
    return value if isinstance(value, int) and value >= 0 else None


def next_reel(bench: Bench) -> Reel | None:
    """Answer the player's request, or begin a take that it has not heard of yet."""
    request, take = _report("courier", "ask"), bench.take
    asked = request if take and request.get("take") == take.number else {}
    played = bench.next_reel(_count(asked, "after"), _count(asked, "shown"))
    glance = _count(request, "glance")
    glance = glance if glance is not None and glance < len(bench.run.problem.inputs) else None
    # The request is echoed so that two like answers are still two messages.
    data = reel.reel(bench, played, glance) | {"at": str(request.get("at"))[:30]}
    scripts.mount("courier", "courier", data, on_ask_change=lambda: None)
    return played


def start(bench: Bench) -> None:
    """A class presses Start together, so a page that is up to date reruns only its loop."""
    is_drawn = state.page().drawn is bench.run
    bench.start()
    st.rerun(LOOP if is_drawn and bench.take else "app")


def _halt_if_asked(bench: Bench) -> None:
    report = _report("player", "halt")
    if report.get("edition") == bench.edition:
        bench.stop(_count(report, "epoch"))


def halt(bench: Bench) -> None:
    """Stop on the epoch that the player reports, or failing that on the best guess at it."""
    _halt_if_asked(bench)
    bench.stop()


def _pick(bench: Bench, controls: tuple[str, ...]) -> None:
    run, focus = bench.run, bench.focus
    brush = st.session_state.get("brush", INSPECT) if "points" in controls else INSPECT
    match _report("player", "pick"):
        case {"node": picked}:
            node = next((node for node in run.first.nodes if node_id(node) == picked), focus.node)
            bench.focus = replace(focus, node=node)
        case {"link": picked} if "weights" in controls:
            for link in run.first.links:
                if link_id(link) == picked:
                    bench.focus = replace(focus, node=(link.layer, link.node))
                    draw_attention(f"[class*=st-key-weight-{picked}--] input")
        case {"row": int(row)} if 0 <= row < len(run.problem.inputs):
            if brush == REMOVE:
                remove_point(bench, row)
            else:
                bench.focus = focus.on_row(run.problem, row)
        case {"place": [int() | float() as across, int() | float() as up]}:
            if isinstance(brush, int) and len(focus.position) == 2:
                spans = [map_range(run.problem, axis) for axis in focus.axes]
                place = [
                    low + (high - low) * share
                    for (low, high), share in zip(spans, (across, up), strict=True)
                ]
                add_point(bench, [place[focus.axes.index(axis)] for axis in (0, 1)], brush)
            else:
                bench.focus = focus.released()
        case {"epoch": int(epoch)} if epoch >= 0:
            bench.rewind(epoch)


def add_point(bench: Bench, place: list[float], label: int) -> None:
    point = (*(float(f"{value:.4g}") for value in place), label)
    bench.change(added=(*bench.run.settings.added, point))


def remove_point(bench: Bench, row: int) -> None:
    problem, settings = bench.run.problem, bench.run.settings
    if row >= problem.drawn:
        bench.change(added=[p for n, p in enumerate(settings.added) if n != row - problem.drawn])
    else:  # one point may stand for many equal rows
        equal = (problem.inputs[: problem.drawn] == problem.inputs[row]).all(axis=1)
        bench.change(removed=sorted({*settings.removed, *equal.nonzero()[0].tolist()}))
