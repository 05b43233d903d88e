"""The API's keywords, as an editor, a notebook and a type checker see them."""

import ast
import inspect
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import gdanim
from gdanim import settings

ROOT = Path(__file__).parents[1]
RIGHT = """
run = gdanim.fit("RM", "MEDV", data="boston", lr=0.1, scale="none", init=[1, 2], no_intercept=False)
print(run.lr + 1, run.resume(steps=5).theta)
gdanim.landscape("bowl", (1, 2), optimizer=lambda theta, g, lr, state: (theta - lr * g, state), steps=5)
runs = gdanim.race(data="line", l2=[0, 0.1], start="zeros", missing=[-999], schedule=lambda t: 0.1)
gdanim.explore("boston", y="MEDV", theme="dark", decimal=",")
gdanim.animate(runs, panels=["fit", "cost"], size=(800, 450), no_trail=True).save("a.png", at=[0, 5])
"""
WRONG = """
gdanim.fit(data="line", lrr=0.1)
gdanim.fit(data="line", steps="many")
gdanim.fit(data="line", lr=[0.1, 0.2])
gdanim.fit(data="line", scale="xz")
gdanim.landscape("bowl", batch_size=8)
gdanim.replay("h.csv", optimizer="adam")
gdanim.animate(run, theme="drak")
gdanim.animate(run).save("a.gif", lr=0.1)
"""
# These have no part in the keywords' types, and reading them is most of mypy's work.
MYPY_SETTINGS = """
[mypy]
follow_imports = silent
ignore_missing_imports = True
incremental = False
[mypy-matplotlib.*,PIL.*,pptx.*,tornado.*,click.*,imageio.*,charset_normalizer.*,contourpy.*,IPython.*]
follow_imports = skip
follow_imports_for_stubs = True
"""


def test_the_typed_keywords_are_those_that_the_settings_give():
    made = runpy.run_path(str(ROOT / "tools" / "make_keywords.py"))["source"]()
    stored = (ROOT / "gdanim" / "keywords.py").read_text(encoding="utf-8")
    assert ast.dump(ast.parse(stored)) == ast.dump(ast.parse(made)), "Run tools/make_keywords.py"


@pytest.mark.parametrize(
    ("function", "options"),
    [
        (gdanim.fit, settings.TABLE_OPTIONS),
        (gdanim.race, settings.TABLE_OPTIONS),
        (gdanim.landscape, settings.LANDSCAPE_OPTIONS),
        (gdanim.replay, settings.REPLAY_OPTIONS),
        (gdanim.explore, settings.EXPLORE_OPTIONS),
        (gdanim.animate, settings.PICTURE_OPTIONS),
        (gdanim.Animation.save, settings.PICTURE_OPTIONS),
    ],
)
def test_help_lists_each_keyword(function, options):
    assert set(options) <= inspect.signature(function).parameters.keys()


@pytest.mark.slow
def test_a_type_checker_refuses_each_wrong_call_and_no_right_one(tmp_path):
    script = "import gdanim" + RIGHT + WRONG
    (tmp_path / "script.py").write_text(script, encoding="utf-8")
    (tmp_path / "mypy.ini").write_text(MYPY_SETTINGS, encoding="utf-8")
    command = [sys.executable, "-m", "mypy", f"--cache-dir={os.devnull}", "script.py"]
    environment = os.environ | {"MYPYPATH": str(ROOT)}
    result = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300
    )
    refused = {int(line) for line in re.findall(r"script\.py:(\d+): error", result.stdout)}
    assert {script.splitlines()[line - 1] for line in refused} == set(WRONG.strip().splitlines()), (
        result.stdout
    )
