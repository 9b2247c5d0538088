"""The confusion table for the rarest class, and the rates that follow from it."""

import altair as alt
import numpy as np

from fnn.data.spelling import percent
from fnn.lab.runs import screening
from fnn.views.charts import BARE, Scale, heading_layer, over
from fnn.views.marks import Columns, Mark, Texts
from fnn.views.scene import Scene
from fnn.views.text import shorten
from fnn.views.view import ChartView

ACROSS, DOWN = np.array([0.36, 0.58, 0.36, 0.58]), np.array([0.6, 0.6, 0.2, 0.2])
KINDS = ("caught", "missed", "false alarms", "cleared")


def layers() -> list[alt.Chart]:
    words = {"x": "x:Q", "y": "y:Q", "text": "text:N"}
    return [
        over("cells")
        .mark_rect(cornerRadius=5, opacity=0.2)
        .encode(alt.Color("colour:N", scale=None), x="x:Q", x2="x2:Q", y="y:Q", y2="y2:Q"),
        over("count_labels").mark_text(fontSize=19, fontWeight=600, dy=-7).encode(**words),
        over("name_labels").mark_text(fontSize=13).encode(**words),
        over("rate_labels").mark_text(fontSize=14, align="right").encode(**words),
        heading_layer(),
    ]


def scales(scene: Scene) -> tuple[Scale, Scale]:
    return BARE, BARE


def marks(scene: Scene) -> list[Mark]:
    _, rows = screening.choosing_rows(scene.run)
    found = [screening.counts(scene.run, rows, outputs) for outputs in scene.choosing_outputs]
    rates = [
        [
            f"Sensitivity {percent(each.sensitivity)}",
            f"Specificity {percent(each.specificity)}",
            f"Predictive value {percent(each.predictive_value)}",
        ]
        for each in found
    ]
    return [
        Texts(
            "count_labels",
            [[f"{n:,}" for n in each] for each in found],
            looks={"x": ACROSS - 0.07, "y": DOWN},
        ),
        Texts("rate_labels", rates, looks={"x": [1.0] * 3, "y": [0.66, 0.4, 0.14]}),
    ]


def fixed(scene: Scene) -> dict[str, Columns]:
    problem, x = scene.run.problem, ACROSS - 0.07
    rare = shorten(problem.rarest_name, 11)
    which, _ = screening.choosing_rows(scene.run)
    names = [*KINDS, f"Says {rare}", "Says not", rare[:1].upper() + rare[1:], "Not"]
    return {
        "cells": {
            "x": x - 0.105,
            "x2": x + 0.105,
            "y": DOWN - 0.19,
            "y2": DOWN + 0.19,
            "colour": ["#2b9348", "#e5484d", "#e5484d", "#2b9348"],
        },
        "name_labels": {
            "text": names,
            "x": [*x, x[0], x[1], 0.09, 0.09],
            "y": [*(DOWN - 0.1), 0.88, 0.88, DOWN[0], DOWN[2]],
        },
        "heading": {
            "text": [f"The {which} rows, at a threshold of {scene.run.settings.threshold:g}"]
        },
    }


VIEW = ChartView(
    "Rows caught, missed, falsely flagged and cleared, with their rates",
    layers,
    scales,
    marks,
    fixed,
    (470, 112),
    fixed_follows_run=False,
    follows_selection=False,
)
