"""The top of the frame: title, settings, and the legend of a race."""

from collections.abc import Sequence

from gdanim.scene.artists.clock import cost_text, iteration_text
from gdanim.scene.layout.legend import Legend, LegendEntry
from gdanim.scene.layout.text import Box
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.stage import Stage
from gdanim.words.catalogue import Words
from gdanim.words.labels import settings_in_labels

TITLE_SIZE, SUBTITLE_SIZE, LEGEND_SIZE = 22.0, 14.5, 14.0
NARROW = 400.0  # points; a page no wider gets smaller type, on more lines
LEGEND_SHARE = 0.26  # of the frame's height, at most
COSTS_ARE_WORTH = 3.5  # a legend with costs must fit in that room this many times over
LEGEND_GAP = 5.0
SMALL_RACE = 3


def is_wide(box: Box) -> bool:
    return box.width > NARROW


def draw_title_bar(stage: Stage, box: Box, title: str, subtitle: str, with_clock: bool) -> Box:
    """Returns the room that is left."""
    theme, wide = stage.theme, is_wide(box)
    words = stage.typesetter.fit(
        title, TITLE_SIZE if wide else 16, box.width, lines=2 if wide else 3, bold=True
    )
    stage.typesetter.place(words, box.left, box.top, theme.ink)
    box = box.below(words.height + (2 if words.lines else 0))
    size, width, height = SUBTITLE_SIZE if wide else stage.typesetter.smallest, box.width, 0.0
    if with_clock:
        clock = stage.fit_text([iteration_text(stage.last, stage.words)], size + 2 * wide, box.width)
        stage.readout(clock, box.right - clock.width, box.top + 2 * wide, theme.ink)
        width, height = width - clock.width - 14, clock.height
    words = stage.typesetter.fit(subtitle, size, width, lines=2 if wide else 4)
    stage.typesetter.place(words, box.left, box.top, theme.muted)
    return box.below(max(height, words.height))


def draw_run_legend(stage: Stage, box: Box, styled_runs: Sequence[StyledRun]) -> Box:
    """Each run's look, label and cost; as much of that as there is room for."""
    labels = _legend_labels(styled_runs, stage.words)
    with_costs = [
        LegendEntry(label, _sample_style(each), cost_text(each.run, stage.words))
        for label, each in zip(labels, styled_runs, strict=True)
    ]
    bare = [entry._replace(value=None) for entry in with_costs]
    smallest, room = stage.typesetter.smallest, LEGEND_SHARE * stage.page.height
    for entries, size, most in (
        (with_costs, LEGEND_SIZE, room / COSTS_ARE_WORTH),
        (with_costs, smallest, room / COSTS_ARE_WORTH),
        (bare, smallest, room),
    ):
        legend = Legend(stage, entries, size, box.width)
        if legend.height <= most:
            break
    shown = len(bare)
    while legend.height > room and shown > 1:
        shown = min(shown - 1, int(shown * room / legend.height) + 1)
        more = LegendEntry(stage.words.say("legend.more", count=len(bare) - shown), {"linestyle": ""})
        legend = Legend(stage, [*bare[:shown], more], smallest, box.width)
    legend.draw(box.left, box.top - LEGEND_GAP)
    return box.below(legend.height + LEGEND_GAP)


def _sample_style(styled_run: StyledRun) -> dict[str, object]:
    look = {"color": styled_run.colour, "linestyle": styled_run.dashes, "marker": styled_run.marker}
    return {**look, "linewidth": 2.2, "markersize": 7}


def _legend_labels(styled_runs: Sequence[StyledRun], words: Words) -> list[str]:
    """In a small race, with the steps that each run took to converge."""
    runs = [styled_run.run for styled_run in styled_runs]
    is_telling = len({run.steps for run in runs}) > 1 and len(runs) <= SMALL_RACE
    labels = []
    for styled_run, run, in_label in zip(styled_runs, runs, settings_in_labels(runs), strict=True):
        is_named_by_steps = run.facets and not (run.name or in_label)
        if is_telling and run.converged and not is_named_by_steps:
            labels.append(words.say("legend.run_with_steps", label=styled_run.label, steps=run.steps))
        else:
            labels.append(styled_run.label)
    return labels
