"""L-BFGS: Newton's step, with the curvature estimated from how the last few steps changed the gradient."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.line_search import Wolfe
from gdanim.descent.optimizers.optimizer import Optimizer, Step
from gdanim.models.objective import Objective
from gdanim.words.catalogue import in_symbols

REMEMBERED_STEPS = 10  # as in SciPy


class Pair(NamedTuple):
    move: Floats  # s, of θ
    change: Floats  # y, of the gradient


class Memory(NamedTuple):
    theta: Floats
    gradient: Floats
    pairs: tuple[Pair, ...]  # the oldest first


@dataclass(frozen=True)
class LBFGS(Optimizer):
    """θ ← θ − α·B⁻¹g, where B is a guess at the Hessian that would have turned each s into its y."""

    direction = in_symbols("B⁻¹∇{J}")
    own_search = Wolfe()
    rescales = True

    def step(
        self, theta: Floats, gradient: Floats, lr: float, state: Memory | None, objective: Objective
    ) -> Step:
        pairs = _with_the_last_step(state, theta, gradient) if state else ()
        # With nothing known of the curvature, the first trial is one unit long.
        direction = _two_loops(gradient, pairs) if pairs else gradient / (np.linalg.norm(gradient) or 1.0)
        parts = {"quasi_newton": direction}
        return Step(theta - lr * direction, lr, Memory(theta, gradient, pairs), parts=parts)


def _with_the_last_step(memory: Memory, theta: Floats, gradient: Floats) -> tuple[Pair, ...]:
    pair = Pair(theta - memory.theta, gradient - memory.gradient)
    if not pair.move @ pair.change > 0:  # the ground bent downwards, and no bowl fits that
        return ()
    return (*memory.pairs, pair)[-REMEMBERED_STEPS:]


def _two_loops(gradient: Floats, pairs: tuple[Pair, ...]) -> Floats:
    """B⁻¹g without B, by Nocedal's recursion (1980)."""
    direction, shares = gradient, []
    for move, change in reversed(pairs):
        shares.append(move @ direction / (move @ change))
        direction = direction - shares[-1] * change
    move, change = pairs[-1]
    direction = direction * (move @ change / (change @ change))
    for (move, change), share in zip(pairs, reversed(shares), strict=True):
        direction = direction + (share - change @ direction / (move @ change)) * move
    return direction
