"""From the first step to the result, for a run on its own. A race borrows some of these sentences."""

from dataclasses import replace

from gdanim.descent.record import Record
from gdanim.story.cast import LINE, OPTIMUM, VALIDATION
from gdanim.story.explaining import results
from gdanim.story.explaining.causes import hindrance_of
from gdanim.story.explaining.course import Event, events_of, known_costs
from gdanim.story.explaining.lines import Line, Need, said
from gdanim.story.explaining.sight import Sight, as_text, shortened
from gdanim.words.catalogue import Message, message

UNEVENTFUL = ("smooth", "mostly_done", "falling", "batches")
OF_THE_PATH = ("zigzags", "swings_out", "crawls")  # the other events are seen best in the cost
NEARLY_ALL = 99.9  # per cent; a classifier with any row wrong is never rounded up to 100


def story_of_run(sight: Sight) -> list[Line]:
    events = events_of(sight.cast.costs[sight.run])
    on_the_way = [_event_line(sight, event) for event in events]
    return [*_first_step(sight), *on_the_way, *_ending(sight, events), *_result(sight)]


def _first_step(sight: Sight) -> list[Line]:
    steps, costs = known_costs(sight.cast.costs[sight.run])
    if len(steps) < 2:
        return []
    before, step = steps[:2].tolist()
    old, new = sight.cost_at(before), sight.cost_at(step)
    if (before, step) != (0, 1):
        key = "later"
    else:
        key = "level" if old == new else "falls" if costs[1] < costs[0] else "rises"
    sentence = said(f"step.{key}", old=old, new=new, step=step)
    point = LINE if sight.is_landscape else sight.cost_plot
    # The errors would clutter the motion, so they leave here.
    return [Line(step, [sentence], Need.WANTED, hide=sight.passing_errors, point=point)]


def event_in_words(run: Record, event: Event) -> Message:
    return said(f"event.{event.kind}", step=event.step, batch=len(run.batch_at(0)))


def _event_line(sight: Sight, event: Event) -> Line:
    need = Need.USEFUL if event.kind in UNEVENTFUL else Need.ESSENTIAL
    line = Line(event.step, [event_in_words(sight.run, event)], need, point=sight.cost_plot)
    if event.kind == "overfits":
        return replace(line, point=VALIDATION if sight.cost_plot else None)
    if event.kind in OF_THE_PATH and (sight.maps or sight.fit == "tangent"):
        return replace(line, point=LINE, panel=sight.maps[0] if sight.maps else "fit")
    return line


def trouble_in_words(run: Record) -> Message | None:
    """Why it went wrong, if it did."""
    cause = run.verdict.cause
    if results.is_yet_to_diverge(run):
        return said("end.would_diverge", **run.verdict.numbers)
    if cause in results.OF_THE_RATE:  # a title gives these too briefly for a beginner
        return said(f"end.{cause}", **run.verdict.numbers)
    if cause:
        trouble = message(f"title.trouble.{cause}", **run.verdict.numbers)
        return said("end.trouble", trouble=trouble)
    if run.runs_away:
        return said("end.slides_off")
    ground = results.stuck_on(run)
    return said(f"stuck.{ground}") if ground else None


def _ending(sight: Sight, events: list[Event]) -> list[Line]:
    run, at = sight.run, sight.run.steps
    if events and events[-1].kind == "overfits":  # then the optimum is not the goal
        return [Line(at, [said("end.overfitted", step=events[-1].step)], show=(OPTIMUM,))]
    lines = [Line(at, [trouble_in_words(run) or _verdict(sight)], show=(OPTIMUM,))]
    if run.verdict.cause == "above_limit" and not results.is_yet_to_diverge(run):
        lines.append(Line(at, [said("end.lower_rate")], Need.WANTED))
    elif sight.is_landscape and (sight.fit or sight.maps):
        lines[0] = replace(lines[0], point=LINE, panel="fit" if sight.fit else sight.maps[0])
    elif sight.fit in ("curve", "grid") and run.table and run.optimum is not None and not run.runs_away:
        is_drawn = sight.cast.settings.optimum and run.table.optimum is not None
        lines[0] = replace(lines[0], point=OPTIMUM if is_drawn else None)
    return lines


