"""How a run does on the rarest class, in words."""

import math

from fnn.data.spelling import percent
from fnn.lab.runs import screening
from fnn.lab.runs.evidence import share_of
from fnn.lab.runs.run import Run
from fnn.views.text import escape_markdown, table

RARE = 0.25  # of the rows, or less
PREVALENCES = (0.001, 0.01, 0.1, 0.5)


def rare_class(run: Run) -> str:
    """Accuracy hides a rare class, so a table that has one is always told how it fares."""
    problem = run.problem
    if problem.use != "split" or not problem.task.classes or problem.source.picture_side:
        return ""
    label, classes = problem.rarest_class, problem.classes[problem.training_rows]
    if (classes == label).mean() * len(problem.task.classes) > 2 * RARE:
        return ""
    (split, rows), name = screening.choosing_rows(run), escape_markdown(problem.rarest_name)
    rows = rows[problem.classes[rows] == label]
    if not len(rows):
        return f"No {split} row is of the rare class, **{name}**."
    caught = screening.counts(run, rows, run.predict(problem.inputs[rows])).caught
    return (
        f"Of the rare class, **{name}**, it catches **{caught:,} of {len(rows):,}** {split} rows."
    )


def rates(run: Run) -> str:
    counts, area = screening.test_counts(run), screening.test_area(run)
    name = escape_markdown(run.problem.rarest_name)
    lines = []
    for rate, meaning, part, rest in (
        (
            "Sensitivity",
            f"Of the rows that are {name}, those it catches",
            counts.caught,
            counts.missed,
        ),
        ("Specificity", "Of the others, those it clears", counts.cleared, counts.false_alarms),
        (
            "Predictive value",
            f"Of those it calls {name}, those that are",
            counts.caught,
            counts.false_alarms,
        ),
    ):
        cells = ["not defined: there are no such rows", ""]
        if part + rest:
            share, low, high = map(percent, share_of(part, part + rest))
            cells = [f"**{share}** ({part:,} of {part + rest:,})", f"{low} to {high}"]
        lines.append([f"**{rate}.** {meaning}", *cells])
    auc = f"**{area:.3f}**" if not math.isnan(area) else "not defined: it needs both classes"
    lines.append(["**AUC.** How often it ranks a pair of each kind rightly", auc, ""])
    return table(["On the test rows", "Rate", "95% interval"], lines)


def by_prevalence(run: Run) -> str:
    counts = screening.test_counts(run)
    values = [percent(counts.predictive_value_at(share)) for share in PREVALENCES]
    shares = [f"1 in {1 / share:,.0f}" for share in PREVALENCES]
    return table(["If the class were", *shares], [["its predictive value would be", *values]])
