"""Beats, as written, to cues: each with its iteration, its words, its length and what is in sight."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from gdanim.beats import Beat, Target
from gdanim.errors import InputError
from gdanim.story.captions import filled, reading_time
from gdanim.story.cast import LINE, OPTIMUM, OPTION_OF, PLACES, POINTS, Cast
from gdanim.story.frame import Pointer
from gdanim.words.markup import CLOSE, MATHS, OPEN

SILENT_PAUSE = 1.5  # seconds, for a beat with no words


@dataclass(frozen=True, kw_only=True)
class Cue:
    at: int
    say: str  # with its fields filled and its maths marked
    seconds: float
    hidden: frozenset[str]  # while it lasts
    hidden_after: frozenset[str]  # while the runs move on from it
    pointer: Pointer | None
    beat: Beat  # as it was written, with the frame's names for parts
    is_users: bool  # if not, gdanim wrote it, and what this picture lacks is passed over

    @property
    def moves_camera(self) -> bool:
        return self.beat.zoom is not None or self.beat.view is not None


@dataclass(frozen=True)
class Script:
    cues: Sequence[Cue] = ()
    hidden_at_first: frozenset[str] = frozenset()
    extras: frozenset[str] = frozenset()  # the options that its beats need turned on


def script_for(cast: Cast, marked: Callable[[str, str], str]) -> Script:
    """`marked` checks and marks the maths in a text, given what to call the text in an error."""
    settings = cast.settings
    # These may quote a file, so their words are finished, and hold no fields or maths.
    explained = []
    if settings.explain:
        from gdanim.story.explaining import explanation_of  # most clips do without its many modules

        explained = explanation_of(cast)
    entries = [(_resolved(beat, cast), False) for beat in explained]  # each with whether it is the user's
    for beat in settings.written_beats:
        try:
            entries.append((_with_words(_resolved(beat, cast), cast, marked), True))
        except InputError as error:
            raise InputError(f"The beat at {beat.at}: {error}") from None
    entries.sort(key=lambda entry: int(entry[0].at))
    beats = [beat for beat, _ in entries]
    hidden, waiting = _opening(beats, cast)
    at_first, cues = hidden | waiting, []
    for place, (beat, is_users) in enumerate(entries):
        hidden = (hidden - set(beat.show)) | set(beat.hide)
        waiting = waiting - set(beat.show) if beat.at == cast.first else frozenset()
        is_last_here = place + 1 == len(beats) or beats[place + 1].at != beat.at
        cue = Cue(
            at=int(beat.at),
            say=beat.say,
            seconds=_seconds_for(beat),
            hidden=(hidden | waiting) - ({beat.point} - set(beat.hide)),  # what it points at is in sight
            hidden_after=hidden if is_last_here else hidden | waiting,
            pointer=None if beat.point is None else Pointer(beat.point, beat.panel),
            beat=beat,
            is_users=is_users,
        )
        cues.append(cue)
    if cues and cues[0].at == cast.first:  # the clip opens on what its first beat shows
        at_first = cues[0].hidden
    extras = {OPTION_OF[part] for beat in beats for part in (*beat.show, beat.point) if part in OPTION_OF}
    return Script(cues, at_first, frozenset(extras))


def _seconds_for(beat: Beat) -> float:
    if beat.pause is not None:
        return beat.pause
    return reading_time(beat.say) if beat.say else SILENT_PAUSE


def _opening(beats: Sequence[Beat], cast: Cast) -> tuple[frozenset[str], frozenset[str]]:
    """What waits for a beat to show it, and what waits only for the runs to start.

    A part is hidden until a beat shows it, unless one hides it first. If the opening beat shows anything,
    it shows nothing else.
    """
    first_word: dict[str, bool] = {}
    for beat in beats:
        first_word = dict.fromkeys(beat.hide, False) | dict.fromkeys(beat.show, True) | first_word
    until_shown = frozenset(part for part, is_shown in first_word.items() if is_shown)
    if not (beats and beats[0].at == cast.first and beats[0].show):
        return until_shown, frozenset()
    rest = {POINTS, LINE, OPTIMUM, *OPTION_OF, *cast.panels[cast.leaders :]} - first_word.keys()
    if any(map(cast.is_run, until_shown)):  # a run is seen by its line
        rest.discard(LINE)
    return until_shown, frozenset(rest)


def _resolved(beat: Beat, cast: Cast) -> Beat:
    first = cast.first
    at = cast.last if beat.at == "end" else beat.at or first
    if at < first:
        raise InputError(f'the run starts at step {first:,}. Use an iteration from then on, or "start".')
    if at > cast.last:
        raise InputError(f'the run ends at step {cast.last:,}. Use an iteration up to that, or "end".')
    point: Target | None = cast.part_named(beat.point, PLACES) if isinstance(beat.point, str) else beat.point
    panel = beat.panel and cast.part_named(beat.panel)
    if panel and panel not in cast.panels:
        raise InputError(f"panel must be one of {', '.join(cast.panels)}, not {beat.panel!r}.")
    show, hide = (tuple(map(cast.part_named, names)) for names in (beat.show, beat.hide))
    return replace(beat, at=at, show=show, hide=hide, point=point, panel=panel)


def _with_words(beat: Beat, cast: Cast, marked: Callable[[str, str], str]) -> Beat:
    pointed_at = cast.run_named(beat.point) if isinstance(beat.point, str) else None
    place = cast.run_named(beat.run) if beat.run else pointed_at or 0
    if place is None:
        raise InputError(f"there is no run named {beat.run!r}.")
    text, step = marked(cast.words.text(beat.say), "its caption"), int(beat.at)
    pieces = [
        OPEN + filled(piece[1:-1], cast, place, step, is_maths=True) + CLOSE
        if piece.startswith(OPEN)
        else filled(piece, cast, place, step)
        for piece in re.split(f"({MATHS})", text)
    ]
    return replace(beat, say="".join(pieces))
