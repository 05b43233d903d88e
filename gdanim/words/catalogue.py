"""Messages, and the one catalogue that puts them into words.

The rest of gdanim says what it means as a key and some numbers. The sentences are in english/*.toml and
its translations, where a key such as "trouble.domain" is the entry `domain` of the table [trouble].
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from string import Formatter
from typing import Any

from gdanim.words.columns import Column, ColumnWords, told_apart
from gdanim.words.languages import LANGUAGES, picture_entries, report_entries
from gdanim.words.notation import Notation
from gdanim.words.numbers import significant, superscript
from gdanim.words.own_words import OwnWords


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


class Phrase(str):
    """English of gdanim's own that travels where a user's text could, as a lesson's title does."""


def catalogue(language: str = "en") -> dict[str, str]:
    return report_entries() | picture_entries("en") | picture_entries(language)


def _with_powers_of_ten(text: str) -> str:
    return re.sub(r"(?<=\d)e([-+]\d+)", lambda power: "×10" + superscript(int(power[1])), text)


class Words(Formatter):
    """Puts messages into a picture's words. A user's text is only ever a field, so its braces stay text.

    Besides Python's formats, a field can be {lr:exact} as it was typed, {cost:4digits} with that many
    significant digits, {steps:#step/steps} counted, {name:@optimizer} looked up in that table of names,
    {feature:column} as words, or {formula:numbers}, which is text with numbers in it. A list is joined
    by `separator`.
    """

    exact_digits = 6  # a rate that was worked out, and not typed, may have many more

    def __init__(
        self,
        notation: Notation | None = None,
        language: str = "en",
        own: Mapping[str, str] | None = None,
        unit: str = "step",
    ) -> None:
        """For another `unit` of time, the entries under [counting.UNIT] replace those that speak of steps."""
        self._unit = unit
        self.notation, self.language = notation or Notation(), language
        marks = LANGUAGES[language]
        self.separator = "; " if marks.decimal == "," else ", "
        self._marks = str.maketrans({"-": "−", ".": marks.decimal, ",": marks.thousands})
        self._symbols = self.notation.symbols
        self._own = OwnWords(own or {}, language)

    @cached_property
    def _entries(self) -> dict[str, str]:
        entries = catalogue(self.language)
        return {
            key: self._own.in_entry(key, entries.get(f"counting.{self._unit}.{key}", entry))
            for key, entry in entries.items()
        }

    @property
    def own_texts(self) -> list[str]:
        """All that it can say, for choosing fonts."""
        return [*self._entries.values(), *self._symbols.values(), *self.notation.named.values()]

    def say(self, what: Message | str, /, **fields: Any) -> str:
        """`what` is a message, or a key with its `fields`."""
        said = Message(what, fields) if isinstance(what, str) else what
        template = said.key if said.is_template else self._entries[said.key]
        return self.vformat(template, (), {**self._symbols, **said.fields})

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "numbers":
            return self._with_numbers(self.format_field(value, ""))
        if format_spec == "arguments":
            return self._arguments(value)
        if isinstance(value, Message):
            return self.say(value)
        if isinstance(value, list):
            return self.separator.join(self.format_field(item, format_spec) for item in value)
        if format_spec.startswith("@"):
            return self.name(format_spec[1:], value)
        if format_spec == "column":
            return self.column(value).name
        if isinstance(value, Real):
            return self._number_field(value, format_spec)
        return format(value, format_spec)

    def _number_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "exact":
            return self.number(f"{value:.{self.exact_digits}g}")
        if format_spec.endswith("digits"):
            return self.number(significant(value, int(format_spec.removesuffix("digits"))))
        if format_spec.startswith("#"):
            one, several = format_spec[1:].split("/")
            return f"{self.number(f'{value:,}')} {self._own.in_text(one if value == 1 else several)}"
        return self.number(format(value, format_spec))

    def number(self, text: str) -> str:
        """One number that Python has formatted, such as "-1,234.5" or "1e-07", in this language's way."""
        return (_with_powers_of_ten(text) if "e" in text else text).translate(self._marks)

    def _arguments(self, typed: str) -> str:
        """What follows the name in an option's value, such as the ":100,0.5" of step:100,0.5."""
        numbers = re.findall(r"[^:,;\s]+", typed)
        return f" ({self._with_numbers(', '.join(numbers))})" if numbers else ""

    def _with_numbers(self, text: str) -> str:
        text = _with_powers_of_ten(text)
        if self.separator == ", ":
            return text
        return re.sub(r"\.(?=\d)|(?<=\d)\.", ",", re.sub("[,;] ?", self.separator, text))

    def name(self, table: str, name: str) -> str:
        """What a picture calls something that options know by `name`. A user's own piece keeps its name."""
        return self.say(key) if (key := f"{table}.{name}") in self._entries else name

    def remarked(self, name: str, *remarks: str) -> str:
        """As in "cost (standardised, log scale)"."""
        return self.say("axis.remarked", name=name, remarks=list(remarks)) if remarks else name

    def column(self, column: Column) -> ColumnWords:
        if (key := f"column.{column.bundled_set}.{column.name}") in self._entries:
            label = self.say(key)
            return ColumnWords(re.sub(r" ?[(（].*[)）]$", "", label), label)
        if place := re.fullmatch(r"column (\d+)", column.name):  # gdanim's name for one that has none
            return ColumnWords(*[self.say("axis.column", number=place[1])] * 2)
        if column.name in ("x", "y"):
            return ColumnWords(self._symbols[column.name], self._symbols[column.name])
        return told_apart(column)

    def class_name(self, column: Column, label: str) -> str:
        """Only a bundled set's classes are translated."""
        if not column.bundled_set:
            return label
        if label.startswith("not "):
            return self.say("class.others", label=self.class_name(column, label.removeprefix("not ")))
        return self.name(f"class.{column.bundled_set}", label)

    def text(self, text: str) -> str:
        """A title or label: in this language and notation if it is a Phrase, and as it is if the user's."""
        if not isinstance(text, Phrase):
            return text
        translated = picture_entries(self.language).get(f"lesson.{text}", str(text))
        outside_fields = r"(?:^|(?<=\}))[^{]+"  # a caption's {cost} is no word
        return self.notation.rewritten(
            re.sub(outside_fields, lambda part: self._own.in_text(part[0]), translated)
        )


class ReportWords(Words):
    """For the terminal and for files: English, with numbers and names as a user would type them."""

    exact_digits = 10

    def __init__(self, notation: Notation | None = None) -> None:
        super().__init__(notation)

    def number(self, text: str) -> str:
        return text

    def _arguments(self, typed: str) -> str:
        return typed

    def _with_numbers(self, text: str) -> str:
        return text

    def name(self, table: str, name: str) -> str:
        return name

    def column(self, column: Column) -> ColumnWords:
        return ColumnWords(column.name, column.name)


WORDS = ReportWords()  # in gdanim's own notation


def in_turn(*sentences: Message | None) -> Message:
    """Several sentences as one message. Any that are None are left out."""
    fields = {f"sentence{place}": each for place, each in enumerate(sentences) if each is not None}
    return in_symbols(" ".join(f"{{{name}}}" for name in fields), **fields)


def verbatim(text: str) -> Message:
    """For a name that is the same in any language, such as a column's."""
    return in_symbols("{text}", text=text)


def named(table: str, name: str) -> Message:
    """For one of an option's values, which a picture has a proper name for: named("optimizer", "adam")."""
    return in_symbols(f"{{name:@{table}}}", name=name)
