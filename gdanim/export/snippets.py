"""Text to paste into a document. Whatever the user typed stays text in it."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from gdanim.export.clip import Clip
from gdanim.export.player.page import frame_style
from gdanim.export.png import frame_numbers
from gdanim.export.text import in_html, one_line
from gdanim.files import FRAME_PREFIX, STILL_SUFFIXES
from gdanim.registries import FOLDER, FORMATS
from gdanim.words.languages import LANGUAGES

WEB_MEDIA = ("image", "video", "page")
IN_A_DECK = "gdanim-slide"  # in a frame of this name, a player waits for its slide and passes the keys on
# reveal.js announces a slide when it appears, which a player that is still loading does not hear.
_TELL_THE_PLAYER = (
    "this.closest('.reveal section:not(.present)') || this.contentWindow.postMessage('slide:start', '*')"
)


@dataclass(frozen=True)
class Subject:
    """A written file, as a snippet needs to know it."""

    path: Path
    suffix: str
    clip: Clip
    poster: Path | None = None
    at: float | None = None  # the iteration of a still, if one was asked for
    subtitles: Path | None = None

    @property
    def medium(self) -> str:
        return FORMATS[self.suffix].medium

    @property
    def alt(self) -> str:
        scene = self.clip.scene
        still = "" if self.at is None else scene.words.say("alt.still", step=self.at)
        said = [beat.say for beat in scene.beats(self.clip.timeline)] if self.suffix in STILL_SUFFIXES else []
        return one_line(" ".join([scene.alt_text, still, *said]))


def _url(path: Path | None) -> str:
    """A relative path as typed. An absolute one means nothing on the web, so only its name is kept."""
    assert path is not None
    return quote(os.fsencode(path.name if path.is_absolute() else path.as_posix()))


def _track(subject: Subject) -> str:
    """It is not on by default, since the picture shows the same words."""
    if subject.subtitles is None:
        return ""
    language = LANGUAGES[subject.clip.scene.words.language]
    source, label = _url(subject.subtitles), language.folder.title()
    return f'<track kind="subtitles" src="{source}" srclang="{language.tag}" label="{label}">'


def _element(subject: Subject, sizing: str = "", autoplay: str = "autoplay") -> str:
    source, alt = _url(subject.path), in_html(subject.alt)
    width, height = subject.clip.settings.size
    size = sizing or f'width="{width}" height="{height}" style="max-width: 100%; height: auto"'
    if subject.medium == "image":
        return f'<img src="{source}" alt="{alt}" {size}>'
    if subject.medium == "video":
        loop = "" if subject.clip.settings.once else " loop"
        return (
            f'<video src="{source}" poster="{_url(subject.poster)}" aria-label="{alt}" {size}'
            f" {autoplay}{loop} muted playsinline controls>{_track(subject)}</video>"
        )
    size = sizing or f'style="{frame_style(subject.clip)}"'
    return f'<iframe src="{source}" title="{alt}" {size} allowfullscreen></iframe>'


def _in_markdown(text: str) -> str:
    return re.sub(r"[][\\`*_{}<>&!$~^@|#]", r"\\\g<0>", one_line(text))


def _markdown(subject: Subject) -> str:
    alt = _in_markdown(subject.alt)
    if subject.medium == "image":
        return f"![{alt}]({_url(subject.path)})"
    link = f"[![{alt}]({_url(subject.poster)})]({_url(subject.path)})"  # Markdown has no video
    if subject.subtitles:
        link += f"\n[{_in_markdown(subject.subtitles.name)}]({_url(subject.subtitles)})"
    return link


def _quarto(subject: Subject) -> str:
    if subject.medium == "image":
        return f'![]({_url(subject.path)}){{fig-alt="{in_html(subject.alt)}"}}'
    element = _element(subject)
    if subject.poster:
        # Quarto copies the files that links and images name, but not those in a video's attributes.
        alt = in_html(subject.clip.scene.words.say("alt.video"))
        fallback = f'<a href="{_url(subject.path)}"><img src="{_url(subject.poster)}" alt="{alt}"></a>'
        if subject.subtitles:
            fallback += f'<a href="{_url(subject.subtitles)}">WebVTT</a>'
        element = element.replace("</video>", f"{fallback}</video>")
    return f"```{{=html}}\n{element}\n```"


def _revealjs(subject: Subject) -> str:
    sizing = 'class="r-stretch"'
    if subject.medium == "page":
        sizing += f' style="border: 0" name="{IN_A_DECK}" onload="{_TELL_THE_PLAYER}"'
    element = _element(subject, sizing, autoplay="data-autoplay")
    return f"<section>\n  {element}\n</section>"


_TEX_TEXT = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"} | {
    character: "\\" + character for character in "#$%&_{}"
}
# The LaTeX kernel's names for these as plain characters, which are safe inside a frame's argument.
_TEX_FILE = {
    character: rf"\csname c_{name}_str\endcsname "
    for character, name in {
        "\\": "backslash",
        "%": "percent",
        "#": "hash",
        "{": "left_brace",
        "}": "right_brace",
        "~": "tilde",
        "^": "circumflex",
        "&": "ampersand",
        "$": "dollar",
    }.items()
}
# No file name with one of these can be given to TeX.
BEYOND_TEX = re.compile(r'["\x00-\x1f\x7f\ud800-\udfff]')


def _tex_file(path: Path) -> str:
    # "./" keeps TeX from searching its own folders, and from taking a leading "|" for a command.
    name = path.as_posix() if path.is_absolute() else "./" + path.as_posix()
    name = name.translate(str.maketrans(_TEX_FILE))
    return re.sub("(?<= ) ", r"\\space ", name)  # TeX skips a space after a command or another space


_FIT = r"width=\linewidth,height=0.8\textheight,keepaspectratio"


def _tex_text(text: str) -> str:
    return one_line(text).translate(str.maketrans(_TEX_TEXT))


def _graphic(path: str, *options: str) -> str:
    return rf"\includegraphics[{','.join(options)}]{{{path}}}"


def _page_numbers(subject: Subject) -> list[str]:
    count = len(subject.clip.timeline)
    return frame_numbers(count) if subject.suffix == FOLDER else [str(page + 1) for page in range(count)]


def _page(subject: Subject, number: str, *options: str) -> str:
    """`number` is a page's, or a macro that holds one."""
    if subject.suffix == FOLDER:
        return _graphic(f"{_tex_file(subject.path / FRAME_PREFIX)}{number}.png", _FIT, *options)
    return _graphic(_tex_file(subject.path), f"page={number}", _FIT, *options)


