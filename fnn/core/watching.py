"""Training with a score taken, and the weights copied, along the way."""

from fnn.core.checks import Flags, Floats, Integers, Rows
from fnn.core.compiled import compiled, entry_point
from fnn.core.reading import score
from fnn.core.training import Learner, train_epochs


@entry_point
def train_and_watch(
    learner: Learner,
    training: Rows,
    test: Rows,
    middle: float,
    start: int,
    stops: Integers,
    copied: Flags,
    scores: Floats,
    snapshots: Floats,
) -> int:
    """Fill `scores` at each stop, and `snapshots` at those that are `copied`. Returns the epoch.

    One call serves many frames, because each return to Python must queue for the interpreter.
    """
    shape, _, weights, _, _, signals = learner
    epoch, snapshot = start, 0
    for stop in range(len(stops)):
        epoch = _advance(learner, training, epoch, stops[stop])
        if epoch < stops[stop]:
            break
        training_error, training_accuracy = score(shape, weights, signals, training, middle)
        test_error, test_accuracy = score(shape, weights, signals, test, middle)
        for column, value in enumerate(
            (training_error, test_error, training_accuracy, test_accuracy)
        ):
            scores[stop, column] = value
        if copied[stop]:
            for link in range(len(shape.places)):
                snapshots[snapshot, link] = weights.together[shape.places[link]]
            snapshot += 1
    return epoch


@compiled
def _advance(learner: Learner, rows: Rows, start: int, end: int) -> int:
    if not learner.rule.one_batch:
        return train_epochs(learner, rows, start, end)
    (inputs, targets), size = rows, learner.rule.batch_size
    for step in range(start, end):
        first = step % ((len(inputs) + size - 1) // size) * size
        batch = inputs[first : first + size], targets[first : first + size]
        if train_epochs(learner, batch, step, step + 1) == step:
            return step
    return end
