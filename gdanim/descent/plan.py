"""A run's settings with every default filled in."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count, repeat

import numpy as np

from gdanim.dataset import Floats, Indices
from gdanim.descent.forecast import Pace, theta_after
from gdanim.descent.landscape import Landscape
from gdanim.descent.optimizers import OPTIMIZERS, momentum_of
from gdanim.descent.problem import Problem
from gdanim.descent.randomness import Batches
from gdanim.descent.schedules import Schedule, checked, schedule_from
from gdanim.errors import InputError
from gdanim.settings import MAX_RECORD, MAX_STEPS, DescentSettings

# How long a run goes on when neither --steps nor --epochs says.
STEP_CAP = 1_000_000
LANDSCAPE_STEP_CAP = 3_000
NO_OPTIMUM_STEP_CAP = 10_000
LOG_LOSS_WORK = 500_000_000  # steps × rows: unlike squared error, it visits every row at every step
FEWEST_LOG_LOSS_STEPS = 2_000
HOPELESS_SHARE = 0.1  # of its cap, for a run on log loss that could not arrive in time
FORECAST_MARGIN = 4  # a run is hopeless only if the forecast needs this many times its cap
NOISY_EPOCHS, NOISY_STEPS = 50, (200, 100_000)

NEAR = 1e-3  # the relative distance from the optimum at which a run is called converged


class Plan:
    def __init__(self, problem: Problem | Landscape, settings: DescentSettings) -> None:
        self.problem, self.settings = problem, settings
        self.optimizer = OPTIMIZERS[settings.optimizer]
        self.batches: Batches | None = None
        if isinstance(problem, Problem) and settings.batch_size and settings.batch_size < problem.rows:
            self.batches = Batches(problem.rows, settings.batch_size, settings.seed)
        self.per_epoch = self.batches.per_epoch if self.batches else 1
        self.steps = self.steps_in(settings)
        self.start = problem.start(settings.init, settings.seed)
        with np.errstate(all="ignore"):
            self.start_cost = float(problem.objective.cost(self.start[None])[0])
        if not abs(self.start_cost) < 1e150:
            raise InputError(f"The cost at the start is {self.start_cost:g}. Choose another --start.")
        self.schedule: Schedule | None = None
        if callable(settings.schedule):
            if settings.lr is not None:
                raise InputError("A schedule function gives the rate itself: leave lr out.")
            self.schedule = checked(settings.schedule)
            self.lr = self.schedule(0)
        else:
            self.lr = settings.lr or self._default_rate()
            if settings.schedule not in (None, "constant"):
                self.schedule = schedule_from(settings.schedule or "", self.lr, self.steps)

    def steps_in(self, settings: DescentSettings, done: int = 0) -> int | None:
        """The steps that `settings` asks for, if it does."""
        steps = settings.steps if settings.epochs is None else settings.epochs * self.per_epoch
        if steps is not None and done + steps > self._longest:
            raise InputError(
                f"That is {done + steps:,} steps; the limit for this model is {self._longest:,}."
            )
        return steps

    @property
    def _longest(self) -> int:
        return min(MAX_STEPS, MAX_RECORD // self.problem.size)

    def step_cap(self, done: int = 0) -> int:
        if isinstance(self.problem, Landscape):
            cap = LANDSCAPE_STEP_CAP
        elif self.batches:  # noise may never let it settle
            cap = int(np.clip(NOISY_EPOCHS * self.per_epoch, *NOISY_STEPS))
        else:
            cap = NO_OPTIMUM_STEP_CAP if self.problem.optimum is None else STEP_CAP
        if isinstance(self.problem, Problem) and self.problem.logistic:
            affordable = min(cap, LOG_LOSS_WORK // self.problem.rows)
            if self._is_hopeless(self.problem, done + affordable):
                affordable = int(affordable * HOPELESS_SHARE)
            cap = min(cap, max(affordable, FEWEST_LOG_LOSS_STEPS))
        return min(cap, self._longest - done)

    def _is_hopeless(self, problem: Problem, steps: int) -> bool:
        if problem.optimum is None or self.batches or self.schedule:
            return False
        return bool(problem.miss(self.forecast(FORECAST_MARGIN * steps)[None])[0] > NEAR)

    def forecast(self, steps: float) -> Floats:
        """Roughly where θ will be after that many steps, on a table that has an optimum, but for noise."""
        assert isinstance(self.problem, Problem)
        if not self.optimizer.stride:
            pace = Pace(self.lr, momentum_of(self.settings), self.settings.optimizer == "nesterov")
            return theta_after(self.problem, self.start, pace, steps)
        # The others have no such theory. They are about as quick as strong momentum, but take steps of
        # about α each, which AdaGrad shrinks as 1/√t.
        hoped = theta_after(self.problem, self.start, Pace(1 / self.problem.curvature[0], 0.99), steps)
        strides = 2 * steps**0.5 if self.settings.optimizer == "adagrad" else steps
        farthest = self.lr * strides / (1 - momentum_of(self.settings))
        return np.asarray(hoped.clip(self.start - farthest, self.start + farthest))

    @cached_property
    def cost_scale(self) -> float:
        """The size of the costs that a healthy run will meet."""
        problem = self.problem
        if isinstance(problem, Problem):
            return max(abs(self.start_cost), problem.cost_scale)
        depth = abs(problem.cost(problem.foot_of_slope(self.start)[None])[0])
        return float(max(abs(self.start_cost), depth, 1.0))

    def rate_at(self, step: int) -> float:
        return self.schedule(step) if self.schedule else self.lr

    def rates_from(self, step: int) -> Iterator[float]:
        return map(self.schedule, count(step)) if self.schedule else repeat(self.lr)

    def batches_from(self, step: int) -> Iterator[Indices | None]:
        return map(self.batches.at, count(step)) if self.batches else repeat(None)

    @property
    def rate_limit(self) -> float | None:
        """The rate above which the run must diverge, where theory gives one."""
        problem, beta = self.problem, momentum_of(self.settings)
        if not isinstance(problem, Problem) or problem.logistic or self.batches or self.optimizer.stride:
            return None
        if problem.objective.l1 is not None:
            return None
        look_ahead = 1 + 2 * beta if self.settings.optimizer == "nesterov" else 1
        return 2 * (1 + beta) / look_ahead / problem.curvature[0]

    def _distance_to_go(self) -> float:
        if isinstance(self.problem, Landscape):
            return self.problem.reach(self.start)
        optimum: Floats | None = self.problem.optimum_near(self.start)
        return 5.0 if optimum is None else float(np.abs(optimum - self.start).max()) or 1.0

    def _default_rate(self) -> float:
        """For plain descent min(1/L, 0.1/μ): safe, and slow enough to watch. Rounded, so labels are exact."""
        problem, beta = self.problem, momentum_of(self.settings)
        if self.optimizer.stride:
            return float(f"{self.optimizer.stride * self._distance_to_go() * (1 - beta):.1g}")
        if isinstance(problem, Landscape):
            largest, smallest = problem.curvature_below(self.start)
            # On flat or straight ground, curvature says nothing: cover half the distance in a step.
            slope = float(np.nan_to_num(np.linalg.norm(problem.gradient(self.start)), posinf=0))
            if largest * self._distance_to_go() < 1e-5 * slope or not largest:
                largest = 2 * slope / self._distance_to_go() or 1.0
            if beta:  # momentum climbs above its start, onto ground that was not measured
                largest *= 2
        else:
            largest, smallest = problem.curvature
            if self.batches:  # a batch can curve more than the whole table, and noise grows with the rate
                largest = max(largest, 5 * problem.row_curvature() / self.batches.size / (1 - beta))
        return float(f"{1 / max(largest, 10 * smallest / min(1, 2 * (1 - beta))):.3g}")
