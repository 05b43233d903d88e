"""The default schedule for a cost with corners, whose slope does not fade as the optimum nears.

Steps of one size would cross the optimum for ever, so the rate is halved again and again. Halve it too soon,
and the run stops on the way. No formula says how soon that is, so it is tried.
"""

from gdanim.descent.loop import Course, Progress, at_the_start, descend
from gdanim.descent.plan import HALVINGS, Plan
from gdanim.models.objective import Objective
from gdanim.settings import DescentSettings

# The steps between halvings, and a boost to the first rate.
TRIALS = ((10, 1), (40, 1), (160, 2), (640, 4), (2560, 16))
# With more rows × parameters than this, a trial that fails is too dear unless it is so many times shorter.
LARGE_TABLE, SHORTER = 150_000, 4
BLIND_HALVINGS = 8  # in a whole run that has no optimum to settle on, or too much noise to reach it
UNTIL_ARRIVED = DescentSettings()


def plan_for(objective: Objective, settings: DescentSettings) -> Plan:
    """It does not depend on the run's length, so that a short run is the start of a long one."""
    return _rehearsed(objective, settings)[0]


def run_for(
    objective: Objective, settings: DescentSettings, progress: Progress | None
) -> tuple[Plan, Course]:
    """The plan and its run. A trial that arrived is that very run, unless its end was given."""
    plan, trial = _rehearsed(objective, settings)
    if trial and plan.steps is None and settings.tol is None:
        return plan, trial
    return plan, descend(plan, at_the_start(plan), settings, progress)


def _rehearsed(objective: Objective, settings: DescentSettings) -> tuple[Plan, Course | None]:
    plan = Plan(objective, settings)
    if not objective.has_corners or plan.search or settings.lr or settings.schedule:
        return plan, None
    if plan.is_noisy or objective.optimum is None:
        return plan.halving_every(max(plan.step_cap() // BLIND_HALVINGS, 1)), None
    most = plan.step_cap() // HALVINGS
    *trials, last = (
        plan.halving_every(min(patience, most), boost) for patience, boost in _trials(objective, most)
    )
    for trial in trials:
        course = descend(trial, at_the_start(trial), UNTIL_ARRIVED)
        if course.reason == "optimum":
            return trial, course
    return last, None


def _trials(objective: Objective, most: int) -> list[tuple[int, int]]:
    """Near its optimum few rows pull on a hinge, so its slope is faint, and a higher first rate helps too."""
    classifies = objective.table is not None and objective.table.classifies
    trials = [(patience, boost if classifies else 1) for patience, boost in TRIALS]
    longest = most / SHORTER if objective.rows * objective.size > LARGE_TABLE else most
    return [trial for trial in trials[:-1] if trial[0] < longest] + trials[-1:]
