"""A user's words, fit to be stored in a file."""

import re

# Control characters, and the others that XML or UTF-8 cannot hold.
_UNSTORABLE = r"\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff"


def one_line(text: str) -> str:
    return re.sub(rf"[ \x85\u2028\u2029{_UNSTORABLE}]+", " ", text).strip()


def lines_of(text: str) -> list[str]:
    """Without the empty ones."""
    return [line for line in map(one_line, text.splitlines()) if line]


def in_html(text: str) -> str:
    """Also safe from Markdown and site generators, which act on braces and the like before a browser does."""
    return re.sub(r"""[&<>"'`{}\\$\r\n]""", lambda match: f"&#{ord(match[0])};", text)
