"""A step built from labelled arrows, head to tail and at their true length."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import cycle

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.anatomy import L1_PULL, NOISE, PUSH, REST, WHOLE, Anatomy
from gdanim.descent.race import steady
from gdanim.scene.artists.arrow import Arrow
from gdanim.scene.labels.label import Label
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.maths import unmarked
from gdanim.scene.layout.text import on_one_line
from gdanim.scene.panels.builtin import NAME_SIZE, BuiltinPanel
from gdanim.story.cast import ANATOMY

DOWNHILL = "downhill"  # no part of the step: the direction that an optimizer has rescaled
STEP_WIDTH, PART_WIDTH, DOWNHILL_WIDTH = 6.5, 4.0, 2.6  # points
SHORTEST_NAMED = 7.0  # points; a shorter arrow is hidden by the dot
GAP = 9.0  # points, between an arrow and its label
CORNERING = 3.0  # how soon, as an arrow slants, its label turns a corner to it rather than an edge
IN_LINE = 1.0  # points; arrows no farther to one side lie along each other
LANE = 15.0  # points, between the arrows of a step along one variable
WIDEST_LABEL = 0.7  # of the panel
AVOIDED_SHARES = (0.25, 0.75, 0.95)  # of the way along an arrow, which labels keep off besides its middle
LONG_STEPS = 40  # later ones are seldom long enough to leave the view
NOWHERE = np.full((2, 2), np.nan)

Place = Callable[[Floats, Floats], Floats]  # given rows of θ and the step's start, gives rows of x and y


def step_arrows(panel: BuiltinPanel, chart: Chart, place: Place) -> "StepArrows | None":
    """If they are asked for, and the panel has one run whose steps gdanim took."""
    if not (panel.settings.anatomy and panel.run.anatomy) or panel.is_race:
        return None
    with panel.part(ANATOMY, *panel.styled_runs[0].parts):
        return StepArrows(panel, chart, panel.run.anatomy, place)


def first_joints(panel: BuiltinPanel) -> list[Floats]:
    """The θ at which the arrows of the first steps meet. They lie off the path, and need room too."""
    return [
        run.anatomy.of_step(number).joints
        for run in steady(panel.peers)
        if panel.settings.anatomy and run.anatomy and not run.runs_away
        for number in range(min(run.steps, LONG_STEPS))
    ]


class StepArrows:
    """They show the step under way, or else the coming one. When the run has ended, its last."""

    def __init__(self, panel: BuiltinPanel, chart: Chart, anatomy: Anatomy, place: Place) -> None:
        self._panel, self._chart, self._plan, self._place = panel, chart, anatomy.plan, place
        self._step = lru_cache(256)(anatomy.of_step)
        stage, own_colour = panel.stage, panel.styled_runs[0].colour
        steps = [self._step(number) for number in np.unique(self._number(stage.timeline.moments)).tolist()]
        moving = {name for step in steps for name, move in step.moves.items() if move.any()}
        parts = list(dict.fromkeys(name for step in steps for name in step.moves if name in moving))
        looks = {parts[0] if len(parts) == 1 else WHOLE: (own_colour, STEP_WIDTH)}
        if self._plan.optimizer.rescales and self._plan.objective.size > 1:
            looks = {DOWNHILL: (panel.theme.muted, DOWNHILL_WIDTH)} | looks
        others = cycle([colour for colour in panel.theme.runs if colour != own_colour])
        looks |= {name: (next(others), PART_WIDTH) for name in parts if name not in looks}
        self._arrows = {name: Arrow(stage, chart, *look) for name, look in looks.items()}
        self._trials = stage.line(chart.axes, color=panel.theme.ink, marker="x", markersize=8, linestyle="")
        for name, (colour, _) in reversed(looks.items()):
            self._label(self._name_of(name), colour, partial(self._beside, name))
            panel.labels.avoid_dot(partial(self._along, name))
            for share in AVOIDED_SHARES:
                panel.labels.avoid_mark(partial(self._along, name, share=share))
        panel.mark(panel.say("step.too_short"), self._dot_if_too_short, gaps=(14.0,), is_essential=True)
        panel.pointable(ANATOMY, partial(self._along, WHOLE))

    def _name_of(self, part: str) -> str:
        say, plan = self._panel.say, self._plan
        is_ours = part in (WHOLE, DOWNHILL, L1_PULL, NOISE, REST) or not plan.is_users_rule
        if not is_ours:
            return on_one_line(unmarked(part))
        if part == "carry" and plan.schedule is None and plan.objective.l1 is None:
            return say("step.share_of_last")  # which it is only while nothing else changes a step
        name = say(f"step.{part}")
        if part in (PUSH, DOWNHILL) and plan.batches:
            name = say("step.of_batch", part=name)
        if part == DOWNHILL and plan.noise:
            name = say("step.noisy", part=name)
        if part in (PUSH, DOWNHILL) and plan.objective.l1 is not None:
            name = say("step.without_l1", part=name)
        return name

    def _label(self, text: str, colour: str, places: Callable[[Floats, float], Floats]) -> None:
        panel = self._panel
        width = WIDEST_LABEL * panel.box.width
        shown = panel.stage.shortened(text, panel.stage.typesetter.smallest, width, bold=True)
        if sized := panel.stage.fit_text([shown], NAME_SIZE, width, bold=True):
            anchors = partial(places, np.array([sized.width, sized.height]))
            panel.labels.add(Label(sized, colour, anchors, sides=[(0, 0)], gaps=(0.0,), is_essential=True))

    def _number(self, moment: Floats | float) -> Floats:
        return np.asarray(np.clip(moment, 0, self._panel.run.steps - 1), dtype=int)

    def ends_at(self, moment: float) -> dict[str, Floats]:
        """The tail and the tip of each arrow, in the panel's units."""
        step, per_point = self._step(int(self._number(moment))), self._chart.per_point
        joints = self._place(step.joints, step.start)
        ends = {WHOLE: self._place(np.array([step.start, step.end]), step.start)}
        ends |= {name: joints[at : at + 2] for at, name in enumerate(step.moves)}
        if DOWNHILL in self._arrows:  # only its direction counts, so it is drawn as long as the step
            tail, tip = self._place(np.array([step.start, step.start - step.gradient]), step.start)
            stretch = self._length(ends[WHOLE]) / self._length(np.array([tail, tip]))
            ends[DOWNHILL] = np.array([tail, tail + stretch * (tip - tail)])
        if len(step.start) == 1:
            for lane, name in enumerate(self._arrows):
                if name in ends:
                    ends[name] = ends[name] + (0, lane * LANE * per_point[1])
        return ends

    def _length(self, ends: Floats) -> np.float64:
        """In points."""
        return np.float64(np.hypot(*(ends[1] - ends[0]) / self._chart.per_point))

    def _along(self, name: str, moment: float, share: float = 0.5) -> Floats:
        tail, tip = self.ends_at(moment).get(name, NOWHERE)
        return np.asarray(tail + share * (tip - tail))

    def _beside(self, name: str, size: Floats, moment: float) -> Floats:
        """Centres for a label of this size: beside the arrow and away from the others, or ahead of it."""
        ends, per_point = self.ends_at(moment), self._chart.per_point
        if name not in ends or not self._length(ends[name]) > SHORTEST_NAMED:
            return np.full((3, 2), np.nan)
        tail, tip = ends[name]
        along = (tip - tail) / per_point / self._length(ends[name])
        across = np.array([-along[1], along[0]])
        others = [ends[other].mean(axis=0) for other in self._arrows if other != name and other in ends]
        lean = sum((other - tail) / per_point @ across for other in others)
        is_first = name == next(iter(self._arrows))  # of arrows along one line, it takes the other side
        if lean > IN_LINE or (lean > -IN_LINE and is_first):
            across = -across
        in_view = ends[name].clip(*np.sort(self._chart.view, axis=0))
        share = np.abs(in_view[1] - tail) / np.abs(tip - tail)
        middle = tail + (tip - tail) * np.nanmin(np.where(tip != tail, share, np.nan)) / 2
        ways = np.array([across, along])
        offsets = GAP * ways + (CORNERING * ways).clip(-1, 1) * size / 2
        beside, ahead = [middle, tip] + offsets * per_point
        farther = ahead + along * size[1] * per_point  # past the label of an arrow that starts at this tip
        # The parts lie on one side of the whole step, and the path so far often on the other.
        return np.array([ahead, beside, farther] if name == WHOLE else [beside, ahead, farther])

    def _dot_if_too_short(self, moment: float) -> Floats:
        ends = self.ends_at(moment)
        is_too_short = all(self._length(each) <= SHORTEST_NAMED for each in ends.values())
        return ends[WHOLE][1] if is_too_short and moment < self._panel.run.steps else NOWHERE[0]

    def update(self, moment: float) -> None:
        ends, step = self.ends_at(moment), self._step(int(self._number(moment)))
        for name, arrow in self._arrows.items():
            if name in ends:
                arrow.show(*ends[name])
            else:
                arrow.hide()
        if self._plan.is_users_rule:  # those of a search are drawn with or without the arrows
            self._trials.set_data(self._place(step.trials, step.start).T)
