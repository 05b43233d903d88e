"""The optimizer and the line search that a run's settings ask for, unless they make no sense together."""

from typing import NamedTuple

from gdanim.descent.line_search import LineSearch, search_from
from gdanim.descent.optimizers.choice import optimizer_for
from gdanim.descent.optimizers.optimizer import Optimizer
from gdanim.descent.rising import can_rise
from gdanim.descent.schedules import RISING
from gdanim.errors import InputError
from gdanim.models.objective import Objective
from gdanim.registries import name_of
from gdanim.settings import DescentSettings

MAX_HESSIAN_SIDE = 500  # parameters; the time that a step takes grows with their cube


class Method(NamedTuple):
    optimizer: Optimizer
    search: LineSearch | None


def method_for(settings: DescentSettings) -> Method:
    """Refuses what is wrong whatever the cost is."""
    optimizer, name = optimizer_for(settings), name_of(settings.optimizer)
    search = optimizer.own_search if settings.line_search is None else search_from(settings.line_search)
    if settings.noise and settings.tol is not None:
        raise InputError(
            "With --noise the cost falls and rises by chance, so --tol cannot work. Use --steps."
        )
    if search is None:
        if optimizer.own_search:
            raise InputError(
                f"--optimizer {name} cannot work without a line search. Leave out --line-search none."
            )
        return Method(optimizer, None)
    if (searching := optimizer.for_searching()) is None:
        raise InputError(
            f"A line search needs a direction that leads downhill, and that of {name} may not. Use it with "
            "--optimizer gd, newton, cg or lbfgs. In a race, give this run line-search=none."
        )
    method = Method(searching, search)
    if settings.noise:
        raise _refusal(method, settings, "needs the true slope, which --noise hides", "--noise")
    if settings.schedule not in (None, "constant"):
        raise _refusal(
            method, settings, "finds each step's length, so a schedule cannot set it", "--schedule"
        )
    return method


def needs_zero_start(settings: DescentSettings, objective: Objective) -> bool:
    """From random weights, pure Newton often overshoots a convex cost that is not a parabola."""
    method, table = method_for(settings), objective.table
    if method.search or not method.optimizer.uses_hessian or table is None:
        return False
    return not (table.is_quadratic or table.settings.hidden)  # at zero, hidden units would stay alike


def check_suits(method: Method, settings: DescentSettings, objective: Objective, has_batches: bool) -> None:
    if settings.noise and objective.table:
        raise InputError(
            "--noise is for landscapes. On a table, noise comes from the rows: try --batch-size 8."
        )
    if settings.schedule == RISING and not can_rise(method.optimizer, objective, has_batches):
        raise InputError(
            "--schedule rising is for logistic or softmax regression, or a network for three or more "
            "classes. It needs --optimizer gd, and no --batch-size. Leave it out."
        )
    if not (method.search or method.optimizer.uses_hessian):
        return
    if has_batches:
        raise _refusal(
            method, settings, "needs the same cost at every step, and so all the rows", "--batch-size"
        )
    if objective.l1 is not None:
        raise _refusal(
            method, settings, "needs a smooth cost, and L1 has a corner at zero (--l2 has none)", "--l1"
        )
    if not method.optimizer.uses_hessian:
        return
    if objective.has_corners:
        raise InputError(
            "Newton's method divides by the curvature, and this cost has none: it is straight between its "
            "corners. Use --optimizer gd or lbfgs, or a smooth cost."
        )
    check_hessian_fits(settings, objective.size)


def check_hessian_fits(settings: DescentSettings, size: int) -> None:
    if size > MAX_HESSIAN_SIDE and optimizer_for(settings).uses_hessian:
        raise InputError(
            f"Newton's method needs a Hessian of {size:,} × {size:,} at every step; "
            f"the limit is {MAX_HESSIAN_SIDE} parameters. --optimizer lbfgs needs no Hessian."
        )


def _refusal(method: Method, settings: DescentSettings, reason: str, flag: str) -> InputError:
    """It blames the optimizer, unless leaving out the search would do."""
    optimizer = method.optimizer
    if optimizer.own_search:
        subject, other = (
            f"--optimizer {name_of(settings.optimizer)} uses a line search, which",
            "--optimizer gd",
        )
    elif optimizer.uses_hessian and flag in ("--batch-size", "--l1"):
        subject, other = "Newton's method", "--optimizer gd" + " with no search" * bool(method.search)
    else:
        subject, other = "A line search", "--line-search none"
    return InputError(f"{subject} {reason}. Leave out {flag}, or use {other}.")
