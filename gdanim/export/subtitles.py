"""WebVTT: a cue for each beat that says something."""

import html
from pathlib import Path

from gdanim.errors import InputError
from gdanim.export.clip import Clip
from gdanim.export.formats import Format
from gdanim.export.text import lines_of
from gdanim.settings import PictureSettings

NOTHING_SAID = (
    'A .vtt file holds captions, and this animation has none. Add --explain, or --caption "8: text".'
)


def check_captioned(settings: PictureSettings) -> None:
    if not (settings.explain or any(lines_of(beat.say) for beat in settings.written_beats)):
        raise InputError(NOTHING_SAID)


def _timestamp(seconds: float) -> str:
    whole_seconds, milliseconds = divmod(round(seconds * 1000), 1000)
    minutes, whole_seconds = divmod(whole_seconds, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{whole_seconds:02}.{milliseconds:03}"


def write_subtitles(clip: Clip, draft: Path) -> None:
    cues = []
    for beat in clip.scene.beats(clip.timeline):
        # An empty line would end the cue. Escaping ">" also keeps "-->" from starting another.
        if text := html.escape("\n".join(lines_of(beat.say)), quote=False):
            cues.append(f"{_timestamp(beat.start)} --> {_timestamp(beat.end)}\n{text}\n")
    if not cues:
        raise InputError(NOTHING_SAID)
    draft.write_bytes("\n".join(["WEBVTT\n", *cues]).encode())


SUBTITLES = Format("subtitles")  # it draws nothing, so the pipeline calls `write_subtitles` itself
