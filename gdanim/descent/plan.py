"""A run's settings, with every default filled in."""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import fields
from functools import cached_property, partial
from itertools import repeat

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.descent.batches import Batches
from gdanim.descent.lengths import longest_run, steps_asked
from gdanim.descent.method import check_suits, method_for, needs_zero_start
from gdanim.descent.optimizers.guard import guarded_step
from gdanim.descent.optimizers.optimizer import RATE_DIGITS, Step
from gdanim.descent.optimizers.searching import searched_step
from gdanim.descent.rising import SHORTEST_GAP, RisingRate, can_rise, is_slow_at_one_rate
from gdanim.descent.schedules import RISING, WITHOUT_FORMULA, Schedule, checked, halving_text, schedule_from
from gdanim.errors import InputError
from gdanim.models.objective import Objective
from gdanim.registries import name_of
from gdanim.settings import DescentSettings
from gdanim.words.catalogue import Message, in_symbols, message, named, verbatim
from gdanim.words.labels import SYMBOLS, Facet

NEAR = 1e-3  # the relative distance from the optimum at which a run is called converged
RATE_ROUNDING = 1e-12  # a rate right on its limit swings for ever, and does not grow
LARGEST_COST = 1e150  # its square is still a float
NOISE_STREAM = 3  # of random numbers, apart from those of splits and shuffles

# How long a run goes on when neither --steps nor --epochs says. Each objective has a cap of its own too.
NO_OPTIMUM_STEPS = 10_000
NOISY_EPOCHS = 50  # noise may never let a run settle
FEWEST_NOISY_STEPS, MOST_NOISY_STEPS = 200, 100_000
HALVINGS = 25  # after which a step is too short to matter
HOPELESS_SHARE = 0.1  # of its cap, for a run of slow steps that could not arrive in time
FORECAST_MARGIN = 4  # a run is hopeless only if the forecast needs this many times its cap

SHOWN_OF_START = 4  # numbers, in a label


