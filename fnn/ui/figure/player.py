"""The server's side of the player: what it is sent, and what its reports do."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from fnn.lab.play import playback as playing
from fnn.lab.play.playback import timestamp
from fnn.lab.runs.names import node_id
from fnn.lab.work.page_work import PageWork
from fnn.ui import scripts
from fnn.ui.figure import advice, clicks
from fnn.ui.session import page, session
from fnn.ui.storage.sync import sync
from fnn.ui.streamlit_internals import is_fragment_run
from fnn.ui.widgets import chart
from fnn.views import messages, palette, readout
from fnn.views.live import graph
from fnn.views.marks import Mark, Texts
from fnn.views.messages import Ask, Click, Drawn, Halt
from fnn.views.scene import Scene
from fnn.views.view import ChartView, Scales, View

LOOP = "loop"  # the fragment that reruns while playing
LEAST_LEAD = 0.7  # seconds


class Player:
    """Made by each full run of a page. Its fragments then rerun by themselves while it plays."""

    def __init__(
        self, work: PageWork, views: Mapping[str, View], fields: Callable[[Scene], Sequence[Mark]]
    ) -> None:
        """`fields` gives the marks of what is live but is no view, such as the readout."""
        self.work, self.views, self.fields = work, views, fields
        self.drawn = work.run
        self.is_complete = False
        self._at_rest = Scene.at_rest(work.run, work.selection)
        self._rest_marks = self._marks(self._at_rest)
        self._scales = {name: scales for name, (_, scales) in self._rest_marks.items()}
        self._outgrown: dict[str, Scene] = {}  # the charts that play has taken past their scales
        self._hovered_row: int | None = None
        self._reel: playing.Reel | None = None
        self._fetch_reel(Ask())

    def _marks(self, scene: Scene) -> dict[str, Drawn]:
        drawn: dict[str, Drawn] = {"fields": (self.fields(scene), None)}
        for name, view in self.views.items():
            drawn[name] = view.marks(scene), _scales_of(view, scene)
        return drawn

    def _fetch_reel(self, ask: Ask) -> list[str]:
        """Returns the fragments that must rerun to show it."""
        playback = self.work.playback
        if not (playback.play and playback.play.began == ask.play):
            ask = Ask(hovered_row=ask.hovered_row)  # the player has yet to hear of this play
        row = ask.hovered_row
        self._hovered_row = (
            row if row is not None and row < len(self.drawn.problem.inputs) else None
        )
        self._reel = playback.next_reel(ask.after, ask.shown)
        redraw = [LOOP]
        if self._reel:
            ahead = Scene.at_rest(self._reel.play.ahead, self.work.selection)
            for name, view in self.views.items():
                if (scales := _scales_of(view, ahead)) != self._scales[name]:
                    self._scales[name], self._outgrown[name] = scales, ahead
                    redraw.append(f"view-{name}")
        return redraw

    def draw(self, name: str) -> None:
        view = self.views[name]
        with st.container(key=name):
            if isinstance(view, ChartView):
                st.fragment(self._draw_chart, key=f"view-{name}")(name, view)
            else:
                scene = self._at_rest
                st.graphviz_chart(
                    view.still(scene),
                    width="stretch",
                    height=view.height(scene),
                    alt=view.description,
                )

    def _draw_chart(self, name: str, view: ChartView) -> None:
        if name in self._outgrown:
            spec = view.still(self._outgrown[name])
        else:
            spec = view.still(self._at_rest, self._rest_marks[name][0])
        chart(spec, view.description, view.height)

    def send_still(self) -> None:
        run, playback = self.drawn, self.work.playback
        still = messages.Still(
            **messages.packed(self._rest_marks),
            run_id=playback.run_id,
            epochs=[run.epoch],
            since=playback.play.began if playback.play else timestamp(),
            playing=playback.play is not None,
            page=page().name,
            description=readout.description(run),
            selected=node_id(self.work.selection.node),
            attention=session().attention,
            link_styles=palette.LINK_STYLES,
            colours=[(colour, palette.ink_on(n)) for n, colour in enumerate(palette.COLOURS)],
        )
        scripts.send("still", still, halt=self._halt_if_asked, click=self._click)

    def loop(self) -> None:
        st.fragment(self._loop, key=LOOP)()

    def _loop(self) -> None:
        """All that reruns while playing, each time that the player asks for more frames."""
        playback, reel = self.work.playback, self._reel
        has_stopped = not playback.play and playback.run is not self.drawn
        # After a rewind, play comes to changes that the controls must show.
        passed = playback.play.on_screen if playback.play else self.drawn.epoch
        has_changed = any(self.drawn.epoch < c.epoch <= passed for c in self.drawn.changes)
        if self.is_complete and (has_stopped or has_changed):
            st.rerun()
        scripts.send("reel", self._message(), ask=self._answer)
        advice.advice(self.work, reel.start if reel else self.drawn)
        if self.is_complete:
            sync("storage-in-play", only_news=True)

    def _message(self) -> messages.Reel | messages.Hovered:
        reel, row, work = self._reel, self._hovered_row, self.work
        scene = (
            Scene(reel.play.ahead, reel.snapshots, work.selection, True) if reel else self._at_rest
        )
        drawn = self._marks(scene) if reel else {}
        if row is not None:
            inputs = scene.run.problem.inputs[row].tolist()
            drawn["hover"] = [graph.faces(scene, inputs, on_hover=[f"row-{row}"])], None
        if reel:
            drawn["status"] = [Texts("", [[_status(reel)]], selectors=["#fnn-status"])], None
        common: dict[str, Any] = messages.packed(drawn) | {
            "run_id": work.playback.run_id,
            "epochs": scene.snapshots.epochs.tolist(),
            "sent_at": timestamp(),
            "hovered_row": row,
        }
        if not reel:
            return messages.Hovered(**common)
        return messages.Reel(
            **common,
            play=reel.play.began,
            after=reel.start.epoch,
            seconds=reel.seconds,
            lead=max(reel.seconds / 2, LEAST_LEAD) if reel.play.ending is None else 0,
            hurrying=reel.play.hurry_to is not None,
        )

    def _answer(self) -> None:
        if (ask := scripts.reported("reel", "ask", Ask)) and len(
            redraw := self._fetch_reel(ask)
        ) > 1:
            st.rerun(redraw)

    def start(self) -> None:
        """A class presses Start together, so a page that is up to date reruns only its loop."""
        is_drawn = self.is_complete and self.work.run is self.drawn and is_fragment_run()
        self.work.playback.start()
        loop_will_do = is_drawn and self.work.playback.play and "weights" not in page().controls
        st.rerun(self._fetch_reel(Ask()) if loop_will_do else "app")

    def _halt_if_asked(self) -> None:
        halt = scripts.reported("still", "halt", Halt)
        if halt and halt.run_id == self.work.playback.run_id:
            self.work.playback.stop(halt.epoch)

    def stop(self) -> None:
        """On the epoch that the player reports, or failing that on the best guess at it."""
        self._halt_if_asked()
        self.work.playback.stop()

    def _click(self) -> None:
        if click := scripts.reported("still", "click", Click):
            with self.work.explaining_refusal():
                clicks.follow(self.work, click)


def _scales_of(view: View, scene: Scene) -> Scales | None:
    return view.scales(scene) if isinstance(view, ChartView) else None


def _status(reel: playing.Reel) -> str:
    if reel.play.hurry_to:
        return f"Working towards epoch {reel.play.hurry_to:,}…"
    rate = float(f"{reel.play.rate:.2g}")
    return f"Running behind, at {rate:,g} epochs a second." * reel.is_slow
