"""Before the first step: the data or the landscape, the first guess, and its cost, one at a time."""

from dataclasses import replace

import numpy as np

from gdanim.descent.race import is_drawn_by_epoch, is_swarm
from gdanim.models.losses.absolute_error import AbsoluteError
from gdanim.models.losses.huber import Huber
from gdanim.story.cast import ERRORS, LINE, OPTIMUM, POINTS, SQUARES, START, VALIDATION
from gdanim.story.explaining.lines import Line, Need, said
from gdanim.story.explaining.sight import Sight, shortened
from gdanim.words.catalogue import Message
from gdanim.words.labels import telling_apart

KINDS_OF_COST: dict[type, str] = {AbsoluteError: "absolute", Huber: "huber"}
OF_THE_LENGTH = {"search", "lr", "first_trial"}  # what tells apart runs that differ in their search
OF_THE_SHAPE = {"hidden", "degree"}


def opening_of(sight: Sight) -> list[Line]:
    panels = sight.cast.panels
    first_seen = (sight.copies_of("fit") if sight.fit else sight.maps) or tuple(panels[: sight.cast.leaders])
    lines = [*_setting(sight), *(_first_guess(sight) if len(sight.cast.runs) == 1 else _line_up(sight))]
    waiting = [panel for panel in panels if panel not in first_seen]
    if sight.fit and sight.maps and not sight.is_landscape:
        parts = (*sight.maps, OPTIMUM)
        lines.append(Line(sight.start, [said("map")], Need.WANTED, parts, point=LINE, panel=sight.maps[0]))
    shown = {part for line in lines for part in line.show}
    last = max(place for place, line in enumerate(lines) if line.at == sight.start)
    unseen = (each for each in waiting if each not in shown)
    lines[last] = replace(lines[last], show=(*lines[last].show, *unseen))
    lines[0] = replace(lines[0], show=(*first_seen, *lines[0].show))
    return lines


def _setting(sight: Sight) -> list[Line]:
    at = sight.start
    if sight.is_landscape:
        key = "curve" if sight.fit else "landscape" if sight.maps else "function"
        return [Line(at, [said(f"goal.{key}")], show=(OPTIMUM,))]
    if sight.dataset is None:
        return []
    if sight.fit == "rows":  # its dots are the model's predictions
        rows, names = len(sight.dataset.y), (sight.target, shortened(sight.target))
        lines = [Line(at, [said("data.guessed", rows=rows, target=name) for name in names], show=(LINE,))]
        if len(sight.cast.runs) > 1 and not sight.run.classifies:
            lines.append(Line(at, [said("diagonal")], Need.USEFUL, (OPTIMUM,), point=OPTIMUM, panel="fit"))
        return lines
    return [Line(at, _data(sight), show=(POINTS,) if sight.fit else (OPTIMUM,))]


def _data(sight: Sight) -> list[Message]:
    dataset = sight.dataset
    assert dataset is not None
    rows, features, target = len(dataset.y), dataset.features, sight.target
    short = [said("data.short", rows=rows, target=name) for name in (target, shortened(target))]
    if len(features) == 1:
        return [said("data.one", rows=rows, target=target, feature=sight.name_of(features[0])), *short]
    if len(sight.run.probes.columns) < len(features):  # a column of ones is not what a viewer calls a feature
        return short
    return [said("data.several", rows=rows, target=target, count=len(features)), *short]


def _first_guess(sight: Sight) -> list[Line]:
    at, run = sight.start, sight.run
    if sight.is_landscape:
        point = START if sight.fit or sight.maps else None
        return [Line(at, [said("start", cost=sight.cost_at(at))], show=(LINE,), point=point)]
    lines = [_guess(sight), *_model(sight)]
    if not np.isnan(run.cost[0]):
        cost = [said(f"cost.{_kind_of_cost(sight)}", cost=sight.cost_at(at))]
        lines.append(Line(at, cost, show=sight.cost_plots, point=sight.cost_plot))
    if run.dataset is None and run.has_training_cost and run.validation_cost is not None and sight.cost_plot:
        first = int(run.validation_iterations[np.isfinite(run.validation_cost).argmax()])
        lines.append(Line(max(first, at), [said("cost.validation")], Need.WANTED, point=VALIDATION))
    return lines