class Plan:
    def __init__(self, objective: Objective, settings: DescentSettings) -> None:
        self.objective, self.settings = objective, settings
        self.optimizer, self.search = method = method_for(settings)
        self.optimizer_name, self.noise = name_of(settings.optimizer), settings.noise
        self.is_users_rule = not isinstance(settings.optimizer, str)
        self.step = self._stepper()
        self.batches: Batches | None = None
        if settings.batch_size and settings.batch_size < objective.rows:
            self.batches = Batches(objective.rows, settings.batch_size, settings.seed)
        check_suits(method, settings, objective, self.batches is not None)
        self.per_epoch = self.batches.per_epoch if self.batches else 1
        self.steps = self.steps_in(settings)
        self._init = (
            "zeros" if settings.init is None and needs_zero_start(settings, objective) else settings.init
        )
        self.start = objective.start(self._init, settings.seed)
        with np.errstate(all="ignore"):
            self.start_cost = objective.cost_at(self.start)
        if not abs(self.start_cost) < LARGEST_COST:
            is_penalised = objective.table and not objective.table.penalty.is_absent
            cure = "Choose another --start" + (", or a smaller penalty" if is_penalised else "")
            raise InputError(f"The cost at the start is {self.start_cost:g}. {cure}.")
        self.lr, self.schedule = self._rates()
        self.patience: int | None = None  # the steps between halvings, if gdanim chose the schedule
        self.rising: RisingRate | None = None  # in place of a schedule, which is a formula of the step
        is_slow = self.may_rise and is_slow_at_one_rate(objective, self.start, self.cap_at_one_rate())
        if is_slow or settings.schedule == RISING:
            self.rising = RisingRate(objective, self.start, self.lr)

    @property
    def may_rise(self) -> bool:
        """Whether it is for gdanim to say if the rate rises."""
        is_free = not (self.settings.lr or self.settings.schedule or self.search or self.is_users_rule)
        return is_free and can_rise(self.optimizer, self.objective, self.batches is not None)

    def halving_every(self, steps: int, boost: int = 1) -> "Plan":
        """From `boost` times its own rate."""
        halving = copy(self)
        halving.patience, halving.lr = steps, float(f"{boost * self.lr:.{RATE_DIGITS}g}")
        halving.schedule = schedule_from(halving_text(steps), halving.lr, None)
        return halving

    def _stepper(self) -> Callable[..., Step]:
        if self.search:
            return partial(searched_step, self.optimizer, self.search)
        return partial(guarded_step, self.optimizer) if self.is_users_rule else self.optimizer.step

    def _rates(self) -> tuple[float, Schedule | None]:
        """The first rate, and the schedule if it changes."""
        lr, schedule = self.settings.lr, self.settings.schedule
        if callable(schedule):
            if lr is not None:
                raise InputError("A schedule function gives the rate itself: leave lr out.")
            return checked(schedule)(0), checked(schedule)
        if self.search:
            return lr or 1.0, None  # where each search starts
        batch_size = self.batches.size if self.batches else None
        lr = lr or self.optimizer.default_rate(self.objective, self.start, batch_size)
        return lr, None if schedule in WITHOUT_FORMULA else schedule_from(str(schedule), lr, self.steps)

    def has_reached(self, step: int, theta: Floats) -> None:
        """To be told before each stretch of steps, since a rising rate follows the run."""
        if self.rising:
            self.rising.review(step, theta)

    def rate_at(self, step: int) -> float:
        changing = self.rising or self.schedule
        return changing(step) if changing else self.lr

    def rates_for(self, steps: range) -> Iterable[float]:
        changing = self.rising or self.schedule
        return map(changing, steps) if changing else repeat(self.lr, len(steps))

    def rows_for(self, steps: range) -> Iterable[Indices | None]:
        """Each step's mini-batch, or None for all rows."""
        return map(self.batches.at, steps) if self.batches else repeat(None, len(steps))

    def noise_at(self, step: int) -> Floats:
        """It depends on the step's number alone, so a run can resume."""
        random = np.random.RandomState(np.random.PCG64((self.settings.seed, NOISE_STREAM, step)))
        return self.noise * random.standard_normal(self.objective.size)

    @property
    def is_noisy(self) -> bool:
        return bool(self.batches or self.noise)

    def without_noise(self) -> "Plan":
        quiet = copy(self)
        quiet.batches, quiet.noise = None, 0.0
        return quiet

    @property
    def aims(self) -> bool:
        """Whether a search or the curvature sets each step's length, so that a run stays where it arrives."""
        return bool(self.search or self.optimizer.uses_hessian) and not self.noise

    # How long the run is.

    def steps_in(self, settings: DescentSettings, done: int = 0) -> int | None:
        """The steps that `settings` asks for, if it does."""
        return steps_asked(settings, self.per_epoch, self.objective.size, done)

    def step_cap(self, done: int = 0) -> int:
        """The most steps still to take, when the settings do not say."""
        cap = self.cap_at_one_rate(done)
        if self.rising:
            cap = max(cap, self.rising.quick_steps)
        return min(cap, longest_run(self.objective.size) - done)

    def cap_at_one_rate(self, done: int = 0) -> int:
        cap = self.objective.step_cap
        if self.objective.visits_rows and self._is_hopeless(done + cap):
            cap = int(cap * HOPELESS_SHARE)
        if self._swings_for_ever:
            cap = 0
        cap = max(cap, self.objective.fewest_steps)
        if self.patience:
            cap = min(cap, HALVINGS * self.patience)
        if self.aims:
            search_cap = self.search.step_cap if self.search else cap
            cap = int(min(self.optimizer.step_cap(self.lr), search_cap, self.objective.fewest_steps))
        elif self.is_noisy:
            noisy_steps = np.clip(NOISY_EPOCHS * self.per_epoch, FEWEST_NOISY_STEPS, MOST_NOISY_STEPS)
            cap = min(cap, int(noisy_steps))
        elif self.objective.optimum is None:
            cap = min(cap, NO_OPTIMUM_STEPS)
        return cap

    @property
    def _swings_for_ever(self) -> bool:
        limit = None if self.schedule else self.rate_limit
        return limit is not None and abs(self.lr - limit) <= RATE_ROUNDING * limit

    def _is_hopeless(self, steps: int) -> bool:
        theta = None if self.batches or self.schedule else self.forecast(FORECAST_MARGIN * steps)
        return theta is not None and bool(self.objective.miss(theta[None])[0] > NEAR)

    # What theory says of it.

    def forecast(self, steps: float) -> Floats | None:
        return None if self.search else self.optimizer.forecast(self.objective, self.start, self.lr, steps)

    @property
    def rate_limit(self) -> float | None:
        """The rate above which the run must diverge, where theory gives one."""
        if self.batches or self.search or not self.objective.is_quadratic:
            return None
        return self.optimizer.stable_limit(self.objective.curvature(self.start).largest)

    @property
    def has_bounded_steps(self) -> bool:
        """If so, a high cost is bouncing rather than growth."""
        is_gently_led = self.optimizer.is_proportional and self.objective.has_bounded_gradient
        return is_gently_led or self.optimizer.has_bounded_steps(self.lr)

    @cached_property
    def cost_scale(self) -> float:
        """The size of the costs that a healthy run will meet."""
        from_noise = min(self.lr * self.noise**2, LARGEST_COST)  # about how high it keeps a run in a bowl
        return max(abs(self.start_cost), self.objective.cost_scale(self.start), from_noise)

    # In words.

    @property
    def rate_in_symbols(self) -> Message:
        return in_symbols("{alpha} = {lr:exact}", lr=self.lr)

    def facets(self, steps: int) -> dict[str, Facet]:
        """Each setting that applies to a run of this length, for labels to choose from."""
        settings, batches = self.settings, self.batches
        batch = message("setting.batch", rows=batches.size) if batches else message("setting.full_batch")
        tuning = self._optimizer_facets()
        changes_rate = steps > SHORTEST_GAP if self.rising else self.schedule is not None
        return {
            "optimizer": Facet(self._optimizer_in_words(), settings.optimizer != DescentSettings.optimizer),
            **self._length_facets(),
            "noise": Facet(message("setting.noise", size=self.noise), self.noise > 0),
            "batch": Facet(batch, bool(batches)),
            **({"momentum": tuning.pop("momentum")} if "momentum" in tuning else {}),
            "schedule": Facet(self._schedule_in_words(), changes_rate, not settings.schedule),
            **tuning,
            "start": Facet(message("setting.start", start=self._start_in_words())),
            "seed": Facet(message("setting.seed", seed=settings.seed)),
            **self.objective.facets(),
        }

    def _length_facets(self) -> dict[str, Facet]:
        """A run that searches has no rate."""
        settings, search = self.settings, self.search
        is_default = settings.line_search is None
        if search is None:
            return {
                "lr": Facet(self.rate_in_symbols, is_notable=True, is_default=settings.lr is None),
                "search": Facet(named("search", "no search"), is_default=is_default),
            }
        _, colon, numbers = (settings.line_search or "").partition(":")
        said = in_symbols("{kind}{rest:arguments}", kind=named("search", search.name), rest=colon + numbers)
        return {
            "search": Facet(said, not is_default, is_default),
            "first_trial": Facet(
                message("setting.first_trial", lr=self.lr), self.lr != 1, settings.lr is None
            ),
        }

    @property
    def schedule_text(self) -> str | None:
        """As it was typed, or would be. None for a constant rate that nobody asked for."""
        if self.patience:
            return halving_text(self.patience)
        if self.rising:
            return RISING
        return None if self.settings.schedule is None else name_of(self.settings.schedule)

    def _optimizer_in_words(self) -> Message:
        name = self.optimizer_name
        # A user's function may be called gd without being plain descent.
        return verbatim(name) if self.is_users_rule and name.isidentifier() else named("optimizer", name)

    def _optimizer_facets(self) -> dict[str, Facet]:
        facets = {}
        for item in fields(self.optimizer):
            value = getattr(self.optimizer, item.name)
            is_default = value == item.default
            if isinstance(value, int | float) and not (is_default and value == 0):
                said = in_symbols(SYMBOLS.get(item.name, item.name) + " = {value:exact}", value=value)
                facets[item.name] = Facet(said, item.name == "momentum" or not is_default, is_default)
            elif isinstance(value, str):
                facets[item.name] = Facet(verbatim(f"{item.name} = {value}"), not is_default, is_default)
        return facets

    def _schedule_in_words(self) -> Message:
        if self.patience:
            return message("setting.halving", steps=self.patience)
        if self.rising:
            return message("setting.rising")
        schedule = self.settings.schedule or "constant"
        if not isinstance(schedule, str):
            name = name_of(schedule)
            return message("setting.scheduled" if name == "<lambda>" else "setting.schedule", name=name)
        kind, colon, numbers = schedule.partition(":")
        said = in_symbols("{kind}{rest:arguments}", kind=named("schedule", kind), rest=colon + numbers)
        return message("setting.schedule", name=said)

    def _start_in_words(self) -> Message:
        init = self._init
        if self.objective.table and not isinstance(init, tuple):
            return named("start", init or "random")
        numbers = [in_symbols("{value:.4g}", value=value) for value in self.start[:SHOWN_OF_START]]
        numbers += [verbatim("…")] * (len(self.start) > SHOWN_OF_START)
        return numbers[0] if len(numbers) == 1 else in_symbols("({numbers})", numbers=numbers)
