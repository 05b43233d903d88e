"""A small, fully connected neural network."""

from itertools import pairwise
from typing import ClassVar, NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.dataset import Variable
from gdanim.errors import InputError
from gdanim.models.activations import ACTIVATIONS, USUAL_ACTIVATION
from gdanim.models.linear import Linear
from gdanim.models.losses.loss import Loss
from gdanim.models.model import SlopesAt
from gdanim.settings import ModelSettings

OUTPUT_GAIN = 0.5  # small, so that the first predictions are unsure
BIAS_SPREAD = 0.5  # of the gain, so that the first layer's units do not all turn at the middle of the data


class Layer(NamedTuple):
    weights: Floats  # (units, inputs)
    biases: Floats  # (units, 1)


class Network:
    """a₀ = terms(x);  aₗ = activation(Wₗ·aₗ₋₁ + bₗ);  the scores are the last layer's sums, left as they are.

    θ holds each layer's weights, unit by unit, and then its biases. That is PyTorch's order.
    """

    class_loss: ClassVar[Loss | None] = None
    first_number = 1

    def __init__(
        self, x: Floats, features: tuple[Variable, ...], settings: ModelSettings, scores: int
    ) -> None:
        if not settings.intercept:
            raise InputError("--no-intercept is for linear models: every unit of a network has a bias.")
        self.linear = Linear(x, features, settings)  # whose terms are the inputs
        self.activation = ACTIVATIONS[settings.activation or USUAL_ACTIVATION]
        self.widths = (self.linear.size - 1, *settings.hidden, scores)
        self.size = 0
        self._places = []
        for inputs, units in pairwise(self.widths):
            weights = slice(self.size, self.size + units * inputs)
            biases = slice(weights.stop, weights.stop + units)
            self._places.append((weights, biases, units))
            self.size = biases.stop
        self.penalised = np.zeros(self.size)
        for layer in self.layers(self.penalised):
            layer.weights[:] = 1

    def layers(self, thetas: Floats) -> list[Layer]:
        """Views of θ. Several θ add an axis in front."""
        several = thetas.shape[:-1]
        return [
            Layer(thetas[..., weights].reshape(*several, units, -1), thetas[..., biases, None])
            for weights, biases, units in self._places
        ]

    def start(self, seed: int) -> Floats:
        """Normal weights, smaller for a unit that has more inputs, as Glorot and He advise."""
        theta = np.random.RandomState(seed).randn(self.size)
        layers = self.layers(theta)
        for layer in layers:
            gain = OUTPUT_GAIN if layer is layers[-1] else self.activation.gain
            layer.weights[:] *= gain / layer.weights.shape[1] ** 0.5
            if layer is layers[0]:
                layer.biases[:] *= gain * BIAS_SPREAD
            else:  # they cancel what the layer below gives at rest
                layer.biases[:] = -self.activation.rest * layer.weights.sum(axis=1, keepdims=True)
        return theta

    def inputs(self, x: Floats) -> Floats:
        return self.linear.inputs(x)[:, 1:]

    def forward(self, layers: list[Layer], inputs: Floats) -> list[Floats]:
        """The outputs of every layer, each (units, rows), from the inputs to the scores."""
        outputs = [inputs.T]
        for layer in layers:
            sums = layer.weights @ outputs[-1]
            sums += layer.biases
            outputs.append(sums if layer is layers[-1] else self.activation.function(sums))
        return outputs

    def _as_scores(self, output: Floats) -> Floats:
        return output[..., 0, :] if self.widths[-1] == 1 else output

    def predict(self, thetas: Floats, inputs: Floats) -> Floats:
        return self._as_scores(self.forward(self.layers(thetas), inputs)[-1])

    def backward(self, theta: Floats, inputs: Floats, slopes_at: SlopesAt) -> Floats:
        """Backpropagation. `slopes` are the loss's by each of a layer's sums, from the last layer down."""
        layers = self.layers(theta)
        *outputs, last = self.forward(layers, inputs)
        slopes = slopes_at(self._as_scores(last)).reshape(last.shape)
        pieces = []
        for layer, below in zip(reversed(layers), reversed(outputs), strict=True):
            pieces += [slopes.sum(axis=1), (slopes @ below.T).ravel()]
            if layer is not layers[0]:
                slopes = layer.weights.T.dot(slopes)
                slopes *= self.activation.slope(below)
        return np.concatenate(pieces[::-1])
