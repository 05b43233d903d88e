"""Where files go: default formats, checks made before any work, and posters' names."""

import itertools
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gdanim.errors import InputError, OutputError
from gdanim.export import png
from gdanim.export.formats import FOLDER, FORMATS, Format, suffix_of
from gdanim.export.presets import picture_settings, preset_in
from gdanim.export.snippets import EMBEDS, PLACES, Embed
from gdanim.files import PathLike, check_writable, expanded
from gdanim.settings import PictureSettings, one_of


@dataclass(frozen=True)
class Target:
    path: Path
    suffix: str
    settings: PictureSettings
    embed: Embed | None

    @property
    def format(self) -> Format:
        return FORMATS[self.suffix]


def _place(embed: str | None) -> Embed | None:
    try:
        return None if embed is None else PLACES[one_of(*EMBEDS)(embed)]
    except ValueError as error:
        raise InputError(f"--embed {error}") from None


def default_suffix(options: Mapping[str, Any], embed: str | None = None) -> str:
    """The format to write when no file is named."""
    preset, place = preset_in(options), _place(embed)
    if place and not (preset and preset.suffix in place.suffixes):
        return place.suffixes[0]
    return preset.suffix if preset else ".gif"


def plan(paths: Sequence[PathLike], options: Mapping[str, Any], embed: str | None = None) -> list[Target]:
    """A target for each path, or an error if any of them cannot be written."""
    place = _place(embed)
    targets: dict[str, Target] = {}
    for typed in paths:
        suffix, settings = suffix_of(typed), picture_settings(options, typed)
        if FORMATS[suffix].still and "trail" not in options:
            settings = replace(settings, trail=True)
        path = expanded(typed)
        if _identity(path) in targets:
            raise InputError(f"{typed} is named twice as an output.")
        if place and suffix in place.suffixes:
            own_place: Embed | None = place
        else:
            own_place = PLACES["latex"] if FORMATS[suffix].medium == "slides" else None
        targets[_identity(path)] = Target(path, suffix, settings, own_place)
    if place and not any(target.embed is place for target in targets.values()):
        suitable = ", ".join("a folder/" if s == FOLDER else s for s in dict.fromkeys(place.suffixes))
        raise InputError(f"--embed {embed} needs an output that is one of {suitable}.")
    if "at" in options and not any(target.format.still for target in targets.values()):
        raise InputError("--at picks the iteration of a still. Add an output that ends in .png or .svg.")
    for target in targets.values():
        if target.suffix == FOLDER:
            png.check_folder(target.path, target.settings.frame_count)
        else:
            check_writable(target.path)
    return list(targets.values())


def check_targets(paths: Sequence[PathLike], options: Mapping[str, Any], embed: str | None = None) -> None:
    """Refuse an unknown format, an unwritable or repeated path, or an embed that suits no output.

    With no paths, it is the default format in the current folder that is checked.
    """
    if not paths and not os.access(os.curdir, os.W_OK):
        raise OutputError("Cannot write in the current folder. Name another place with -o.")
    plan(paths or [os.urandom(6).hex() + default_suffix(options, embed)], options, embed)


def _identity(path: Path) -> str:
    return os.path.normcase(os.path.realpath(path))


def poster_path(path: Path, taken: Collection[Path]) -> Path:
    """Beside `path`: the first name that is free, or holds an earlier poster of ours."""
    stem = f"{path.stem}-{path.suffix[1:]}-poster"
    names = itertools.chain([f"{stem}.png"], (f"{stem}-{number}.png" for number in itertools.count(2)))
    return next(
        poster
        for poster in map(path.with_name, names)
        if _identity(poster) not in map(_identity, taken)
        and (not os.path.lexists(poster) or png.is_marked(poster, png.POSTER))
    )
