"""What the model of a run on its own is worth in the end, in the data's units."""

from gdanim.descent.record import Record
from gdanim.story.cast import ERRORS, LINE
from gdanim.story.explaining import results
from gdanim.story.explaining.causes import hindrance_of
from gdanim.story.explaining.lines import Line, Need, said
from gdanim.story.explaining.sight import Sight, as_text, shortened
from gdanim.words.catalogue import Message
from gdanim.words.digits import percent_right


def worth_of(sight: Sight) -> list[Line]:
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
    lines += _of_the_loss(sight)
    lines += [Line(run.steps, [sentence]) for sentence in failures_in_words(run)]
    if scores := results.scores_of(run):
        wordings = _accuracy_in_words(scores) if run.classifies else _error_in_words(sight, scores)
        lines.append(Line(run.steps, wordings, show=() if run.classifies else sight.errors))
    if guess := results.guess_as_good(run):
        lines.append(Line(run.steps, [said("like_guessing", percent=percent_of(guess))], Need.TELLING))
    return lines


def failures_in_words(run: Record) -> list[Message]:
    """What a falling cost can hide: a model that tells no rows apart, and units that are all one."""
    keys = [results.sameness_of(run), "units_alike" if results.has_units_alike(run) else None]
    return [said(key) for key in keys if key]


def _of_the_loss(sight: Sight) -> list[Line]:
    """Which rows pull on the fit, for a loss that sets that apart from how wrong they are."""
    run = sight.run
    if count := results.rows_within_margin(run):
        return [Line(run.steps, [said("margin", count=count)], Need.TELLING)]
    row, errors = results.outlier_of(run), results.final_errors(run)
    if row is None or errors is None:
        return []
    is_drawn = sight.errors and sight.fit == "curve" and run.table and not len(run.table.held_out)
    wordings = [said("outlier", error=float(errors[row]))]
    return [Line(run.steps, wordings, Need.TELLING, sight.errors, point=ERRORS if is_drawn else None)]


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
    kind = "absolute_error" if results.is_robust(sight.run) else "error"
    if held_out:
        return [said(f"{kind}.held_out", error=training.value, held=held_out[0].value)]
    names = (sight.target, shortened(sight.target))
    return [said(f"{kind}.plain", error=training.value, target=name) for name in names]


def _accuracy_in_words(scores: list[results.Score]) -> list[Message]:
    training, *held_out = scores
    if held_out:
        return [said("accuracy.held_out", percent=percent_of(training), held=percent_of(held_out[0]))]
    return [
        said("accuracy.plain", right=int(training.value), rows=training.rows, percent=percent_of(training))
    ]


def percent_of(score: results.Score) -> float:
    return percent_right(score.value, score.rows)
