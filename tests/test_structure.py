"""Constraints on the package as a whole."""

import ast
import re
import subprocess
import sys

import pytest

import pcalab as lab
from pcalab.locations import PACKAGE_DIRECTORY

LAYERS = [
    *["cli", "book", "course", "grading", "exercises", "widgets", "scenes", "template", "plots"],
    *["datasets", "stats", "io", "validation", "toc", "errors", "locations"],
]
ROOT_DIRECTORY = PACKAGE_DIRECTORY.parent
DOC_PATHS = [*sorted(ROOT_DIRECTORY.glob("*.md")), *sorted(ROOT_DIRECTORY.glob("docs/*.md"))]
PUBLIC_NAMES = [
    (module, name)
    for module in (lab, lab.datasets, lab.plots, lab.widgets)
    for name in module.__all__
    if name not in LAYERS
]


def iterate_imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def list_loaded_modules(script):
    """Run `script` in a new interpreter, and return the names in its `sys.modules`."""
    command = [sys.executable, "-c", f"{script}\nimport sys; print(*sys.modules)"]
    return set(subprocess.check_output(command, text=True).split())


@pytest.mark.parametrize("layer", LAYERS)
def test_layer_imports_only_from_lower_layers(layer):
    layer_index = LAYERS.index(layer)
    allowed_prefixes = tuple(f"pcalab.{name}" for name in LAYERS[layer_index:])
    forbidden_prefixes = ("sklearn",)
    forbidden_prefixes += ("ipywidgets", "anywidget") * (layer_index > LAYERS.index("widgets"))
    forbidden_prefixes += ("matplotlib", "seaborn") * (layer_index > LAYERS.index("plots"))
    paths = [*(PACKAGE_DIRECTORY / layer).rglob("*.py"), *PACKAGE_DIRECTORY.glob(f"{layer}.py")]
    assert paths
    for path in paths:
        for name in iterate_imports(path):
            if name.startswith("pcalab"):
                assert name.startswith(allowed_prefixes), f"{path}: {name}"
            assert not name.startswith(forbidden_prefixes), f"{path}: {name}"


def test_first_plot_and_check_import_no_slow_library():
    script = """
import pcalab as lab
lab.plots.scores(lab.pca(lab.datasets.turtles()))
lab.exercises.best_angle.check(45)
"""
    assert not list_loaded_modules(script) & {"scipy", "seaborn", "rdata"}


def test_first_widget_does_not_import_pandas():
    script = """
import pcalab as lab
from pcalab import exercises
lab.widgets.shadow()._repr_mimebundle_()
"""
    assert "pandas" not in list_loaded_modules(script)


@pytest.mark.parametrize(("module", "name"), PUBLIC_NAMES, ids=[name for _, name in PUBLIC_NAMES])
def test_public_name_has_an_example_and_a_reference_entry(module, name):
    reference_text = (ROOT_DIRECTORY / "docs" / "reference.md").read_text(encoding="utf-8")
    assert ">>>" in getattr(module, name).__doc__
    assert re.search(rf"`(lab\.)?{name}\b", reference_text)


@pytest.mark.parametrize("path", DOC_PATHS, ids=lambda path: path.name)
def test_relative_links_in_docs_resolve(path):
    targets = re.findall(r"\]\((?!http)([^)#]+)", path.read_text(encoding="utf-8"))
    assert not [target for target in targets if not (path.parent / target).exists()]
