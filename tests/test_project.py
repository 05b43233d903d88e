"""The shape of the code, and the examples."""

import importlib.util
import runpy
from pathlib import Path

import pytest

import gdanim

ROOT = Path(__file__).parents[1]
FOR_THE_DOCS = {"gallery", "tutorial"}  # these write to outputs/, and tests/docs/ runs their commands


def test_every_public_name_loads():
    assert all(getattr(gdanim, name).__doc__ for name in gdanim.__all__)


@pytest.mark.parametrize("name", sorted({path.stem for path in ROOT.glob("examples/*.py")} - FOR_THE_DOCS))
def test_examples_run(name, tmp_path, monkeypatch):
    if name.startswith("pytorch") and not importlib.util.find_spec("torch"):
        pytest.skip("PyTorch is not installed")
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    assert any(path.stat().st_size > 10_000 for path in tmp_path.iterdir())
