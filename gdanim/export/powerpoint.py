"""Slides to a .pptx file. python-pptx has no word for autoplay or alt text, so those are set in its XML."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

import pptx
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn

from gdanim.export.clip import Clip
from gdanim.export.text import one_line
from gdanim.words.languages import LANGUAGES

# Lengths are in EMU, of which an inch has 914,400.
WIDESCREEN = (12_192_000, 6_858_000)
SHORTEST_SIDE = 914_400  # that the format allows a slide
LONGEST_PROPERTY = 255  # characters


class Slide(NamedTuple):
    movie: Path
    poster: Path
    seconds: float
    title: str
    alt: str
    notes: str


def write_deck(slides: Sequence[Slide], clip: Clip, draft: Path) -> None:
    """The slides take the picture's shape, and it fills them."""
    deck: Any = pptx.Presentation()
    scale = min(most / side for most, side in zip(WIDESCREEN, clip.settings.size, strict=True))
    width, height = (round(side * scale) for side in clip.settings.size)
    _resize(deck, max(width, SHORTEST_SIDE), max(height, SHORTEST_SIDE))
    box = (deck.slide_width - width) // 2, (deck.slide_height - height) // 2, width, height
    for slide in slides:
        _add(deck, slide, box)
    _list_notes_master(deck)
    _describe(deck, clip)
    _save_undated(deck, draft)


def _resize(deck: Any, width: int, height: int) -> None:
    """With the layouts, so that slides which the lecturer adds fit too."""
    across, down = width / deck.slide_width, height / deck.slide_height
    for page in (deck.slide_master, *deck.slide_layouts):
        for box in page.element.xpath(".//p:sp/p:spPr/a:xfrm"):
            box.x, box.cx = round(box.x * across), round(box.cx * across)
            box.y, box.cy = round(box.y * down), round(box.cy * down)
    deck.slide_width, deck.slide_height = width, height
    deck.element.sldSz.attrib.pop("type", None)  # the template's, which says 4:3


def _add(deck: Any, slide: Slide, box: tuple[int, int, int, int]) -> None:
    page = deck.slides.add_slide(deck.slide_layouts.get_by_name("Title Only"))
    # The title is for the outline and for screen readers. The clip covers it.
    title = page.shapes.title
    title.text = slide.title
    title.left, title.top, title.width, title.height = box
    movie = page.shapes.add_movie(str(slide.movie), *box, str(slide.poster), "video/mp4")
    movie.element.xpath(".//p:cNvPr")[0].set("descr", slide.alt)
    timing = Template(Path(__file__).with_name("autoplay.xml").read_text("utf-8")).substitute(
        shape=movie.shape_id, milliseconds=round(1000 * slide.seconds)
    )
    page.element.replace(page.element.find(qn("p:timing")), parse_xml(timing))
    page.notes_slide.notes_text_frame.text = slide.notes


def _list_notes_master(deck: Any) -> None:
    """python-pptx makes the notes' master, but leaves it out of the presentation's own list."""
    link = deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER)
    listing = f'<p:notesMasterIdLst {nsdecls("p", "r")}><p:notesMasterId r:id="{link}"/></p:notesMasterIdLst>'
    deck.element.sldMasterIdLst.addnext(parse_xml(listing))


def _describe(deck: Any, clip: Clip) -> None:
    """In place of what the template says of itself: its author, dates and thumbnail."""
    properties = deck.core_properties
    del properties._element[:]
    properties.title = one_line(clip.scene.title)[:LONGEST_PROPERTY]
    properties.language = LANGUAGES[clip.scene.words.language].tag
    package, thumbnail = deck.part.package, RELATIONSHIP_TYPE.THUMBNAIL
    package.drop_rel(package.relate_to(package.part_related_by(thumbnail), thumbnail))


def _save_undated(deck: Any, draft: Path) -> None:
    """python-pptx stamps each part with the time, so no two runs would give the same bytes."""
    dated = io.BytesIO()
    deck.save(dated)
    with zipfile.ZipFile(dated) as source, zipfile.ZipFile(draft, "w") as archive:
        for name in source.namelist():
            archive.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