def _playing(subject: Subject) -> list[str]:
    timeline, numbers = subject.clip.timeline, _page_numbers(subject)
    options = f"autoplay,{'' if subject.clip.settings.once else 'loop,'}controls,poster=last"
    if timeline.pauses.any() and subject.suffix != FOLDER:
        return _playing_with_pauses(subject, options)
    if subject.suffix == FOLDER:
        frames = f"{{{_tex_file(subject.path / FRAME_PREFIX)}}}{{{numbers[0]}}}{{{numbers[-1]}}}"
    else:
        frames = f"{{{_tex_file(subject.path.with_suffix(''))}}}{{0}}{{{len(numbers) - 1}}}"
    return [rf"\animategraphics[{options},{_FIT}]{{{timeline.fps:g}}}{frames}"]


def _playing_with_pauses(subject: Subject, options: str) -> list[str]:
    """A beat is one page, which is played at a rate of its own."""
    lines: list[str] = []
    first = 1
    for seconds, frames in groupby(frame.duration for frame in subject.clip.timeline):
        rate, count = f"{1 / seconds:.5f}".rstrip("0").rstrip("."), len(list(frames))
        start = rf"  \newframe[{rate}]" if lines else rf"\begin{{animateinline}}[{options}]{{{rate}}}"
        page = _page(subject, r"\iPage")
        lines.append(rf"{start}\multiframe{{{count}}}{{iPage={first}+1}}{{{page}}}")
        first += count
    return [*lines, r"\end{animateinline}"]


def _stepping(subject: Subject) -> list[str]:
    """An overlay for each beat or, with no beats, for each picture."""
    timeline, numbers = subject.clip.timeline, _page_numbers(subject)
    if not timeline.stops:
        listed = ",".join(numbers) if subject.suffix == FOLDER else f"1,...,{len(numbers)}"
        page = _page(subject, r"\n")
        return [rf"\foreach \n in {{{listed}}}{{\only<+>{{{page}}}}}"]
    lines: list[str] = []
    for stop, beat in zip(timeline.stops, subject.clip.scene.beats(timeline), strict=True):
        page = _page(subject, numbers[stop.held], f"alt={{{_tex_text(beat.say or subject.alt)}}}")
        lines.append(rf"\only<{len(lines) + 1}>{{{page}}}%")
    return lines


def _beamer_frame(lines: list[str]) -> list[str]:
    return [r"\begin{frame}\centering", *(f"  {line}" for line in lines), r"\end{frame}"]


def _latex(subject: Subject) -> str:
    alt = _tex_text(subject.alt)
    if subject.medium == "image":
        return _graphic(_tex_file(subject.path), _FIT, f"alt={{{alt}}}")
    steps = "beats" if subject.clip.timeline.stops else "pictures"
    return "\n".join(
        [
            f"% {alt}",
            r"% In the preamble: \usepackage{animate,pgffor}",
            "% This frame plays in Acrobat Reader, and shows the result in other viewers.",
            *_beamer_frame(_playing(subject)),
            f"% This one steps through the {steps} in any viewer.",
            *_beamer_frame(_stepping(subject)),
        ]
    )


@dataclass(frozen=True)
class Embed:
    write: Callable[[Subject], str]
    suffixes: tuple[str, ...]  # the formats that it takes, best first
    poster_for: tuple[str, ...] = ()  # the media that it shows by a poster


_WEB = tuple(suffix for suffix, format in FORMATS.items() if format.medium in WEB_MEDIA)
PLACES = {
    "html": Embed(_element, (".mp4", *_WEB), ("video",)),
    "markdown": Embed(_markdown, (".gif", *_WEB), ("video", "page")),
    "quarto": Embed(_quarto, (".gif", *_WEB), ("video",)),
    "revealjs": Embed(_revealjs, (".mp4", *_WEB), ("video",)),
    "latex": Embed(_latex, (".pdf", FOLDER, ".png")),
}
EMBEDS = tuple(PLACES)
