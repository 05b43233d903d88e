"""A course's own words, over the catalogue's: whole entries by key, or plain words wherever they stand."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from string import Formatter
from typing import Any

from gdanim.errors import InputError, did_you_mean
from gdanim.words.languages import LANGUAGES, flattened, picture_entries
from gdanim.words.notation import Notation

MOST_ENTRIES = 500
LONGEST_ENTRY = 200  # characters

_LETTER = "[A-Za-zÀ-ɏ]"  # Chinese has no spaces, so only these can carry a word on
_EXAMPLE = 'cost = "loss"'


def _pairs(value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, Mapping):
        return list(flattened(value))
    pairs = [part.partition("=") for part in re.split(r",(?=[^,=]+=)", str(value)) if part.strip()]
    if not (isinstance(value, str) and all(sign for _, sign, _ in pairs)):
        raise ValueError(f"takes pairs such as {_EXAMPLE}, not {value!r:.60}")
    return [(old, new.strip()) for old, _, new in pairs]


def parse_words(value: Any) -> dict[str, str]:
    """From a table, or from text such as "cost=loss, held out=validation"."""
    pairs = _pairs(value)
    if len(pairs) > MOST_ENTRIES:
        raise ValueError(f"takes at most {MOST_ENTRIES} entries, not {len(pairs):,}")
    for old, new in pairs:
        if not (isinstance(new, str) and old.strip()):
            raise ValueError(f"takes text, as in {_EXAMPLE}, not {old[:40]} = {new!r:.40}")
        if max(len(old), len(new)) > LONGEST_ENTRY or re.search(r"[\x00-\x1f]", new):
            raise ValueError(f"takes one line of at most {LONGEST_ENTRY} characters for {old[:40]!r}")
    return {" ".join(old.split()): new for old, new in pairs}


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _field(name: str | None, spec: str | None) -> str:
    return "" if name is None else f"{{{name}:{spec}}}"


def _plain_parts(template: str) -> Iterable[str]:
    """Its own words, with the nouns that it counts by, and without its fields."""
    for text, _, spec, _ in Formatter().parse(template):
        yield text
        if spec and spec.startswith("#"):
            yield from spec[1:].split("/")


def _finder(phrases: Iterable[str], plural: str = "") -> re.Pattern[str]:
    """Finds whole words in any letter case, the longest first. Its groups are the phrase and its ending."""
    either = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
    return re.compile(rf"(?<!{_LETTER})({either})({plural})?(?!{_LETTER})", re.IGNORECASE)


def _is_said_in(code: str, phrase: str) -> bool:
    finder = _finder([phrase], LANGUAGES[code].plural)
    return any(
        finder.search(part) for entry in picture_entries(code).values() for part in _plain_parts(entry)
    )


def _suggestion(typed: str, code: str) -> str:
    """Of words that are equally near, the one that pictures say most often."""
    entries = picture_entries(code)
    parts = [part.strip().lower() for entry in entries.values() for part in _plain_parts(entry)]
    words = Counter(word for part in parts for word in re.findall(f"{_LETTER}{{3,}}", part))
    phrases = sorted(part for part in parts if part.replace(" ", "").isalpha())
    known = [*(word for word, _ in words.most_common()), *phrases, *entries]
    nearest = max(known, key=lambda each: SequenceMatcher(None, each, typed.lower()).ratio())
    return did_you_mean(typed, [nearest])


def _unknown(old: str, new: str, code: str, table: str) -> InputError:
    if new and _is_said_in(code, new):
        hint = f" gdanim's word comes first: did you mean {new[:60]}={old[:60]}?"
    else:
        hint = _suggestion(old, code) or " Give a word as a picture shows it, or a key of the catalogue."
    return InputError(f"[{table}]: gdanim's pictures never say {old[:60]!r}.{hint}")


def _entries_for(code: str, given: Mapping[str, str]) -> dict[str, str]:
    """Those for any language, under those for this one. The key "de.Kosten" is from the table [words.de]."""
    shared, own = {}, {}
    for key, new in given.items():
        language, _, old = key.partition(".")
        if language in LANGUAGES and old:
            if not (old in picture_entries("en") or _is_said_in(language, old)):
                raise _unknown(old, new, language, f"words.{language}")
            if language == code:
                own[old] = new
        elif key in picture_entries("en") or any(_is_said_in(each, key) for each in LANGUAGES):
            shared[key] = new
        else:
            raise _unknown(key, new, code, "words")
    return shared | own


class OwnWords:
    """What the user wrote is only ever text: the fields that it may keep are those that the entry had."""

    def __init__(self, given: Mapping[str, str], code: str) -> None:
        entries = _entries_for(code, given)
        self._whole = {key: new for key, new in entries.items() if key in picture_entries("en")}
        self._plain = {old.lower(): new for old, new in entries.items() if old not in self._whole}
        self._finder = _finder(self._plain, LANGUAGES[code].plural)
        self._nouns_have_capitals = code == "de"

    def in_text(self, text: str) -> str:
        return self._finder.sub(self._replacement, text) if self._plain else text

    def _replacement(self, match: re.Match[str]) -> str:
        old, ending = match[1], match[2] or ""
        new = self._plain.get(old.lower(), old)
        starts_with_capital = old[0].isupper() and (match.start() == 0 or not self._nouns_have_capitals)
        if starts_with_capital and new.islower():
            new = new[0].upper() + new[1:]
        if ending and re.search("(s|x|sh|tch)$", new):  # losses, batches
            ending = "e" + ending
        return new + ending

    def in_entry(self, key: str, template: str) -> str:
        if key in self._whole:
            return self._with_fields_of(template, self._whole[key])
        if not self._plain:
            return template
        parts = Formatter().parse(template)
        return "".join(_escaped(self.in_text(text)) + _field(name, spec) for text, name, spec, _ in parts)

    @staticmethod
    def _with_fields_of(template: str, text: str) -> str:
        specs = dict.fromkeys(Notation().symbols, "")
        for _, name, spec, _ in Formatter().parse(template):
            if name:  # the user writes the noun after a count
                specs[name] = "," if spec and spec.startswith("#") else spec or ""
        parts = re.split(rf"\{{({'|'.join(specs)})\}}", text)  # text and names in turn
        return "".join(
            _field(part, specs[part]) if place % 2 else _escaped(part) for place, part in enumerate(parts)
        )
