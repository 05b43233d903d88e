"""From the first step to the result, for a run on its own. A race borrows some of these sentences."""

from dataclasses import replace

from gdanim.descent.record import Record
from gdanim.story.cast import LINE, OPTIMUM, PARABOLA, TRIALS, VALIDATION
from gdanim.story.explaining import methods, results
from gdanim.story.explaining.course import Event, events_of, known_costs
from gdanim.story.explaining.lines import Line, Need, said
from gdanim.story.explaining.sight import Sight
from gdanim.story.explaining.worth import worth_of
from gdanim.words.catalogue import Message, message

UNEVENTFUL = ("smooth", "mostly_done", "falling", "batches")
OF_THE_PATH = ("zigzags", "right_angles", "swings_out", "crawls")  # the others are seen best in the cost
DRAWN_AS = {"exact": TRIALS, "search": TRIALS} | dict.fromkeys(methods.AIMS_AT_A_BOTTOM, PARABOLA)


def story_of_run(sight: Sight) -> list[Line]:
    events = events_of(sight.cast.costs[sight.run])
    workings = methods.workings_of(sight.run)
    # The first step's caption has said what that step does.
    on_the_way = [_event_line(sight, event) for event in events if event != ("rises", 1)]
    of_method = [_working_line(working, working is workings[0]) for working in workings]
    return [*_first_step(sight), *on_the_way, *of_method, *_ending(sight, events), *worth_of(sight)]


def working_in_words(working: methods.Working) -> Message:
    return said(f"method.{working.kind}", **working.numbers)


def _working_line(working: methods.Working, is_main: bool) -> Line:
    """What it speaks of waits for it, unless the run would have set off by then."""
    need = Need.TELLING if is_main or working.kind == "uphill" else Need.WANTED
    parts = (DRAWN_AS[working.kind],) if working.kind in DRAWN_AS and not working.step else ()
    return Line(working.step, [working_in_words(working)], need, parts)


def _first_step(sight: Sight) -> list[Line]:
    cost = sight.cast.costs[sight.run]
    steps, costs = known_costs(cost)
    if len(steps) < 2:
        return []
    if cost.window > 1:
        at = int(steps[min(steps.searchsorted(steps[0] + cost.window), len(steps) - 1)])
        sentence = said("step.smoothed", steps=cost.window)
        return [Line(at, [sentence], hide=sight.passing_errors, point=sight.cost_plot)]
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
    plan = methods.plan_of(run)
    if cause == "above_limit" and plan and plan.optimizer.uses_hessian:  # Newton's limit is not the data's
        return said("race.above_limit", **run.verdict.numbers)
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
    if methods.is_solved_at_once(run):
        return said("end.at_once")
    if run.table and run.table.network and results.separates_classes(run):
        return said("end.separates", **fields)
    if run.converged and run.unit == "step":
        return said(f"end.{_goal_of(run)}", **fields)
    if run.table and run.table.absence in ("separable", "quasi-separable"):
        return said("end.separable" if run.table.absence == "separable" else "end.partly_separable")
    if cost.lowest is None or cost.at(run.steps) < cost.lowest:
        return said("end.stopped", **fields)
    if last == lowest:
        return said("end.nearly", **fields)
    return said("end.noisy" if methods.is_kept_up_by_noise(run, cost.lowest) else "end.short", **fields)


def _goal_of(run: Record) -> str:
    """A network has many minima, and "the best fit" would be taken for that of the usual cost."""
    table = run.table
    if table is None or table.network:
        return "minimum"
    is_usual = table.penalty.is_absent and (table.loss.is_quadratic or table.loss.is_log_loss)
    return "best_fit" if is_usual else "optimum"
