"""The cost of a network. It has many minima, and no formula for any of them."""

from gdanim.arrays import Floats, Mask
from gdanim.models.activations import USUAL_ACTIVATION
from gdanim.models.losses.loss import Loss
from gdanim.models.network import Network
from gdanim.models.objective import Curvature
from gdanim.models.rows import TrainingRows
from gdanim.models.table import TableObjective
from gdanim.settings import ModelSettings
from gdanim.words.catalogue import Message, message, named

# A default run at one rate takes two or three seconds at most. Its work is counted in units' outputs.
MOST_WORK, WEIGHTS_PER_OUTPUT = 250_000_000, 25
FEWEST_STEPS, MOST_STEPS = 300, 5_000
SHARPENING = 2  # times; a network's cost grows more sharply curved as it learns
LEVEL = 0.002  # of the cost of ignoring x; half of a run that gains less than this was not worth it
STILL_GUESSING = 0.9  # of that cost; above it, level ground is more likely the start of a run than its end
ADAPTIVE_REACH = 0.5  # gives Adam a rate of 0.03, as each weight has only a short way to go


class NetworkObjective(TableObjective):
    model: Network
    fewest_steps = FEWEST_STEPS

    def __init__(
        self, training: TrainingRows, model: Network, loss: Loss, asked: ModelSettings, model_name: str
    ) -> None:
        super().__init__(training, model, loss, asked, model_name)
        units = sum(model.widths[1:])
        work_per_row = units + self.size / WEIGHTS_PER_OUTPUT
        self.step_cap = min(int(MOST_WORK / self.rows / work_per_row), MOST_STEPS)
        if loss.scores_each_class:  # with one output, the first rate is soon as high as is safe
            self.quick_steps = self._steps_in_a_second(work_per_row)
        self.numbers_per_row = units

    @property
    def network(self) -> Network:
        return self.model

    # When to stop.

    @property
    def may_separate(self) -> bool:
        return self.classifies and self.penalty.is_absent

    def gains_too_little(self, earlier: Floats, later: Floats) -> Mask:
        usual = self.cost_without_features
        return (earlier - later < LEVEL * usual) & (later < STILL_GUESSING * usual)

    # Scales.

    def curvature(self, start: Floats) -> Curvature:
        at_start = super().curvature(start)
        return at_start._replace(largest=SHARPENING * at_start.largest)

    def reach(self, start: Floats) -> float:
        return ADAPTIVE_REACH

    def _layers_in_words(self) -> Message:
        activation = named("activation", self.settings.activation or USUAL_ACTIVATION)
        units = "+".join(map(str, self.settings.hidden))
        return message("setting.hidden", units=units, activation=activation)
