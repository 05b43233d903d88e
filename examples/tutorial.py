"""Draw the tutorial's pictures from its own commands: python examples/tutorial.py [FOLDER]

Each picture is drawn by the last `gdanim render` above it, at a smaller size. They go to outputs/ by default.
"""

import contextlib
import re
import shlex
import sys
import tempfile
from pathlib import Path

from gdanim.cli import cli

ROOT = Path(__file__).resolve().parents[1]
SMALL = {
    ".png": ["--size", "880x495"],
    ".gif": ["--size", "704x396", "--fps", "12.5", "--max-size", "650KB"],
}


def draw_pictures(folder):
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        Path("houses.csv").write_text(re.search(r"(?s)```csv\n(.*?)```", page)[1], encoding="utf-8")
        for link in re.finditer(r"outputs/(tutorial-[\w.-]+)", page):
            command = re.findall(r"(?m)^gdanim (render.*)", page[: link.start()])[-1]
            words = shlex.split(re.sub(r" -o \S+", "", command))
            picture = folder / link[1]
            cli([*words, "-o", str(picture), *SMALL[picture.suffix]], standalone_mode=False)


if __name__ == "__main__":
    draw_pictures(Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT / "outputs")
