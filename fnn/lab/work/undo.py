"""What has been replaced on one page, so that it can be had back."""

from dataclasses import dataclass, field

from fnn.lab.play.playback import timestamp
from fnn.lab.saving.schema import UndoStep

MOST_STEPS = 20
HISTORY_ROWS = 120  # of a replaced run; the rest can be trained again


@dataclass
class UndoSteps:
    """Both hold steps by the time at which they were made, and give the latest first."""

    back: dict[int, UndoStep] = field(default_factory=dict)
    forward: dict[int, UndoStep] = field(default_factory=dict)  # what Undo itself replaced

    def remember(self, step: UndoStep) -> None:
        self.forward = {}
        self.insert(step, next_time(self.back))

    def insert(self, step: UndoStep, time: int) -> None:
        self.back = dict(sorted((self.back | {time: step}).items())[-MOST_STEPS:])


def next_time(steps: dict[int, UndoStep]) -> int:
    return max(timestamp(), max(steps, default=0) + 1)


def latest(steps: dict[int, UndoStep]) -> UndoStep | None:
    return steps[max(steps)] if steps else None
