"""The runs in words: the header, a split panel's heading and alt text."""

from collections.abc import Sequence

from gdanim.descent.race import notation_for, unit_of
from gdanim.descent.record import Record
from gdanim.models.table import TableObjective
from gdanim.scene.layout.header import HeaderContent
from gdanim.scene.layout.maths import typed, unmarked
from gdanim.scene.run_styles import StyledRun
from gdanim.settings import PictureSettings
from gdanim.words.catalogue import Message, Words, in_turn, message
from gdanim.words.digits import finite
from gdanim.words.labels import shared_settings

NOT_DESCENT = ("newton", "cg", "lbfgs")  # optimizers that a title does not call gradient descent
MOST_STORIES = 6  # runs that the alt text tells of
ESSENTIAL = (
    "lr",
    "schedule",
    "trouble",
    "scale",
    "optimizer",
    "search",
    "noise",
)  # in the header, in this order


def words_for(runs: Sequence[Record], settings: PictureSettings) -> Words:
    notation = notation_for(runs, settings.wording.notation)
    return Words(notation, settings.language, settings.words, unit_of(runs))


def header_for(
    styled_runs: Sequence[StyledRun], settings: PictureSettings, has_cost_axis: bool
) -> HeaderContent:
    runs = [styled_run.run for styled_run in styled_runs]
    words = words_for(runs, settings)
    are_ours = all(run.facets for run in runs)  # the settings of a user's own loop are not known
    parts = {name: words.say(said) for name, said in shared_settings(runs).items()} if are_ours else {}
    if not _must_say_standardised(runs, has_cost_axis):
        parts.pop("scale", None)
    if settings.title is None:
        title = unmarked(_title_for(runs, words))
        if (
            len(runs) == 1
            and runs[0].optimizer in NOT_DESCENT
            and not (runs[0].dataset or runs[0].verdict.cause)
        ):
            parts.pop("optimizer", None)  # the title names it
    else:
        title = typed(words.text(settings.title), "--title")
        if len(runs) == 1 and (trouble := trouble_word(runs[0], words)):
            parts["trouble"] = trouble
    limits = {run.verdict.numbers["limit"] for run in runs if run.verdict.cause == "above_limit"}
    if len(limits) == 1 and (len(runs) > 1 or settings.title is not None):  # or else the title gives it
        parts = {"limit": words.say("trouble_word.limit", limit=limits.pop()), **parts}
    essential = [parts.pop(name) for name in ESSENTIAL if name in parts]
    if settings.subtitle == "":
        return HeaderContent(title, "", [], 0)
    subtitle = typed(words.text(settings.subtitle or ""), "--subtitle")
    return HeaderContent(title, subtitle, [*essential, *parts.values()], len(essential))


def _must_say_standardised(runs: Sequence[Record], has_cost_axis: bool) -> bool:
    """Unless the cost's axis does."""
    tables = [run.table for run in runs if run.table and run.table.is_standardised]
    return any(not has_cost_axis or table.training.y_spread == 1 for table in tables)


def trouble_word(run: Record, words: Words) -> str:
    """Empty for a run that had none."""
    if run.verdict.cause is None:
        return ""
    return words.say(f"trouble_word.{'falls' if run.verdict.cause == 'falls' else run.status}")


def optimum_name(table: TableObjective | None) -> Message:
    """A penalty pulls the optimum away from the best fit."""
    if table is None:
        return message("mark.minimum")
    return message("mark.best_fit" if table.penalty.is_absent else "mark.optimum")


def headings_for(styled_run: StyledRun, words: Words) -> list[str]:
    """For a panel that shows this run alone, the fullest first."""
    label, trouble = styled_run.label, trouble_word(styled_run.run, words)
    return [words.say("heading.with_remark", label=label, remark=trouble), label] if trouble else [label]


def _title_for(runs: Sequence[Record], words: Words) -> str:
    verdict = runs[0].verdict
    if len(runs) == 1 and verdict.cause:
        return words.say(f"title.trouble.{verdict.cause}", **verdict.numbers)
    shapes = {_shape_of(each) for run in runs for each in run.stands_for}
    shape = shapes.pop() if len(shapes) == 1 else "model"
    titles = {words.say(_title_of(run, shape, is_race=len(runs) > 1)) for run in runs}
    return titles.pop() if len(titles) == 1 else words.say("title.plain")


def _shape_of(run: Record) -> str:
    if run.table and run.table.network:
        return "network"
    if run.dataset is None or run.classifies or not run.has_predictions or run.probes.kind != "curve":
        return "model"
    return "line" if run.table and run.table.is_straight else "curve"


def _title_of(run: Record, shape: str, is_race: bool) -> Message:
    if run.dataset is None:
        if run.optimizer in NOT_DESCENT and run.problem and not is_race:
            return message(f"title.method.{run.optimizer}", function=run.problem.subject)
        # Another's optimizer may use no gradient at all.
        key = "title.race" if is_race else "title.landscape" if run.facets else "title.path"
        return message(key, function=run.problem.subject) if run.problem else message("title.training")
    match run.dataset.features:
        case [only]:
            features = message("title.one_feature", first=only)
        case [first, second]:
            features = message("title.two_features", first=first, second=second)
        case many:
            features = message("title.many_features", count=len(many))
    return message(f"title.{shape}", target=run.dataset.target, features=features)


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


def parameter_names(run: Record, words: Words) -> list[str]:
    if run.problem:
        return run.problem.parameter_names(words.notation)
    return words.notation.parameters(0, len(run.theta_at(0)))
