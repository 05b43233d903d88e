"""Before the first step: the data or the landscape, the first guess, and its cost, one at a time."""

from dataclasses import replace

import numpy as np

from gdanim.descent.race import is_swarm
from gdanim.story.cast import ERRORS, LINE, OPTIMUM, POINTS, SQUARES, START
from gdanim.story.explaining.lines import Line, Need, said
from gdanim.story.explaining.sight import Sight, shortened
from gdanim.words.catalogue import Message
from gdanim.words.labels import telling_apart


def opening_of(sight: Sight) -> list[Line]:
    panels = sight.cast.panels
    first_seen = (sight.copies_of("fit") if sight.fit else sight.maps) or tuple(panels[: sight.cast.leaders])
    lines = [*_setting(sight), *(_first_guess(sight) if len(sight.cast.runs) == 1 else _line_up(sight))]
    waiting = [panel for panel in panels if panel not in first_seen]
    if sight.fit and sight.maps and not sight.is_landscape:
        parts = (*sight.maps, OPTIMUM)
        lines.append(Line(sight.start, [said("map")], Need.WANTED, parts, point=LINE, panel=sight.maps[0]))
    shown = {part for line in lines for part in line.show}
    lines[-1] = replace(lines[-1], show=(*lines[-1].show, *(each for each in waiting if each not in shown)))
    # A replay may begin after iteration 0, and the frames before its first beat must not be blank.
    lines[0] = replace(lines[0], show=() if sight.start else (*first_seen, *lines[0].show))
    return lines


def _setting(sight: Sight) -> list[Line]:
    at = sight.start
    if sight.is_landscape:
        key = "curve" if sight.fit else "landscape" if sight.maps else "function"
        return [Line(at, [said(f"goal.{key}")], show=(OPTIMUM,))]
    if sight.dataset is None:
        return []
    if sight.fit == "rows":  # its dots are the model's predictions
        lines = [Line(at, _data(sight), show=(LINE,))]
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
    has_cost = not np.isnan(run.cost[0])
    if sight.is_landscape:
        point = START if sight.fit or sight.maps else None
        return [Line(at, [said("start", cost=sight.cost_at(at))], show=(LINE,), point=point)]
    guess = Line(at, [said("guess.unseen")], show=(LINE,))
    if sight.has_squares:
        diagonal = (OPTIMUM,) if sight.fit == "rows" else ()
        parts = (LINE, SQUARES, *sight.errors, *diagonal)
        guess = Line(at, [said("guess.squares")], show=parts, point=SQUARES)
    elif sight.fit == "curve":
        guess = Line(at, [said("guess.errors")], show=(LINE, ERRORS), point=ERRORS)
    elif sight.fit == "rows" and not run.classifies:
        guess = Line(at, [said("guess.rows")], show=(ERRORS, OPTIMUM), point=OPTIMUM, panel="fit")
    elif sight.fit == "rows":
        guess = Line(at, [said("guess.errors")], show=(ERRORS, OPTIMUM))
    elif sight.fit == "grid":
        classes = said("guess.classes")
        is_graded = run.scores is None  # only probabilities say how sure a model is
        guess = Line(at, [said("guess.shaded", guess=classes) if is_graded else classes], show=(LINE,))
    elif sight.maps:
        guess = Line(at, [said("map")], show=(LINE,), point=LINE, panel=sight.maps[0])
    if not has_cost:
        return [guess]
    cost = [said(f"cost.{_kind_of_cost(sight)}", cost=sight.cost_at(at))]
    return [guess, Line(at, cost, show=sight.cost_plots, point=sight.cost_plot)]


def _kind_of_cost(sight: Sight) -> str:
    table = sight.run.table
    if table is None or sight.run.own_cost:
        return "own"
    if not table.penalty.is_absent:
        return "penalised"
    return "squares" if sight.has_squares and table.loss.is_quadratic else "plain"


def _line_up(sight: Sight) -> list[Line]:
    runs, at = sight.cast.runs, sight.start
    problem = sight.run.problem
    is_one_task = problem is not None and all(run.facets and problem.is_same(run.problem) for run in runs)
    differing = telling_apart(runs) if is_one_task else set()
    if is_swarm(runs) or differing == {"start"}:
        key = "starts"
    elif differing == {"lr"}:
        key = "rates"
    else:
        key = "optimizers" if len({run.optimizer for run in runs} - {None}) == len(runs) else "runs"
    line_up = Line(at, [said(f"line_up.{key}", count=len(runs))], show=(LINE,))
    if sight.has_squares:
        return [line_up, Line(at, [said("squares")], show=(SQUARES, *sight.cost_plots))]
    return [line_up, Line(at, [said("cost.each")], Need.USEFUL, show=sight.cost_plots)]
