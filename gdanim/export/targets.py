"""Where files go: default formats, checks made before any work, and posters' names."""

import itertools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gdanim.errors import InputError, OutputError
from gdanim.export import png
from gdanim.export.formats import Format, suffix_of
from gdanim.export.presets import picture_settings, preset_in
from gdanim.export.snippets import BEYOND_TEX, EMBEDS, PLACES, WEB_MEDIA, Embed
from gdanim.export.subtitles import SUBTITLES, check_captioned
from gdanim.files import (
    FRAME_NAME,
    STILL_SUFFIXES,
    Claims,
    PathLike,
    check_writable,
    expanded,
    resolved,
    still_names,
)
from gdanim.parsers import one_of
from gdanim.registries import FOLDER, FORMATS
from gdanim.settings import PictureSettings


@dataclass(frozen=True)
class Target:
    path: Path
    suffix: str
    settings: PictureSettings
    embed: Embed | None
    at: float | None = None  # the iteration of a still, if one was asked for
    poster: Path | None = None
    subtitles: Path | None = None  # of a video, for its snippet
    follows: Path | None = None  # of subtitles: the clip whose times they give

    @property
    def format(self) -> Format:
        return FORMATS[self.suffix]

    @property
    def is_still(self) -> bool:
        return self.suffix in STILL_SUFFIXES

    @property
    def plays_through(self) -> bool:
        """From start to end by its own clock, unlike slides."""
        return self.format.medium in WEB_MEDIA and not self.is_still


def _place(embed: str | None) -> Embed | None:
    try:
        return None if embed is None else PLACES[one_of(*EMBEDS)(embed)]
    except ValueError as error:
        raise InputError(f"--embed {error}") from None


def default_suffix(options: Mapping[str, Any], embed: str | None = None, usual: str = ".gif") -> str:
    """The format to write when no file is named."""
    preset, place = preset_in(options), _place(embed)
    if place and not (preset and preset.suffix in place.suffixes):
        return place.suffixes[0]
    return preset.suffix if preset else usual


def plan(paths: Sequence[PathLike], options: Mapping[str, Any], embed: str | None = None) -> list[Target]:
    """A target for each file or folder that the paths stand for. Nothing is written."""
    place = _place(embed)
    targets = [target for typed in paths for target in _targets_of(typed, options, place)]
    if place and not any(target.embed is place for target in targets):
        suitable = ", ".join("a folder/" if s == FOLDER else s for s in dict.fromkeys(place.suffixes))
        raise InputError(f"--embed {embed} needs an output that is one of {suitable}.")
    if "at" in options and not any(target.is_still for target in targets):
        raise InputError("--at picks the iteration of a still. Add an output that ends in .png or .svg.")
    claims = _claimed(targets)
    return [_with_partner(_with_poster(target, claims), targets) for target in targets]


def _with_partner(target: Target, targets: Sequence[Target]) -> Target:
    """Subtitles and a clip find each other: by name if they can, and a video before a GIF."""

    def nearest(others: list[Target]) -> Path | None:
        name = target.path.with_suffix("")
        others.sort(key=lambda other: (other.path.with_suffix("") != name, other.format.medium != "video"))
        return others[0].path if others else None

    if target.format is SUBTITLES:
        return replace(target, follows=nearest([each for each in targets if each.plays_through]))
    if target.format.medium == "video":
        return replace(target, subtitles=nearest([each for each in targets if each.format is SUBTITLES]))
    return target


def _targets_of(typed: PathLike, options: Mapping[str, Any], place: Embed | None) -> list[Target]:
    suffix, settings = suffix_of(typed), picture_settings(options, typed)
    embed = _embed_for(typed, suffix, place)
    if FORMATS[suffix] is SUBTITLES:
        check_captioned(settings)
    iterations, settings = settings.at, replace(settings, at=None)  # so that all stills share a scene
    if suffix not in STILL_SUFFIXES:
        return [Target(expanded(typed), suffix, settings, embed)]
    if "trail" not in options:
        settings = replace(settings, trail=True)
    names = still_names(typed, iterations or ())
    return [
        Target(expanded(name), suffix, settings, embed, at)
        for name, at in zip(names, iterations or [None], strict=True)
    ]


def _embed_for(typed: PathLike, suffix: str, asked: Embed | None) -> Embed | None:
    """The snippet that was asked for, where it suits the format. Slides come with LaTeX's unasked."""
    latex, is_beyond_tex = PLACES["latex"], BEYOND_TEX.search(os.fspath(typed))
    if asked and suffix in asked.suffixes:
        if asked is latex and is_beyond_tex:
            raise InputError(f"LaTeX cannot open a file with {is_beyond_tex[0]!r} in its name. Change -o.")
        return asked
    return latex if FORMATS[suffix].medium == "slides" and not is_beyond_tex else None


def _claimed(targets: Sequence[Target]) -> Claims:
    claims = Claims()
    folders = {resolved(target.path) for target in targets if target.suffix == FOLDER}
    for target in targets:
        claims.claim(target.path)
        if FRAME_NAME.fullmatch(target.path.name) and resolved(target.path.parent) in folders:
            raise InputError(f"{target.path} would be taken for one of the frames. Write to another name.")
    return claims


def check_room(targets: Sequence[Target]) -> None:
    """Refuse a target that cannot be written, before any work is spent on it."""
    for target in targets:
        if target.suffix == FOLDER:
            png.check_folder(target.path, target.settings.frame_count)
        else:
            check_writable(target.path)
        if target.poster:
            check_writable(target.poster)


def check_targets(paths: Sequence[PathLike], options: Mapping[str, Any], embed: str | None = None) -> None:
    """Refuse an unknown format, an unwritable or repeated path, or an embed that suits no output.

    With no paths, it is the default format in the current folder that is checked.
    """
    if not paths and not os.access(os.curdir, os.W_OK):
        raise OutputError("Cannot write in the current folder. Name another place with -o.")
    check_room(plan(paths or [os.urandom(6).hex() + default_suffix(options, embed)], options, embed))


def _with_poster(target: Target, claims: Claims) -> Target:
    """A poster lies beside its clip, under the first name that is free or holds an earlier poster."""
    if not (target.embed and target.format.medium in target.embed.poster_for):
        return target
    path = target.path
    stem = f"{path.stem}-{path.suffix[1:]}-poster"
    names = itertools.chain([f"{stem}.png"], (f"{stem}-{number}.png" for number in itertools.count(2)))
    poster = next(
        poster
        for poster in map(path.with_name, names)
        if poster not in claims and (not os.path.lexists(poster) or png.mark_of(poster) == png.POSTER_MARK)
    )
    return replace(target, poster=poster)
