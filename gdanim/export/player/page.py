"""The player's HTML, with its styles, script, numbers and video inside it."""

import base64
import json
import math
import re
from string import Template

from gdanim.export.clip import Clip
from gdanim.export.player.fonts import font_faces
from gdanim.export.player.markup import live, source
from gdanim.export.player.of_runs import content_of_runs
from gdanim.export.player.of_sweep import content_of_sweep
from gdanim.export.player.stops import stops_of, stops_of_sweep
from gdanim.export.text import in_html, lines_of
from gdanim.words.languages import LANGUAGES
from gdanim.words.markup import OPEN

SCRIPTS = ("screen.js", "controls.js", "sweep.js", "keys.js", "surroundings.js", "main.js")
WORDS_IN_SCRIPT = ("play", "pause", "no_video", "nearest")
BLURRED_EDGE = 2  # pixels, over which video smears the edge of the captions' band
# In pixels: the width of a phone, and the heights of what a frame must hold there.
NARROW_WIDTH, CONTROLS_HEIGHT, ROW_HEIGHT, CAPTION_HEIGHT = 360, 140, 44, 60
MOST_RUNS_IN_SIGHT = 12  # the rest are scrolled to
TEXT_SHARE = 0.2  # of the picture's height, which the controls and numbers add to a wide frame


def frame_style(clip: Clip) -> str:
    """For an <iframe> with room for every number. The player fits its picture into what is left."""
    width, height = clip.settings.size
    scene = clip.scene
    rows = len(scene.sweep.sliders) if scene.sweep else min(len(scene.run_numbers()), MOST_RUNS_IN_SIGHT)
    text = CONTROLS_HEIGHT + rows * ROW_HEIGHT + CAPTION_HEIGHT * bool(scene.caption_share)
    least = round(NARROW_WIDTH * height / width) + text
    shape = f"{width} / {round(height * (1 + TEXT_SHARE))}"
    return f"width: 100%; aspect-ratio: {shape}; min-height: {least}px; border: 0"


def _height_shown(clip: Clip) -> int:
    """The page's own caption takes the place of the picture's, unless that has typeset maths."""
    scene, height = clip.scene, clip.settings.size[1]
    if not scene.caption_share or any(OPEN in cue.say for cue in scene.script.cues):
        return height
    return math.floor(height * (1 - scene.caption_share)) - BLURRED_EDGE


def _variables(clip: Clip) -> str:
    """All that the style sheet needs to know of this player."""
    theme, runs = clip.scene.theme, clip.scene.run_numbers()
    variables = {
        "--width": clip.settings.size[0],
        "--height": _height_shown(clip),
        **{f"--{name}": getattr(theme, name) for name in ("paper", "ink", "muted", "rule", "grid")},
        "--accent": runs[0].colour if len(runs) == 1 else theme.ink,
        "color-scheme": "dark" if clip.settings.theme == "dark" else "light",
    }
    return "; ".join(f"{name}: {value}" for name, value in variables.items())


def _as_json(data: object) -> str:
    """No text in it can end its element with "<", or start a site generator's tag, such as "{{"."""
    text = json.dumps(data, separators=(",", ":"))
    return re.sub("<|(?<={)[{%#]", lambda match: f"\\u{ord(match[0]):04x}", text)


def page_for(clip: Clip, video: bytes, poster: bytes) -> str:
    scene, words = clip.scene, clip.scene.words
    stops = stops_of_sweep(clip) if scene.sweep else stops_of(clip)
    content = content_of_sweep(scene.sweep, stops) if scene.sweep else content_of_runs(clip, stops)
    captions = ["\n".join(lines_of(stop.say)) for stop in stops]
    data = {
        "fps": clip.timeline.fps,
        # A sweep has no frames to spare, so it is played slowly enough to last as long as its clip.
        "speed": min(1, clip.timeline.seconds / scene.timeline.motion_seconds) if scene.sweep else 1,
        "loops": not clip.settings.once,
        "stops": [
            {"from": stop.start, "frame": stop.tick, "beat": stop.is_beat, "say": caption, **own}
            for stop, caption, own in zip(stops, captions, content.stops, strict=True)
        ],
        "words": {name: words.say(f"player.{name}") for name in WORDS_IN_SCRIPT},
    }
    letters = json.dumps(data, ensure_ascii=False) + content.controls + content.numbers
    return Template(source("page.html")).substitute(
        language=LANGUAGES[words.language].tag,
        title=in_html(scene.title or words.say("title.plain")),
        alt=in_html(scene.alt_text),
        frame_style=frame_style(clip),
        paper=scene.theme.paper,
        variables=_variables(clip),
        width=clip.settings.size[0],
        height=clip.settings.size[1],
        overlay=content.overlay,
        controls=content.controls,
        heading=in_html(content.stops[0]["heading"]),
        caption=live(captions, "say") if any(captions) else "",
        numbers=content.numbers,
        styles=f"{font_faces(letters, words.language)}\n{source('player.css')}",
        script="\n".join(map(source, SCRIPTS)),
        poster=base64.b64encode(poster).decode(),
        video=base64.b64encode(video).decode(),
        data=_as_json(data),
    )
