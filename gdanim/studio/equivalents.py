"""The command, the Python and the recipe that each give a state's clip."""

import os
import re
import shlex
import tomllib
from typing import Any

from gdanim.jobs.job import JOB_KEYS, listed
from gdanim.jobs.saving import recipe_text
from gdanim.settings import OPTIONS, PICTURE_OPTIONS, flag_of
from gdanim.studio.state import Work

LINE = 72  # characters, past which a call is written an argument to a line


def _quoted_for_windows(word: str) -> str:
    """subprocess.list2cmdline would leave x^2 bare, and the Command Prompt would make it x2."""
    if re.fullmatch(r"[\w./:=-]+", word):
        return word
    backslashes_doubled = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word)
    return '"' + backslashes_doubled.replace('"', r"\"") + '"'


def command_for(work: Work) -> str:
    typed = work.typed
    if work.lesson:
        words = ["lesson", work.lesson]
    else:
        words = ["landscape", typed["landscape"]] if "landscape" in typed else ["render", typed["data"]]
    for name in (*JOB_KEYS, *OPTIONS):
        if name in ("data", "landscape") or name not in typed:
            continue
        for value in listed(typed[name]):
            if isinstance(value, bool):
                words.append(flag_of(name if value else OPTIONS[name].metadata["off"]))
            else:
                words += [flag_of(name), value]
    words = ["gdanim", *words, "-o", *work.job.output]
    return " ".join(map(_quoted_for_windows, words)) if os.name == "nt" else shlex.join(words)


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
