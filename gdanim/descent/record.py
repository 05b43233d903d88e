"""What the panels may ask of any run: its costs, its θ if it has any, and its predictions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Literal

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset
from gdanim.descent.anatomy import Anatomy
from gdanim.descent.divergence import ends_below_zero
from gdanim.descent.ground import Ground, ground_at
from gdanim.descent.judging import FAINT
from gdanim.descent.overfitting import ends_worse
from gdanim.descent.plan import NEAR
from gdanim.descent.probes import Probes, Scores, probes_for
from gdanim.descent.stopping import radius_for
from gdanim.descent.verdict import Verdict
from gdanim.errors import InputError
from gdanim.files import printable_repr
from gdanim.models.objective import Objective
from gdanim.models.table import TableObjective
from gdanim.words.catalogue import WORDS, Message, message, verbatim
from gdanim.words.labels import Facet, labels
from gdanim.words.numbers import significant

RUNAWAY_SPEED = 10  # times its first step, for a run that is falling off a landscape
STILL_SPEEDING = 0.99  # its last step is about its longest
# A dip in the middle of a step shows if it is this share of the run's fall, or leaves this share of the cost.
VISIBLE_DIP, DEEP_DIP = 0.02, 0.6
DIP_SAMPLES = 9
USUAL_FALL = 100  # beside the fall from a wild start, any slope would seem faint
MOST_PRINTED = 8  # coefficients

Unit = Literal["step", "epoch"]


def _last_up_to(iterations: Indices | Floats, moment: float) -> int:
    # Searching whole numbers for a float would convert the whole array, every frame.
    return max(int(iterations.searchsorted(iterations.dtype.type(moment), side="right")) - 1, 0)


def between(iterations: Indices | Floats, rows: Floats, moment: float) -> Any:
    """The row at a moment, in a straight line between its neighbours. A run that has ended stays put."""
    index = _last_up_to(iterations, moment)
    if index == len(iterations) - 1 or moment <= iterations[index]:
        return rows[index]
    share = (moment - iterations[index]) / (iterations[index + 1] - iterations[index])
    before, after = rows[index], rows[index + 1]
    return before + share * (after - before)


def ground_at_end(landscape: Objective, theta: Floats) -> Ground:
    """However far out a path began, a minimum must be near its end by the ground's own measure."""
    radius = min(radius_for(theta[0], theta[-1]), 2 * NEAR * landscape.reach(theta[-1]))
    return ground_at(landscape, theta[-1], 2 * radius)


