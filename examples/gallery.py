"""Rebuild the pictures of the README, the gallery and the panels in outputs/: python examples/gallery.py"""

import contextlib
import runpy
from pathlib import Path

from gdanim.cli import cli
from gdanim.jobs.lessons import lesson_names

ROOT = Path(__file__).resolve().parents[1]
# These keep the repository light.
SMALL = ["--size", "704x396", "--fps", "12.5", "--frames", "60", "--max-size", "650KB"]

with contextlib.chdir(ROOT / "outputs"):
    cli(["lesson", "what-is-cost", "-o", "readme.gif"], standalone_mode=False)
    runpy.run_path(str(ROOT / "examples" / "panels.py"))
    for name in lesson_names():
        cli(["lesson", name, "-o", f"{name}.gif", *SMALL], standalone_mode=False)
