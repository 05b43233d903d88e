"""The runs in words: the title, the line under it, alt text and the player's captions."""

from collections.abc import Sequence

from gdanim.descent.record import Record
from gdanim.scene.artists.digits import finite
from gdanim.scene.run_styles import StyledRun
from gdanim.words.catalogue import Message, Words, in_turn, message, verbatim
from gdanim.words.labels import settings_in_labels, shared_settings
from gdanim.words.numbers import significant

MOST_STORIES = 6  # runs that the alt text tells of
MOST_VALUES = 6  # of θ, in a caption
_CAUSES_THAT_NAME_THE_RATE = ("above_limit", "too_large")


def title_for(runs: Sequence[Record], words: Words) -> str:
    titles = {words.say(_title_of(run)) for run in runs}
    return titles.pop() if len(titles) == 1 else words.say("title.plain")


def _title_of(run: Record) -> Message:
    if run.dataset is None:
        return (
            message("title.landscape", function=run.problem.subject)
            if run.problem
            else message("title.plain")
        )
    match [feature.name for feature in run.dataset.features]:
        case [only]:
            features = verbatim(only)
        case [first, second]:
            features = message("title.two_features", first=first, second=second)
        case names:
            features = message("title.many_features", count=len(names))
    return message("title.table", target=run.dataset.target.name, features=features)


def subtitle_for(styled_runs: Sequence[StyledRun], words: Words) -> str:
    """The settings that the runs share, and what went wrong with the first that had trouble."""
    runs = [styled_run.run for styled_run in styled_runs]
    parts = shared_settings(runs)
    if runs[0].dataset is not None:
        parts["rows"] = message("subtitle.rows", rows=len(runs[0].dataset.y))
    for styled_run, in_label in zip(styled_runs, settings_in_labels(runs), strict=True):
        if cause := styled_run.run.verdict.cause:
            if cause in _CAUSES_THAT_NAME_THE_RATE:
                parts.pop("lr", None)
            parts["trouble"] = _trouble(styled_run, label_has_rate="lr" in in_label, is_race=len(runs) > 1)
            break
    return " · ".join(map(words.say, parts.values()))


def _trouble(styled_run: StyledRun, label_has_rate: bool, is_race: bool) -> Message:
    verdict, label = styled_run.run.verdict, styled_run.label
    label_stands_for_rate = label_has_rate and verdict.cause in _CAUSES_THAT_NAME_THE_RATE
    numbers = verdict.numbers | ({"rate": label} if label_stands_for_rate else {})
    trouble = message(f"subtitle.trouble.{verdict.cause}", **numbers)
    has_diverged = verdict.status == "diverged"
    if is_race and not label_stands_for_rate:
        return message(
            "subtitle.run_diverged" if has_diverged else "subtitle.run_stopped", label=label, trouble=trouble
        )
    return message("subtitle.diverged" if has_diverged else "subtitle.stopped", trouble=trouble)


def _story(run: Record) -> Message:
    first, last = finite(run.cost)[[0, -1]]
    way = "falls" if last < first else "rises" if last > first else "stays"
    change = message(f"alt.change.{way}", first=first, last=last, steps=run.steps)
    return message(f"alt.ending.{run.status}", change=change)


def alt_text_for(title: str, styled_runs: Sequence[StyledRun], words: Words) -> str:
    title = " ".join(title.split()).rstrip(".") or words.say("title.plain")
    if len(styled_runs) > 1:
        told = styled_runs[:MOST_STORIES]
        stories = in_turn(*(message("alt.of_run", label=each.label, story=_story(each.run)) for each in told))
        return words.say("alt.several_runs", title=title, count=len(styled_runs), stories=stories)
    run = styled_runs[0].run
    return words.say(in_turn(message("alt.one_run", title=title, story=_story(run)), _final_line(run)))


def _final_line(run: Record) -> Message | None:
    if (
        not (run.table and run.table.has_coefficients)
        or len(run.coefficients) > 1
        or run.status == "diverged"
    ):
        return None
    return message("alt.line", slope=run.coefficients[0], intercept=run.intercept)


def caption_for(styled_run: StyledRun, moment: float, words: Words) -> str:
    run, label = styled_run.run, styled_run.label
    cost = run.cost[run.row_at(moment)]
    if run.theta is None:
        return words.say("caption.cost", label=label, cost=cost)
    theta = run.real_theta_at(moment)
    values = [significant(value) for value in theta[:MOST_VALUES]]
    if len(theta) > MOST_VALUES:
        values.append("…")
    return words.say("caption.theta_and_cost", label=label, values=values, cost=cost)
