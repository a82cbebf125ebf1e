"""Imports run one way: basics, then files and models, the jobs, figures, report, ui, and the pages."""

import ast
import subprocess
import sys

import pytest

from uwcore import paths

JOBS = {"enhancement", "assessment", "sparse", "ica"}
LAYERS = [{"files", "models"}, JOBS, {"figures"}, {"report"}, {"ui"}, {"cli"}, {"__init__", "__main__"}]
PACKAGE = paths.APP / "uwcore"
MODULES = {path.relative_to(PACKAGE).with_suffix("").parts: path for path in PACKAGE.rglob("*.py")}


def layer(part):
    return next((level for level, names in enumerate(LAYERS, 1) if part in names), 0)


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


EDGES = [(module, name) for module, path in MODULES.items() for name in imports(path)]
INNER = [(module, name[1:]) for module, name in EDGES if name[0] == "uwcore"]


def test_no_module_imports_from_a_layer_above_it():
    assert INNER
    assert [(module, name) for module, name in INNER if layer(name[0]) > layer(module[0])] == []


def test_no_job_imports_another_nor_do_its_figures_and_controls():
    owned = [(module, name) for module, name in INNER if JOBS & set(module[:2])]
    assert [(module, name) for module, name in owned if JOBS & set(name[:2]) - set(module[:2])] == []


@pytest.mark.parametrize(
    ("library", "users"),
    [("streamlit", {"ui", "cli"}), ("plotly", {"figures", "report", "ui"}), ("benchmarks", set())],
)
def test_a_library_stays_in_its_layer(library, users):
    assert {module[0] for module, name in EDGES if name[0] == library} <= users


def test_torch_loads_only_when_a_network_is_used():
    script = (
        "import sys, uwcore; assert 'scipy' not in sys.modules;"
        "from uwcore import *; assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=paths.APP, check=True)
