"""A few frames from across a whole run, for the rewind slider to show as it is dragged."""

import numpy as np

from fnn.lab.play.processor import PROCESSOR
from fnn.lab.runs.history import Snapshots
from fnn.lab.runs.run import Run

FRAMES, LONGEST_WAIT = 40, 0.15


def timeline(run: Run) -> Snapshots:
    start = run.nearest(0)
    epochs = np.unique(np.linspace(0, run.furthest, FRAMES).round().astype(np.int64))
    if len(epochs) > 1 and PROCESSOR.seconds_for(run, run.furthest) <= LONGEST_WAIT:
        return Snapshots.end_to_end([start.snapshot, start.through(epochs[1:])[1]])
    # Too long to train again, so its checkpoints must do. Each still has to be scored.
    known = {each.epoch: each for each in (run.nearest(epoch) for epoch in epochs.tolist())}
    every = 1 + int(PROCESSOR.seconds_for(run, len(known)) / LONGEST_WAIT)
    return Snapshots.end_to_end([each.snapshot for each in list(known.values())[::every]])
