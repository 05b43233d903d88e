"""The front page of a site. It has no script, and names nothing outside its own folder."""

import re
from collections.abc import Mapping, Sequence
from html import escape, unescape
from pathlib import Path
from string import Template
from typing import NamedTuple
from urllib.parse import quote

from gdanim.errors import OutputError
from gdanim.words.catalogue import Words
from gdanim.words.languages import LANGUAGES

HEAD_BYTES = 20_000  # of a player, which hold all that is read from it
FEWEST_IN_CONTENTS = 3
FLAG = r"(?<= )--?[a-z][a-z\d-]*"  # which a line must not break at its hyphens


class Figure(NamedTuple):
    shown: str  # the name of its player, or of the film
    downloads: list[str]
    command: str
    about: str


class _Player(NamedTuple):
    """What a player's page says of itself, so that an unchanged one need not be drawn or trained again."""

    language: str
    frame_style: str
    title: str
    variables: str  # its colours, as CSS


def _player_at(path: Path) -> _Player:
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES).decode("ascii")
    pattern = r'(?s)<html lang="(.*?)".*?"frame-style" content="(.*?)".*?<title>(.*?)<.*?style="(--.*?)"'
    if not (found := re.search(pattern, head)):
        raise OutputError(f"{path.name} is from an earlier gdanim. Build again with --force.")
    return _Player(*map(unescape, found.groups()))


def _size_of(path: Path, words: Words) -> str:
    """To two digits, which is as much as a reader wants to know before a download."""
    from gdanim.export.budget import in_units  # loads numpy

    rounded = int(float(f"{path.stat().st_size:.2g}"))
    return in_units(rounded).replace(".", LANGUAGES[words.language].decimal)


def _section(figure: Figure, heading: str, shown: str, words: Words, sources: Mapping[str, Path]) -> str:
    sizes = {name: _size_of(sources[name], words) for name in figure.downloads}
    links = [
        f'<a href="{quote(name)}" download>{escape(name)}</a> <small>{sizes[name]}</small>' for name in sizes
    ]
    about = f"<p>{escape(figure.about)}</p>\n" if figure.about else ""
    command = re.sub(FLAG, r"<span>\g<0></span>", escape(figure.command))
    return f"""<section id="{quote(figure.shown)}">
{heading}{about}{shown}
<ul class="links"><li>{escape(words.say("site.download"))}</li>{"".join(f"<li>{link}</li>" for link in links)}
<li><a href="{quote(figure.shown)}">{escape(words.say("site.open"))}</a></li></ul>
<p><small>{escape(words.say("site.command"))}</small></p>
<pre><code>{command}</code></pre>
</section>"""


def index_page(
    title: str, figures: Sequence[Figure], film: Figure | None, sources: Mapping[str, Path]
) -> str:
    """It takes its language and colours from the first figure."""
    from gdanim.export.player.fonts import font_faces

    players = [_player_at(sources[figure.shown]) for figure in figures]
    words = Words(language=next(code for code, each in LANGUAGES.items() if each.tag == players[0].language))
    shared_about = figures[0].about if len({figure.about for figure in figures}) == 1 else ""
    sections, contents = [], []
    if film:
        video = f'<video src="{quote(film.shown)}" aria-label="{escape(title)}" controls playsinline></video>'
        sections.append(_section(film, "", video, words, sources))
    for number, (figure, player) in enumerate(zip(figures, players, strict=True), start=1):
        name, address = escape(player.title), quote(figure.shown)
        frame = (
            f'<iframe src="{address}" title="{name}" style="{escape(player.frame_style)}" '
            'loading="lazy" allowfullscreen></iframe>'
        )
        heading = f"<h2>{number} <span>{name}</span></h2>\n"
        own = figure._replace(about="") if shared_about else figure
        sections.append(_section(own, heading, frame, words, sources))
        contents.append(f'<li><a href="#{address}">{name}</a></li>')
    body = [f"<h1>{escape(title)}</h1>", *[f"<p>{escape(shared_about)}</p>"] * bool(shared_about)]
    if len(contents) >= FEWEST_IN_CONTENTS:
        body.append(
            f'<nav aria-label="{escape(words.say("site.contents"))}"><ol>{"".join(contents)}</ol></nav>'
        )
    text, here = "\n".join([*body, *sections]), Path(__file__)
    return Template(here.with_name("index.html").read_text("utf-8")).substitute(
        language=players[0].language,
        variables=escape(players[0].variables),
        title=escape(title),
        styles=f"{font_faces(text, words.language)}\n{here.with_name('index.css').read_text('utf-8')}",
        body=text,
    )
