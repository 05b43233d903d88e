"""The default schedule for a cost with corners, whose slope does not fade as the optimum nears.

Steps of one size would cross the optimum for ever, so the rate is halved again and again. Halve it too soon,
and the run stops on the way. No formula says how soon that is, so it is tried.
"""

from gdanim.descent.loop import at_the_start, descend
from gdanim.descent.plan import HALVINGS, Plan
from gdanim.models.objective import Objective
from gdanim.settings import DescentSettings

# The steps between halvings, and a boost to the first rate.
TRIALS = ((10, 1), (40, 1), (160, 2), (640, 4), (2560, 16))
BLIND_HALVINGS = 8  # in a whole run that has no optimum to settle on, or too much noise to reach it
UNTIL_ARRIVED = DescentSettings()


def plan_for(objective: Objective, settings: DescentSettings) -> Plan:
    """It does not depend on the run's length, so that a short run is the start of a long one."""
    plan = Plan(objective, settings)
    if not objective.has_corners or plan.search or settings.lr or settings.schedule:
        return plan
    if plan.is_noisy or objective.optimum is None:
        return plan.halving_every(max(plan.step_cap() // BLIND_HALVINGS, 1))
    most = plan.step_cap() // HALVINGS
    *trials, last = (
        plan.halving_every(min(patience, most), boost) for patience, boost in _trials(objective, most)
    )
    return next((trial for trial in trials if _arrives(trial)), last)


def _trials(objective: Objective, most: int) -> list[tuple[int, int]]:
    """Near its optimum few rows pull on a hinge, so its slope is faint, and a higher first rate helps too."""
    classifies = objective.table is not None and objective.table.classifies
    trials = [(patience, boost if classifies else 1) for patience, boost in TRIALS]
    return [trial for trial in trials[:-1] if trial[0] < most] + trials[-1:]


def _arrives(trial: Plan) -> bool:
    return descend(trial, at_the_start(trial), UNTIL_ARRIVED).reason == "optimum"
