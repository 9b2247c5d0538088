"""Imports run one way, and only the pages and fnn.ui know of Streamlit."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = ["core", "data", "lab", "views", "ui", "cli"]


def imports(file):
    """The full names that a file imports, with relative ones spelt out."""
    package = file.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) + 1 - node.level] if node.level else ()
            module = [*start, node.module] if node.module else start
            yield from (".".join([*module, alias.name]) for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_itself_and_those_below(layer):
    allowed = tuple(f"fnn.{lower}." for lower in LAYERS[: LAYERS.index(layer) + 1])
    watched = {"fnn", "pages", "streamlit_app"} | (
        set() if layer in ("ui", "cli") else {"streamlit"}
    )
    files = list((ROOT / "fnn" / layer).rglob("*.py"))
    strays = [
        (file.name, name)
        for file in files
        for name in imports(file)
        if name.split(".")[0] in watched and not f"{name}.".startswith(allowed)
    ]
    assert files
    assert strays == []


def test_importing_fnn_loads_no_streamlit():
    code = "import sys, fnn; print('fnn' in sys.modules, 'streamlit' in sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert printed.split() == ["True", "False"]


def test_the_labs_folders_use_only_those_before_them():
    order = ["settings", "runs", "play", "exercises", "saving", "work"]
    for place, folder in enumerate(order):
        later = tuple(f"fnn.lab.{other}." for other in order[place + 1 :])
        names = [
            name for file in (ROOT / "fnn/lab" / folder).glob("*.py") for name in imports(file)
        ]
        assert names
        assert [name for name in names if name.startswith(later)] == []


def test_streamlits_private_names_and_markup_are_in_four_places():
    private = r"streamlit\.(runtime|testing\.v1\.util)|starlette|data-test|\.st[A-Z]|dataset\.test"
    files = [file for file in (ROOT / "fnn").rglob("*") if file.suffix in (".py", ".js", ".css")]
    found = {
        file.parent.name if file.parent.name == "streamlit_patches" else file.name
        for file in files
        if re.search(private, file.read_text(encoding="utf-8"))
    }
    assert found == {
        "streamlit_internals.py",
        "streamlit_patches",
        "streamlit.js",
        "streamlit.css",
    }
