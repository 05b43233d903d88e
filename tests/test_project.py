"""The shape of the code, the examples and the docs."""

import importlib.util
import re
import runpy
from pathlib import Path

import pytest

import gdanim
from gdanim import settings
from gdanim.jobs.lessons import lesson_names

ROOT = Path(__file__).parents[1]


def test_every_public_name_loads():
    assert all(getattr(gdanim, name).__doc__ for name in gdanim.__all__)


# The gallery is the lessons, which have tests of their own.
@pytest.mark.parametrize("name", sorted({path.stem for path in ROOT.glob("examples/*.py")} - {"gallery"}))
def test_examples_run(name, tmp_path, monkeypatch):
    if name.startswith("pytorch") and not importlib.util.find_spec("torch"):
        pytest.skip("PyTorch is not installed")
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    assert any(path.stat().st_size > 10_000 for path in tmp_path.iterdir())


def test_the_docs_cover_every_option_and_lesson_and_their_links_work():
    options, gallery = (
        (ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("options.md", "gallery.md")
    )
    assert [
        name for name in settings.OPTIONS if not re.search(rf"`--(no-)?{name.replace('_', '-')}\b", options)
    ] == []
    assert [name for name in lesson_names() if f"gdanim lesson {name}" not in gallery] == []
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for link in re.findall(
            r"\]\((?!http|#)([^)#]+)", re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text("utf-8"))
        ):
            assert (page.parent / link).exists(), (page.name, link)
    assert sum(path.stat().st_size for path in ROOT.glob("outputs/**/*")) < 15e6
