"""The server's side of the player: what it is sent, and what its reports do."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st

from fnn.lab.play.playback import Reel
from fnn.lab.play.processor import PROCESSOR
from fnn.lab.play.timeline import timeline
from fnn.lab.runs.cost import Stopwatch
from fnn.lab.work.page_work import PageWork
from fnn.ui import scripts, server
from fnn.ui.figure import advice, clicks
from fnn.ui.parts import acting, part
from fnn.ui.session import memory, page, session
from fnn.ui.widgets import drawing
from fnn.views import messages
from fnn.views.composer import Composer
from fnn.views.marks import Mark
from fnn.views.messages import Ask, Click
from fnn.views.scene import Scene
from fnn.views.view import ChartView, View


class Player:
    """Made by each full run of a page. After that, `update` keeps it in step with the work."""

    def __init__(
        self, work: PageWork, views: Mapping[str, View], fields: Callable[[Scene], Sequence[Mark]]
    ) -> None:
        """`fields` gives the marks of what is live but is no view, such as the readout."""
        self.work, self.views = work, views
        self._composer = Composer(work, views, fields, "features" in page().controls)
        self._at_rest = self._composer.at_rest(work.run)
        self._reel: Reel | None = None
        self._reply: messages.Frames | None = None  # what the loop sends
        self._ask: Ask | None = None  # heard, and yet to be answered
        self._hovered_row: int | None = None
        self._rests = 0
        self.update()

    # Hearing

    def obey(self, *, before_control: bool = False) -> None:
        """Do what the player has reported, if that has not been done yet.

        One rerun can bring both an ask and another control, which may have been touched first.
        """
        ask, current, playback = scripts.reported("reel", "ask", Ask), session(), self.work.playback
        if not ask or ask.number <= current.asks_heard or (before_control and ask.follows_control):
            return
        steps = sum(number > current.asks_heard for number in ask.steps)
        current.asks_heard = ask.number
        is_command = ask.start or ask.rest_at is not None
        if ask.run_id != playback.run_id or (is_command and ask.seen < playback.moved_at):
            self._obey_from_here(ask, steps)
        elif ask.rest_at is not None:
            playback.rest_at(ask.rest_at)
            self._rests += 1
        else:
            if ask.start:
                playback.start(ask.shown)
                self._rests += playback.play is None
            self._ask = ask

    def _obey_from_here(self, ask: Ask, steps: int) -> None:
        """Another control has moved the run, so the epochs that the player names are stale."""
        playback = self.work.playback
        if steps or ask.rest_at is not None:
            playback.stop()
            playback.rest_at(playback.run.epoch + steps)
        if ask.start:
            playback.start()
        self._reel = None
        self._rests += 1

    def update(self) -> None:
        """Make whatever frames are now due."""
        work, playback = self.work, self.work.playback
        ask, self._ask = self._ask, None
        passed = playback.play.on_screen if playback.play else work.run.epoch
        # After a rewind, play comes to changes that the controls must show.
        has_changed = any(work.run.epoch < change.epoch <= passed for change in work.run.changes)
        if playback.play and (has_changed or work.selection != self._at_rest.selection):
            playback.catch_up()
        if ask:
            row = ask.hovered_row
            self._hovered_row = (
                row if row is not None and row < len(work.run.problem.inputs) else None
            )
        play = playback.play
        if play and (ask or not self._reel or self._reel.play.began != play.began):
            is_current = ask and (ask.start or ask.play == play.began) and not has_changed
            self._make_reel(*((ask.after, ask.shown) if ask and is_current else (None, None)))
        if not playback.play:
            self._reel = self._reply = None
        if (work.run, work.selection) != (self._at_rest.run, self._at_rest.selection):
            self._at_rest = self._composer.at_rest(work.run)
        if ask and not playback.play:
            self._reply = self._answer_at_rest(ask)

    def _make_reel(self, after: int | None, shown: int | None) -> None:
        playback = self.work.playback
        with PROCESSOR.sharing():
            self._reel = playback.next_reel(after, shown)
            session().copy.note_changes()  # a reel's epochs are kept only if it is the newer
            self._reply = self._composed(self._reel, self._hovered_row) if self._reel else None

    def _composed(self, reel: Reel, hovered_row: int | None = None) -> messages.Reel:
        stopwatch = Stopwatch()
        message, pictures = self._composer.reel(reel, hovered_row, session().asks_heard)
        self.work.playback.note_picture_cost(stopwatch.seconds / pictures)
        return message

    def _answer_at_rest(self, ask: Ask) -> messages.Frames | None:
        if ask.timeline:
            return self._composer.timeline(timeline(self.work.run), session().asks_heard)
        if self._hovered_row is None:
            return None
        return self._composer.hovered(self._at_rest, self._hovered_row, session().asks_heard)

    def _click(self) -> None:
        if click := scripts.reported("still", "click", Click):
            with self.work.explaining_refusal():
                clicks.follow(self.work, click)

    # Drawing

    def draw(self, name: str) -> None:
        view = self.views[name]

        def scene() -> Scene:
            """Play can take a chart past its scales."""
            if self._reel and isinstance(view, ChartView):
                ahead = self._composer.at_rest(self._reel.play.ahead)
                return ahead if view.scales(ahead) != view.scales(self._at_rest) else self._at_rest
            return self._at_rest

        def draw() -> None:
            shown = scene()
            if isinstance(view, ChartView):
                drawing(view.still(shown, self._composer.marks(name, shown)), view.description)
            else:
                drawing(view.still(shown), view.description)

        part(f"view-{name}", draw, lambda: view.layout(scene(), self._at_rest))

    def aspects(self) -> dict[str, float]:
        return {name: view.aspect(self._at_rest) for name, view in self.views.items()}

    def send_still(self) -> None:
        def send() -> None:
            playback, current = self.work.playback, session()
            with PROCESSOR.busy():
                still = self._composer.still(
                    self._at_rest, page().name, current.attention, current.asks_heard
                )
                first_reel = playback.first_reel() if server.can_train() else None
                still.first_reel = self._composed(first_reel) if first_reel else None
            still.drawable = clicks.drawable_views(self.work)
            scripts.send("still", still, click=acting(self._click))

        with st.container(key="unseen-still-part"):
            part(
                "still",
                send,
                lambda: (self._at_rest, session().attention, self._rests, memory().brush),
            )

    def loop(self) -> None:
        """All that reruns while playing, each time that the player asks for more frames."""

        def draw() -> None:
            scripts.send("reel", self._reply, ask=acting(self.obey))
            advice.advice(self.work, self._reel.start if self._reel else self.work.run)

        part(
            "loop",
            draw,
            lambda: (self._reply and self._reply.sent_at, self._at_rest, self.work.playback.notice),
        )
