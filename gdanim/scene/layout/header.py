"""The top of the frame: the title, then the settings and the counter, on one line if they fit."""

from collections.abc import Sequence
from typing import NamedTuple

from gdanim.scene.artists.logo import draw_logo
from gdanim.scene.layout.box import Box
from gdanim.scene.layout.text import DESCENT, LEADING, TextBlock
from gdanim.scene.stage import Stage

TITLE_SIZE, SMALLEST_TITLE, SETTINGS_SIZE = 28.0, 21.0, 20.0
MOST_TITLE_LINES = 3
TITLE_GAP, SETTINGS_GAP = 26.0, 17.0
LOGO_HEIGHT = 34.0


class HeaderContent(NamedTuple):
    title: str
    subtitle: str
    settings: Sequence[str]  # the most important first
    essential: int  # how many of them are worth a second line


def draw_header(stage: Stage, box: Box, content: HeaderContent) -> Box:
    """Returns the room that is left."""
    typesetter, theme, room = stage.typesetter, stage.theme, box
    logo_width = draw_logo(stage, box, LOGO_HEIGHT) if stage.settings.logo else 0.0
    if logo_width:
        room = box._replace(right=box.right - logo_width - SETTINGS_GAP)
    if one_line := _on_one_line(stage, room.width, content):
        title, settings = one_line
        typesetter.place(title, room.left, room.top, theme.ink)
        lower = (title.size - SETTINGS_SIZE) * (LEADING - DESCENT) + title.overhang[
            0
        ]  # so that they share a baseline
        _draw_status(stage, room.below(lower), settings, SETTINGS_SIZE, is_flush_left=False)
        room = _draw_subtitle(stage, room.below(title.height or title.size * LEADING), content.subtitle)
    else:
        title = typesetter.fit(
            content.title, SMALLEST_TITLE + 1, room.width, lines=MOST_TITLE_LINES, bold=True
        )
        typesetter.place(title, room.left, room.top, theme.ink)
        room = box.below(max(title.height, LOGO_HEIGHT * bool(logo_width)))
        room = _draw_subtitle(stage, room, content.subtitle)
        size = typesetter.smallest
        settings = list(content.settings)
        while settings and _status_width(stage, settings, size) > room.width:
            settings.pop()
        _draw_status(stage, room, settings, size, is_flush_left=True)
        room = room.below(size * LEADING)
    return box._replace(top=room.top)


def _draw_subtitle(stage: Stage, box: Box, text: str) -> Box:
    subtitle = stage.typesetter.fit(text, stage.typesetter.smallest, box.width, lines=MOST_TITLE_LINES)
    stage.typesetter.place(subtitle, box.left, box.top, stage.theme.muted)
    return box.below(subtitle.height)


def _on_one_line(
    stage: Stage, width: float, content: HeaderContent
) -> tuple[TextBlock, Sequence[str]] | None:
    """The title, and as many of the settings as leave it legible."""
    if "\n" in content.title:
        return None
    for count in reversed(range(content.essential, len(content.settings) + 1)):
        settings = content.settings[:count]
        room = width - _status_width(stage, settings, SETTINGS_SIZE) - TITLE_GAP
        needed = stage.typesetter.width(content.title, TITLE_SIZE, True)
        size = min(TITLE_SIZE, int(TITLE_SIZE * room / needed)) if needed else TITLE_SIZE
        if room > 0 and size >= SMALLEST_TITLE:
            return stage.typesetter.fit(content.title, size, width, bold=True), settings
    return None


def _status_width(stage: Stage, settings: Sequence[str], size: float) -> float:
    counter = stage.sized(stage.counter, size)
    return counter.width + sum(stage.typesetter.width(each, size) + SETTINGS_GAP for each in settings)


def _draw_status(stage: Stage, box: Box, settings: Sequence[str], size: float, is_flush_left: bool) -> None:
    left = box.left if is_flush_left else box.right - _status_width(stage, settings, size)
    for setting in settings:
        stage.typesetter.place(TextBlock((setting,), size), left, box.top, stage.theme.muted)
        left += stage.typesetter.width(setting, size) + SETTINGS_GAP
    counter = stage.sized(stage.counter, size)
    left = box.right - counter.width if settings else left
    stage.pin(counter, left, box.top, stage.theme.muted, right=box.right)
