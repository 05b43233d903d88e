"""What --squares and --anatomy need of a picture."""

from collections.abc import Collection

from gdanim.errors import InputError
from gdanim.settings import PictureSettings
from gdanim.story.cast import ANATOMY, SQUARES

NEEDS = {
    SQUARES: "the fit panel of a model that predicts a number. A classifier's cost is not a squared error, "
    "and a landscape has no errors",
    ANATOMY: "a contour panel for each run (--panels contour, and --split contour in a race), and steps that "
    "gdanim took itself. A recorded loop does not say what its steps were made of",
}


def check_drawn(settings: PictureSettings, drawn: Collection[str]) -> None:
    """Refuses an option for which no panel has drawn anything."""
    for part, needs in NEEDS.items():
        if getattr(settings, part) and part not in drawn:
            raise InputError(f"--{part} needs {needs}.")
