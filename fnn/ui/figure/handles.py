"""The controls that sit on the figure: layers and nodes, features, data sets and the threshold."""

from functools import partial

import streamlit as st

from fnn.lab.settings import MAX_LAYERS, spell
from fnn.lab.settings.value_types import LAYER_SIZE
from fnn.lab.work.page_work import PageWork
from fnn.ui.figure import controls
from fnn.ui.parts import part
from fnn.ui.widgets import button, mirror, style
from fnn.views.graph_layout import GraphLayout
from fnn.views.thumbnails import thumbnail


def above_graph(work: PageWork, exposed: tuple[str, ...]) -> None:
    def layout() -> GraphLayout:
        return GraphLayout(work.run, "features" in exposed)

    if "hidden" in exposed:
        part("layer-buttons", lambda: _layer_buttons(work, layout()), lambda: work.run.first)
    if "features" in exposed:
        with st.container(key="for-keyboard"):  # the others click the graph's own boxes
            part("feature-keys", partial(_feature_keys, work), lambda: work.run.problem)


def _layer_buttons(work: PageWork, layout: GraphLayout) -> None:
    def press(label: str, key: str, icon: str, layer: int | None, by: int, is_off: bool) -> None:
        def action() -> None:
            hidden = work.run.settings.hidden
            if layer is None:
                controls.change(work, "hidden", controls.with_layers(hidden, len(hidden) + by))
            else:
                size = hidden[layer] + by
                controls.change(work, "hidden", (*hidden[:layer], size, *hidden[layer + 1 :]))

        help = f"{label}. Training starts again."
        button(label, f"queued-{key}", help, action, icon=f":material/{icon}:", disabled=is_off)

    hidden = work.run.settings.hidden
    middles = [100 * (left + right) / 2 / layout.width for left, right in layout.spans]
    with st.container(key="node-counts"):
        with st.container(key="layer-count", horizontal=True, gap=None):
            st.html("<span>Layers</span>", width="content")
            press("Remove a hidden layer", "fewer-layers", "remove", None, -1, not hidden)
            press("Add a hidden layer", "more-layers", "add", None, 1, len(hidden) == MAX_LAYERS)
        for layer, size in enumerate(hidden):
            with st.container(key=f"node-count-{layer}", horizontal=True, gap=None):
                where, is_full = f"hidden layer {layer + 1}", size == LAYER_SIZE.high
                press(
                    f"Remove a node from {where}", f"fewer-{layer}", "remove", layer, -1, size == 1
                )
                press(f"Add a node to {where}", f"more-{layer}", "add", layer, 1, is_full)
    rules = [f".st-key-node-count-{n} {{ --at: {at:.1f}% }}" for n, at in enumerate(middles[1:-1])]
    each, rest = middles[-1] - middles[-2], 100 - (middles[-1] + middles[-2]) / 2
    style(*rules, f".st-key-node-counts {{ --each: {each:.1f}%; --rest: {rest:.1f}% }}")


def _feature_keys(work: PageWork) -> None:
    if work.run.settings.applies("features"):
        controls.setting(work, "features", "on the graph")


def above_roc(work: PageWork, exposed: tuple[str, ...]) -> None:
    slider = partial(controls.setting, work, "threshold", "on the figure")
    part("threshold-slider", slider, lambda: work.run.settings)


def above_map(work: PageWork, exposed: tuple[str, ...]) -> None:
    def draw() -> None:
        settings = work.run.settings
        names = settings.choices("dataset")

        def picture(name: str) -> str:
            label = spell("dataset", name)
            return f'![{label}]({thumbnail(name)} "{label}")'

        def choose(name: str | None) -> None:
            controls.change(work, "dataset", name or settings.dataset)

        chosen = settings.dataset if settings.dataset in names else None
        field = mirror("dataset-pictures", chosen, choose, given_as="default")
        st.pills(
            "Data set by picture", names, format_func=picture, label_visibility="collapsed", **field
        )

    if "dataset" in exposed:
        with st.container(key="data-sets"):
            part("data-sets-part", draw, lambda: work.run.settings.dataset)
