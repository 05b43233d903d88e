"""What the summary of one sweep and the map of two have in common."""

from typing import Any

import numpy as np

from gdanim.arrays import Floats
from gdanim.errors import InputError
from gdanim.scene.panels.cost_axis import NOT_ABOVE_ZERO
from gdanim.scene.sweeping.panel import SweptPanel
from gdanim.scene.theme import blend
from gdanim.sweeps.wording import settings_at
from gdanim.words.digits import decimals_for, with_decimals

LOG_RANGE = 15  # the ratio of the worst outcome to the best, above which they are scaled by logarithm
DIGITS = 3


class OutcomePanel(SweptPanel):
    @property
    def outcome_name(self) -> str:
        is_penalised = self.reel.outcomes.kind == "cost" and self.reel.sweep.changes_penalty
        return self.say(f"sweep.outcome.{'unpenalised' if is_penalised else self.reel.outcomes.kind}")

    @property
    def lost_colour(self) -> str:
        """Of the ground where runs diverge."""
        return blend(self.theme.paper, self.theme.ink, 0.08)

    def with_units(self, name: str, *more: str) -> str:
        units = self.stage.costs[self.reel.sweep[0]].remark
        remarks = [*([self.say(units)] if units and self.reel.outcomes.kind != "steps" else []), *more]
        return self.words.remarked(name, *remarks)

    def is_logarithmic(self, shown: Floats) -> bool:
        can_be = shown.min() >= 0 and shown.max() > 0
        if self.settings.log_cost is None or self.reel.outcomes.kind == "steps":
            return bool(can_be and shown.max() > LOG_RANGE * shown.min())
        if self.settings.log_cost and not can_be:
            raise InputError(NOT_ABOVE_ZERO)
        return self.settings.log_cost

    def number_for(self, value: float) -> str:
        if self.reel.outcomes.kind == "steps":
            return self.words.number(f"{round(value):,}")
        return self.words.number(with_decimals(value, decimals_for(value, DIGITS)))

    def outcome_at(self, moment: float) -> str:
        value = self.reel.outcomes.values[int(moment)]
        if np.isnan(value) or self.run_at(moment).runs_away:
            return ""
        if self.reel.outcomes.kind == "steps":
            return self.say("label.steps", steps=int(value))
        return self.number_for(value)

    def mark_best(self, place: Floats, **look: Any) -> None:
        """A star that the dot cannot hide, and its settings."""
        assert self.reel.outcomes.best is not None
        style: dict[str, Any] = {
            "marker": "*",
            "markersize": 20,
            "markeredgecolor": self.theme.paper,
            "markeredgewidth": 0.8,
        }
        self.axes.plot(*place, color=self.theme.ink, zorder=4, **style)
        self.labels.avoid_points(place[None], radius=7, weight=4)
        text = self.say("sweep.best", settings=settings_at(self.reel.sweep, self.reel.outcomes.best))
        is_short = len(self.reel.sweep.scales) == 1  # on a map it would cover the cells around
        is_short &= self.stage.width_of(text, self.stage.typesetter.smallest) < 0.6 * self.box.width
        self.mark(
            text if is_short else self.say("sweep.just_best"),
            place,
            colour=self.theme.ink,
            gaps=(11.0, 24.0),
            is_essential=True,
            **look,
        )
