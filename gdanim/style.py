"""Style files: the picture options that a whole course shares. Any option that is given wins over them."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gdanim import settings
from gdanim.errors import InputError
from gdanim.files import PathLike, expanded
from gdanim.files.toml import portable, read_toml
from gdanim.registries import PRESETS
from gdanim.settings import PICTURE_OPTIONS, PictureSettings

MAX_BYTES = 1_000_000


def files_in(options: Mapping[str, Any]) -> dict[str, str]:
    """The files that canonical picture options name, by option. A font may be a family instead."""
    is_font_file = str(options.get("font")).lower().endswith(settings.FONT_SUFFIXES)
    names = ["style", "logo", *["font"] * is_font_file]
    paths = {name: settings.parse_option(name, options[name]) for name in names if name in options}
    return {name: path for name, path in paths.items() if path}


def _options_in(document: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    settings.check_distinct(document, settings.OPTIONS)
    options = settings.canonical(document, settings.OPTIONS)
    if strays := [name for name in options if name not in PICTURE_OPTIONS]:
        raise InputError(f"{strays[0]} is not a picture option. Give it on the command line, or in a recipe.")
    if "style" in options:
        raise InputError("a style cannot name another style.")
    settings.build(PictureSettings, options)  # so that a mistake is reported with the file's name
    return options | {
        name: os.fspath(folder / expanded(portable(name, path))) for name, path in files_in(options).items()
    }


def read_style(path: Path) -> dict[str, Any]:
    """Its options under their main names, with its logo and font found from its own folder."""
    document = read_toml(path, MAX_BYTES)
    try:
        return _options_in(document, path.parent)
    except InputError as error:
        raise InputError(f"{path}: {error}{_misplaced_in(document)}") from None


def _misplaced_in(document: Mapping[str, Any]) -> str:
    """In TOML, every line below [words] belongs to that table."""
    for table in ("words", "symbols"):
        entries = document.get(table)
        for name in entries if isinstance(entries, dict) else ():
            if settings.main_name(name.replace("-", "_")) in PICTURE_OPTIONS:
                return f" If {name} is meant as an option, move it above [{table}]."
    return ""


def _settled_by(options: Mapping[str, Any]) -> set[str]:
    """The other options that these decide, and so take from a style."""
    settled = {"accent"} if "colours" in options else set()
    if "preset" in options:
        settled.update(PRESETS[settings.parse_option("preset", options["preset"])].options)
    return settled


def with_style(options: Mapping[str, Any], folder: PathLike = os.curdir) -> dict[str, Any]:
    """Canonical picture options, with `style` replaced by what it holds. Its path starts from `folder`."""
    own = {name: value for name, value in options.items() if name != "style"}
    path = files_in(options).get("style")
    if path is None:
        return own
    style = read_style(Path(folder, expanded(path)))
    settled = _settled_by(own)
    return settings.override({name: value for name, value in style.items() if name not in settled}, own)
