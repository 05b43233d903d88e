"""Labels for runs side by side, which name only what tells them apart."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from gdanim.words.catalogue import WORDS, Message, Words

SYMBOLS = {  # of the settings that have one
    "lr": "{alpha}",
    "momentum": "{beta}",
    "beta1": "{beta}₁",
    "beta2": "{beta}₂",
    "eps": "{epsilon}",
    "weight_decay": "{decay}",
    "l1": "L1",
    "l2": "L2",
}


class Facet(NamedTuple):
    """One of a run's settings."""

    said: Message
    is_notable: bool = False  # whether it is worth saying even when all runs share it
    is_default: bool = False  # whether gdanim chose it, to suit the other settings


class Labelled(Protocol):
    @property
    def name(self) -> str | None:
        """The label that the user gave."""

    @property
    def steps(self) -> int: ...

    @property
    def facets(self) -> Mapping[str, Facet]:
        """Empty for a run that gdanim did not train."""


_ALONE = ("optimizer", "lr", "search", "noise")  # what a run is called by, with nothing to compare it with


def _differing(runs: Sequence[Labelled]) -> set[str]:
    names = {name for run in runs for name in run.facets}
    return {
        name
        for name in names
        if len({WORDS.say(run.facets[name].said) for run in runs if name in run.facets}) > 1
    }


def telling_apart(runs: Sequence[Labelled]) -> set[str]:
    """The settings that differ, without defaults that differ only because something else does."""
    differing = _differing(runs)
    chosen = {name for run in runs for name, facet in run.facets.items() if not facet.is_default}
    return differing & chosen or differing


def settings_in_labels(runs: Sequence[Labelled]) -> list[list[str]]:
    """For each run, the names of the facets that its label gives."""
    is_race = sum(bool(run.facets) for run in runs) > 1
    telling = telling_apart(runs) if is_race else set()

    def shown(run: Labelled) -> list[str]:
        if run.name:
            return []
        if is_race:
            return [name for name in run.facets if name in telling]
        return [name for name, facet in run.facets.items() if name in _ALONE and facet.is_notable]

    return [shown(run) for run in runs]


def labels(runs: Sequence[Labelled], words: Words = WORDS) -> list[str]:
    """For reports and files."""
    texts = _texts(runs, words, settings_in_labels(runs))
    return _numbered(texts, alike=texts)


def picture_labels(runs: Sequence[Labelled], words: Words, leave_out: Collection[str] = ()) -> list[str]:
    """Without the facets in `leave_out`, which the picture shows elsewhere, unless a label has no other."""
    shown = settings_in_labels(runs)
    kept = [[name for name in settings if name not in leave_out] or settings for settings in shown]
    return _numbered(_texts(runs, words, kept), alike=_texts(runs, words, shown))


def _numbered(texts: Sequence[str], alike: Sequence[str]) -> list[str]:
    """Runs whose full labels, `alike`, are the same are told apart by their places."""
    return [f"{text} #{at + 1}" if alike.count(alike[at]) > 1 else text for at, text in enumerate(texts)]


def _texts(runs: Sequence[Labelled], words: Words, shown: Sequence[list[str]]) -> list[str]:
    is_among_others = len(runs) > 1 and sum(bool(run.facets) for run in runs) == 1

    def label(run: Labelled, settings: list[str]) -> str:
        if run.name or not run.facets:
            return words.text(run.name) if run.name else words.say("label.own_loop")
        text = words.separator.join(words.say(run.facets[name].said) for name in settings)
        if is_among_others:
            return words.say("label.beside_others", label=text)
        return text or words.say("label.steps", steps=run.steps)

    return [label(run, settings) for run, settings in zip(runs, shown, strict=True)]


def shared_settings(runs: Sequence[Labelled]) -> dict[str, Message]:
    """The notable settings that all of gdanim's own runs share, by the facet's name."""
    own = [run for run in runs if run.facets]
    differing = _differing(own)
    return {
        name: facet.said
        for name, facet in (own[0].facets.items() if own else ())
        if facet.is_notable and name not in differing and all(name in run.facets for run in own)
    }