@printable_repr
@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Record:
    """Row k of `cost` belongs to `iterations[k]`; row k of `theta` and `sampled` to `snapshots[k]`."""

    cost: Floats  # NaN where a user's loop gave no usable number
    iterations: Indices
    snapshots: Indices
    theta: Floats | None = None
    validation_cost: Floats | None = None  # NaN where there was none
    validated_at: Indices | None = None  # its iterations, if they are not those of `cost`
    has_training_cost: bool = True  # if not, `cost` is the validation cost again
    lengths: Floats | None = None  # of each step, where gdanim took them: the rate, or what a search found
    dataset: Dataset | None = None
    problem: Objective | None = None  # what θ means, where that is known
    sampled: Floats | None = None  # predictions at the probes, for a model that only its owner can run
    sampled_rows: Indices | None = None  # the data's rows that they are for, if the probes are rows
    scores: Scores | None = None  # for a classifier whose predictions are not probabilities
    name: str | None = None  # the label that the user gave
    is_named_by_file: bool = False  # if so, `name` is plain text, and holds no maths
    verdict: Verdict = field(default_factory=Verdict)
    own_cost: bool = False  # whether the user computed the cost, by a formula unknown to us
    unit: Unit = "step"  # what `iterations` counts
    own_notes: tuple[str, ...] = ()  # on how it was read

    @cached_property
    def steps(self) -> int:
        """The last iteration of which anything is known."""
        return int(max(self.iterations[-1], self.validation_iterations[-1], self.snapshots[-1]))

    def __post_init__(self) -> None:
        if self.table and self.table.loss.margin:  # its outputs are scores, and not probabilities
            object.__setattr__(self, "scores", Scores(np.array([-1.0, 1.0]), threshold=0.0))

    @property
    def validation_iterations(self) -> Indices:
        return self.iterations if self.validated_at is None else self.validated_at

    @property
    def table(self) -> TableObjective | None:
        """The model and its cost on the data, where those are known."""
        return self.problem.table if self.problem else None

    @property
    def held_out(self) -> Indices:
        """The data's rows that it is known not to have trained on."""
        return self.table.held_out if self.table else np.arange(0)

    # What only a run that gdanim trained can say.

    @property
    def optimizer(self) -> str | None:
        return None

    @property
    def lr(self) -> float | None:
        return None

    @property
    def schedule(self) -> str | None:
        """As --schedule would give it, also where gdanim chose it. None for a constant rate."""
        return None

    @property
    def stable_lr_limit(self) -> float | None:
        return None

    @property
    def direction(self) -> Message | None:
        """What each step's length multiplies, in symbols."""
        return None

    @property
    def anatomy(self) -> Anatomy | None:
        """What its steps are made of."""
        return None

    @property
    def first_met(self) -> Mapping[str, int]:
        """The first step at which its optimizer met each surprise, such as a singular Hessian."""
        return {}

    @property
    def facets(self) -> Mapping[str, Facet]:
        """Its settings, for labels to choose from."""
        return {}

    @property
    def takes_batches(self) -> bool:
        return False

    def changes_without_noise(self, steps: int) -> Floats:
        """How each step would change the cost if it learnt from all rows. Row k is step k + 1."""
        return np.diff(self.cost[: steps + 1])

    @property
    def steps_per_epoch(self) -> int | None:
        return None

    def batch_at(self, step: int) -> Indices:
        """The data's rows that a step learns from; none unless it takes a mini-batch."""
        return np.arange(0)

    # How it ended.

    @property
    def status(self) -> str:
        return self.verdict.status

    @property
    def reason(self) -> str:
        return self.verdict.reason

    @property
    def converged(self) -> bool:
        return self.status == "converged"

    @property
    def rests_on(self) -> Ground | None:
        """The kind of place in which it has come to rest, if it has and that can be told."""
        problem, theta = self.problem, self.theta
        if problem is None or theta is None or self.table or self.status == "diverged":
            return None
        slope, fall = np.abs(problem.gradient(theta[-1])).max(), self.cost[0] - self.cost[-1]
        is_flat = slope * problem.reach(theta[-1]) <= FAINT * np.clip(fall, 1, USUAL_FALL)
        return ground_at_end(problem, theta) if is_flat else None

    @property
    def ends_below_zero(self) -> bool:
        return ends_below_zero(self.cost)

    @property
    def stands_for(self) -> "Sequence[Record]":
        """The runs that a picture of it shows."""
        return [self]

    @cached_property
    def runs_away(self) -> bool:
        """Whether θ ends up far beyond any useful view: it diverges, or falls ever faster off a landscape."""
        if self.status == "diverged":
            return True
        if self.problem is None or self.theta is None or not self.ends_below_zero:
            return False
        strides = np.abs(np.diff(self.theta, axis=0)).max(axis=1)
        return bool(strides[-1] > max(RUNAWAY_SPEED * strides[0], STILL_SPEEDING * strides.max()))

    @property
    def optimum(self) -> Floats | None:
        """The exact optimum; of many, the nearest to where the run ends, or starts if it diverges."""
        if self.problem is None:
            return None
        return self.problem.optimum_near(self.theta_at(0 if self.status == "diverged" else self.steps))

    @property
    def best_iteration(self) -> int:
        """Where the validation cost is lowest."""
        if self.validation_cost is None:
            raise InputError("This run has no validation cost. Pass validation=0.2 to hold rows out.")
        return int(self.validation_iterations[np.nanargmin(self.validation_cost)])

    @property
    def overfits(self) -> bool:
        """Whether the validation cost ends well above its lowest, while the training cost went on down."""
        if self.validation_cost is None:
            return False
        is_known = np.isfinite(self.validation_cost)
        held = self.validation_cost[is_known]
        training = np.interp(self.validation_iterations[is_known], self.iterations, self.cost)
        if not len(held) or self.best_iteration < self.iterations[0]:  # a log may validate before it trains
            return False
        if self.best_iteration == 0 and self.unit == "step":  # untrained, whereas epoch 0 has been trained
            return False
        return bool(training[-1] < training[held.argmin()]) and ends_worse(held, self.takes_batches)

    # The run at any iteration, whole or not.

    @property
    def classifies(self) -> bool:
        if self.table:
            return self.table.classifies or self.scores is not None
        return self.dataset is not None and bool(self.dataset.target.labels)

    @cached_property
    def probes(self) -> Probes:
        assert self.dataset is not None
        return probes_for(self.dataset, self.classifies, self.sampled_rows)

    def row_at(self, moment: float) -> int:
        """The row of `cost` for the last real iteration up to `moment`."""
        return _last_up_to(self.iterations, moment)

    def snapshot_at(self, moment: float) -> int:
        """The same for `theta`."""
        return _last_up_to(self.snapshots, moment)

    def theta_at(self, moment: float) -> Floats:
        """As it is drawn, which between two steps is on the straight line from one θ to the next."""
        assert self.theta is not None
        theta: Floats = between(self.snapshots, self.theta, self.drawn_moment(moment))
        return theta

    def drawn_moment(self, moment: float) -> float:
        """The same, except that a step which overshoots is drawn as a jump, on arrival.

        A glide would pass through the valley, and look like a fit that the run never had.
        """
        if moment % 1 == 0 or moment > self.steps or self.problem is None or self.theta is None:
            return moment
        row = self.snapshot_at(moment)
        return float(self.snapshots[row]) if self._overshoots(row) else moment

    @cached_property
    def _overshoots(self) -> Callable[[int], bool]:
        """For the step from a row of θ: whether the cost dips visibly below both of its ends on the way."""
        problem, theta, known = self.problem, self.theta, self.cost[np.isfinite(self.cost)]
        assert problem is not None and theta is not None
        visible = VISIBLE_DIP * abs(known[0] - known.min())

        def overshoots(row: int) -> bool:
            with np.errstate(all="ignore"):
                costs = problem.terrain(
                    np.linspace(theta[row], theta[min(row + 1, len(theta) - 1)], DIP_SAMPLES)
                )
            ends, lowest = min(costs[0], costs[-1]), costs.min()
            return bool(ends - lowest > visible or 0 <= lowest < DEEP_DIP * ends)

        return lru_cache(256)(overshoots)

    def cost_at(self, moment: float) -> float:
        """Of the model that is drawn: between two steps, J at `theta_at(moment)` if J is known."""
        moment = self.drawn_moment(moment)
        row = self.row_at(moment)
        on_chord = float(between(self.iterations, self.cost, moment))
        is_between = self.iterations[row] < moment < self.iterations[-1]
        if not is_between or self.problem is None or self.theta is None or self.own_cost:
            return on_chord
        before, after = self.iterations[row : row + 2].tolist()
        first = self.snapshot_at(moment)
        if self.snapshots[first : first + 2].tolist() != [before, after]:  # θ was not kept at both ends
            return on_chord
        thetas = np.array([self.theta_at(each) for each in (before, moment, after)])
        with np.errstate(all="ignore"):
            at_start, cost, at_end = self.problem.terrain(thetas)
            if self.problem.is_sketched:  # an estimate, which must meet the real cost at each end
                cost += on_chord - np.interp(moment, (before, after), (at_start, at_end))
        return float(cost) if np.isfinite(cost) else on_chord

    @cached_property
    def _at_probes(self) -> Callable[[Floats], Floats]:
        return self._model().predictor(self.probes.points)

    def probe_at(self, moment: float) -> Floats:
        """Predictions at the probes: a value each, or a row of class scores each."""
        if self.sampled is not None:
            return np.asarray(between(self.snapshots, self.sampled, self.drawn_moment(moment)), dtype=float)
        return self._at_probes(self.theta_at(moment))

    @property
    def has_predictions(self) -> bool:
        return self.sampled is not None or self.table is not None

    @property
    def has_model(self) -> bool:
        """Whether it is more than costs."""
        return self.theta is not None or self.sampled is not None

    # The final model.

    def _model(self) -> TableObjective:
        if self.table is None:
            raise InputError(
                "This run is not one of gdanim's models of a table, so it has no coefficients, "
                "predictions or residuals."
            )
        return self.table

    @property
    def intercept(self) -> float | Floats:
        """The final intercept, in the data's units. Softmax has one for each class."""
        intercept = self._model().coefficients_at(self.theta_at(self.steps))[..., 0]
        return intercept if intercept.ndim else float(intercept)

    @property
    def coefficients(self) -> Floats:
        """The final ones in the data's units: x, x², … for each feature. Softmax has a row for each class."""
        return self._model().coefficients_at(self.theta_at(self.steps))[..., 1:]

    def predict(self, x: Any) -> Floats:
        """The final model at new points, in the data's units.

        A classifier gives probabilities, with a column for each class if it is softmax; hinge gives scores.
        """
        model = self._model()
        return model.predict(self.theta_at(self.steps), model.dataset.points_from(x))

    @property
    def predictions(self) -> "PerIteration":
        """`predictions[k]` has one for each row of the data, computed when asked for."""
        return PerIteration(self, self._model(), residuals=False)

    @property
    def residuals(self) -> "PerIteration":
        """`residuals[k]` is y − `predictions[k]`, where y is one-hot for softmax and ±1 for hinge."""
        return PerIteration(self, self._model(), residuals=True)

    # In words.

    @property
    def label(self) -> str:
        return labels([self])[0]

    @property
    def outcome(self) -> Message:
        known = self.cost[~np.isnan(self.cost)]
        status = message(f"status.{self.status}")
        key = "outcome.plain" if self.unit == "step" else "outcome.in_epochs"
        outcome = message(key, status=status, steps=self.steps, first=known[0], last=known[-1])
        gaps = len(self.cost) - len(known)
        return message("outcome.with_gaps", outcome=outcome, gaps=gaps) if gaps else outcome

    @property
    def remarks(self) -> list[Message]:
        """What the user should know about how the run ended, and about its cost."""
        trouble = self.verdict.trouble
        if trouble and self.status == "diverged":
            trouble = message("note.diverged", trouble=trouble, **self.verdict.numbers)
        remarks = [*([trouble] if trouble else []), *(self.problem.remarks if self.problem else [])]
        if self.has_model and self.snapshots[-1] < self.iterations[-1] and self.status != "diverged":
            remarks.append(message("note.model_ends_early", step=int(self.snapshots[-1]), steps=self.steps))
        return [*remarks, *map(verbatim, self.own_notes)]

    @property
    def notes(self) -> list[str]:
        return [WORDS.say(remark) for remark in self.remarks]

    def __repr__(self) -> str:
        text = f"{type(self).__name__} of {self.label}: {WORDS.say(self.outcome)}"
        if self.table and self.table.has_coefficients and self.table.size <= MOST_PRINTED:
            names = [WORDS.say("report.intercept"), *self.table.coefficients.names]
            terms = zip(names, self.table.coefficients_at(self.theta_at(self.steps)), strict=True)
            text += "; " + ", ".join(f"{name} {significant(value, 6)}" for name, value in terms)
        elif self.table and self.table.classifies:
            accuracy = self.table.score(self.theta_at(self.steps))
            text += f"; {WORDS.say('report.accuracy')} {significant(accuracy, 4)}"
        notes = [*(self.dataset.notes if self.dataset else ()), *self.notes]
        return "<" + "\n  ".join([text, *notes]) + ">"


class PerIteration:
    """Indexes like an array of (iterations, rows), or (iterations, rows, classes), without holding one."""

    def __init__(self, record: Record, model: TableObjective, residuals: bool) -> None:
        assert record.theta is not None
        self._theta, self._model, self._residuals = record.theta, model, residuals
        self._y = model.dataset.y
        if model.scores_per_row > 1:
            self._y = np.eye(model.scores_per_row)[self._y.astype(int)]
        elif model.loss.margin:
            self._y = 2 * self._y - 1
        self.shape = (len(self._theta), *self._y.shape)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, key: Any) -> Floats:
        iterations, *others = key if isinstance(key, tuple) else (key,)
        thetas = self._theta[iterations]
        predictions = self._model.predict(thetas, self._model.dataset.x)
        values = self._y - predictions if self._residuals else predictions
        return values[(*[slice(None)] * (thetas.ndim - 1), *others)]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.asarray(self[:], dtype=dtype)
