"""Where a network's units and the edges between them go."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, eased
from gdanim.scene.layout.box import Box

SMALLEST_TILE, LARGEST_TILE = 23.0, 84.0  # points
TILE_GAP = 5.0
EDGE_ROOM = 0.9  # between two layers, in tiles
NAME_HEIGHT, WIDEST_NAME = 24.0, 125.0  # the room for a name above its tile, and the most beside it
HABIT = 1.2  # networks are drawn from left to right, unless tiles are this much larger from the top down
EDGE_POINTS = 9


class Wiring(NamedTuple):
    flows_down: bool
    side: float  # of a tile
    centres: list[Floats]  # for each layer, those of the tiles that there is room for

    @property
    def beside_output(self) -> Floats:
        """The corner of an output's tile that has no name, so that an arrow covers neither."""
        return np.asarray(self.centres[-1][-1] - self.side / 2)

    def edges_into(self, layer: int) -> Floats:
        """(units, inputs, points, 2): curves that leave and meet the tiles squarely."""
        flow = np.array([0.0, -1.0] if self.flows_down else [1.0, 0.0])
        starts = self.centres[layer - 1][None, :, None] + flow * self.side / 2
        ends = self.centres[layer][:, None, None] - flow * self.side / 2
        along = np.linspace(0, 1, EDGE_POINTS)[:, None]
        across = eased(along)
        return np.asarray(starts + (ends - starts) * np.where(flow, along, (along + across) / 2))


def wiring_for(widths: Sequence[int], box: Box, name_width: float) -> Wiring:
    """`widths` are the units in each layer, from the inputs to the outputs. Those two have names."""

    def merit(wiring: Wiring) -> float:
        shown = sum(map(len, wiring.centres))
        legibility = min(wiring.side / SMALLEST_TILE, 1) ** 2  # many specks are worth less than a few tiles
        return shown * wiring.side * legibility / (HABIT if wiring.flows_down else 1)

    across = _laid_out(widths, box, NAME_HEIGHT, flows_down=False)
    down = _laid_out(widths, box, min(name_width, WIDEST_NAME) + 2 * TILE_GAP, flows_down=True)
    return max(across, down, key=merit)


def _laid_out(widths: Sequence[int], box: Box, name: float, *, flows_down: bool) -> Wiring:
    length, breadth = (box.height, box.width) if flows_down else (box.width, box.height)
    extras = np.array([name, *[TILE_GAP] * (len(widths) - 2), name])  # that each tile needs beside it
    longest = min(length / (len(widths) + EDGE_ROOM * (len(widths) - 1)), LARGEST_TILE)
    most = np.maximum(breadth // (SMALLEST_TILE + extras), 1)
    counts = np.minimum(widths, most).astype(int)
    side = max(min(longest, float((breadth / counts - extras).min())), 1.0)
    centres = []
    for place, count in enumerate(counts):
        along = side / 2 + (length - side) * place / (len(widths) - 1)
        is_named = place in (0, len(widths) - 1)
        slot = breadth / count if is_named else min(breadth / count, 1.5 * side + TILE_GAP)
        across = breadth / 2 + slot * (np.arange(count) - (count - 1) / 2)
        if is_named:  # each makes way for its name, to its right or above it
            overhang = max(0.0, side / 2 + name - slot / 2)
            across += -overhang if flows_down else overhang
        right, down = (across, along) if flows_down else (along, across)
        centres.append(np.column_stack(np.broadcast_arrays(box.left + right, box.top - down)))
    return Wiring(flows_down, side, centres)
