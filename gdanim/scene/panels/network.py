"""A network: each weight as an edge, and each unit as a small picture of what it responds to."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array

from gdanim.arrays import Floats, Indices
from gdanim.descent.record import Record
from gdanim.models.network import Network
from gdanim.models.terms import written
from gdanim.scene.artists.tiles import Tiles
from gdanim.scene.layout.box import Box
from gdanim.scene.layout.maths import unmarked
from gdanim.scene.layout.text import LEADING, TextBlock, on_one_line
from gdanim.scene.layout.wiring import wiring_for
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.builtin import ALWAYS, BuiltinPanel
from gdanim.scene.panels.responses import SIDE, Responses
from gdanim.scene.theme import blend
from gdanim.story.frame import Frame

SHADES = 5  # on each side of zero
STRONGEST_SHADE = 0.75
# Edges change in steps, so that few of them differ from one frame to the next.
WIDTHS = 12
THINNEST, THICKEST = 0.3, 5.0  # points; the second for a layer of few edges
WIDTH_RANGE = 7  # where edges are few, even the lightest can be seen
FEW_EDGES, THINNING = 12, 0.42  # with more, they are thinner by their number to this power
FAINTEST_EDGE = 0.3
HEAVY = 0.92  # the weight that this share of them lie below gets the thickest edge
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1], [np.nan] * 2]) / 2  # NaN lifts the pen
CURVE_HEIGHT = 0.42  # of a tile, on each side of zero
LINES_FOR_A_KEY = 7  # of text; a lower panel needs all its room for the units
NAME_GAP, KEY_LINE, KEY_GAP = 5.0, 20.0, 14.0  # points


class NetworkPanel(BuiltinPanel):
    needs = "a network, such as --hidden 4,4"

    @classmethod
    def class_for(cls, run: Record) -> type[Panel] | None:
        return cls if run.table and run.table.network and run.theta is not None else None

    @classmethod
    def can_share(cls, one: Record, other: Record) -> bool:
        return one is other

    def prepare(self) -> None:
        table, run = self.run.table, self.run
        assert table is not None and table.network is not None
        self._table = table
        self._network: Network = table.network
        self._final = run.theta_at(0 if run.runs_away else run.steps)
        self._responses = Responses(table, self._network, self._final)
        self._negative, self._positive = self.theme.classes[:2]
        if self.theme.is_grey:  # then darker is always more
            self._negative, self._positive = self._positive, self._negative
        self._size = self.stage.typesetter.smallest

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        box = self.box
        axes.set_axis_off()
        axes.set(xlim=(box.left, box.right), ylim=(box.bottom, box.top))
        line_height = self._size * LEADING
        name_width = max(self.stage.width_of(name, self._size) for end in self._end_names() for name in end)
        has_key = box.height > LINES_FOR_A_KEY * line_height
        for lines in (0, 1, 2):  # the notes depend on the room that they leave
            room = box.grown(-1)._replace(bottom=box.bottom + (lines + has_key) * line_height + NAME_GAP)
            self._wiring = wiring_for(self._network.widths, room, name_width)
            self._shown = self._units_shown()
            if len(notes := self._notes()) <= lines:
                break
        self._build_edges(axes)
        self._build_tiles(axes)
        self._name_ends()
        if has_key:
            self._draw_key(axes, box.bottom + (len(notes) + 1) * line_height)
        for place, note in enumerate(reversed(notes), start=1):
            self._write(note, box._replace(top=box.bottom + place * line_height), self.theme.muted)
        self.run_is_at(self.styled_runs[0], lambda moment: self._wiring.beside_output)

    def place_of(self, point: Floats) -> Floats:
        """It has no x and y for a beat to give."""
        return np.full(2, np.nan)

    def _units_shown(self) -> list[Indices]:
        """Where there is no room for all of a layer, those that the next layer listens to most."""
        strengths = [np.linalg.norm(layer.weights, axis=0) for layer in self._network.layers(self._final)]
        strengths.append(np.zeros(self._network.widths[-1]))
        pairs = zip(strengths, self._wiring.centres, strict=True)
        return [np.sort(np.argsort(-each, kind="stable")[: len(centres)]) for each, centres in pairs]

    # Edges.

    def _weights_at(self, theta: Floats) -> Floats:
        layers = zip(self._network.layers(theta), self._shown, self._shown[1:], strict=False)
        return np.concatenate(
            [layer.weights[np.ix_(units, inputs)].ravel() for layer, inputs, units in layers]
        )

    def _build_edges(self, axes: Axes) -> None:
        layers = [self._wiring.edges_into(layer) for layer in range(1, len(self._shown))]
        curves = np.concatenate([edges.reshape(-1, *edges.shape[2:]) for edges in layers])
        most = max(edges.shape[0] * edges.shape[1] for edges in layers)
        thickest = min(THICKEST * min(1.0, FEW_EDGES / most) ** THINNING, self._wiring.side / 6)
        self._widths = np.linspace(max(THINNEST, thickest / WIDTH_RANGE), thickest, WIDTHS)
        faintest = 1 if self.theme.is_grey else FAINTEST_EDGE  # in grey, a faint edge would change its sign
        strengths = np.linspace(faintest, 1, WIDTHS).tolist()
        self._edge_colours = np.array(
            [to_rgba_array([colour] * WIDTHS, strengths) for colour in (self._negative, self._positive)]
        )
        ends = (self._weights_at(theta) for theta in (self.run.theta_at(0), self._final))
        self._heavy = max(float(np.quantile(np.abs(weights), HEAVY)) for weights in ends) or 1.0
        self._edges = LineCollection(list(curves), capstyle="butt", snap=False)
        axes.add_collection(self.stage.moves(self._edges), autolim=False)

    # Tiles.

    def _shades_of(self, negative: str, positive: str) -> list[str]:
        shares = np.linspace(-STRONGEST_SHADE, STRONGEST_SHADE, 2 * SHADES + 1).tolist()
        if self.theme.is_grey:
            return [blend(self.theme.paper, self.theme.muted, (1 + share) / 2) for share in shares]
        return [blend(self.theme.paper, negative if share < 0 else positive, abs(share)) for share in shares]

    def _output_colours(self) -> list[str]:
        if not self._table.loss.scores_each_class:
            return [self._positive]
        return [self.theme.classes[code % len(self.theme.classes)] for code in self._shown[-1]]

    def _build_tiles(self, axes: Axes) -> None:
        self._centres, side = np.vstack(self._wiring.centres), self._wiring.side
        self.uncovered = [Box(*centre - side / 2, *centre + side / 2) for centre in self._centres]
        self._are_curves = len(self._responses.features) == 1
        outputs = self._output_colours()
        inner = len(self._centres) - len(outputs)
        if not self._are_curves:
            shades = [
                self._shades_of(self._negative, colour) for colour in [self._positive] * inner + outputs
            ]
            self._tiles = Tiles(self._centres - side / 2, side, shades)
            axes.add_artist(self.stage.moves(self._tiles))
        frames = self.stage.line(axes, color=self.theme.muted, linewidth=1.0, solid_joinstyle="miter")
        frames.set_data((self._centres[:, None] + side * SQUARE).reshape(-1, 2).T)
        if self._are_curves:
            colours = outputs if len(outputs) > 1 else [self.styled_runs[0].colour]
            self._curves = LineCollection(
                [], colors=[self.theme.ink] * inner + colours, linewidths=2.0, snap=False
            )
            axes.add_collection(self.stage.moves(self._curves), autolim=False)

    # Words.

    def _write(self, text: str, room: Box, colour: str, *, at_right: bool = False) -> None:
        text = self.stage.shortened(text, self._size, room.width)
        left = room.right - self.stage.width_of(text, self._size) if at_right else room.left
        self.stage.typesetter.place(TextBlock((text,), self._size), left, room.top, colour)

    def _end_names(self) -> list[list[str]]:
        dataset, target = self._table.dataset, self._table.dataset.target
        features = [self.words.column(feature).name for feature in dataset.features]
        inputs = [written(term, features) for term in self._network.linear.basis.terms]
        outputs = [self.words.column(target).name]
        if self._table.loss.scores_each_class:
            outputs = [self.words.class_name(target, label) for label in target.labels]
        return [[on_one_line(unmarked(name)) for name in end] for end in (inputs, outputs)]

    def _name_ends(self) -> None:
        for layer, names in zip((0, -1), self._end_names(), strict=True):
            centres = self._wiring.centres[layer]
            for place, unit in enumerate(self._shown[layer]):
                room = self._room_for_name(centres, place)
                at_right = layer == -1 and not self._wiring.flows_down
                for up, line in enumerate(reversed(self._lines_of(names[unit], room, centres))):
                    left = room.right - self.stage.width_of(line, self._size) if at_right else room.left
                    with self.stage.part(ALWAYS):
                        readout = self.stage.readout(self._size, self.theme.ink, halo=True)
                        readout.write(line, left, room.top + up * room.height)

    def _lines_of(self, name: str, room: Box, centres: Floats) -> list[str]:
        """Two, if it is too wide and every unit of its layer has the room above it."""
        heights = np.append(self.box.top + self._wiring.side / 2, centres[:, 1])
        least_gap = (-np.diff(heights)).min() - self._wiring.side
        is_roomy = not self._wiring.flows_down and least_gap > 2 * room.height
        spaces = [place for place, letter in enumerate(name) if letter == " "]
        lines = [name]
        if spaces and is_roomy and self.stage.width_of(name, self._size) > room.width:
            middle = min(spaces, key=lambda place: abs(2 * place - len(name)))
            lines = [name[:middle], name[middle + 1 :]]
        return [self.stage.shortened(line, self._size, room.width) for line in lines]

    def _room_for_name(self, centres: Floats, place: int) -> Box:
        (x, y), half, height = centres[place], self._wiring.side / 2, self._size * LEADING
        if self._wiring.flows_down:
            right = centres[place + 1, 0] - half - NAME_GAP if place + 1 < len(centres) else self.box.right
            return Box(x + half + NAME_GAP, y - height / 2, right, y + height / 2)
        reach = self._wiring.centres[1][0, 0] - self._wiring.centres[0][0, 0] - NAME_GAP
        left = x - half if x < self.box.left + self.box.width / 2 else x + half - reach
        return Box(left, y + half, left + reach, y + half + height)

    def _notes(self) -> list[str]:
        notes = []
        shown, units = sum(map(len, self._shown)), sum(self._network.widths)
        if shown < units:
            notes.append(self.say("network.some_units", shown=shown, units=units))
        if self._responses.holds_others:
            notes.append(self._note_on_features())
        return notes

    def _note_on_features(self) -> str:
        """Each name is cut on its own, so that both arrows stay."""
        features = (self._table.dataset.features[j] for j in self._responses.features)
        names = [on_one_line(unmarked(self.words.column(feature).name)) for feature in features]
        room = self.box.width - self.stage.width_of(self.say("network.over", first="", second=""), self._size)
        widths = [self.stage.width_of(name, self._size) for name in names]
        first, second = (
            self.stage.shortened(name, self._size, max(room / 2, room - other) - 1)
            for name, other in zip(names, reversed(widths), strict=True)
        )
        return self.say("network.over", first=first, second=second)

    def _draw_key(self, axes: Axes, top: float) -> None:
        """Of the edges' colours."""
        entries = [(self.say("network.weight") + " > 0", self._positive), ("< 0", self._negative)]
        widths = [KEY_LINE + NAME_GAP + self.stage.width_of(text, self._size) for text, _ in entries]
        if sum(widths) + KEY_GAP > self.box.width:
            return
        left, middle = self.box.left, top - self._size * LEADING / 2
        for (text, colour), width in zip(entries, widths, strict=True):
            axes.plot(
                [left, left + KEY_LINE], [middle] * 2, color=colour, linewidth=3.5, solid_capstyle="butt"
            )
            self._write(text, self.box._replace(left=left + KEY_LINE + NAME_GAP, top=top), self.theme.muted)
            left += width + KEY_GAP

    def update(self, frame: Frame) -> None:
        theta = self.run.theta_at(frame.iteration)
        weights = self._weights_at(theta)
        steps = np.round(np.minimum(np.abs(weights) / self._heavy, 1) * (WIDTHS - 1)).astype(int)
        self._edges.set_linewidth(np.where(weights == 0, 0.0, self._widths[steps]).tolist())
        self._edges.set_edgecolor(self._edge_colours[(weights > 0).astype(int), steps])
        layers = zip(self._responses.at(theta), self._shown, strict=True)
        values = np.vstack([outputs[units] for outputs, units in layers])
        if self._are_curves:
            across = np.broadcast_to(np.linspace(-0.5, 0.5, SIDE), values.shape)
            shapes = np.stack([across, CURVE_HEIGHT * values], axis=-1)
            self._curves.set_segments(list(self._centres[:, None] + self._wiring.side * shapes))
        else:
            self._tiles.values = values.reshape(-1, SIDE, SIDE)
