"""What happens in a race, and where a swarm of starts ends."""

from collections.abc import Iterator
from functools import partial

from gdanim.descent.race import destinations
from gdanim.story.cast import run_part
from gdanim.story.costs import are_comparable
from gdanim.story.explaining import contest, methods, results
from gdanim.story.explaining.course import events_of
from gdanim.story.explaining.lines import Line, Need, said
from gdanim.story.explaining.one_run import UNEVENTFUL, event_in_words, trouble_in_words, working_in_words
from gdanim.story.explaining.sight import Sight, shortened
from gdanim.story.explaining.worth import failures_in_words, percent_of
from gdanim.words.catalogue import Message

MOST_TROUBLES = 2  # any more runs that run away are only counted
# These causes have shorter sentences for a race, where a run's label is likely to give its rate.
SAID_BRIEFLY = ("above_limit", "too_large", "falls")
# A race has time only for the workings that explain why a run goes another way than its rivals.
SETS_APART = (*methods.AIMS_AT_A_BOTTOM, "uphill", "indefinite", "cg", "lbfgs", "noise")


def story_of_race(sight: Sight) -> list[Line]:
    runs = sight.cast.runs
    is_counted = sum(run.runs_away for run in runs) > MOST_TROUBLES
    lines = _runaways(sight) if is_counted else []
    told: set[str] = set()
    for place, run in enumerate(runs):
        for kind, line in _lines_about(sight, place):
            is_news = kind not in told or line.need == Need.ESSENTIAL
            if is_news and not (is_counted and run.runs_away):
                told.add(kind)
                lines.append(line)
    return [*lines, *_outcome(sight)]


def _name_of(sight: Sight, place: int) -> str:
    """The shortest that the picture gives it."""
    _, short_label = sight.cast.aliases[place]
    return short_label or sight.cast.labels[place]


def _lines_about(sight: Sight, place: int) -> Iterator[tuple[str, Line]]:
    """What one run does, each with its kind, so that a race need not say the same of several."""
    run, name = sight.cast.runs[place], _name_of(sight, place)

    def line(at: int, sentence: Message, need: Need) -> Line:
        wordings = [said("of_run", label=each, sentence=sentence) for each in (name, shortened(name))]
        return Line(at, wordings, need, point=run_part(place))

    for working in methods.workings_of(run):
        if working.kind in SETS_APART:
            yield working.kind, line(working.step, working_in_words(working), Need.WANTED)
    for event in events_of(sight.cast.costs[run]):
        if event.kind not in UNEVENTFUL:
            need = Need.USEFUL if run.runs_away or event.kind == "crawls" else Need.WANTED
            yield event.kind, line(event.step, event_in_words(run, event), need)
    if zeroed := results.zeroed_weights(run):
        yield "zeroed", line(run.steps, said("zeroed", zeros=zeroed[0], count=zeroed[1]), Need.WANTED)
    for failure in failures_in_words(run):
        yield failure.key, line(run.steps, failure, Need.TELLING)
    if guess := results.guess_as_good(run):
        yield "guess", line(run.steps, said("like_guessing", percent=percent_of(guess)), Need.WANTED)
    cause = run.verdict.cause
    is_brief = cause in SAID_BRIEFLY and not results.is_yet_to_diverge(run)
    trouble = said(f"race.{cause}", **run.verdict.numbers) if is_brief else trouble_in_words(run)
    if trouble:
        yield trouble.key, line(run.steps, trouble, Need.ESSENTIAL if run.runs_away else Need.WANTED)


def _runaways(sight: Sight) -> list[Line]:
    runs = sight.cast.runs
    count = sum(run.runs_away for run in runs)
    return [Line(sight.cast.last, [said("race.runaways", some=count, count=len(runs))])] if count else []


def _outcome(sight: Sight) -> list[Line]:
    runs, end = sight.cast.runs, sight.cast.last
    lines = _ranking(sight) if are_comparable(runs) else []
    if (best := contest.best_on_held_out([sight.cast.costs[run] for run in runs])) is not None:
        lines.append(_placing(sight, "held_out", best, end))
    elif not are_comparable(runs):
        lines.append(Line(end, [said("race.unranked")], Need.WANTED))
    lines += _contrast(sight)
    if any(line.at == end and line.need == Need.ESSENTIAL for line in lines):  # it has a last word
        return lines
    converged = sum(run.converged for run in runs)
    key = "all_converge" if converged == len(runs) else "converged" if converged else "none_converge"
    return [*lines, Line(end, [said(f"race.{key}", some=converged, count=len(runs), steps=end)])]


def _contrast(sight: Sight) -> list[Line]:
    """Between the two models that differ most in the end."""
    runs = sight.cast.runs
    if pair := contest.least_and_most_accurate(runs):
        low, high = (percent_of(results.scores_of(runs[place])[0]) for place in pair)
        key, numbers = "accuracies", {"low": low, "high": high}
    elif sight.compares_losses and (pair := contest.most_and_least_pulled(runs)):
        key, numbers = "outlier", {}
    else:
        return []
    names = [_name_of(sight, place) for place in pair]
    forms = (names, [shortened(name) for name in names])
    wordings = [said(f"race.{key}", one=one, other=other, **numbers) for one, other in forms]
    return [Line(sight.cast.last, wordings)]


def _placing(sight: Sight, key: str, place: int, at: int, need: Need = Need.ESSENTIAL) -> Line:
    name = _name_of(sight, place)
    wordings = [said(f"race.{key}", label=each, steps=at) for each in (name, shortened(name))]
    return Line(at, wordings, need, point=run_part(place))


def _ranking(sight: Sight) -> list[Line]:
    runs, end = sight.cast.runs, sight.cast.last
    costs = [sight.cast.costs[run] for run in runs]
    line = partial(_placing, sight)
    if any(run.runs_away and run.ends_below_zero for run in runs):  # it is lower than any winner
        return []
    lines, is_timed = [], contest.run_one_race(runs)
    if is_timed and (pair := contest.quickest_and_slowest(costs)):
        lines += [line("quickest", *pair[0]), line("slowest", *pair[1])]
    elif is_timed and (settled := contest.first_to_settle(costs)):
        lines.append(line("settles", *settled, Need.WANTED))
    if (winner := contest.lowest_at_the_end(costs)) is not None:
        lines.append(line("lowest", winner, end))
        if (last := contest.laggard(costs)) is not None:
            lines.append(line("lags", last, end, Need.WANTED))
    return lines


def story_of_swarm(sight: Sight) -> list[Line]:
    runs, end = sight.cast.runs, sight.cast.last
    if not end:
        return [Line(0, [said("end.no_steps")])]
    stayers = [(run, group) for run, group in zip(runs, destinations(runs), strict=True) if not run.runs_away]
    minima = [group for run, group in stayers if run.converged]  # the others may yet go anywhere
    lines = [Line(1, [said("swarm.step")], Need.WANTED), *_runaways(sight)]
    closing = []
    if len(stayers) > 1 and len({group for _, group in stayers}) == 1:
        kind = "minima" if len(minima) == len(stayers) else "places"
        closing.append(said(f"swarm.one_of_{kind}", some=len(stayers)))
    elif len(minima) < len(stayers):
        key = "race.converged" if minima else "swarm.unfinished"
        closing.append(said(key, some=len(minima), count=len(runs), steps=end))
    if len(set(minima)) > 1:
        closing += [said("swarm.minima", some=len(minima), places=len(set(minima))), said("swarm.moral")]
    return [*lines, *(Line(end, [sentence]) for sentence in closing)]
