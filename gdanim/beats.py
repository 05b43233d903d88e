"""A beat as the user writes it: a stop at one iteration, to say or show something."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal

from gdanim import parsers
from gdanim.errors import did_you_mean

MAX_BEATS = 200
LONGEST_PAUSE = 600  # seconds
MOST_ZOOM = 1e6

Target = str | tuple[float, ...]  # a thing by its name, or x and y


@dataclass(frozen=True, kw_only=True)
class Beat:
    at: float | Literal["end"]  # an iteration, or in a sweep a value
    say: str = ""
    pause: float | None = None  # seconds; by default, as long as the words take to read
    show: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()
    point: Target | None = None
    zoom: float | tuple[float, ...] | None = None  # a factor, or the lowest and highest x and then y
    view: tuple[float, float] | None = None  # of a surface: elevation and azimuth
    panel: str | None = None  # that `point`, `zoom` and `view` are for; by default, the first that they suit
    run: str | None = None  # whose numbers fill the caption; by default, the one pointed at, or the first


def _at(value: Any) -> float | Literal["end"]:
    word = str(value).strip().lower()
    if word[:1].isalpha():
        return "end" if parsers.one_of("start", "end")(word) == "end" else 0
    return parsers.moment(value)


def _names(value: Any) -> tuple[str, ...]:
    return tuple(parsers.text(name) for name in (value if parsers.is_list(value) else [value]))


def _target(value: Any) -> Target:
    if isinstance(value, str):
        return parsers.text(value)
    if len(place := parsers.point(value)) != 2:
        raise ValueError(f'takes a name such as "optimum", or [x, y], not {value!r:.60}')
    return place


def _zoom(value: Any) -> float | tuple[float, ...]:
    numbers = parsers.point(value if isinstance(value, str) else list(_flat(value)))
    if len(numbers) == 1:
        return float(parsers.number(1 / MOST_ZOOM, MOST_ZOOM)(numbers[0]))
    if len(numbers) != 4:
        raise ValueError(f"takes a factor such as 4, or [x low, x high, y low, y high], not {value!r:.60}")
    return (*parsers.interval(numbers[:2]), *parsers.interval(numbers[2:]))


def _flat(value: Any) -> list[Any]:
    return [item for part in value for item in _flat(part)] if parsers.is_list(value) else [value]


_PARSERS: dict[str, parsers.Parser] = {
    "at": _at,
    "say": parsers.text,
    "pause": parsers.number(0, LONGEST_PAUSE),
    "show": _names,
    "hide": _names,
    "point": _target,
    "zoom": _zoom,
    "view": parsers.angles,
    "panel": parsers.text,
    "run": parsers.text,
}


def _beat_from(given: Any) -> Beat:
    if isinstance(given, Beat):
        return given
    table = _table_in(given) if isinstance(given, str) else given
    if not isinstance(table, Mapping):
        raise ValueError(f'must be a table such as {{at = 8, say = "text"}}, not {given!r:.60}')
    values = {}
    for typed, value in table.items():
        key = str(typed).lower()
        if key not in _PARSERS:
            raise ValueError(
                f"has no key {typed!r}; it takes {', '.join(_PARSERS)}.{did_you_mean(key, _PARSERS)}"
            )
        try:
            values[key] = _PARSERS[key](value)
        except ValueError as error:
            raise ValueError(f"has a bad key: {key} {error}") from None
    if "at" not in values:
        raise ValueError('needs an iteration, such as at = 8 or at = "end"')
    return Beat(**values)


def _table_in(text: str) -> Any:
    """From the command line, where it is the inside of a TOML table."""
    try:
        return tomllib.loads(f"beat = {{{text.strip().removeprefix('{').removesuffix('}')}}}")["beat"]
    except (tomllib.TOMLDecodeError, RecursionError):
        if "\\" in text:
            raise ValueError(r"has a backslash, so its text needs single quotes: say = '\(x\)'") from None
        example = """'at = 8, point = "optimum"'"""
        raise ValueError(f"is written as in a recipe, such as {example}, not {text!r:.60}") from None


def _checked(beats: list[Any]) -> list[Any]:
    if len(beats) > MAX_BEATS:
        raise ValueError(f"is given {len(beats):,} times; the limit is {MAX_BEATS}")
    return beats


def parse_beats(value: Any) -> tuple[Beat, ...]:
    is_one = isinstance(value, Mapping) or not parsers.is_list(value)
    beats = []
    for number, given in enumerate(_checked([value] if is_one else list(value)), start=1):
        try:
            beats.append(_beat_from(given))
        except ValueError as error:
            raise ValueError(f"number {number} {error}") from None
    return tuple(beats)


def parse_captions(value: Any) -> tuple[Beat, ...]:
    """From "8: text", a list of those, or {8: "text"}."""
    if isinstance(value, Mapping):
        return tuple(Beat(at=_at(at), say=parsers.text(say)) for at, say in _checked(list(value.items())))
    return tuple(map(_caption_from, _checked(list(value) if parsers.is_list(value) else [value])))


def _caption_from(given: Any) -> Beat:
    if isinstance(given, Beat):
        return given
    parts = re.fullmatch(
        r"\s*(-?[\d.,]+(?:e[-+]?\d+)?|start|end)\s*[:：]\s*(.*)",
        parsers.text(given),
        re.DOTALL | re.IGNORECASE,
    )
    if parts is None:
        raise ValueError(f'starts with its iteration, as in "8: text" or "end: text", not {given!r:.60}')
    return Beat(at=_at(parts[1]), say=parts[2].strip())


def as_table(beat: Beat) -> dict[str, Any]:
    """As a recipe has it."""
    values = {
        key.name: getattr(beat, key.name) for key in fields(beat) if getattr(beat, key.name) != key.default
    }
    return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}
