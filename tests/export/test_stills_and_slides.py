import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from export.decoding import AWKWARD, SMALL, pixels_of, redraw
from PIL import Image
from pypdf import PdfReader
from support import cli_json, refusal

import gdanim


def test_a_still_is_the_result_with_its_trail_unless_told_otherwise(short_run, small):
    small.save("trail.png")
    small.save("plain.png", trail=False)
    assert (pixels_of("trail.png") == redraw(gdanim.animate(short_run, trail=True, **SMALL), [-1])[0]).all()
    assert (pixels_of("plain.png") == redraw(small, [-1])[0]).all()
    assert (pixels_of("trail.png") != pixels_of("plain.png")).any()


def test_a_still_shows_the_iteration_asked_for(run):
    animation = gdanim.animate(run, size=(480, 270), every=1, trail=False)
    animation.save("a.png", at=7)
    assert (pixels_of("a.png") == redraw(animation, [7])[0]).all()
    with pytest.raises(gdanim.InputError, match=f"--at must be an iteration from 0 to {run.steps}"):
        animation.save("b.png", at=run.steps + 1)
    assert os.listdir() == ["a.png"]


def test_several_iterations_give_a_still_each_under_names_that_sort(run):
    animation = gdanim.animate(run, size=(480, 270), every=1, trail=False)
    outputs = animation.save("s.png", "s.SVG", at=[12, 0, 5], embed="html")
    assert [str(output.path) for output in outputs] == [
        f"s-at-{number}.{suffix}" for suffix in ("png", "SVG") for number in ("12", "00", "05")
    ]
    stills = sorted(Path().glob("*.png"))
    assert np.array_equal([pixels_of(still) for still in stills], redraw(animation, [0, 5, 12]))
    assert len({svg.read_bytes() for svg in Path().glob("*.SVG")}) == 3 and len(os.listdir()) == 6
    assert 'src="s-at-05.png"' in outputs[2].snippet and "shows iteration 5." in outputs[2].snippet


def test_the_command_line_reports_each_still_and_leaves_a_clip_its_name():
    stills = ["--at", 0, "--at", 1, "--at", 5, "-o", "s.png"]
    outputs = cli_json("render", *stills, "-o", "a.gif", "--frames", 2, "--size", "320x180")["outputs"]
    assert [output["path"] for output in outputs] == ["s-at-0.png", "s-at-1.png", "s-at-5.png", "a.gif"]
    assert "twice" in refusal("render", *stills, "-o", "./s.png")


def test_one_iteration_out_of_range_writes_no_still(small):
    with pytest.raises(gdanim.InputError, match="not 99,999"):
        small.save("s.png", at=[0, 99_999])
    assert not os.listdir()


def test_a_name_that_latex_cannot_open_gets_no_lines(small):
    with pytest.raises(gdanim.InputError, match="LaTeX cannot open"):
        small.save('5" nails.pdf', embed="latex")
    if os.name != "nt":  # which allows no such name
        assert small.save('5" nails.pdf', frames=2)[0].snippet is None


def test_an_svg_is_well_formed_vector_art_whatever_its_title(small):
    small.save("a.svg", title=AWKWARD + " --> ]]>")
    root = ElementTree.parse("a.svg").getroot()
    assert root.find("{*}title").text == AWKWARD + " --> ]]>"
    assert root.findall(".//{*}path") and not root.findall(".//{*}image") + root.findall(".//{*}script")


def test_a_pdf_has_a_vector_page_for_each_frame(short_run, small):
    (output,) = small.save("a.pdf", title="Heavy penguins")
    pages = PdfReader("a.pdf", strict=True).pages
    assert len(pages) == output.frames == 10
    for page, moment in zip(pages, small.scene().moments, strict=True):
        text = "".join(page.extract_text().split())
        assert "Heavypenguins" in text and f"J={short_run.cost_at(moment):.3f}" in text
        assert not page.images


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="pdftoppm (poppler) is not on PATH")
@pytest.mark.parametrize("panels", ["fit,cost", "contour,surface,params"])
def test_a_pdf_page_looks_as_matplotlib_would_save_it(run, panels):
    animation = gdanim.animate(run, frames=4, panels=panels, theme="dark", trail=True, residuals=True)
    animation.save("ours.pdf")
    scene = animation.scene()
    with scene.styled():
        scene.update(scene.moments[2])
        scene.figure.savefig("theirs.pdf")
    for name, page in (("ours", "3"), ("theirs", "1")):
        subprocess.run(["pdftoppm", "-r", "60", "-f", page, "-singlefile", f"{name}.pdf", name], check=True)
    assert np.abs(pixels_of("ours.ppm") - pixels_of("theirs.ppm")).max() <= 2


def test_a_folder_holds_each_frame_exactly(small):
    (output,) = small.save("frames/")
    files = sorted(Path("frames").iterdir())
    assert [file.name for file in files] == [f"frame-00{number}.png" for number in range(10)]
    assert np.array_equal([pixels_of(file) for file in files], redraw(small, range(10)))
    assert output.bytes == sum(file.stat().st_size for file in files)
    assert "{./frames/frame-}{000}{009}" in output.snippet


def test_a_folder_loses_our_earlier_frames_and_keeps_the_users_files(small):
    small.save("frames/")
    Path("frames/notes.txt").write_text("mine")
    Image.new("RGB", (4, 4)).save("frames/frame-500.png")
    shutil.copy("frames/frame-003.png", "frames/favourite.png")
    small.save("frames", frames=2)
    kept = {"notes.txt", "frame-500.png", "favourite.png"}
    assert set(os.listdir("frames")) == kept | {"frame-000.png", "frame-001.png"}


@pytest.mark.parametrize(("name", "options"), [("frame-001.png", {}), ("frame-152.png", {"every": 1})])
def test_a_users_picture_under_a_frames_name_is_never_replaced(name, options):
    os.mkdir("frames")
    Image.new("RGB", (4, 4)).save(f"frames/{name}")
    animation = gdanim.animate(gdanim.fit(data="penguins", steps=153), size=(320, 180), **options)
    with pytest.raises(gdanim.OutputError, match="gdanim did not make it"):
        animation.save("frames/")
    assert os.listdir("frames") == [name] and pixels_of(f"frames/{name}").shape == (4, 4, 3)
