"""A run's test results in words: beside simpler models, with their doubts, and for one row."""

import math

from fnn.core.checks import Floats
from fnn.data.spelling import amount, fixed, percent
from fnn.lab.runs import answers, evidence
from fnn.lab.runs.evidence import Estimate
from fnn.lab.runs.run import Run
from fnn.views.text import escape_markdown, table

MOST_COLUMNS, MOST_CLASSES, BAR_LENGTH = 8, 5, 12


def comparison(run: Run) -> str:
    problem = run.problem
    spell = percent if problem.task.classes else amount
    guess = "the commonest class" if problem.task.classes else "the mean"
    outputs = {
        f"Always guessing {guess}": problem.guessed_outputs,
        "A linear model: no hidden layer": problem.linear_outputs,
        f"**This network**, at epoch {run.epoch:,}": run.test_outputs,
    }
    guessed, linear, network = scores = [
        evidence.test_score(problem, each, run.cutoff) for each in outputs.values()
    ]
    lines = [
        [name, f"**{spell(value)}**", f"{spell(low)} to {spell(high)}" if high < math.inf else ""]
        for name, (value, low, high) in zip(outputs, scores, strict=True)
    ]
    words = (
        f"{_against(network, guessed, linear, 1 if problem.task.classes else -1)} "
        "The interval is where the score on endless new rows would probably lie."
    )
    if not problem.task.classes:
        words += " A typical miss is the root of the mean squared miss, in the target's own units."
    return f"{table(['Model', problem.task.score_label, '95% interval'], lines)}\n\n{words}"


def _against(network: Estimate, guessed: Estimate, linear: Estimate, better: int) -> str:
    def standing(other: Estimate) -> str:
        if network.low <= other.high and other.low <= network.high:
            return "not clearly different from"
        return "better than" if better * (network.value - other.value) > 0 else "worse than"

    return f"The network is {standing(guessed)} guessing, and {standing(linear)} the linear model."


def giveaway_warning(run: Run) -> str:
    names = [f"**{escape_markdown(column.name)}**" for column in evidence.giveaways(run.problem)]
    if not names:
        return ""
    return (
        f"{', '.join(names[:3])}: {'each of these inputs' if names[1:] else 'this input'} gives "
        "the target away by itself. If it only numbers the rows, or would not be known until the "
        "target is, leave it out: the score means nothing for new rows."
    )


def importance(run: Run) -> str:
    rises = list(evidence.importances(run).items())
    largest = max(rises[0][1], 1e-300)
    lines = [
        [
            escape_markdown(column.name),
            fixed(rise, 3),
            f":blue[{'▇' * bar}]" if (bar := max(round(BAR_LENGTH * rise / largest), 0)) else "",
        ]
        for column, rise in rises[:MOST_COLUMNS]
    ]
    return (
        "**Which columns matter most.** Each in turn is shuffled among the test rows. The more the "
        "test error, as in the curves, rises, the more this network leans on it.\n\n"
        + table(["Column", "Rise in test error", "Share"], lines)
    )


def answer(run: Run, inputs: Floats) -> str:
    """For one row of inputs."""
    problem, outputs = run.problem, run.predict([inputs])
    if not problem.task.classes:
        value, scaled = outputs[0, 0], problem.target_scaling.apply(outputs)[0, 0]
        second = f" (the output node holds it scaled, as {fixed(scaled, 2)})" * bool(
            scaled != value
        )
        return f"{escape_markdown(problem.task.outputs[0])}: **{amount(value)}**{second}"
    names, shares = answers.class_names(problem), answers.probabilities(outputs)[0]
    named = sorted(problem.task.classes).index(run.classes_named(outputs)[0])
    order = sorted(range(len(names)), key=lambda n: (n != named, -shares[n]))[:MOST_CLASSES]
    first, *others = order
    nearest = shares.round(3).clip(max=0.999)  # rounded down, two would never add up to 100%
    words = {n: f"{escape_markdown(names[n])}, {percent(nearest[n])}" for n in order}
    return " · ".join([f"**{words[first]}**", *map(words.__getitem__, others)])
