"""Rebuild outputs/ and docs/gallery.md: python examples/gallery.py"""

import contextlib
import runpy
from pathlib import Path

from gdanim.cli import cli
from gdanim.jobs.lessons import lesson_names, load_lesson

ROOT = Path(__file__).resolve().parents[1]
OPENING = """# Gallery

Each lesson is a bundled [recipe](recipes.md). `gdanim lesson` lists them. A lesson takes any
[option](options.md#races), `--no-beats` leaves out its [captions and pauses](beats.md), and
`--save-recipe mine.toml` hands it over for editing.
`python examples/gallery.py` rebuilds this page and its pictures.
"""
SMALL = [
    "--size",
    "704x396",
    "--fps",
    "12.5",
    "--frames",
    "60",
    "--max-size",
    "650KB",
]  # for a light repository

page = [OPENING]
with contextlib.chdir(ROOT / "outputs"):
    cli(["lesson", "what-is-cost", "-o", "readme.gif"], standalone_mode=False)
    runpy.run_path(str(ROOT / "examples" / "panels.py"))
    for name in lesson_names():
        cli(["lesson", name, "-o", f"{name}.gif", *SMALL], standalone_mode=False)
        lesson = load_lesson(name)
        page.append(
            f"## {name}\n\n{lesson.about}\n\n    gdanim lesson {name}\n\n"
            f"![{lesson.options['title']}](../outputs/{name}.gif)\n"
        )
(ROOT / "docs" / "gallery.md").write_text("\n".join(page), encoding="utf-8")
