"""A recipe's film: where its parts are kept between builds, and joining them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from gdanim.errors import InputError, OutputError
from gdanim.files import expanded, replacing, reporting
from gdanim.jobs.job import Job
from gdanim.jobs.recipes import Film

NAME_LENGTH = 16  # hexadecimal digits of a fingerprint
_KEPT_FILE = re.compile(rf"[0-9a-f]{{{NAME_LENGTH}}}\.(mp4|json|html)")


def part_for(recipe: Path, fingerprint: str) -> str:
    """It is named for what it shows, so that animations can be added or moved without redoing the others."""
    return f".{recipe.name}.gdanim-film/{fingerprint[:NAME_LENGTH]}.mp4"


def check_alike(jobs: Sequence[Job]) -> None:
    from gdanim.export import picture_settings

    pictures = [picture_settings(job.picture, job.film_part) for job in jobs]
    shapes = ["{}x{} at {:g} fps".format(*picture.size, picture.fps) for picture in pictures]
    for number, shape in enumerate(shapes, start=1):
        if shape != shapes[0]:
            raise InputError(
                f"A film has one size and frame rate, but animation 1 is {shapes[0]} and animation "
                f"{number} is {shape}. Set size and fps once, at the top of the recipe."
            )


def join_film(film: Film, parts: Sequence[str], folder: Path) -> dict[str, Any]:
    """Replace the film whole, and describe it as any output is described."""
    from gdanim.export.budget import in_units
    from gdanim.export.film import join

    path = folder / expanded(film.path)
    with reporting(film.path):
        path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        chapters = join([folder / part for part in parts], draft)
        size = draft.stat().st_size
        if film.max_size and size > film.max_size:
            raise OutputError(
                f"It comes to {in_units(size)}, and max-size is {in_units(film.max_size)}. A film is not "
                "shrunk to fit: lower size or fps, or move max-size to the animations that it is for."
            )
    return {
        "path": film.path,
        "frames": sum(chapter.frames for chapter in chapters),
        "bytes": size,
        "snippet": None,
        "seconds": round(chapters[-1].end, 3),
        "chapters": [
            {"title": chapter.title, "start": round(chapter.start, 3), "end": round(chapter.end, 3)}
            for chapter in chapters
        ],
    }


def remove_other_parts(parts: Sequence[str], folder: Path) -> None:
    """Those of animations that have since changed, or left the recipe."""
    current = {Path(part).stem for part in parts}
    with suppress(OSError):  # litter does no harm
        for path in (folder / parts[0]).parent.iterdir():
            if _KEPT_FILE.fullmatch(path.name) and path.stem not in current:
                path.unlink()
