"""The command, the Python and the recipe that each give a state's clip."""

import tomllib
from typing import Any

from gdanim.files.shell import for_this_shell
from gdanim.jobs.command_line import words_for
from gdanim.jobs.saving import recipe_text
from gdanim.settings import PICTURE_OPTIONS
from gdanim.studio.state import Work

LINE = 72  # characters, past which a call is written an argument to a line


def command_for(work: Work) -> str:
    return for_this_shell(words_for(work.typed, work.job.output, work.lesson))


def _call(start: str, arguments: list[str]) -> str:
    line = f"{start}({', '.join(arguments)})"
    return (
        line if len(line) <= LINE else f"{start}(\n" + "".join(f"    {each},\n" for each in arguments) + ")"
    )


def python_for(recipe: str) -> str:
    """From the recipe, which has numbers as numbers, and a lesson's words in the picture's language."""
    table: dict[str, Any] = {key.replace("-", "_"): value for key, value in tomllib.loads(recipe).items()}
    output = table.pop("output")
    keywords = {
        name: f"{name}={value!r}" for name, value in table.items() if name not in ("version", "about")
    }
    training = [text for name, text in keywords.items() if name not in PICTURE_OPTIONS]
    picture = [text for name, text in keywords.items() if name in PICTURE_OPTIONS]
    race, animate = _call("runs = gdanim.race", training), _call("clip = gdanim.animate", ["runs", *picture])
    return f"import gdanim\n\n{race}\n{animate}\nclip.save({output!r})\n"


def equivalents_of(work: Work) -> dict[str, str]:
    recipe = recipe_text(work.job, "recipe.toml", None)
    return {"command": command_for(work), "python": python_for(recipe), "recipe": recipe}
