"""The picture that opens a chapter of a film, in its animation's own type, theme and logo."""

from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from gdanim.export.clip import Clip
from gdanim.export.painter import Colours, pack
from gdanim.scene.artists.logo import draw_logo
from gdanim.scene.fonts import typeface_for, usual_typeface
from gdanim.scene.layout.grid import within_margins
from gdanim.scene.layout.header import LOGO_HEIGHT
from gdanim.scene.layout.maths import typed
from gdanim.scene.stage import Stage
from gdanim.scene.styling import styled

# In points.
TITLE_SIZE, SUBTITLE_SIZE = 48.0, 26.0
RULE_LENGTH, RULE_WIDTH, GAP = 72.0, 4.0, 22.0
TEXT_SHARE = 0.8  # of the frame's width
MOST_LINES = 3


def draw_card(clip: Clip, plain_title: str) -> Colours:
    """The title, a rule in the first run's colour, and any subtitle. Maths is typeset, as in the header."""
    settings, theme, words = clip.settings, clip.scene.theme, clip.scene.words
    with styled(theme, usual_typeface()):
        title = typed(words.text(settings.title), "--title") if settings.title else plain_title
        subtitle = typed(words.text(settings.subtitle or ""), "--subtitle")
        typeface = typeface_for([title, subtitle], settings.font, words.language)
    with styled(theme, typeface):
        stage = Stage(settings, theme, words, typeface, zoom=1.0)
        if settings.logo:
            draw_logo(stage, within_margins(stage.page), LOGO_HEIGHT)
        width = TEXT_SHARE * stage.page.width
        heading = stage.typesetter.fit(title, TITLE_SIZE, width, lines=MOST_LINES, bold=True)
        below = stage.typesetter.fit(subtitle, SUBTITLE_SIZE, width, lines=MOST_LINES)
        top = (stage.page.height + heading.height + 2 * GAP + below.height) / 2
        rule_at = top - heading.height - GAP
        left = (stage.page.width - max(map(stage.typesetter.width_of, (heading, below)))) / 2
        stage.typesetter.place(heading, left, top, theme.ink)
        stage.typesetter.place(below, left, rule_at - GAP, theme.muted)
        rule = Line2D([left / 72, (left + RULE_LENGTH) / 72], [rule_at / 72] * 2, solid_capstyle="butt")
        rule.set(color=theme.runs[0], linewidth=RULE_WIDTH, transform=stage.figure.dpi_scale_trans)
        stage.figure.add_artist(rule)
        canvas: Any = stage.figure.canvas
        canvas.draw()
        return pack(np.array(canvas.buffer_rgba()))
