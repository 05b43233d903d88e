"""Text to paste into a document. Whatever the user typed stays text in it."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from gdanim.export.clip import Clip
from gdanim.export.png import frame_numbers
from gdanim.files import FRAME_PREFIX
from gdanim.registries import FOLDER, FORMATS


@dataclass(frozen=True)
class Subject:
    """A written file, as a snippet needs to know it."""

    path: Path
    suffix: str
    clip: Clip
    poster: Path | None = None
    at: int | None = None  # the iteration of a still, if one was asked for

    @property
    def medium(self) -> str:
        return FORMATS[self.suffix].medium

    @property
    def alt(self) -> str:
        scene = self.clip.scene
        still = "" if self.at is None else scene.words.say("alt.still", step=self.at)
        return re.sub(r"[\s\x00-\x1f\x7f\ud800-\udfff]+", " ", f"{scene.alt_text} {still}").strip()


def _url(path: Path | None) -> str:
    """A relative path as typed. An absolute one means nothing on the web, so only its name is kept."""
    assert path is not None
    return quote(os.fsencode(path.name if path.is_absolute() else path.as_posix()))


def _attribute(text: str) -> str:
    # Braces, backticks and the like too, which site generators would act on before a browser sees them.
    return re.sub(r"""[&<>"'`{}\\$]""", lambda match: f"&#{ord(match[0])};", text)


def _element(subject: Subject, sizing: str = "", autoplay: str = "autoplay") -> str:
    source, alt = _url(subject.path), _attribute(subject.alt)
    width, height = subject.clip.settings.size
    size = sizing or f'width="{width}" height="{height}" style="max-width: 100%; height: auto"'
    if subject.medium == "image":
        return f'<img src="{source}" alt="{alt}" {size}>'
    if subject.medium == "video":
        loop = "" if subject.clip.settings.once else " loop"
        return (
            f'<video src="{source}" poster="{_url(subject.poster)}" aria-label="{alt}" {size}'
            f" {autoplay}{loop} muted playsinline controls></video>"
        )
    # The player shrinks its picture to the height that it is given.
    box = f"width: 100%; aspect-ratio: {width} / {round(height * 1.3)}; min-height: 420px; border: 0"
    size = sizing or f'style="{box}"'
    return f'<iframe src="{source}" title="{alt}" {size}></iframe>'


def _markdown(subject: Subject) -> str:
    alt = re.sub(r"[][\\`*_{}<>&!$~^@|#]", r"\\\g<0>", subject.alt)
    if subject.medium == "image":
        return f"![{alt}]({_url(subject.path)})"
    return f"[![{alt}]({_url(subject.poster)})]({_url(subject.path)})"  # Markdown has no video


def _quarto(subject: Subject) -> str:
    if subject.medium == "image":
        return f'![]({_url(subject.path)}){{fig-alt="{_attribute(subject.alt)}"}}'
    element = _element(subject)
    if subject.poster:
        # Quarto copies the files that links and images name, but not those in a video's attributes.
        alt = _attribute(subject.clip.scene.words.say("alt.video"))
        fallback = f'<a href="{_url(subject.path)}"><img src="{_url(subject.poster)}" alt="{alt}"></a>'
        element = element.replace("</video>", f"{fallback}</video>")
    return f"```{{=html}}\n{element}\n```"


def _revealjs(subject: Subject) -> str:
    element = _element(subject, 'class="r-stretch"', autoplay="data-autoplay")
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


def _latex(subject: Subject) -> str:
    fit = r"width=\linewidth,height=0.8\textheight,keepaspectratio"
    alt = subject.alt.translate(str.maketrans(_TEX_TEXT))
    if subject.medium == "image":
        return rf"\includegraphics[{fit},alt={{{alt}}}]{{{_tex_file(subject.path)}}}"
    count = len(subject.clip.timeline)
    if subject.suffix == FOLDER:
        base, numbers = _tex_file(subject.path / FRAME_PREFIX), frame_numbers(count)
        frames = f"{{{base}}}{{{numbers[0]}}}{{{numbers[-1]}}}"
        page = rf"\includegraphics[{fit}]{{{base}\n.png}}"
        listed = ",".join(numbers)
    else:
        frames = f"{{{_tex_file(subject.path.with_suffix(''))}}}{{0}}{{{count - 1}}}"
        page = rf"\includegraphics[page=\n,{fit}]{{{_tex_file(subject.path)}}}"
        listed = f"1,...,{count}"
    loop = "" if subject.clip.settings.once else "loop,"
    fps = subject.clip.timeline.fps
    return "\n".join(
        [
            f"% {alt}",
            r"% In the preamble: \usepackage{animate,pgffor}",
            "% This frame plays in Acrobat Reader, and shows the result in other viewers.",
            r"\begin{frame}\centering",
            rf"  \animategraphics[autoplay,{loop}controls,poster=last,{fit}]{{{fps:g}}}{frames}",
            r"\end{frame}",
            "% This one steps through the pictures in any viewer.",
            r"\begin{frame}\centering",
            rf"  \foreach \n in {{{listed}}}{{\only<+>{{{page}}}}}",
            r"\end{frame}",
        ]
    )


@dataclass(frozen=True)
class Embed:
    write: Callable[[Subject], str]
    suffixes: tuple[str, ...]  # the formats that it takes, best first
    poster_for: tuple[str, ...] = ()  # the media that it shows by a poster


_WEB = tuple(suffix for suffix, format in FORMATS.items() if format.medium != "slides")
PLACES = {
    "html": Embed(_element, (".mp4", *_WEB), ("video",)),
    "markdown": Embed(_markdown, (".gif", *_WEB), ("video", "page")),
    "quarto": Embed(_quarto, (".gif", *_WEB), ("video",)),
    "revealjs": Embed(_revealjs, (".mp4", *_WEB), ("video",)),
    "latex": Embed(_latex, (".pdf", FOLDER, ".png")),
}
EMBEDS = tuple(PLACES)
