"""The cost of softmax regression, with its exact optimum."""

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.models.linear_objective import LinearObjective
from gdanim.models.losses.cross_entropy import softmax
from gdanim.models.newton import Optimum
from gdanim.models.softmax import Softmax
from gdanim.models.softmax_problem import SoftmaxProblem, hessian_of
from gdanim.words.catalogue import Message, message

LEVEL = 0.01  # of the cost of ignoring x; half of a run that gains less than this was not worth it


class SoftmaxObjective(LinearObjective):
    """Adding one vector to every class changes nothing, so some flat directions are no fault."""

    model: Softmax

    @property
    def _problem(self) -> SoftmaxProblem:
        return SoftmaxProblem(self.inputs, self.training.y, self.loss, self.penalty, self.model.classes)

    def hessian(self, theta: Floats) -> Floats:
        chances = softmax(self.model.predict(theta, self.inputs))
        return hessian_of(self.inputs, chances) + self.penalty.hessian

    def _for_all_scores(self, matrix: Floats) -> Floats:
        classes = self.model.classes
        return np.asarray(np.kron(np.eye(classes) - 1 / classes, matrix))

    @property
    def _idle_directions(self) -> int:
        return self.model.terms if self.penalty.l2 is None else int(self.settings.intercept)

    def _solve(self) -> Optimum:
        """Of the optima that give the same probabilities, the one whose classes add up to zero."""
        found = super()._solve()
        if found.theta is None or self.l1 is not None:
            return found
        weights = self.model.by_class(found.theta)
        return Optimum(np.ravel(weights - weights.mean(axis=0)))

    def optimum_near(self, theta: Floats) -> Floats | None:
        optimum = super().optimum_near(theta)
        if optimum is None or self.l1 is None or not self.settings.intercept:
            return optimum
        # L1 holds the weights in place, but leaves the intercepts free to rise together.
        intercepts = 1 - self.model.penalised
        return optimum + intercepts * ((theta - optimum) @ intercepts) / self.model.classes

    def gains_too_little(self, earlier: Floats, later: Floats) -> Mask:
        """Where one class stands apart, as is common, its weights would grow for ever."""
        return (earlier - later < LEVEL * self.cost_without_features) & (self.absence == "quasi-separable")

    @property
    def remarks(self) -> list[Message]:
        if self.absence == "quasi-separable":
            return [message("no_optimum.partly_separable")]
        return super().remarks
