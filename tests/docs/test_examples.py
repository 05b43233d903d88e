"""Every command and snippet in the README and the docs, run as a reader would run it."""

import doctest
import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from manual import FILES, PAGES, ROOT, examples_in
from PIL import Image
from support import run_cli

TUTORIAL = ROOT / "docs" / "tutorial.md"
# What is not run, by a pattern for its start, and why.
NOT_RUN = {
    r"(python3|py) -m venv |\S+pip install ": "Installing needs a package index. CI runs these steps.",
    r"(source )?\S+activate$": "It changes the reader's shell.",
    r"\S*pytest\b|bash \.ci/run$": "It would run these tests again.",
    r"\[Console\]": "It is a setting of Windows PowerShell.",
    r"python benchmarks/": "Benchmarks take minutes.",
    r"python tools/make_\w+\.py$": "It writes to the checkout. Other tests compare what it would write.",
    r"python examples/tutorial\.py$": "It writes to the checkout. A test below gives it another folder.",
    r"python examples/gallery\.py$": "It draws every lesson in full. The gallery's page runs them too.",
    r"table or formula ──>": "It is a diagram.",
}


def examples_to_run(page):
    for example in examples_in(page):
        names_timed_work = page.name == "performance.md" and example.kind == "inline"
        if not names_timed_work and not any(re.match(pattern, example.text) for pattern in NOT_RUN):
            yield example


def start_and_stop_the_studio(words):
    command = [sys.executable, "-m", "gdanim", *words, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as studio:
        try:
            assert studio.stdout.readline().startswith("http://127.0.0.1:")
        finally:
            studio.terminate()


def run_command(line, status=0):
    """Returns what a terminal would show."""
    program, _, arguments = line.partition(" ")
    assert re.split(r"[/\\]", program)[-1] == "gdanim", f"Add this to NOT_RUN, with a reason: {line}"
    words = shlex.split(arguments, comments=True)
    if words[0] == "studio":
        return start_and_stop_the_studio(words)
    result = run_cli(*words, status=status)
    for path in re.findall(r"(?m)^Wrote (\S+) \(", result.stdout):
        assert os.path.getsize(path) > 0
    return result.output


def run_example(example, namespace):
    match example.kind:
        case "sh" | "inline":
            run_command(example.text)
        case "console":
            command, _, quoted = example.text.removeprefix("$ ").partition("\n")
            assert run_command(command, status=2 if quoted.startswith("Error:") else 0) == quoted
        case "python":
            exec(example.text, namespace)
        case "pycon":
            session = doctest.DocTestParser().get_doctest(example.text, namespace, "example", None, 0)
            failed, attempted = doctest.DocTestRunner().run(session)
            assert attempted and not failed
        case kind if kind in FILES:
            Path(example.file).write_text(example.text, encoding="utf-8")
        case kind:
            pytest.fail(f"No test runs a block of {kind}.")


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """It holds what the pages expect a reader to have: the tutorial's table, and a logo."""
    monkeypatch.chdir(tmp_path)
    run_example(next(example for example in examples_in(TUTORIAL) if example.file == "houses.csv"), {})
    Path("art").mkdir()
    Image.new("RGB", (40, 40), "navy").save("art/crest.png")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.slow
def test_a_pages_examples_run_and_print_what_it_quotes(page, readers_folder, cheap_clips):
    examples = list(examples_to_run(page))
    namespace = {"__name__": "__main__"}
    for index, example in enumerate(examples):
        print(example.text)  # so that a failure shows how far the page got
        run_example(example, namespace)
        if example.file:
            assert any(example.file in later.text for later in examples[index + 1 :]), "Nothing uses it."


@pytest.mark.parametrize("pattern", NOT_RUN)
def test_each_exception_is_still_needed(pattern):
    assert any(re.match(pattern, example.text) for page in PAGES for example in examples_in(page))


def test_the_tutorials_script_draws_the_pictures_that_it_shows(tmp_path, cheap_clips):
    runpy.run_path(str(ROOT / "examples" / "tutorial.py"))["draw_pictures"](tmp_path)
    drawn = {path.name for path in tmp_path.iterdir()}
    assert drawn and drawn == {path.name for path in ROOT.glob("outputs/tutorial-*")}
