"""From a page's work and views to the messages that the player paints."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from fnn.lab.play.playback import Reel, timestamp
from fnn.lab.runs.history import Snapshots
from fnn.lab.runs.names import node_id
from fnn.lab.runs.run import Run
from fnn.lab.work.page_work import PageWork
from fnn.views import messages, readout
from fnn.views.live import graph
from fnn.views.marks import Mark, Texts
from fnn.views.packing import Drawn, packed
from fnn.views.scene import Scene
from fnn.views.view import ChartView, View


class Composer:
    def __init__(
        self,
        work: PageWork,
        views: Mapping[str, View],
        fields: Callable[[Scene], Sequence[Mark]],
        offers_features: bool = False,
    ) -> None:
        self.work, self.views, self.fields = work, views, fields
        self.offers_features = offers_features

    def at_rest(self, run: Run) -> Scene:
        return Scene.at_rest(run, self.work.selection, offers_features=self.offers_features)

    def _moving(self, run: Run, snapshots: Snapshots, pictures: int) -> Scene:
        return Scene(run, snapshots, self.work.selection, True, pictures, self.offers_features)

    def marks(self, name: str, scene: Scene) -> Sequence[Mark]:
        """A scene's marks serve both a chart and a message, and are worked out once."""
        if name not in scene.marks:
            scene.marks[name] = self.views[name].marks(scene)
        return scene.marks[name]

    def _drawn(self, scene: Scene) -> dict[str, Drawn]:
        drawn: dict[str, Drawn] = {"fields": (self.fields(scene), None)}
        for name, view in self.views.items():
            drawn[name] = (
                self.marks(name, scene),
                view.scales(scene) if isinstance(view, ChartView) else None,
            )
        return drawn

    def _frames(self, scene: Scene, drawn: Mapping[str, Drawn], heard: int) -> dict[str, Any]:
        run, run_id = self.work.run, self.work.playback.run_id
        looks = ascii((run_id, run.origin, run.changes, scene.selection))
        return packed(drawn) | {
            "run_id": run_id,
            "course": zlib.crc32(looks.encode()),
            "epochs": scene.snapshots.epochs.tolist(),
            "sent_at": timestamp(),
            "heard": heard,
        }

    def still(
        self, scene: Scene, page: str, attention: tuple[str, int] | None, heard: int
    ) -> messages.Still:
        play, description = self.work.playback.play, readout.description(scene.run)
        said: Drawn = [Texts("", [[description]], selectors=["#fnn-description"])], None
        return messages.Still(
            **self._frames(scene, self._drawn(scene) | {"description": said}, heard),
            since=play.began if play else timestamp(),
            playing=play is not None,
            page=page,
            description=description,
            selected=node_id(scene.selection.node),
            attention=attention,
        )

    def reel(self, reel: Reel, hovered_row: int | None, heard: int) -> tuple[messages.Reel, int]:
        """With the number of pictures that it took."""
        play = reel.play
        scene = self._moving(play.ahead, reel.snapshots, reel.plan.pictures)
        drawn = self._drawn(scene) | _hovering(scene, hovered_row)
        drawn["status"] = [Texts("", [[_status(reel)]], selectors=["#fnn-status"])], None
        message = messages.Reel(
            **self._frames(scene, drawn, heard),
            hovered_row=hovered_row,
            play=play.began,
            after=reel.start.epoch,
            rate=reel.plan.rate,
            lead=reel.plan.lead if play.ending is None else 0,
            hurrying=play.hurry_to is not None,
        )
        return message, scene.picture_count

    def hovered(self, scene: Scene, row: int, heard: int) -> messages.Hovered:
        return messages.Hovered(
            **self._frames(scene, _hovering(scene, row), heard), hovered_row=row
        )

    def timeline(self, snapshots: Snapshots, heard: int) -> messages.Timeline:
        scene = self._moving(self.work.run, snapshots, len(snapshots.epochs))
        return messages.Timeline(**self._frames(scene, self._drawn(scene), heard))


def _hovering(scene: Scene, row: int | None) -> dict[str, Drawn]:
    if row is None:
        return {}
    inputs = scene.run.problem.inputs[row].tolist()
    return {"hover": ([graph.faces(scene, inputs, on_hover=[f"row-{row}"])], None)}


def _status(reel: Reel) -> str:
    if reel.play.hurry_to:
        return f"Working towards epoch {reel.play.hurry_to:,}…"
    rate = float(f"{reel.plan.rate:.2g}")
    return f"Running behind, at {rate:,g} epochs a second." * reel.plan.is_slow
