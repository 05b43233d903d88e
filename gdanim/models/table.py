"""The cost of a model on a table: its mean loss over the training rows, plus any penalty."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from gdanim.arrays import Floats, Indices, Mask
from gdanim.errors import InputError
from gdanim.models.algebra import BLOCK_ROWS, chunks, most_stretched
from gdanim.models.coefficients import Coefficients
from gdanim.models.linear import Linear
from gdanim.models.losses.loss import Loss
from gdanim.models.model import Model
from gdanim.models.network import Network
from gdanim.models.objective import Curvature, Objective, Start
from gdanim.models.passes import CostOf, Passes, in_parts
from gdanim.models.penalty import Penalty
from gdanim.models.rows import TrainingRows
from gdanim.models.sampling import sample_rows
from gdanim.models.terms import degree_in_words
from gdanim.settings import ModelSettings
from gdanim.words.catalogue import Message, in_symbols, message, named
from gdanim.words.labels import Facet
from gdanim.words.notation import Notation

SKETCH_ROWS = 1000  # that the terrain is drawn from
USUAL_REACH = 5.0  # a large weight for a standardised feature, for when the optimum is not known
LARGEST_INPUT = 1e70  # its fourth power, which the curvature of a square holds, is still a float
# Each step visits every row, so a run of no set length is capped by steps × rows.
MOST_ROW_VISITS = 500_000_000
STEP_CAP = 1_000_000
# Work is counted in exponentials, and not timed, so that every machine takes the same steps.
WORK_IN_A_SECOND, WORK_BESIDE_ROWS, FEWEST_QUICK_STEPS = 100_000_000, 2_000, 200
SAME_SCORE = 1e-6  # of a change that matters
MOST_CODES, ROWS_PER_CODE = 10, 5
POWER_ROUNDS, NUDGE = 20, 1e-6  # for finding the largest curvature


def _instead(slopes: Floats, scores: Floats) -> Floats:
    return slopes


def _count_of_codes(y: Floats) -> int | None:
    """Classes are often numbered from 0 or 1, and each number then comes many times."""
    if y.min() not in (0, 1) or y.max() > MOST_CODES:
        return None
    values = np.unique(y)
    are_codes = np.array_equal(values, np.arange(y.min(), y.max() + 1))
    return len(values) if are_codes and 2 < len(values) <= len(y) / ROWS_PER_CODE else None


class TableObjective(Objective):
    """Works for any model and loss. θ is in the descent's coordinates; `predict` gives the data's units."""

    visits_rows = True
    _inputs_from: "TableObjective | None" = None

    def __init__(
        self, training: TrainingRows, model: Model, loss: Loss, asked: ModelSettings, model_name: str
    ) -> None:
        self.training, self.model, self.loss, self.model_name = training, model, loss, model_name
        self.dataset, self.held_out = training.dataset, training.held_out
        self.asked, self.settings = asked, asked.with_defaults()
        self.size, self.rows, self.stem = model.size, len(training.y), training.dataset.name
        strengths = (strength * model.penalised if strength else None for strength in (asked.l1, asked.l2))
        self.penalty = Penalty(*strengths)
        self.l1 = self.penalty.l1
        self.classifies, self.has_corners = loss.classifies, loss.has_corners
        self.scores_per_row = len(self.dataset.target.labels) if loss.scores_each_class else 1
        self.numbers_per_row = self.scores_per_row  # that a prediction holds in memory
        self.is_standardised = asked.scale != "none"
        self.is_sketched = self.visits_rows and self.rows > SKETCH_ROWS
        self.step_cap = min(STEP_CAP, MOST_ROW_VISITS // (self.rows * self.scores_per_row**2))
        self._check_sizes()
        self._coefficients = Coefficients(model, training, asked) if isinstance(model, Linear) else None
        self.has_coefficients = self._coefficients is not None and not loss.scores_each_class
        # Whether the prediction is a straight line in each feature.
        self.is_straight = self.has_coefficients and asked.degree == 1 and not loss.classifies

    def _steps_in_a_second(self, work_per_row: float) -> int:
        """But no more than a run at one rate could take."""
        steps = WORK_IN_A_SECOND / (WORK_BESIDE_ROWS + self.rows * work_per_row)
        return int(np.clip(steps, FEWEST_QUICK_STEPS, max(self.step_cap, self.fewest_steps)))

    def with_settings(self, asked: ModelSettings) -> "TableObjective":
        """For settings that give the same terms. The two share their rows, which may be large."""
        other = type(self)(self.training, self.model, self.loss, asked, self.model_name)
        other._inputs_from = self._inputs_from or self
        return other

    def without_penalty(self) -> "TableObjective":
        return self.with_settings(replace(self.asked, l1=0.0, l2=0.0))

    def _check_sizes(self) -> None:
        x = self.dataset.x
        with np.errstate(all="ignore"):
            extremes = self.model.inputs(np.array([x.min(axis=0), x.max(axis=0)]))
        if not (np.abs(self.training.y).max() < LARGEST_INPUT and np.abs(extremes).max() < LARGEST_INPUT):
            raise InputError("These numbers or their powers are too large. Scale them, or lower --degree.")

    @cached_property
    def inputs(self) -> Floats:
        return self._inputs_from.inputs if self._inputs_from else self.model.inputs(self.training.x)

    def start(self, init: Start, seed: int) -> Floats:
        if init is None or isinstance(init, str):
            return np.zeros(self.size) if init == "zeros" else self.model.start(seed)
        if len(init) != self.size:
            order = ", the intercept first" if self.has_coefficients and self.settings.intercept else ""
            raise InputError(f"--init needs {self.size} numbers with commas between{order}; got {len(init)}.")
        return np.array(init, dtype=float)

    def _passes_over(self, inputs: Floats, y: Floats) -> Passes:
        return Passes(self.model, self.loss, inputs, y, self.numbers_per_row)

    @cached_property
    def _passes(self) -> Passes:
        return self._passes_over(self.inputs, self.training.y)

    def cost(self, thetas: Floats) -> Floats:
        return self.penalty.added_to(self._passes.mean_loss(thetas), thetas)

    def gradient(self, theta: Floats, rows: Indices | None = None) -> Floats:
        if rows is None:
            gradient = self._passes.gradient(theta)
        else:
            slopes_at = partial(self.loss.slopes, y=self.training.y[rows])
            gradient = self.model.backward(theta, self.inputs[rows], slopes_at) / len(rows)
        return self.penalty.with_slope(gradient, theta)

    def validation_cost(self, thetas: Floats) -> Floats | None:
        """The loss on the held-out rows, without any penalty."""
        if not len(self.held_out):
            return None
        x, y = self.dataset.x[self.held_out], self.dataset.y[self.held_out]
        with np.errstate(all="ignore"):
            return self._loss_on_other_rows(thetas, x, self.training.scaled(y))

    def _loss_on_other_rows(self, thetas: Floats, x: Floats, y: Floats) -> Floats:
        return self._passes_over(self.model.inputs(x), y).mean_loss(thetas)

    # Predictions, in the data's units.

    def predictor(self, x: Floats) -> CostOf:
        """From θ to predictions, or probabilities, at these points. Quick to call again and again."""
        return partial(self._outputs, self.model.inputs(x))

    def scorer(self, x: Floats) -> CostOf:
        """The same for the scores, which put a row's classes in the same order and need no exponentials."""
        return partial(self.model.predict, inputs=self.model.inputs(x))

    def _outputs(self, inputs: Floats, thetas: Floats) -> Floats:
        return self.loss.outputs(self.training.unscaled(self.model.predict(thetas, inputs)))

    def predict(self, thetas: Floats, x: Floats) -> Floats:
        parts = [self.predictor(x[part])(thetas) for part in chunks(max(len(x), 1), BLOCK_ROWS)]
        return np.concatenate(parts, axis=thetas.ndim - 1)

    @property
    def score_name(self) -> str:
        return "accuracy" if self.classifies else "r2"

    def score(self, theta: Floats) -> float:
        """R², or the accuracy of a classifier, on the training rows."""
        scores, y = self.model.predict(theta, self.inputs), self.training.y
        if self.classifies:
            return float(np.mean(self.loss.classes_from(scores) == y))
        return float(1 - np.mean((scores - y) ** 2) / y.var())

    def ignores_x(self, theta: Floats) -> bool:
        """Whether every row gets the same prediction."""
        scores = self.model.predict(theta, self.inputs[sample_rows(self.rows, SKETCH_ROWS)])
        return bool(np.ptp(scores, axis=-1).max() <= SAME_SCORE * self.y_variance**0.5)

    def separates(self, thetas: Floats) -> Mask:
        def count_wrong(some: Floats) -> Floats:
            given = self.loss.classes_from(self.model.predict(some, self.inputs))
            return np.asarray((given != self.training.y).sum(axis=1))

        return in_parts(count_wrong, thetas, self.rows * self.numbers_per_row) == 0

    # What only a model with coefficients has.

    @property
    def coefficients(self) -> Coefficients:
        if self._coefficients is None:
            raise InputError("This model has no coefficients. Use its predict, or its theta.")
        return self._coefficients

    def coefficients_at(self, theta: Floats) -> Floats:
        """The intercept and then the coefficients, in the data's units. Softmax has a row for each class."""
        return self.coefficients.of(
            theta if self.has_coefficients else theta.reshape(self.scores_per_row, -1)
        )

    @property
    def is_linear(self) -> bool:
        """Whether each score is a weighted sum of terms. With one score, it also `has_coefficients`."""
        return self._coefficients is not None

    @property
    def network(self) -> Network | None:
        """The model, if it has hidden layers."""
        return None

    @property
    def has_one_optimum(self) -> bool:
        return False

    # Scales.

    def curvature(self, start: Floats) -> Curvature:
        """As if the model were linear about the start, and the loss bent as much as it can everywhere."""
        inputs = self.inputs[sample_rows(self.rows, SKETCH_ROWS)]
        scores_at = partial(self.model.predict, inputs=inputs)

        def bent(direction: Floats) -> Floats:
            nudge = direction * NUDGE
            changes = (scores_at(start + nudge) - scores_at(start - nudge)) / (2 * NUDGE)
            return self.model.backward(start, inputs, partial(_instead, changes)) / len(inputs)

        steepest = most_stretched(bent, np.random.RandomState(0).randn(self.size), POWER_ROUNDS)
        largest = (self.loss.largest_bend or 1.0) * float(np.linalg.norm(steepest))
        return Curvature(float(largest + self.settings.l2) or 1.0, 0.0, is_local=True)

    def reach(self, start: Floats) -> float:
        optimum = self.optimum_near(start)
        return USUAL_REACH if optimum is None else float(np.abs(optimum - start).max()) or 1.0

    @cached_property
    def y_variance(self) -> float:
        """The square of a change in score that matters."""
        return 1.0 if self.classifies else float(self.training.y.var())

    def cost_scale(self, start: Floats) -> float:
        return self.y_variance

    @cached_property
    def cost_without_features(self) -> float:
        """The cost of giving every row the same prediction."""
        return self.loss.cost_of_a_constant(self.training.y)

    # For pictures.

    @cached_property
    def _sketch(self) -> tuple[Indices, Floats, Floats, float]:
        """A sample of the rows, and the tilt and lift that make its cost right at an anchor."""
        rows = sample_rows(self.rows, SKETCH_ROWS)
        anchor = np.zeros(self.size) if self.optimum is None else self.optimum
        tilt = self.gradient(anchor) - self.gradient(anchor, rows)
        lift = self.cost_at(anchor) - self._cost_on(rows, anchor[None])[0]
        return rows, anchor, tilt, lift

    def _cost_on(self, rows: Indices, thetas: Floats) -> Floats:
        losses = self._passes_over(self.inputs[rows], self.training.y[rows]).mean_loss(thetas)
        return self.penalty.added_to(losses, thetas)

    def terrain(self, thetas: Floats) -> Floats:
        if not self.is_sketched:
            return self.cost(thetas)
        rows, anchor, tilt, lift = self._sketch
        return self._cost_on(rows, thetas) + (thetas - anchor) @ tilt + lift

    # In words.

    @property
    def table(self) -> "TableObjective":
        return self

    @property
    def subject(self) -> Message:
        return in_symbols("{features:column}", features=list(self.dataset.features))

    def parameter_names(self, notation: Notation) -> list[str]:
        return notation.parameters(self.model.first_number, self.size)

    @property
    def choice_of_model(self) -> Message | None:
        """For a classifier that the user did not ask for by name, or a line through what may be classes."""
        if self.asked.model or not self.is_linear:
            return None
        target = self.dataset.target
        if self.loss.is_log_loss:
            return message(f"note.{self.model_name}", target=target.name, classes=len(target.labels))
        count = _count_of_codes(self.dataset.y) if self.asked.cost == ModelSettings.cost else None
        return None if count is None else message("note.few_values", target=target.name, count=count)

    @property
    def units(self) -> Message:
        """Of the cost."""
        is_y_scaled = self.settings.scale == "xy" and not self.classifies
        return message("cost.standardised") if is_y_scaled else self.loss.units

    def facets(self) -> dict[str, Facet]:
        settings = self.settings
        strengths = {"L1": settings.l1, "L2": settings.l2}
        penalties = [
            in_symbols("{name} = {size:exact}", name=name, size=size)
            for name, size in strengths.items()
            if size
        ]
        penalty = in_symbols("{each}", each=penalties) if penalties else message("setting.no_penalty")
        intercept = "setting.intercept" if settings.intercept else "setting.no_intercept"
        scale = "xy" if self.classifies and self.is_standardised else settings.scale
        return {
            "subject": Facet(self.subject),
            "model": Facet(named("model", self.model_name), is_default=self.asked.model is None),
            "hidden": Facet(self._layers_in_words(), bool(settings.hidden)),
            "degree": Facet(degree_in_words(len(self.dataset.features), settings), settings.degree > 1),
            "basis": Facet(message("setting.basis", basis=settings.basis), is_default=not self.asked.basis),
            "penalty": Facet(penalty, bool(penalties)),
            "intercept": Facet(message(intercept), not settings.intercept),
            "cost": Facet(self._loss_in_words(), not self.loss.is_quadratic and not self.loss.is_log_loss),
            "scale": Facet(message(f"setting.scale.{scale}"), is_notable=True),
            "validation": Facet(
                message("setting.held_out", share=settings.validation), settings.validation > 0
            ),
        }

    def _layers_in_words(self) -> Message:
        return message("setting.no_hidden_layer")

    def _loss_in_words(self) -> Message:
        cost = self.settings.cost
        if self.loss.is_log_loss:
            return message("setting.log_loss")
        if not isinstance(cost, str):
            return named("loss", repr(cost))
        name, colon, delta = cost.partition(":")
        return in_symbols("{name}{delta:arguments}", name=named("loss", name), delta=colon + delta)

    def is_same(self, other: Objective | None) -> bool:
        table = other.table if other else None
        if table is None or table is self:
            return table is self
        return (
            replace(self.settings, model=self.model_name) == replace(table.settings, model=table.model_name)
            and self.dataset.has_rows_of(table.dataset)
            and np.array_equal(self.held_out, table.held_out)
        )
