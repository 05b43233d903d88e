"""Pieces of HTML that any player is made of."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gdanim.export.text import in_html
from gdanim.words.catalogue import Words

# In a square of 24, for a round pen.
ICONS = {
    "play": "M8 5.5v13l10.5-6.5z",
    "pause": "M7.5 6h2v12h-2zM14.5 6h2v12h-2z",
    "back": "M14.5 6l-6 6 6 6",
    "forward": "M9.5 6l6 6-6 6",
    "previous_beat": "M17 6l-6 6 6 6M7 6v12",
    "next_beat": "M7 6l6 6-6 6M17 6v12",
    "full_screen": "M4.5 9V4.5H9M15 4.5h4.5V9M19.5 15v4.5H15M9 19.5H4.5V15",
}
KEYS = {
    "play": "␣",
    "back": "←",
    "forward": "→",
    "previous_beat": "Page Up",
    "next_beat": "Page Down",
    "full_screen": "F",
}


class Content(NamedTuple):
    """What differs between the page of a clip and that of a sweep."""

    controls: str
    numbers: str
    stops: list[dict[str, Any]]  # for each, its `heading`, and in `runs` the live texts of each row
    overlay: str = ""  # on the picture


def source(name: str) -> str:
    """A file of this folder, without empty lines, at which Markdown would end a pasted player."""
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return "\n".join(filter(None, lines))


def _icon(name: str) -> str:
    return f'<svg class="gd-{name}" viewBox="0 0 24 24" aria-hidden="true"><path d="{ICONS[name]}"/></svg>'


def button(name: str, words: Words) -> str:
    label = in_html(words.say(f"player.{name}"))
    icons = _icon(name) + (_icon("pause") if name == "play" else "")
    return (
        f'<button type="button" data-does="{name}" title="{label} ({KEYS[name]})">'
        f'{icons}<span class="gd-unseen">{label}</span></button>'
    )


def slider(label: str, count: int, marked: Sequence[int] = ()) -> str:
    """With `count` positions. Those of beats are `marked`."""
    marks = "".join(f'<i style="--at: {place / max(count - 1, 1):.4f}"></i>' for place in marked)
    # Without autocomplete, a browser cannot put back an old position that the picture does not have.
    # With no form of its own, Enter in it would submit one that the player is pasted into.
    return (
        f'<span class="gd-track">{marks}<input type="range" min="0" max="{count - 1}" value="0" '
        f'form="" autocomplete="off" aria-label="{in_html(label)}"></span>'
    )


def live(texts: Sequence[str], kind: str) -> str:
    """An element for the script to fill. It keeps room for its longest text, so that nothing jumps."""
    longest, first = in_html(max(texts, key=len)), in_html(texts[0])
    return f'<span class="gd-live gd-{kind}" data-longest="{longest}"><span>{first}</span></span>'
