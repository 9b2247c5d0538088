"""The arithmetic and the lab, with no server and no browser."""

import math
import statistics
import tempfile
import timeit
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor

import fnn
from benchmarks import workloads
from benchmarks.report import Options, Row, Rows, number
from fnn.data.sources import from_frame
from fnn.data.tables import suggest
from fnn.lab.exercises.goals import Goal
from fnn.lab.exercises.kinds import Challenge
from fnn.lab.runs.experiments import Experiment
from fnn.lab.runs.run import Run
from fnn.lab.runs.setups import lesson_defaults
from fnn.lab.settings import Settings
from fnn.lab.work.files import from_file, to_file
from fnn.lab.work.grading import grade
from fnn.lab.work.work import Work

XOR = Settings().changed(dataset="xor", hidden=[2], seed=1)
SPIRAL = Settings().changed(
    dataset="spiral", hidden=workloads.DEEP, activation="tanh", start_weights="xavier", scale=True
)


def seconds(action: Callable[[], object], options: Options) -> float:
    action()  # compiles, and fills caches
    return statistics.median(timeit.repeat(action, number=1, repeat=options.repeats))


def row_loop(network: fnn.Network, data: fnn.Dataset, epochs: int, rate: float) -> list[np.ndarray]:
    """Backprop through sigmoid layers, a row at a time, as it is usually written in NumPy."""
    weights = [layer.copy() for layer in network.weights]
    biases = [layer.copy() for layer in network.biases]
    for _ in range(epochs):
        for inputs, targets in zip(*data.rows, strict=True):
            seen = [inputs]
            for into, bias in zip(weights, biases, strict=True):
                seen.append(1 / (1 + np.exp(-(seen[-1] @ into + bias))))
            blame = seen[-1] - targets
            for layer in reversed(range(len(weights))):
                delta = blame * seen[layer + 1] * (1 - seen[layer + 1])
                if layer:
                    blame = weights[layer] @ delta
                weights[layer] -= rate * np.outer(seen[layer], delta)
                biases[layer] -= rate * delta
    return weights


def numpy(options: Options) -> Rows:
    """fnn.train against a plain NumPy row loop, on XOR"""
    run, epochs = Run.begin(XOR), 50
    arguments = run.network, run.problem.training, epochs, 0.5
    ours = epochs / seconds(partial(fnn.train, *arguments), options)
    theirs = epochs / seconds(partial(row_loop, *arguments), options)
    note = f"{number(ours)} against {number(theirs)} epochs/s"
    yield Row("speed", ours / theirs, "x", at_least=50, note=note)
    pairs = zip(fnn.train(*arguments).weights, row_loop(*arguments), strict=True)
    gap = max(np.abs(one - other).max() for one, other in pairs)
    yield Row("largest difference between their weights", gap, at_most=1e-9)


def _pictures() -> tuple[fnn.Network, fnn.Dataset]:
    """196 inputs, three quarters of them 0, as in small pictures of digits."""
    random = np.random.default_rng(0)
    inputs = random.random((2000, 196)) * (random.random((2000, 196)) < 0.25)
    weights = [random.normal(0, 0.1, shape) for shape in ((196, 16), (16, 10))]
    network = fnn.Network(weights, [np.zeros(16), np.zeros(10)], "relu", "linear")
    return network, fnn.Dataset(inputs, np.eye(10)[random.integers(0, 10, 2000)])


