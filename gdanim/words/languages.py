"""The languages that pictures speak. Each has a folder of TOML files, with the same keys as English."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from gdanim.errors import did_you_mean

# Beside a decimal comma, a point between thousands is easily misread. ISO 80000 asks for a thin space.
THIN_SPACE = "\u202f"
REPORTS = "reports.toml"  # what only the terminal says, which is English in any language


class Language(NamedTuple):
    folder: str  # also its name in English
    names: tuple[str, ...]  # its own, without accents
    tag: str  # for a web page
    decimal: str = "."
    thousands: str = ","
    plural: str = "s"  # the ending of most nouns, if there is one


LANGUAGES = {
    "en": Language("english", (), "en"),
    "de": Language("german", ("deutsch",), "de", ",", THIN_SPACE, plural=""),
    "es": Language("spanish", ("espanol", "castellano"), "es", ",", THIN_SPACE),
    "fr": Language("french", ("francais",), "fr", ",", THIN_SPACE),
    "pt": Language("portuguese", ("portugues",), "pt", ",", THIN_SPACE),
    "zh": Language("chinese", ("中文", "简体中文", "汉语", "mandarin"), "zh-Hans", plural=""),
}


def language_code(typed: Any) -> str:
    """From a code, a locale such as pt-BR or de_DE.UTF-8, or a name."""
    letters = unicodedata.normalize("NFD", str(typed).strip().lower())
    name = re.split(r"[-_.]", "".join(letter for letter in letters if not unicodedata.combining(letter)))[0]
    codes = {each: code for code, known in LANGUAGES.items() for each in (code, known.folder, *known.names)}
    if name not in codes:
        listed = ", ".join(f"{code} ({known.folder.title()})" for code, known in LANGUAGES.items())
        raise ValueError(f"must be one of {listed}, not {typed!r:.60}.{did_you_mean(name, codes)}")
    return codes[name]


def flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The entry `domain` of the table [trouble] has the key "trouble.domain"."""
    for name, entry in table.items():
        if isinstance(entry, Mapping):
            yield from flattened(entry, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", entry


def _entries_of(file: Path) -> dict[str, str]:
    return dict(flattened(tomllib.loads(file.read_text("utf-8"))))


@cache
def picture_entries(code: str) -> dict[str, str]:
    """All that a picture, its alt text or its player can say in a language."""
    files = sorted(Path(__file__).with_name(LANGUAGES[code].folder).glob("*.toml"))
    return {key: text for file in files if file.name != REPORTS for key, text in _entries_of(file).items()}


@cache
def report_entries() -> dict[str, str]:
    return _entries_of(Path(__file__).with_name("english") / REPORTS)
