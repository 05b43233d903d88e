"""Naming files, writing them safely, and the standard streams, on every platform."""

from gdanim.files.paths import (
    FRAME_NAME,
    FRAME_PREFIX,
    STILL_SUFFIXES,
    Claims,
    PathLike,
    expanded,
    resolved,
    still_names,
)
from gdanim.files.staging import (
    Staging,
    check_folder_writable,
    check_writable,
    replacing,
    reporting,
    taking_turns,
)
from gdanim.files.streams import printable_repr

__all__ = [
    "FRAME_NAME",
    "FRAME_PREFIX",
    "STILL_SUFFIXES",
    "Claims",
    "PathLike",
    "Staging",
    "check_folder_writable",
    "check_writable",
    "expanded",
    "printable_repr",
    "replacing",
    "reporting",
    "resolved",
    "still_names",
    "taking_turns",
]