def scikit_learn(options: Options) -> Rows:
    """fnn.train against MLPRegressor: the same layers, rows and batches, and plain descent"""
    circle = SPIRAL.changed(dataset="circle", hidden=[4, 2])
    epochs, rate = 30, 0.01
    cases = []
    for settings, batch in ((XOR, 1), (circle, 10), (SPIRAL, 1), (SPIRAL, 10), (SPIRAL, 200)):
        run = Run.begin(settings.changed(output_activation="linear"))  # as MLPRegressor's is
        cases.append((settings.dataset, run.network, run.problem.training, batch))
    for name, network, data, batch in [*cases, ("mostly zeros", *_pictures(), 10)]:
        inputs, targets = data.rows
        model = MLPRegressor(
            hidden_layer_sizes=network.sizes[1:-1],
            activation=network.activation.replace("sigmoid", "logistic"),
            solver="sgd",
            alpha=0,
            batch_size=batch,
            learning_rate_init=rate,
            max_iter=epochs,
            shuffle=False,
            momentum=0,
            n_iter_no_change=epochs,
            random_state=0,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fitting = seconds(partial(model.fit, inputs, targets.squeeze()), options)
        theirs = model.n_iter_ / fitting
        ours = epochs / seconds(partial(fnn.train, network, data, epochs, rate, batch), options)
        name = f"{name} {'-'.join(map(str, network.sizes))}, batch {batch}"
        note = f"{number(ours)} against {number(theirs)} epochs/s"
        yield Row(name, ours / theirs, "x", at_least=10, note=note)


def digits(options: Options) -> Rows:
    """the Digits lesson's run, with its scores after each epoch, against MLPClassifier"""
    settings, epochs = lesson_defaults({"dataset": "digits", "hidden": [16]}), 5
    inputs, targets = Run.begin(settings).problem.training.rows
    model = MLPClassifier(
        (16,),
        solver="sgd",
        alpha=0,
        batch_size=settings.batch_size,
        learning_rate_init=settings.learning_rate,
        max_iter=epochs,
        momentum=0,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        theirs = epochs / seconds(partial(model.fit, inputs, targets.argmax(axis=1)), options)
    ours = epochs / seconds(lambda: Run.begin(settings).at(epochs), options)
    note = f"{number(ours)} against {number(theirs)} epochs/s"
    yield Row("speed", ours / theirs, "x", at_least=5, note=note)


def starts(options: Options) -> Rows:
    """Many Starts, with each start's curve and map"""

    def experiment() -> None:
        planned = Experiment.planned(XOR, seeds=100, epochs=100)
        while planned.is_running:
            planned = planned.advanced(1)

    yield Row("100 XOR starts of 100 epochs", seconds(experiment, options), "s", at_most=1)


def rewind(options: Options) -> Rows:
    """going back in a run of 100,000 epochs"""
    run = Run.begin(XOR).at(100_000)
    kept = sorted(state.epoch for state in run.checkpoints)
    # The epoch before a checkpoint is the furthest from the one before that.
    worst = max(seconds(partial(run.at, epoch - 1), options) for epoch in kept[1::10])
    yield Row("XOR, to the epoch before a checkpoint", worst, "s", at_most=0.3)
    arrays = [run.history.epochs, run.history.scores]
    arrays += [array for state in run.checkpoints for array in (state.weights, state.memory)]
    note = f"{len(run.history.epochs):,} scored epochs, {len(kept)} checkpoints"
    yield Row("history", sum(array.nbytes for array in arrays) / 1000, "kB", note=note)


def tables(options: Options) -> Rows:
    """ten times the rows, 5,000 to 50,000; linear growth is 10x, and 15x allows for caches"""
    times: dict[str, list[float]] = {"reading": [], "setting up": [], "training 5 epochs": []}

    def begin(frame: object) -> Run:
        table = from_frame("table", frame, suggest(frame))
        return Run.begin(Settings().changed(dataset=table, hidden=[8], scale=True))

    with tempfile.TemporaryDirectory() as folder:
        for rows in (5_000, 50_000):
            file = Path(folder, "table.csv")
            file.write_bytes(workloads.table("table", rows, inputs=16).content)
            frame = fnn.read_table(file)
            run = begin(frame)
            steps = partial(fnn.read_table, file), partial(begin, frame), partial(run.at, 5)
            for taken, step in zip(times.values(), steps, strict=True):
                taken.append(seconds(step, options))
    for name, (small, large) in times.items():
        yield Row(name, large / small, "x", at_most=15, note=f"{small:.3f} s, then {large:.3f} s")


def hand_in(options: Options) -> Rows:
    """saving, opening and grading a run and a challenge for every lesson"""
    challenge = Challenge("train", "Train it.", Goal())
    course = {page: [challenge] for page in workloads.LESSONS}
    sizes = (("XOR", XOR, 100), ("6 layers of 8", SPIRAL.changed(learning_rate=0.01), 1000))
    for name, settings, epochs in sizes:
        work = Work()
        for seed, page in enumerate(course):
            run = Run.begin(settings.changed(seed=seed)).at(epochs)
            work.page(page, run)
            work.answer(page, challenge, "", run)
        content, name = to_file(work), f"{name}, {epochs:,} epochs"
        note = f"{math.ceil(len(content) / 1000):,} kB"
        yield Row(f"{name}: save", seconds(partial(to_file, work), options), "s", note=note)
        yield Row(f"{name}: open", seconds(partial(from_file, content), options), "s")
        yield Row(f"{name}: grade", seconds(partial(grade, content, course), options), "s")
        report = grade(content, course)
        done = sum(mark.done for marks in report.marks.values() for mark in marks)
        yield Row(f"{name}: marks", done, at_least=len(course), note=" ".join(report.problems[:1]))


PARTS = (numpy, scikit_learn, digits, starts, rewind, tables, hand_in)
