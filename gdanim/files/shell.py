"""Writing a command so that the user's shell gives gdanim the same words back."""

import os
import re
import shlex
from collections.abc import Iterable


def unlike_a_flag(path: str) -> str:
    return "./" + path if path.startswith("-") else path


def for_this_shell(words: Iterable[str]) -> str:
    return " ".join(map(_quoted_for_windows, words)) if os.name == "nt" else shlex.join(words)


def _quoted_for_windows(word: str) -> str:
    """subprocess.list2cmdline would leave x^2 bare, and the Command Prompt would make it x2."""
    if re.fullmatch(r"[\w./:=-]+", word):
        return word
    backslashes_doubled = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word)
    return '"' + backslashes_doubled.replace('"', r"\"") + '"'
