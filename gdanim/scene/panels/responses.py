"""What each unit of a network responds to: its output over one or two of the features."""

import numpy as np

from gdanim.arrays import Floats, Indices, grid_points
from gdanim.models.network import Network
from gdanim.models.sampling import sample_rows
from gdanim.models.table import TableObjective
from gdanim.scene.layout.ticks import padded

SIDE = 32  # points along each feature
SAMPLE_ROWS = 500


class Responses:
    """Of three or more features, the two that the trained network leans on most vary; the rest are held."""

    def __init__(self, table: TableObjective, network: Network, trained: Floats) -> None:
        self._table, self._network = table, network
        x = table.dataset.x
        varying = np.flatnonzero(np.ptp(x, axis=0))
        self.holds_others = len(varying) > 2
        if self.holds_others:
            varying = np.sort(varying[np.argsort(-self._reliance(trained, varying), kind="stable")[:2]])
        self.features: list[int] = varying.tolist()
        ranges = [np.linspace(*padded(x[:, j].min(), x[:, j].max()), SIDE) for j in self.features]
        points = np.tile(x.mean(axis=0), (SIDE ** len(ranges), 1))
        points[:, varying] = grid_points(ranges)
        self._inputs = network.inputs(points)

    def _reliance(self, theta: Floats, features: Indices) -> Floats:
        """How much the scores change when a feature is held at its mean."""
        network, x = self._network, self._table.dataset.x
        sample = x[sample_rows(len(x), SAMPLE_ROWS)]
        scores = network.predict(theta, network.inputs(sample))
        changes = []
        for feature in features:
            held = sample.copy()
            held[:, feature] = sample[:, feature].mean()
            changes.append(np.abs(network.predict(theta, network.inputs(held)) - scores).mean())
        return np.array(changes)

    def at(self, theta: Floats) -> list[Floats]:
        """For each layer from the inputs on, (units, points) from −1 to 1."""
        inputs, *hidden, scores = self._network.forward(self._network.layers(theta), self._inputs)
        layers = [_within_one(inputs - inputs.mean(axis=1, keepdims=True), 0.0)]
        layers += [_within_one(outputs, 1.0) for outputs in hidden]
        return [np.nan_to_num(each).clip(-1, 1) for each in (*layers, self._as_predictions(scores))]

    def _as_predictions(self, scores: Floats) -> Floats:
        loss, y = self._table.loss, self._table.training.y
        if loss.scores_each_class:
            return loss.outputs(scores).T
        if loss.classifies:
            return scores if loss.margin else 2 * loss.outputs(scores) - 1
        return np.asarray(2 * (scores - y.min()) / np.ptp(y) - 1)


def _within_one(outputs: Floats, least_size: float) -> Floats:
    """Inputs and ReLU have no bounds of their own."""
    sizes = np.maximum(np.abs(outputs).max(axis=1, keepdims=True), least_size)
    return outputs / np.where(sizes > 0, sizes, 1.0)