def _guess(sight: Sight) -> Line:
    at, run = sight.start, sight.run
    is_graded = run.scores is None  # only probabilities say how sure a model is
    if sight.has_squares:
        diagonal = (OPTIMUM,) if sight.fit == "rows" else ()
        return Line(
            at, [said("guess.squares")], show=(LINE, SQUARES, *sight.errors, *diagonal), point=SQUARES
        )
    if sight.fit and sight.has_margin:
        return Line(at, [said("guess.margin")], show=(LINE, OPTIMUM) if sight.fit == "rows" else (LINE,))
    if sight.fit == "grid":
        classes = said("guess.classes")
        return Line(at, [said("guess.shaded", guess=classes) if is_graded else classes], show=(LINE,))
    if sight.fit and sight.has_output_per_class:
        return Line(at, [said(f"guess.chances_{sight.fit}" if is_graded else "guess.unseen")], show=(LINE,))
    if sight.fit == "curve":
        return Line(at, [said("guess.errors")], show=(LINE, ERRORS), point=ERRORS)
    if sight.fit == "rows" and not run.classifies:
        return Line(at, [said("guess.rows")], show=(ERRORS, OPTIMUM), point=OPTIMUM, panel="fit")
    if sight.fit == "rows":
        return Line(at, [said("guess.errors")], show=(ERRORS, OPTIMUM))
    if sight.maps:
        return Line(at, [said("map")], show=(LINE,), point=LINE, panel=sight.maps[0])
    # A log's first cost comes after some training, and so is no first guess.
    return Line(at, [said("guess.unseen" if run.has_model else "goal.training")], show=(LINE,))


def _model(sight: Sight) -> list[Line]:
    """What a viewer who knows only lines and logistic curves needs to be told."""
    table = sight.run.table
    if diagrams := sight.copies_of("network"):
        return [Line(sight.start, [said("model.network")], Need.TELLING, diagrams)]
    if table and table.loss.scores_each_class and len(sight.cast.runs) == 1:
        return [Line(sight.start, [said("model.softmax", classes=table.scores_per_row)], Need.TELLING)]
    return []


def _kind_of_cost(sight: Sight) -> str:
    run, table = sight.run, sight.run.table
    if table is None or run.own_cost:
        return "own" if run.has_training_cost else "held_out"
    if not table.penalty.is_absent:
        return "penalised"
    if sight.has_squares and table.loss.is_quadratic:
        return "squares"
    return KINDS_OF_COST.get(type(table.loss), "plain")


def _line_up(sight: Sight) -> list[Line]:
    runs, at = sight.cast.runs, sight.start
    problem = sight.run.problem
    is_one_task = problem is not None and all(run.facets and problem.is_same(run.problem) for run in runs)
    differing = telling_apart(runs) if is_one_task else set()
    if is_swarm(runs) or differing == {"start"}:
        key = "starts"
    elif differing == {"lr"}:
        key = "rates"
    elif "search" in differing and differing <= OF_THE_LENGTH:
        key = "searches"
    elif sight.compares_losses:
        key = "losses"
    elif sight.dataset and all(run.facets for run in runs) and telling_apart(runs) & OF_THE_SHAPE:
        key = "models"
    else:
        key = "optimizers" if len({run.optimizer for run in runs} - {None}) == len(runs) else "runs"
    lines = [Line(at, [said(f"line_up.{key}", count=len(runs))], show=(LINE,)), *_model(sight)]
    if sight.has_squares:
        lines.append(Line(at, [said("squares")], show=(SQUARES, *sight.cost_plots)))
    else:
        lines.append(Line(at, [said("cost.each")], Need.USEFUL, show=sight.cost_plots))
    if sight.cost_plots and is_drawn_by_epoch(runs) and len({run.steps_per_epoch for run in runs}) > 1:
        # The run that leads by steps may be the last by epochs.
        lines.append(Line(at, [said("cost.by_epoch")], Need.TELLING))
    return lines
