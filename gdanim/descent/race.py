"""Runs side by side: what tells them apart, and what they have in common."""

from collections.abc import Sequence

import numpy as np

from gdanim.descent.history import History
from gdanim.descent.optimizers import momentum_of
from gdanim.descent.problem import Problem
from gdanim.descent.record import Record
from gdanim.notation import counted, exact
from gdanim.settings import OPTIMIZERS_USING, DescentSettings, ModelSettings

MANY_STARTS = 4
SCALINGS = {"xy": "standardised", "x": "x standardised", "none": "unscaled"}


def _facets(run: History) -> dict[str, tuple[str, bool]]:
    """Each setting that applies, in words, and whether it is worth saying when all runs share it."""
    settings, plan, problem = run.plan.settings, run.plan, run.problem
    facets = {
        "optimizer": (settings.optimizer, settings.optimizer != "gd"),
        "lr": (f"α = {exact(run.lr)}", True),
        "batch": (f"batch of {plan.batches.size:,}" if plan.batches else "full batch", bool(plan.batches)),
    }
    if settings.optimizer in ("momentum", "nesterov") or momentum_of(settings):
        facets["momentum"] = (f"β = {exact(momentum_of(settings))}", True)
    schedule = settings.schedule or "constant"
    facets["schedule"] = (
        f"schedule {getattr(schedule, '__name__', schedule)}".replace(" <lambda>", "d"),
        plan.schedule is not None,
    )
    for name, symbol in (("beta1", "β₁"), ("beta2", "β₂"), ("eps", "ε"), ("weight_decay", "λ")):
        value = getattr(settings, name)
        changed = value != getattr(DescentSettings, name)
        if settings.optimizer in OPTIMIZERS_USING[name]:
            facets[name] = (f"{symbol} = {exact(value)}" if value is not None else "", changed)
    start = settings.init if isinstance(settings.init, str) else "random"
    if isinstance(settings.init, tuple) or not isinstance(problem, Problem):
        start = ", ".join(f"{value:.4g}" for value in plan.start[:4]) + (", …" if problem.size > 4 else "")
        start = f"({start})" if problem.size > 1 else start
    facets["start"] = (f"from {start}", False)
    facets["seed"] = (f"seed {settings.seed}", False)
    if isinstance(problem, Problem):
        return facets | _model_facets(problem, problem.settings)
    return facets | {"subject": (problem.name, False)}


def _model_facets(problem: Problem, model: ModelSettings) -> dict[str, tuple[str, bool]]:
    penalties = [f"{name} = {exact(size)}" for name, size in (("L1", model.l1), ("L2", model.l2)) if size]
    scale = "xy" if problem.logistic and model.scale == "x" else model.scale
    return {
        "subject": (", ".join(feature.name for feature in problem.dataset.features), False),
        "model": ("logistic" if problem.logistic else "linear", False),
        "degree": (f"degree {model.degree}", model.degree > 1),
        "basis": (f"{model.basis} basis", False),
        "penalty": (", ".join(penalties) or "no penalty", bool(penalties)),
        "intercept": ("with intercept" if model.intercept else "no intercept", not model.intercept),
        "cost": (model.cost, False),
        "scale": (SCALINGS[scale], True),
        "validation": (f"{model.validation:.0%} held out", model.validation > 0),
    }


def _differing(runs: Sequence[History]) -> set[str]:
    facets = [_facets(run) for run in runs]
    names = {name for each in facets for name in each}
    return {name for name in names if len({each[name][0] for each in facets if name in each}) > 1}


def _share_rate(runs: Sequence[History]) -> bool:
    return len({run.plan.settings.lr for run in runs}) == 1


def labels(runs: Sequence[Record]) -> list[str]:
    """A label for each run that names only what differs."""
    if len(runs) == 1:
        return [runs[0].label]
    own = [run for run in runs if isinstance(run, History)]
    differing = _differing(own)
    if len(differing) > 1 and _share_rate(own):
        differing.discard("lr")  # default rates differ only because something else does
    if all(run.problem.asked.basis is None for run in own if isinstance(run.problem, Problem)):
        differing.discard("basis")  # and so do default bases

    def label(run: Record) -> str:
        if run.name or not isinstance(run, History):
            return run.label
        if len(own) == 1:
            return f"gdanim, {run.label}"
        words = [text for name, (text, _) in _facets(run).items() if name in differing and text]
        return ", ".join(words) or counted(run.steps, "step")

    texts = [label(run) for run in runs]
    return [f"{text} #{i}" if texts.count(text) > 1 else text for i, text in enumerate(texts, start=1)]


def shared_settings(runs: Sequence[Record]) -> list[str]:
    """The notable settings that all of gdanim's own runs share, in words."""
    own = [run for run in runs if isinstance(run, History)]
    differing = _differing(own)
    facets = _facets(own[0]) if own else {}
    everywhere = set(facets).intersection(*map(_facets, own))
    return [text for name, (text, notable) in facets.items() if notable and name in everywhere - differing]


def is_swarm(runs: Sequence[Record]) -> bool:
    """Whether these are many starts on one landscape, which are told apart by place and need no legend."""
    own = [run for run in runs if isinstance(run, History) and not run.name and run.dataset is None]
    return len(own) == len(runs) > MANY_STARTS and _differing(own) - {"lr"} == {"start"} and _share_rate(own)


def steady(runs: Sequence[Record]) -> Sequence[Record]:
    """The runs that set the axes: those that do not diverge, if there are any."""
    return [run for run in runs if run.status != "diverged"] or runs


def cost_is_logarithmic(runs: Sequence[Record], asked: bool | None) -> bool:
    """As asked, or else when the cost spans decades."""
    if asked is not None:
        return asked
    costs = [cost for run in steady(runs) for cost in (run.cost, run.validation_cost) if cost is not None]
    lowest, highest = min(np.nanmin(cost) for cost in costs), max(np.nanmax(cost) for cost in costs)
    return bool(lowest >= 0 and highest > 200 * lowest and sum(np.count_nonzero(cost) for cost in costs) > 1)
