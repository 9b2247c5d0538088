"""Opens pages under AppTest, and reads their graph and charts back."""

import json
import re

import pyarrow as pa
import pytest
from streamlit.testing.v1 import AppTest

import fnn
from fnn.lab.runs.names import link_id
from fnn.ui.course import START_PAGE
from fnn.ui.session import KEY
from tests.support.courses import RELEASED, pages_of


def visit(page, app=None, course=None, **link):
    course = course or (app.course if app else RELEASED)
    app = app or AppTest.from_file(str(course / START_PAGE), default_timeout=120)
    app.course = course
    app.switch_page(str(pages_of(course)[page].relative_to(course)))
    app.query_params = {name: str(value) for name, value in link.items()}
    return ran(app)


def lone_page(body):
    source = f"from fnn.ui import lesson\nlesson.start('T')\n{body}"
    return AppTest.from_string(source, default_timeout=120).run()


def session(app):
    return app.session_state[KEY]


def ran(widget_or_app):
    app = widget_or_app.run()
    assert not app.exception, app.exception[0].stack_trace
    assert not session(app).page.mistake
    return app


def named(widgets, label, nth=0):
    return [widget for widget in widgets if widget.label == label][nth]


def press(app, label, nth=0):
    return ran(named(app.button, label, nth).click())


def choose(widgets, label, value):
    return ran(named(widgets, label).set_value(value))


def page_work(app):
    return session(app).page.work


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


def errors(app, name="errors"):
    """The error curves: a column for each split, by epoch."""
    return data(app, name).pivot(index="x", columns="split", values="y")


def data(app, name):
    return datasets(app, name)[0]


def specs(app):
    return [json.loads(chart.proto.spec) for chart in app.get("vega_lite_chart")]


def epoch(app):
    return int(re.search(r"id=fnn-epoch>(\d+)<", "".join(part.value for part in app.html))[1])


def text(app):
    kinds = (app.markdown, app.info, app.warning, app.error, app.success, app.caption)
    return "\n".join(element.value for kind in kinds for element in kind).replace("\u2060", "")


def assert_step_and_reset_show(app):
    """In the graph and the curves."""
    before = weights(app)
    run = page_work(press(app, "Step")).run
    assert epoch(app) == 1
    assert weights(app) != before
    expected = {link_id(link): run.network.weight(link) for link in run.network.links}
    assert weights(app) == pytest.approx(expected, abs=5.1e-5)
    curves = errors(app)
    assert curves.index.tolist() == [0, 1]
    assert curves.Training[1] == fnn.mean_squared_error(run.network, run.problem.training)
    if run.problem.has_test_rows:
        assert curves.Test[1] == fnn.mean_squared_error(run.network, run.problem.test)

    press(app, "Same weights again")
    assert (epoch(app), weights(app)) == (0, before)
    press(app, "Reset")
    assert epoch(app) == 0
    assert page_work(app).run.settings.seed != run.settings.seed
