"""SVG and PDF, which matplotlib draws without pixels. Neither carries a date, so reruns match."""

from collections.abc import Callable
from pathlib import Path

from gdanim.export.clip import Clip
from gdanim.export.formats import Format
from gdanim.export.retiming import a_page_per_beat
from gdanim.export.text import one_line


def draw_svg(clip: Clip, draft: Path, tick: Callable[[], None]) -> None:
    scene = clip.scene
    metadata = {"Title": one_line(scene.title), "Description": one_line(scene.alt_text), "Date": None}
    with scene.styled():
        scene.update(clip.timeline[-1])
        scene.figure.savefig(draft, format="svg", metadata=metadata)
    tick()


def draw_pdf(clip: Clip, draft: Path, tick: Callable[[], None]) -> None:
    from gdanim.export.pdf import draw_pages  # loads matplotlib

    scene = clip.scene
    metadata = {"Title": one_line(scene.title), "Subject": one_line(scene.alt_text), "CreationDate": None}
    draw_pages(clip, draft, tick, metadata)


SVG = Format("image", draw=draw_svg)
PDF = Format("slides", draw=draw_pdf, retime=a_page_per_beat)
