"""Turning Weka's ARFF into comma-separated text with the same line numbers."""

import re

from gdanim.errors import InputError

is_arff = re.compile(r"(?i)(?:[ \t]*+(?:%.*+)?\n)*+[ \t]*@relation\b").match
data_line = re.compile(r"(?im)^[ \t]*@data\b.*").search
_QUOTED = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute[ \t]+({_QUOTED}|[^\s{{]+)")
_QUOTED_OR_COMMENT = re.compile(rf"{_QUOTED}|%.*")


def with_header(head: str, source: str) -> str:
    """The start of a file, with empty lines for its declarations and the columns' names in place of @data."""
    if not (data := data_line(head)):
        raise InputError(f"{source} is an ARFF file with no @data line.")
    declarations, rows = head[: data.start()], head[data.end() :]
    if re.search(r"(?m)^\s*\{", rows):
        raise InputError(f"{source} is a sparse ARFF file. Save it from Weka as CSV.")
    return "\n" * declarations.count("\n") + ",".join(_ATTRIBUTE.findall(declarations)) + rows


def as_csv(lines: str) -> str:
    """Without comments, and with each quoted cell in double quotes."""

    def rewritten(match: re.Match[str]) -> str:
        if match[0][0] == "%":
            return ""
        return '"' + re.sub(r"\\(.)", r"\1", match[0][1:-1]).replace('"', '""') + '"'

    return _QUOTED_OR_COMMENT.sub(rewritten, lines)
