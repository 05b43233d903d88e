"""SVG and PDF, which matplotlib draws without pixels. Neither carries a date, so reruns match."""

import re
from collections.abc import Callable
from pathlib import Path

from gdanim.export.clip import Clip
from gdanim.export.formats import Format
from gdanim.story.timeline import Timeline


def _one_line(text: str) -> str:
    """Without the characters that XML forbids."""
    return re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", text)


def draw_svg(clip: Clip, draft: Path, tick: Callable[[], None]) -> None:
    scene = clip.scene
    metadata = {"Title": _one_line(scene.title), "Description": _one_line(scene.alt_text), "Date": None}
    with scene.styled():
        scene.update(clip.timeline[-1])
        scene.figure.savefig(draft, format="svg", metadata=metadata)
    tick()


def draw_pdf(clip: Clip, draft: Path, tick: Callable[[], None]) -> None:
    from gdanim.export.pdf import draw_pages  # loads matplotlib

    scene = clip.scene
    metadata = {"Title": _one_line(scene.title), "Subject": _one_line(scene.alt_text), "CreationDate": None}
    draw_pages(clip, draft, tick, metadata)


SVG = Format("image", draw=draw_svg)
PDF = Format("slides", draw=draw_pdf, retime=Timeline.as_pages)
