"""Messages, and the one catalogue that puts them into words.

The rest of gdanim says what it means as a key and some numbers. The sentences are in english/*.toml,
where a key such as "trouble.domain" is the entry `domain` of the table [trouble].
"""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from gdanim.words.notation import Notation
from gdanim.words.numbers import exact, significant


@dataclass(frozen=True)
class Message:
    """Something to say, before it has a language or a notation. A field may be another message."""

    key: str
    fields: Mapping[str, Any] = field(default_factory=dict)
    is_template: bool = False  # whether `key` is itself the template


def message(key: str, /, **fields: Any) -> Message:
    return Message(key, fields)


def in_symbols(template: str, /, **fields: Any) -> Message:
    """For mathematics, which needs no catalogue: in_symbols("∇{J}")."""
    return Message(template, fields, is_template=True)


def _entries(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, entry in table.items():
        if isinstance(entry, str):
            yield prefix + name, entry
        else:
            yield from _entries(entry, f"{prefix}{name}.")


@cache
def catalogue() -> dict[str, str]:
    files = sorted(Path(__file__).with_name("english").glob("*.toml"))
    return {key: text for file in files for key, text in _entries(tomllib.loads(file.read_text("utf-8")))}


class Words(Formatter):
    """Puts messages into words. A user's text is only ever a field, so its braces stay text.

    Besides Python's formats, a field can be {lr:exact} as it was typed, {cost:4digits} with that many
    significant digits, or {steps:#step/steps} counted. A list is joined by commas.
    """

    def __init__(self, notation: Notation | None = None) -> None:
        self.notation = notation or Notation()
        self._symbols = asdict(self.notation)

    def say(self, what: Message | str, /, **fields: Any) -> str:
        """`what` is a message, or a key with its `fields`."""
        said = Message(what, fields) if isinstance(what, str) else what
        template = said.key if said.is_template else catalogue()[said.key]
        return self.vformat(template, (), {**self._symbols, **said.fields})

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Message):
            return self.say(value)
        if isinstance(value, list):
            return ", ".join(self.format_field(item, format_spec) for item in value)
        if format_spec == "exact":
            return exact(value)
        if format_spec.endswith("digits"):
            return significant(value, int(format_spec.removesuffix("digits")))
        if format_spec.startswith("#"):
            one, several = format_spec[1:].split("/")
            return f"{value:,} {one if value == 1 else several}"
        return format(value, format_spec)


WORDS = Words()  # English, in gdanim's own notation


def in_turn(*sentences: Message | None) -> Message:
    """Several sentences as one message. Any that are None are left out."""
    fields = {f"sentence{place}": each for place, each in enumerate(sentences) if each is not None}
    return in_symbols(" ".join(f"{{{name}}}" for name in fields), **fields)


def verbatim(text: str) -> Message:
    """For a name that is the same in any language, such as a column's."""
    return in_symbols("{text}", text=text)
