"""Imports run one way, and every module is held to it."""

import ast
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import gdanim
from gdanim import registries

PACKAGE = Path(gdanim.__file__).parent
# A part may import those before it, and no other. docs/architecture.md has the same list.
ORDER = [
    *("errors", "registries", "files", "arrays", "words", "parsers", "beats", "settings", "style"),
    *("data", "models", "landscapes", "descent", "recording", "sweeps"),
    *("story", "scene", "export"),
    *("keywords", "signatures", "animation", "api", "exploring", "jobs", "studio", "cli"),
    "__main__",
]
ENGINE = ("models", "descent", "sweeps", "story")


def name_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


MODULES = {name_of(path): ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")}


def imports_in(node, with_types=True):
    """Those inside functions too. `with_types` includes those that only a type checker follows."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert not node.level, "imports are absolute"
        names = (f"{node.module}.{alias.name}" for alias in node.names)
        yield from (name if name in MODULES else node.module for name in names)
    elif with_types or not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imports_in(child, with_types)


def part_of(module):
    return module.split(".")[1]


def test_each_part_imports_only_those_before_it():
    assert {part_of(module) for module in MODULES if module != "gdanim"} == set(ORDER)
    against_the_order = [
        (module, imported)
        for module, tree in MODULES.items()
        for imported in imports_in(tree)
        if module != "gdanim"
        and imported.startswith("gdanim.")
        and ORDER.index(part_of(imported)) > ORDER.index(part_of(module))
    ]
    assert against_the_order == []


def test_no_module_reaches_the_public_names_from_inside():
    """That would get round the order. Only the version may be had from there."""
    for module, tree in MODULES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.module == "gdanim":
                assert {alias.name for alias in node.names} <= {*ORDER, "__version__"}, module
            assert not (isinstance(node, ast.Import) and "gdanim" in [each.name for each in node.names]), (
                module
            )


def test_no_modules_import_each_other_in_a_circle():
    graph = {
        module: {name for name in imports_in(tree, with_types=False) if name in MODULES and name != module}
        for module, tree in MODULES.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_the_engine_needs_only_numpy():
    for module, tree in MODULES.items():
        if module != "gdanim" and part_of(module) in ENGINE:
            libraries = {name.split(".")[0] for name in imports_in(tree)}
            assert libraries <= {"gdanim", "numpy", *sys.stdlib_module_names}, module


def test_only_the_pieces_themselves_know_which_they_are():
    """Other code asks what a run, an objective or an optimizer can do, and never tests its type."""
    kinds = {
        "History",
        "Landscape",
        "TableObjective",
        "LinearObjective",
        "LeastSquares",
        "Linear",
        "Logistic",
    }
    kinds |= {type(loss).__name__ for loss in registries.LOSSES.values()} | {"LogLoss"}
    kinds |= {optimizer.__name__ for optimizer in registries.OPTIMIZERS.values()}
    for module, tree in MODULES.items():
        if not module.startswith(("gdanim.models", "gdanim.landscapes")):
            calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
            tests = [call.args[1] for call in calls if ast.unparse(call.func) == "isinstance"]
            assert kinds.isdisjoint(getattr(node, "id", "") for test in tests for node in ast.walk(test)), (
                module
            )


@pytest.mark.parametrize("name", ["OPTIMIZERS", "MODELS", "LOSSES", "PANELS", "FORMATS", "PRESETS"])
def test_every_registered_piece_loads(name):
    assert all(
        piece is not None and not isinstance(piece, str) for piece in getattr(registries, name).values()
    )
