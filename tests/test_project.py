"""The shape of the code, and the examples."""

import importlib.util
import runpy
from pathlib import Path

import pytest

import gdanim
from gdanim.settings import PictureSettings

ROOT = Path(__file__).parents[1]
FOR_THE_DOCS = {"gallery", "tutorial"}  # these write to outputs/, and tests/docs/ runs their commands
FRAMES = 8


@pytest.fixture
def short_clips(monkeypatch):
    """Whatever an example asks for, its clip goes from the first step to the last in a few frames."""
    check = PictureSettings.__post_init__

    def shorten(picture):
        check(picture)
        object.__setattr__(picture, "frames", FRAMES)
        object.__setattr__(picture, "every", None)

    monkeypatch.setattr(PictureSettings, "__post_init__", shorten)


def test_every_public_name_loads():
    assert all(getattr(gdanim, name).__doc__ for name in gdanim.__all__)


@pytest.mark.parametrize("name", sorted({path.stem for path in ROOT.glob("examples/*.py")} - FOR_THE_DOCS))
@pytest.mark.slow
def test_examples_run(name, tmp_path, monkeypatch, short_clips):
    if name.startswith("pytorch") and not importlib.util.find_spec("torch"):
        pytest.skip("PyTorch is not installed")
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    assert any(path.stat().st_size > 10_000 for path in tmp_path.iterdir())
