"""What the loop, the optimizers and the panels may ask of anything that is minimised."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from gdanim.arrays import Floats, Indices, Mask
from gdanim.models.differences import hessian_by_differences, nudges_for
from gdanim.words.catalogue import WORDS, Message
from gdanim.words.labels import Facet
from gdanim.words.notation import Notation

if TYPE_CHECKING:
    from gdanim.models.table import TableObjective

Absence = Literal["separable", "quasi-separable", "not found"]
Start = str | Sequence[float] | None  # "zeros", "random", the numbers, or None for the usual one


class Curvature(NamedTuple):
    """How sharply the cost bends, which decides how long a step can be."""

    largest: float  # L
    smallest: float  # μ, at the optimum; 0 if it is not known
    is_local: bool = False  # whether L was measured only on ground below the start


class Bowl(NamedTuple):
    """The shape of the cost about its optimum."""

    axes: Floats  # a row each. They leave alone any weight that L1 holds at zero
    curvatures: Floats  # along each, from the largest down


class Objective(ABC):
    """A cost of θ, with its gradient. A Hessian and an exact optimum are optional.

    θ is a vector of `size` numbers; `thetas` is a row for each of several.
    """

    size: int
    stem: str  # default outputs are named after it
    step_cap: int  # the most steps that a run takes when it is not told how many
    fewest_steps = 2_000  # that such a run may take, however slow each of them is
    quick_steps: int | None = None  # about a second's work; None unless it flattens as log loss does
    rows = 0  # that a mini-batch can be drawn from
    l1: Floats | None = None  # the L1 penalty on each θ, which is in the cost but not in the gradient
    has_domain = False  # whether a cost of NaN means that θ has left it, rather than overflowed
    has_bounded_gradient = False
    has_corners = False  # whether it is made of flat facets, so that its slope does not fade at the bottom
    is_quadratic = False  # if so, theory says exactly which rates are stable
    is_standardised = False  # whether θ is for scaled data, and not in the user's own units
    visits_rows = False  # whether each cost or gradient takes a pass over them, and so is slow
    is_sketched = False  # whether `terrain` is only an estimate
    window: tuple[tuple[float, float], ...] | None = None  # the range of each θ that shows all that matters
    minima: tuple[tuple[float, ...], ...] = ()  # local ones that are known beforehand
    variables: tuple[str, ...] = ()  # the name of each θ as it was typed, where the user chose them
    typed: str | None = None  # the name or formula that makes it again, where there is one

    @abstractmethod
    def start(self, init: Start, seed: int) -> Floats: ...

    @abstractmethod
    def cost(self, thetas: Floats) -> Floats:
        """J for each row."""

    def cost_at(self, theta: Floats) -> float:
        return float(self.cost(theta[None])[0])

    @abstractmethod
    def gradient(self, theta: Floats, rows: Indices | None = None) -> Floats:
        """∇J, on a mini-batch if `rows` is given."""

    def hessian(self, theta: Floats) -> Floats:
        """∇²J, as a matrix of (size, size)."""
        return hessian_by_differences(self.gradient, theta, nudges_for(theta))

    # The exact optimum, where there is a way to find it.

    @property
    def optimum(self) -> Floats | None:
        return None

    @property
    def absence(self) -> Absence | None:
        """Why there is no `optimum` although it was looked for."""
        return None

    def optimum_near(self, theta: Floats) -> Floats | None:
        """The optimum, or the one nearest to `theta` where there are many."""
        return self.optimum

    @property
    def bowl(self) -> Bowl | None:
        return None

    def miss(self, thetas: Floats) -> Floats:
        """For each θ, its worst coefficient's relative distance from the optimum."""
        return np.full(len(thetas), np.inf)

    def separates(self, thetas: Floats) -> Mask:
        """For each θ, whether it puts every row in its own class."""
        return np.zeros(len(thetas), dtype=bool)

    @property
    def may_separate(self) -> bool:
        """Whether a run that `separates` has nothing left to learn, and would only grow surer."""
        return self.absence == "separable"

    def gains_too_little(self, earlier: Floats, later: Floats) -> Mask:
        """For a cost that is not worth following to its bottom: whether such falls are too small to go on."""
        return np.zeros(len(later), dtype=bool)

    # Scales, from which the default rates and stops are worked out.

    @abstractmethod
    def curvature(self, start: Floats) -> Curvature: ...

    def row_curvature(self) -> float:
        """The largest curvature of any single row's loss, or 0 if it is not known."""
        return 0.0

    @abstractmethod
    def reach(self, start: Floats) -> float:
        """How far there is to go, or a guess at it."""

    @abstractmethod
    def cost_scale(self, start: Floats) -> float:
        """The size of the costs that a healthy run will meet, besides the start's own."""

    # For pictures.

    def terrain(self, thetas: Floats) -> Floats:
        """The cost at many points, for drawing."""
        return self.cost(thetas)

    def terrain_slope(self, theta: Floats, nudges: Floats) -> Floats:
        """The slope of `terrain` along each nudge. In a crease, such as L1's, there is none to follow."""
        here, *around = self.terrain(np.vstack([theta, theta + nudges, theta - nudges]))
        ahead, behind = np.split(np.array(around), 2)
        slopes = (ahead - behind) / (2 * np.linalg.norm(nudges, axis=1))
        return np.where((ahead - here) * (here - behind) > 0, slopes, 0.0)

    def steepness(self, directions: Floats) -> Floats:
        """The root of the largest curvature along each row of `directions`; all 1 if it is not known."""
        return np.ones(len(directions))

    # In words.

    @property
    def table(self) -> "TableObjective | None":
        """The same objective, if it is a model's cost on a table."""
        return None

    @property
    @abstractmethod
    def subject(self) -> Message:
        """What it is a cost of: a function's formula, or a model's features."""

    @abstractmethod
    def parameter_names(self, notation: Notation) -> list[str]: ...

    def notation_from(self, notation: Notation) -> Notation:
        """The course's, with any letters of this cost's own."""
        return notation

    @abstractmethod
    def facets(self) -> dict[str, Facet]: ...

    @abstractmethod
    def is_same(self, other: "Objective | None") -> bool:
        """Whether another objective has the same cost in the same coordinates."""

    @property
    def remarks(self) -> list[Message]:
        """What the user should know about this cost."""
        return []

    @property
    def notes(self) -> list[str]:
        return [WORDS.say(remark) for remark in self.remarks]