def _verdict(sight: Sight) -> Message:
    run, cost = sight.run, sight.cast.costs[sight.run]
    steps, _ = known_costs(cost)
    if run.steps == sight.start:
        return said("end.no_steps")
    if steps[-1] != run.iterations[-1]:
        return said("end.unknown", steps=run.steps)
    last = sight.cost_at(run.steps)
    lowest = None if cost.lowest is None else sight.cost_text(cost.lowest)
    fields = {"steps": run.steps, "cost": last, "lowest": lowest}
    if results.is_in_higher_minimum(cost):
        return said("end.local" if lowest else "end.not_lowest", **fields)
    if run.converged:
        goal = "minimum" if not run.table else "best_fit" if run.table.penalty.is_absent else "optimum"
        return said(f"end.{goal}", **fields)
    if run.table and run.table.absence == "separable":
        return said("end.separable")
    if cost.lowest is None or cost.at(run.steps) < cost.lowest:
        return said("end.stopped", **fields)
    return said("end.nearly" if last == lowest else "end.short", **fields)


def _result(sight: Sight) -> list[Line]:
    run, lines = sight.run, []
    if zeroed := results.zeroed_weights(run):
        lines.append(Line(run.steps, [said("zeroed", zeros=zeroed[0], count=zeroed[1])], Need.WANTED))
    if slope := results.main_slope(run):
        need = Need.ESSENTIAL if slope.is_alone else Need.USEFUL
        if wordings := _slope_in_words(sight, slope):
            point = LINE if sight.fit == "curve" else None
            lines.append(Line(run.steps, wordings, need, point=point, panel=point and "fit"))
    if results.is_short_of_optimum(run) and (hindrance := hindrance_of(run)):
        lines.append(Line(run.steps, [said(f"held_back.{hindrance}")]))
    if scores := results.scores_of(run):
        wordings = _accuracy_in_words(scores) if run.classifies else _error_in_words(sight, scores)
        lines.append(Line(run.steps, wordings, show=() if run.classifies else sight.errors))
    return lines


def _slope_in_words(sight: Sight, slope: results.Slope) -> list[Message]:
    """They speak of the prediction, since a slope says nothing of what causes what."""
    feature, way = slope.feature, "rises" if slope.value > 0 else "falls"
    target, name, size = sight.target, sight.name_of(feature), abs(slope.value)
    if not size:
        return [said("slope.flat", feature=shortened(name))]
    if not slope.is_alone:
        if feature.is_date or feature.labels:  # they have no plain unit
            return []
        return [said(f"slope.{way}_among", size=size, feature=shortened(name))]
    if feature.labels:
        if len(feature.labels) != 2:
            return []
        classes = [as_text(sight.cast.words.class_name(feature, label)) for label in feature.labels]
        low, high = map(shortened, classes if slope.value > 0 else reversed(classes))
        return [said("slope.classes", size=size, high=high, low=low)]
    if feature.is_date:
        return [said(f"slope.{way}_daily", size=size, target=each) for each in (target, shortened(target))]
    return [
        said(f"slope.{way}", size=size, target=target, feature=name),
        *(said(f"slope.{way}_short", size=size, feature=each) for each in (name, shortened(name))),
    ]


def _error_in_words(sight: Sight, scores: list[results.Score]) -> list[Message]:
    training, *held_out = scores
    if held_out:
        return [said("error.held_out", error=training.value, held=held_out[0].value)]
    target = sight.target
    return [said("error.plain", error=training.value, target=each) for each in (target, shortened(target))]


def _accuracy_in_words(scores: list[results.Score]) -> list[Message]:
    training, *held_out = scores
    if held_out:
        return [said("accuracy.held_out", percent=_percent(training), held=_percent(held_out[0]))]
    return [said("accuracy.plain", right=int(training.value), rows=training.rows, percent=_percent(training))]


def _percent(score: results.Score) -> float:
    return 100.0 if score.value == score.rows else min(100 * score.value / score.rows, NEARLY_ALL)
