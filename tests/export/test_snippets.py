import os
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest
from export.decoding import AWKWARD, SMALL, elements, needs_latex, pixels_of, redraw
from markdown_it import MarkdownIt
from PIL import Image
from pypdf import PdfReader

import gdanim

NAME = "a_b (50%) [1] #&'"


@pytest.fixture
def awkward(short_run):
    return gdanim.animate(short_run, title=AWKWARD, **SMALL)


@pytest.mark.covering
@pytest.mark.parametrize("embed", ["html", "revealjs"])
@pytest.mark.parametrize(
    ("suffix", "tag", "label"),
    [(".gif", "img", "alt"), (".mp4", "video", "aria-label"), (".html", "iframe", "title")],
)
def test_html_holds_one_element_with_the_users_text_as_text(awkward, embed, suffix, tag, label):
    (output,) = awkward.save(NAME + suffix, embed=embed)
    found = elements(output.snippet)
    assert [name for name, _ in found] == ["section", tag][embed == "html" :]
    attributes = found[-1][1]
    assert attributes[label] == awkward.scene().alt_text and AWKWARD in attributes[label]
    assert unquote(attributes["src"]) == NAME + suffix and "#" not in attributes["src"]
    assert ("poster" in attributes) == (tag == "video")
    assert "{{" not in output.snippet


def test_alt_text_gives_the_runs_own_numbers(short_run, small):
    alt = elements(small.save("a.gif", embed="html")[0].snippet)[0][1]["alt"]
    numbers = [float(number) for number in re.findall(r"\d+(?:\.\d+)?", alt)]
    for fact in (short_run.cost[0], short_run.cost[-1], short_run.steps):
        assert any(number == pytest.approx(fact, abs=0.005) for number in numbers)


@pytest.mark.parametrize("suffix", [".gif", ".mp4"])
def test_markdown_parses_to_one_image_with_the_users_text_as_text(awkward, suffix):
    (output,) = awkward.save(NAME + suffix, embed="markdown")
    tokens = MarkdownIt().parseInline(output.snippet)[0].children
    assert [token.type for token in tokens] == (
        ["image"] if suffix == ".gif" else ["link_open", "image", "link_close"]
    )
    image = tokens[len(tokens) // 2]
    assert {part.type for part in image.children} <= {"text", "text_special"}
    assert "".join(part.content for part in image.children) == awkward.scene().alt_text
    assert os.path.isfile(unquote(image.attrs["src"]))


def test_quarto_gets_a_figure_or_a_raw_block(awkward):
    image, video = awkward.save("a.gif", "a.mp4", embed="quarto")
    quoted = re.fullmatch(r'!\[\]\(a\.gif\)\{fig-alt=("[^"\\{}]*")\}', image.snippet)[1]
    assert elements(f"<img alt={quoted}>")[0][1]["alt"] == awkward.scene().alt_text
    (block,) = MarkdownIt().parse(video.snippet)
    found = dict(elements(block.content))
    assert block.info == "{=html}" and list(found) == ["video", "a", "img"]
    assert (found["a"]["href"], found["img"]["src"]) == ("a.mp4", found["video"]["poster"])


def test_a_poster_shows_the_result_beside_the_video_and_replaces_only_our_own(small):
    os.mkdir("site")
    Image.new("RGB", (4, 4)).save("site/a-mp4-poster.png")
    for _ in range(2):
        (output,) = small.save("site/a.mp4", embed="html")
    assert sorted(os.listdir("site")) == ["a-mp4-poster-2.png", "a-mp4-poster.png", "a.mp4"]
    assert pixels_of("site/a-mp4-poster.png").shape == (4, 4, 3)
    poster = elements(output.snippet)[0][1]["poster"]
    assert (pixels_of(poster) == redraw(small, [-1])[0]).all()
    assert "a-mp4-poster-2.png" in output.notes[0]


def test_a_poster_does_not_take_the_name_of_another_output(small):
    small.save("a.mp4", "a-mp4-poster.png", embed="html")
    assert len(os.listdir()) == 3


def test_latex_holds_no_command_from_the_users_text(awkward):
    for output in awkward.save("50% {#}.pdf", "b.png", embed="latex", title=AWKWARD + "\n\\input{y}^^M"):
        code = re.sub(r"(?m)^%.*\n", "", output.snippet)
        assert "\\input" not in output.snippet and "^^" not in output.snippet
        assert not re.search(r"(?<!\\)[%#]", code)


@needs_latex
def test_the_beamer_lines_compile(awkward):
    names = [f"{NAME}  é.pdf", "\\input{x} $~^/", f"{NAME}.png"]
    *frames, still = (output.snippet for output in awkward.save(*names, embed="latex", frames=3))
    lines = [r"\documentclass{beamer}\usepackage{animate,pgffor}\begin{document}", *frames]
    Path("talk.tex").write_text(
        "\n".join([*lines, r"\begin{frame}", still, r"\end{frame}\end{document}"]), "utf-8"
    )
    for _ in range(2):  # animate finds its pages on the second run
        result = subprocess.run(["pdflatex", "-halt-on-error", "talk"], input=b"", capture_output=True)
        assert result.returncode == 0, result.stdout.decode(errors="replace")[-2000:]
    assert len(PdfReader("talk.pdf").pages) == 2 * (1 + 3) + 1
