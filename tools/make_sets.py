"""Writes the generated data sets, moons, circles, xor and spiral, into gdanim/data/sets.

    python tools/make_sets.py

Lessons quote numbers from these sets, so they must never change. NumPy has frozen `RandomState`'s stream,
and the files hold four decimals, far above the last bits in which one machine's sine differs from another's.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import RandomState

from gdanim.arrays import Floats
from gdanim.data.bundled import path_of

SEED = 0
PER_CLASS = 100
SPIRAL_TURNS = 1.5
XOR_GAP = 0.08  # between a point and an axis

Classes = tuple[Floats, Floats]  # the points of class 0 and of class 1


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blurred(points: Floats, spread: float, random: RandomState) -> Floats:
    return points + random.normal(0, spread, points.shape)


def moons(random: RandomState) -> Classes:
    upper = _polar(1.0, np.linspace(0, np.pi, PER_CLASS))
    lower = np.array([1.0, 0.5]) - upper
    return _blurred(upper, 0.12, random), _blurred(lower, 0.12, random)


def circles(random: RandomState) -> Classes:
    ring = _polar(1.0, np.linspace(0, 2 * np.pi, PER_CLASS, endpoint=False))
    return _blurred(ring, 0.09, random), _blurred(0.45 * ring, 0.09, random)


def xor(random: RandomState) -> Classes:
    """Class 1 is where exactly one of the two features is positive."""

    def quadrants(signs: list[tuple[int, int]]) -> Floats:
        return random.uniform(XOR_GAP, 1, (PER_CLASS, 2)) * np.tile(signs, (PER_CLASS // 2, 1))

    return quadrants([(1, 1), (-1, -1)]), quadrants([(1, -1), (-1, 1)])


def spiral(random: RandomState) -> Classes:
    # The power spreads the points along the arm, which is longer for each turn.
    along = np.linspace(0.02, 1, PER_CLASS) ** 0.75
    arm = _polar(along, 2 * np.pi * SPIRAL_TURNS * along)
    return _blurred(arm, 0.02, random), _blurred(-arm, 0.02, random)


SHAPES: tuple[Callable[[RandomState], Classes], ...] = (moons, circles, xor, spiral)


def text_of(shape: Callable[[RandomState], Classes]) -> str:
    random = RandomState(SEED)
    rows = [f"{x1:.4f},{x2:.4f},{label}" for label, points in enumerate(shape(random)) for x1, x2 in points]
    shuffled = [rows[place] for place in random.permutation(len(rows))]
    return "\n".join(["x1,x2,class", *shuffled, ""])


if __name__ == "__main__":
    for each in SHAPES:
        path_of(each.__name__).write_text(text_of(each), encoding="utf-8", newline="\n")
