"""Opens pages under AppTest, and reads their graph and charts back."""

import json
import re
from pathlib import Path

import pyarrow as pa
from streamlit.testing.v1 import AppTest

from fnn.ui.course import page_files, page_name

START = Path(__file__).parents[2] / "streamlit_app.py"
FILES = {page_name(file): str(file.relative_to(START.parent)) for file in page_files(START)}


def visit(page, app=None, **link):
    app = app or AppTest.from_file(str(START), default_timeout=120)
    app.switch_page(FILES[page])
    app.query_params = {name: str(value) for name, value in link.items()}
    return ran(app)


def ran(widget_or_app):
    app = widget_or_app.run()
    assert not app.exception, app.exception[0].stack_trace
    assert not app.session_state.get("fault")
    return app


def named(widgets, label, nth=0):
    return [widget for widget in widgets if widget.label == label][nth]


def press(app, label, nth=0):
    return ran(named(app.button, label, nth).click())


def choose(widgets, label, value):
    return ran(named(widgets, label).set_value(value))


def bench(app):
    return app.session_state["work"].benches[app.session_state["page"].name]


def dot(app):
    return app.get("graphviz_chart")[0].proto.spec


def weights(app):
    found = re.findall(r'id="((?:link|bias)-[\d-]+)".*tooltip=".*: (-?[\d.]+)"', dot(app))
    return {name: float(value) for name, value in found}


def datasets(app, name):
    return [
        pa.ipc.open_stream(dataset.data.data).read_pandas()
        for chart in app.get("vega_lite_chart")
        for dataset in chart.proto.datasets
        if dataset.name == name
    ]


def data(app, name):
    return datasets(app, name)[0]


def specs(app):
    return [json.loads(chart.proto.spec) for chart in app.get("vega_lite_chart")]


def epoch(app):
    return int(re.search(r"id=fnn-epoch>(\d+)<", "".join(part.value for part in app.html))[1])


def text(app):
    kinds = (app.markdown, app.info, app.warning, app.error, app.success, app.toast, app.caption)
    return "\n".join(element.value for kind in kinds for element in kind)
