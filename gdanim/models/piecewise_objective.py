"""A linear model's cost under a loss that has straight pieces: absolute, Huber or hinge."""

from functools import cached_property

import numpy as np

from gdanim.arrays import Floats
from gdanim.models import interior_point
from gdanim.models.algebra import column_lengths, null_space, reduce_rows
from gdanim.models.interior_point import Solution
from gdanim.models.linear import Linear
from gdanim.models.linear_objective import LinearObjective
from gdanim.models.losses.loss import Loss, Pieces
from gdanim.models.newton import Optimum
from gdanim.models.objective import Curvature
from gdanim.models.rows import TrainingRows
from gdanim.settings import ModelSettings
from gdanim.words.catalogue import Message, message

SAME_COST = 1e-11  # of the cost of ignoring x: a difference this small is rounding
HALVINGS = 40
SLIGHT_L2 = 1e-10  # picks the widest of the margins that cost nothing
MOST_STEPS, MOST_ROW_VISITS = 64_000, 100_000_000  # with corners, where a default run is also rehearsed
WIDEST_SPREAD = 100  # median deviations of y; only far outliers give a standard deviation beyond it
STEPS_ACROSS = 10  # default steps, from the start to the optimum along the steepest direction


def _with_rows_for(l1: Floats, design: Floats, pieces: Pieces) -> tuple[Floats, Pieces]:
    """A weight's L1 is the absolute error of one more row, which wants it zero."""
    rows, is_penalised = len(design), l1 > 0
    sizes = column_lengths(design) / rows**0.5  # so that its error is in the units of the others'
    bounds = (rows * l1 / sizes)[is_penalised]
    more = Pieces(np.zeros(len(bounds)), -bounds, bounds, np.zeros(len(bounds)))
    return np.vstack([design, np.diag(sizes)[is_penalised]]), Pieces(*map(np.append, pieces, more))


class PiecewiseObjective(LinearObjective):
    """Its lowest ground can be a level floor, even where no features are collinear."""

    def __init__(
        self, training: TrainingRows, model: Linear, loss: Loss, asked: ModelSettings, model_name: str
    ) -> None:
        super().__init__(training, model, loss, asked, model_name)
        if self.has_corners:
            self.step_cap = min(MOST_STEPS, MOST_ROW_VISITS // self.rows)

    @cached_property
    def y_variance(self) -> float:
        """These losses pass over a far outlier, so it must not decide how large an error matters."""
        deviations = np.abs(self.training.y - np.median(self.training.y))
        usual = float(np.median(deviations[deviations > 0]))
        return min(super().y_variance, (WIDEST_SPREAD * usual) ** 2)

    # The exact optimum.

    def _solved_with(self, l2: Floats | None) -> Solution | None:
        design, pieces = self.inputs, self.loss.pieces(self.training.y)
        assert pieces is not None
        # The intercept can take up any offset, which would otherwise pass for the size of the errors.
        offset = float(np.median(pieces.centres)) if self.settings.intercept else 0.0
        pieces = pieces._replace(centres=pieces.centres - offset)
        if self.l1 is not None:
            design, pieces = _with_rows_for(self.l1, design, pieces)
        strengths = self.rows * (np.zeros(self.size) if l2 is None else l2)
        with np.errstate(all="ignore"):
            solution = interior_point.solve(design, pieces, strengths)
        if solution is None:
            return None
        solution.theta[0] += offset
        if self.l1 is not None:
            solution.theta[np.flatnonzero(self.l1)[solution.is_bending[self.rows :]]] = 0.0
        return solution

    @cached_property
    def _found(self) -> Solution | None:
        return self._solved_with(self.penalty.l2)

    def _is_lowest(self, theta: Floats) -> bool:
        assert self._found is not None
        return self.cost_at(theta) - self.cost_at(self._found.theta) <= SAME_COST * self.cost_without_features

    @cached_property
    def _is_separable(self) -> bool:
        """Whether some θ has every row beyond its margin, and pays no penalty for it."""
        if not (self._found and self.classifies and self.penalty.is_absent):
            return False
        return self.cost_at(self._found.theta) <= SAME_COST

    def _solve(self) -> Optimum:
        if self._found is None:
            return Optimum(None, "not found")
        if self._is_separable:
            widest = self._solved_with(SLIGHT_L2 * self.model.penalised)
            if widest and self._is_lowest(widest.theta):
                return Optimum(widest.theta)
        return Optimum(self._found.theta)

    @cached_property
    def _floor(self) -> Floats:
        """Columns that span the directions in which one optimum leads to others."""
        assert self._found is not None
        on_rows, on_weights = np.split(self._found.is_bending, [self.rows])
        if self._is_separable:
            return np.eye(self.size)
        held = [np.zeros((1, self.size)), self.inputs[on_rows]]
        if self.l1 is not None:
            held.append(np.eye(self.size)[self.l1 > 0][on_weights])
        matrix, _ = reduce_rows((rows, np.zeros(len(rows))) for rows in held)
        return null_space(self._with_l2(matrix))

    @property
    def has_one_optimum(self) -> bool:
        return self.optimum is not None and not self._floor.size

    def optimum_near(self, theta: Floats) -> Floats | None:
        """From the optimum towards `theta`, for as far as the floor stays level."""
        if self.optimum is None or self.has_one_optimum:
            return self.optimum
        near, step = self.optimum, self._floor @ ((theta - self.optimum) @ self._floor)
        if self._is_lowest(near + step):
            return near + step
        for _ in range(HALVINGS):
            step = step / 2
            if self._is_lowest(near + step):
                near = near + step
        return near

    def miss(self, thetas: Floats) -> Floats:
        if self.optimum is None or self.has_one_optimum:
            return super().miss(thetas)
        # On a floor only the cost can tell. Its root is what falls in step with the distance, at the slowest.
        excess = (self.cost(thetas) - self.cost_at(self.optimum)) / self.cost_without_features
        return np.minimum(super().miss(thetas), np.sqrt(np.maximum(excess - SAME_COST, 0)))

    @property
    def remarks(self) -> list[Message]:
        if self.optimum is None or self.has_one_optimum or self._is_collinear:
            return super().remarks
        return [message("note.no_hinge_cost" if self._is_separable else "note.level_floor"), *super().remarks]

    # Curvature. A corner has none, but the corners of many rows together make a curve.

    def hessian(self, theta: Floats) -> Floats:
        return (
            np.zeros((self.size, self.size)) + self.penalty.hessian
            if self.has_corners
            else super().hessian(theta)
        )

    @cached_property
    def parabola_at_optimum(self) -> Floats | None:
        return None if self.has_corners else super().parabola_at_optimum

    def curvature(self, start: Floats) -> Curvature:
        """With corners, that of a parabola whose default steps are a tenth of the way to go."""
        if not self.has_corners:
            return super().curvature(start)
        goal = np.zeros(self.size) if self.optimum is None else self.optimum
        distance = max(float(np.linalg.norm(self._reduced_design @ (goal - start))), self.y_variance**0.5)
        largest = np.linalg.norm(self._reduced_design, ord=2) ** 2 * STEPS_ACROSS / distance
        return Curvature(float(largest + self.settings.l2), 0.0)
