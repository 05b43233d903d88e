"""Shared by the tests of the docs: the pages, and the examples in them."""

import re
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FILES = ("toml", "csv")
# A command in a sentence. Without arguments, `gdanim render` is only a name.
INLINE_COMMAND = re.compile(
    r"gdanim \w+ \S|(python|pytest|bash|source|pip) \S|\[Console\]|\.venv/|\.\\\.venv"
)


class Example(NamedTuple):
    kind: str  # the language of its block
    text: str
    file: str = ""  # where the page says to save it


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def code_spans(token):
    return [child.content for child in token.children or () if child.type == "code_inline"]


def examples_in(page):
    """In the order in which a reader meets them. Each shell command is an example of its own."""
    spans = []
    for token in tokens_of(page):
        if token.type == "inline":
            spans = code_spans(token)
            yield from (Example("inline", span) for span in spans if INLINE_COMMAND.match(span))
        elif token.type in ("fence", "code_block"):
            kind = token.info or "sh"
            if kind == "sh":
                yield from (Example(kind, line) for line in token.content.splitlines())
            elif kind in FILES:
                names = [span for span in spans if span.endswith(f".{kind}")]
                assert names, f"{page.name} does not say where to save:\n{token.content}"
                yield Example(kind, token.content, names[-1])
            else:
                yield Example(kind, token.content)
