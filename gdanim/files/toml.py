"""Reading a TOML file that someone typed, with a cure for each usual slip."""

import re
import tomllib
from pathlib import Path
from typing import Any

from gdanim.errors import InputError

_LONGEST_QUOTED = 100  # characters of a faulty line
# What a line that is not TOML looks like, and the cure. The first match is offered.
_SLIPS = {
    "^```": "Remove the lines of backticks that came with the copied text.",
    "[“”„‘’«»]": 'Use straight quotes ("), not curly ones.',
    "[\xa0\u200b\u202f\u3000\ufeff]": "The line holds an invisible character. Type it again.",
    r'"[^"]*\\\(|["=]\\[a-z]+[" ]': "Put maths, or any text with a backslash, between single quotes.",
    r'"[^"]*\\': "Between double quotes, a backslash starts an escape. Write / between folders.",
    r"^[\w-]+( [\w-]+)+ *=": 'Put a name of several words in quotes, as in "held out" = "validation".',
    r"^[\w-]*[^\x00-\x7f][\w-]* *=": 'Put a name that is not plain ASCII in quotes, as in "θ0" = "b".',
    r"^[^=]+:": "Write name = value.",
    r"=\s*[-−]?\d+,\d+$": "Write a decimal point, as in 0.1, or a list, as in [0, 1].",
    r"=\s*-?\.\d": "Write a digit before the point, as in 0.1.",
    "=.*[−–]": "Write a minus sign as a plain hyphen.",
    r"=\s*(?!true|false)(?i:true|false)$": "Write true and false in lower case.",
    r"""=(?!\s*(-?[\d.]+|true|false)$)[^"'\[{]+$""": 'Put text in quotes, as in size = "960x540".',
}


def portable(key: str, path: str) -> str:
    """A path as any system reads it, though it may have been typed on Windows."""
    if control := re.search(r"[\x00-\x1f]", path):
        raise InputError(
            f"{key} has {control[0]!r} in it: between double quotes, a backslash starts an escape. "
            "Write / between folders."
        )
    return path.replace("\\", "/")


def _advice(error: str, text: str) -> str:
    """The line that the parser stopped at, and its likely cure."""
    if not (place := re.search(r"at line (\d+)", error)):
        return ""
    line = text.split("\n")[int(place[1]) - 1].strip()[:_LONGEST_QUOTED]
    cure = next((cure for pattern, cure in _SLIPS.items() if re.search(pattern, line)), "")
    return f"\n  {''.join(filter(str.isprintable, line))}\n{cure}".rstrip()


def read_toml(path: Path, most_bytes: int, if_larger: str = "") -> dict[str, Any]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(most_bytes + 1)
        if len(text) > most_bytes:
            raise InputError(f"{path}: it is larger than the limit of {most_bytes // 10**6} MB.{if_larger}")
        return tomllib.loads(text)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(
            f"{path} is not UTF-8 text, as TOML must be. Save it as UTF-8; in PowerShell, write it with "
            "Set-Content -Encoding utf8."
        ) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.{_advice(str(error), text)}") from None
