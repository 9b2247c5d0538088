"""The numbers above the figure, and the same in a sentence."""

from html import escape

from fnn.data.spelling import error_text, percent
from fnn.lab.runs.history import Scores
from fnn.lab.runs.run import Run
from fnn.views.marks import Mark, Texts
from fnn.views.scene import Scene


def readout(run: Run, epoch: int, scores: Scores) -> dict[str, str]:
    problem = run.problem
    if problem.is_empty:
        return {run.settings.worded("Epoch"): str(epoch), "Training error": "no points"}
    cells = {
        run.settings.worded("Epoch"): str(epoch),
        "Training error": error_text(scores.training_error),
    }
    if problem.has_test_rows:
        score = problem.task.score_text(
            scores.test_error, scores.test_accuracy, problem.target_scaling
        )
        return cells | {
            "Test error": error_text(scores.test_error),
            problem.task.score_label: score,
        }
    if set(problem.targets[:].flat) <= {0, 1}:
        cells["Rows right"] = percent(scores.training_accuracy)
    return cells


def results(run: Run) -> str:
    _, *scores = readout(run, run.epoch, run.scores).items()
    return ", ".join(f"{label.lower()} {value}" for label, value in scores)


def description(run: Run) -> str:
    return run.settings.worded(
        f"A {'-'.join(map(str, run.first.sizes))} network at epoch {run.epoch:,}: {results(run)}."
    )


def html(run: Run) -> str:
    cells = [
        f'<div><span class="fnn-label">{label}</span>'
        f'<span class="fnn-value"{" id=fnn-epoch" * (place == 0)}>{value}</span></div>'
        for place, (label, value) in enumerate(readout(run, run.epoch, run.scores).items())
    ]
    return (
        f'<div class="fnn-readout">{"".join(cells)}'
        f'<span id="fnn-description" class="fnn-unseen">{escape(description(run))}</span></div>'
    )


def marks(scene: Scene) -> list[Mark]:
    snapshots = scene.snapshots
    words = [
        list(readout(scene.run, epoch, snapshots.row(frame)).values())
        for frame, epoch in enumerate(snapshots.epochs.tolist())
    ]
    return [Texts("values", words, selectors=[".fnn-value"])]
