"""The runs and panels of one picture, and the names by which a beat can refer to them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gdanim.descent.record import Record
from gdanim.errors import InputError, did_you_mean
from gdanim.settings import PictureSettings
from gdanim.story.costs import ShownCost
from gdanim.words.catalogue import WORDS, Words
from gdanim.words.labels import labels

POINTS, LINE, OPTIMUM, START = "points", "line", "optimum", "start"
VALIDATION = "validation"
PLACES = (START, VALIDATION)  # which can be pointed at, and not hidden
ERRORS, SQUARES, TRAIL, ANATOMY = "errors", "squares", "trail", "anatomy"
# These are drawn only if their option or a beat asks for them.
OPTION_OF = {ERRORS: "residuals", SQUARES: "squares", TRAIL: "trail", ANATOMY: "anatomy"}
PARABOLA, TRIALS = "parabola", "trials"  # of Newton's method, and of a line search
PARTS = (POINTS, LINE, OPTIMUM, *OPTION_OF, PARABOLA, TRIALS)
SYNONYMS = {
    "data": POINTS,
    "path": LINE,
    "curve": LINE,
    "boundary": LINE,
    "residuals": ERRORS,
    "minimum": OPTIMUM,
    "ellipse": PARABOLA,
}


def run_part(place: int) -> str:
    """The name of all that is drawn of one run."""
    return f"run {place + 1}"


@dataclass(frozen=True, eq=False)
class Cast:
    runs: Sequence[Record]
    labels: Sequence[str]  # as the picture gives them
    aliases: Sequence[Sequence[str]]  # other names that the picture gives each run
    costs: Mapping[Record, ShownCost]
    panels: Sequence[str]  # in order, with the copies of a split one as "fit", "fit 2" and so on
    leaders: int  # how many of them lead
    settings: PictureSettings
    words: Words

    @property
    def first(self) -> int:
        """The first iteration, which in a replay may be later than 0."""
        return min(int(run.iterations[0]) for run in self.runs)

    @property
    def last(self) -> int:
        return max(run.steps for run in self.runs)

    def is_run(self, part: object) -> bool:
        """Whether this is a frame's name for one of the runs."""
        return any(part == run_part(place) for place in range(len(self.runs)))

    def run_named(self, name: str) -> int | None:
        """Its place. A name is its label in the picture or the report, its optimizer, or "run 2"."""
        wanted, in_report = _plainly(name), labels(self.runs, WORDS)
        own = [
            [self.labels[place], run.name or "", in_report[place], run_part(place)]
            for place, run in enumerate(self.runs)
        ]
        others = [
            [*aliases, run.optimizer or ""] for aliases, run in zip(self.aliases, self.runs, strict=True)
        ]
        for names in (own, others):
            places = [place for place, each in enumerate(names) if wanted in map(_plainly, each)]
            if len(places) == 1 and wanted:
                return places[0]
        return None

    def part_named(self, name: str, also: Sequence[str] = ()) -> str:
        """Its name in a frame."""
        plain = name.strip().lower()
        for known in (*self.panels, *PARTS, *also):
            if known.lower() in (plain, SYNONYMS.get(plain)):
                return known
        if (place := self.run_named(name)) is not None:
            return run_part(place)
        runs = labels(self.runs, WORDS)[:3] if len(self.runs) > 1 else []
        listed = ", ".join([*PARTS, *also, *self.panels, *map(repr, runs)])
        hint = did_you_mean(plain, [*PARTS, *also, *self.panels, *runs])
        raise InputError(f"there is no part named {name[:60]!r}.{hint} The parts are {listed}.")


def _plainly(label: str) -> str:
    """Spaces and letter case aside, and with the rate as its option is typed."""
    return "".join(label.lower().split()).replace("lr=", "α=").replace("alpha=", "α=")
