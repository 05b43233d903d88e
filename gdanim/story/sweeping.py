"""The frames and beats of a sweep. A frame's iteration is the index of the run that it shows."""

import re
from dataclasses import replace

import numpy as np

from gdanim.beats import Beat
from gdanim.errors import InputError
from gdanim.settings import PictureSettings
from gdanim.story.script import Script
from gdanim.story.staging import with_cues
from gdanim.story.timeline import Timeline, held_at_the_end
from gdanim.sweeps.outcomes import final_cost
from gdanim.sweeps.reel import Reel
from gdanim.sweeps.wording import settings_at, value_in_words
from gdanim.words.catalogue import Message, Words, in_symbols, message

CLEARLY = 1.1  # times another cost
# In maths, braces after a command, a _ or a ^ are LaTeX's own.
_FIELD = re.compile(r"(?<![A-Za-z_^}])\{(value|best|limit|lr|step|steps|label|first_cost|last_cost)\}")


def tour_of(reel: Reel) -> list[int]:
    """The runs that a clip shows. With two settings: for each value of the first, the best of the second."""
    sweep, outcomes = reel.sweep, reel.outcomes
    if len(sweep.scales) == 1:
        return list(range(len(sweep)))
    merits = np.where(sweep.diverges | np.isnan(outcomes.values), np.inf, outcomes.values)
    lengths = np.array([run.steps for run in sweep])  # of runs that all fail, the one that lasts longest
    places = np.lexsort([each.reshape(sweep.shape) for each in (reel.cost, -lengths, merits)])[:, 0]
    tour: list[int] = (np.arange(sweep.shape[0]) * sweep.shape[1] + places).tolist()
    if outcomes.best is not None:
        tour[outcomes.best // sweep.shape[1]] = outcomes.best
    return tour


def index_at(reel: Reel, value: float | str) -> int:
    """Of the run on the tour whose value is nearest. 0 stands for the start."""
    scale, tour = reel.sweep.scales[0], tour_of(reel)
    if isinstance(value, str):
        return tour[-1]
    if value and not scale.covers(value):
        raise InputError(
            f"{scale.name} is swept from {scale.values[0]:g} to {scale.values[-1]:g}, not {value:g}."
        )
    return tour[round(scale.place_of(value))] if value else tour[0]


def on_the_reel(settings: PictureSettings, reel: Reel, words: Words) -> PictureSettings:
    """With each beat at its run's index, and with the fields filled that only that run can fill."""
    beats = _explanation(reel, words) if settings.explain else []
    for beat in settings.written_beats:
        try:
            index = index_at(reel, beat.at)
            say = _filled(words.text(beat.say), reel, index, words)
        except InputError as error:
            raise InputError(f"The beat at {beat.at}: {error}") from None
        beats.append(replace(beat, at=index, say=say))
    return replace(settings, beat=tuple(beats), beats=True, caption=(), explain=False)


def _filled(text: str, reel: Reel, index: int, words: Words) -> str:
    return _FIELD.sub(lambda field: words.say(_field(field[1], reel, index)), text)


def _field(name: str, reel: Reel, index: int) -> Message:
    sweep, best, run = reel.sweep, reel.outcomes.best, reel.sweep[index]
    swept = sweep.scales[0].name
    if name == "label":
        return settings_at(sweep, index)
    if name.endswith("cost"):
        return in_symbols("{cost:3digits}", cost=run.cost[0 if name == "first_cost" else -1])
    value = {
        "value": sweep.values_at(index)[swept],
        "best": None if best is None else sweep.values_at(best)[swept],
        "limit": sweep.stable_limit,
        "lr": run.lr,
    }.get(name, run.steps)
    if value is None:
        raise InputError(f"this sweep has no value for {{{name}}}.")
    return in_symbols("{limit:3digits}", limit=value) if name == "limit" else value_in_words(value)


def _explanation(reel: Reel, words: Words) -> list[Beat]:
    sweep, (kind, values, best), tour = reel.sweep, reel.outcomes, tour_of(reel)

    def beat(index: int, key: str, **fields: object) -> Beat:
        return Beat(
            at=index, say=words.say(f"sweep.explain.{key}", settings=settings_at(sweep, index), **fields)
        )

    def result_of(index: int, key: str) -> Beat:
        if sweep[index].runs_away or np.isnan(values[index]):
            return beat(
                index, "diverges" if sweep.diverges[index] else "unfinished", steps=sweep[index].steps
            )
        if key == "plain" and (fault := _fault_of_fit(reel, index)):
            return beat(index, fault)
        return beat(index, f"{key}.{kind}", cost=values[index], steps=sweep[index].steps)

    told = {index: result_of(index, "plain") for index in (tour[0], tour[-1])}
    if best is not None:
        told[best] = result_of(best, "best")
    first_lost = next((index for index in tour if sweep.diverges[index]), None)
    if first_lost is not None:
        told = {index: said for index, said in told.items() if not sweep.diverges[index]}
        limit = sweep.stable_limit
        is_past_limit = limit is not None and sweep[first_lost].lr > limit
        told[first_lost] = (
            beat(first_lost, "limit", limit=limit) if is_past_limit else beat(first_lost, "diverges")
        )
    return [
        Beat(at=tour[0], say=words.say(message("sweep.explain.opening", count=len(sweep)))),
        *told.values(),
    ]


def _fault_of_fit(reel: Reel, index: int) -> str | None:
    """For a model that does clearly worse than the best on held-out rows: how it does on its own."""
    sweep, (kind, held, best) = reel.sweep, reel.outcomes
    if kind != "validation" or best is None or not sweep.changes_model or held[index] < CLEARLY * held[best]:
        return None
    own, of_best = (final_cost(sweep[each], sweep) for each in (index, best))
    return "overfits" if own < of_best else "underfits" if own > CLEARLY * of_best else None


def timeline_of(reel: Reel, settings: PictureSettings, script: Script) -> Timeline:
    """Every run on the tour gets a frame, however short the clip was asked to be."""
    tour = tour_of(reel)
    seconds = settings.frame_count / settings.fps / len(tour)
    frames = with_cues([float(index) for index in tour], script, settings.fps)
    frames = [
        replace(each, duration=seconds) if each.beat is None and not each.fade else each for each in frames
    ]
    return held_at_the_end(frames, settings, script)
