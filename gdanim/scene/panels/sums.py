"""One parameter's step as a sum, with numbers that are rounded so that it still adds up."""

from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, log_spaced
from gdanim.descent.record import Record
from gdanim.scene.panels.rounding import USUAL_DIGITS, Rounding, decimals_within
from gdanim.words.digits import decimals_for
from gdanim.words.numbers import exact

ALIKE = 30  # parameters within this ratio of the largest are given its decimals, so that the columns line up
NOISE = 1e-12  # a parameter under this share of the largest is zero but for rounding
OPENING_STEPS = 2  # that show a runaway's usual size
SAMPLED_STEPS = 40
ARRIVED = 0.01  # of a parameter's size, from where it ends
STEP_DIGITS = 2  # that a usual step changes
MOST_STEP_DECIMALS = 3  # beyond a parameter's own, for showing a step that is small beside it
FAR = 100  # past this many times its usual size, a parameter keeps its digits and not its decimals
VANISHED = 1e-9  # of the highest rate; a lower one moves θ too little to tell the direction from


class Sum(NamedTuple):
    """after = before − rate × direction. The numbers are as Python writes them, for `Words.number`."""

    before: str
    rate: str = ""  # empty, like the rest, if no step is taken
    direction: str = ""
    after: str = ""


class Sums:
    """The sums of one of a run's parameters."""

    def __init__(self, run: Record, index: int, digits: int) -> None:
        assert run.theta is not None and run.lengths is not None
        self._theta, self._rates, self._digits = run.theta[:, index], run.lengths, digits
        self._highest_rate = float(self._rates.max(initial=0))
        self._searches = bool(run.anatomy and run.anatomy.plan.search)  # so its rates may span many decades
        self._is_steady = bool((self._rates == self._highest_rate).all()) and not self._searches
        usual = run.theta[: OPENING_STEPS + 1] if run.runs_away else run.theta
        usual = usual[:, _written_alike(run, usual, index)]
        self._size = float(np.abs(usual).max()) or 1.0
        self._step = step = _usual_step(usual, self._size) or self._size
        decimals = decimals_for(self._size, digits)
        self._decimals = int(
            np.clip(decimals_for(step, STEP_DIGITS), decimals, decimals + MOST_STEP_DECIMALS)
        )
        self._roundings = _roundings(self._size, self._decimals, step, self._highest_rate or 1.0)

    @property
    def widest_steps(self) -> list[int]:
        """Where each number is at its highest and its lowest, and so takes the most room."""
        with np.errstate(all="ignore"):
            directions = np.nan_to_num(np.diff(self._theta) / self._rates, posinf=0, neginf=0)
        columns = (self._theta[:-1], self._theta[1:], directions) if len(directions) else ()
        return [int(extreme(column)) for column in columns for extreme in (np.argmin, np.argmax)]

    def at(self, step: int) -> Sum:
        """The step that leads on from that iteration, if the run takes one."""
        before, after = self._theta.take([step, step + 1], mode="clip").tolist()
        rate = float(self._rates[step]) if step < len(self._rates) else 0.0
        size, (of_theta, of_direction) = max(abs(before), abs(after)), self._roundings
        if size > FAR * self._size:
            decimals = decimals_for(size, self._digits)
            of_theta, of_direction = _roundings(size, decimals, abs(after - before) or size, rate or 1.0)
        elif self._searches and rate:
            _, of_direction = _roundings(
                self._size, self._decimals, max(abs(after - before), self._step), rate
            )
        if rate <= (0 if self._searches else VANISHED * self._highest_rate):
            return Sum(of_theta.text(before))
        direction = (before - after) / rate  # whatever the optimizer's rule, this is what the rate multiplied
        return Sum(
            of_theta.text(before), self._rate_text(rate), of_direction.text(direction), of_theta.text(after)
        )

    def _rate_text(self, rate: float) -> str:
        return exact(rate) if self._is_steady else Rounding.of(rate, self._digits + 1).text(rate)


def _written_alike(run: Record, thetas: Floats, index: int) -> list[int]:
    """The parameters whose sizes decide this one's decimals."""
    sizes = np.abs(thetas).max(axis=0)
    share_one_unit = run.problem is not None and run.problem.is_standardised
    stands_apart = not share_one_unit and NOISE * sizes.max() < sizes[index] < sizes.max() / ALIKE
    return [index] if stands_apart else list(range(len(sizes)))


def _usual_step(thetas: Floats, size: float) -> float:
    """Of those on the way: the first may be far longer than the rest, and the last are nothing."""
    if len(thetas) < 2:
        return 0.0
    rows = log_spaced(len(thetas) - 1, SAMPLED_STEPS)
    steps = np.abs(thetas[rows + 1] - thetas[rows]).max(axis=1)
    is_on_the_way = np.abs(thetas[rows] - thetas[-1]).max(axis=1) > ARRIVED * size
    return float(np.median(steps[is_on_the_way]) if is_on_the_way.any() else steps.max())


def _roundings(size: float, decimals: int, step: float, rate: float) -> tuple[Rounding, Rounding]:
    """For θ, and for a direction that is right to θ's last digit once the rate has multiplied it."""
    of_theta = Rounding.of(size, 1, decimals)
    last_digit = 10.0 ** -(of_theta.decimals if of_theta.exponent else max(of_theta.decimals, 0))
    return of_theta, Rounding.of(step / rate, USUAL_DIGITS, decimals_within(last_digit / rate))
