"""What a model must be able to do."""

from collections.abc import Callable
from typing import ClassVar, Protocol

from gdanim.arrays import Floats
from gdanim.data.dataset import Variable
from gdanim.models.losses.loss import Loss
from gdanim.settings import ModelSettings

SlopesAt = Callable[[Floats], Floats]  # from scores to the slope of the loss by each of them


class Model(Protocol):
    """A score for each row, as a function of θ. It is made from the training rows, and holds no θ itself.

    `scores` is how many a row has: one, or one for each class.
    """

    class_loss: ClassVar[Loss | None]  # for a model of classes, the loss that it is trained by
    size: int
    first_number: int  # in the name of its first θ
    penalised: Floats  # 1 for each θ that a penalty applies to, and 0 for the others

    def __init__(
        self, x: Floats, features: tuple[Variable, ...], settings: ModelSettings, scores: int
    ) -> None: ...

    def start(self, seed: int) -> Floats:
        """A random θ."""

    def inputs(self, x: Floats) -> Floats:
        """Whatever can be worked out from the rows before θ is known, a row each."""

    def predict(self, thetas: Floats, inputs: Floats) -> Floats:
        """Scores: (rows,) or (classes, rows) for one θ. Several θ add an axis in front."""

    def backward(self, theta: Floats, inputs: Floats, slopes_at: SlopesAt) -> Floats:
        """The gradient by θ of the rows' total loss: forward to the scores, then back by the chain rule."""
