"""The top of the frame: title, settings, and the legend of a race."""

from collections.abc import Sequence

from gdanim.notation import counted
from gdanim.scene.artists.clock import cost_text, iteration_text
from gdanim.scene.layout.legend import Legend, LegendEntry
from gdanim.scene.layout.text import Box
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.stage import Stage

TITLE_SIZE, SUBTITLE_SIZE, LEGEND_SIZE = 22.0, 14.5, 14.0
NARROW = 400.0  # points; a page no wider gets smaller type, on more lines
LEGEND_SHARE = 0.26  # of the frame's height, at most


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
        clock = stage.fit_text([iteration_text(stage.last)], size + 2 * wide, box.width)
        stage.readout(clock, box.right - clock.width, box.top + 2 * wide, theme.ink)
        width, height = width - clock.width - 14, clock.height
    words = stage.typesetter.fit(subtitle, size, width, lines=2 if wide else 4)
    stage.typesetter.place(words, box.left, box.top, theme.muted)
    return box.below(max(height, words.height))


def draw_run_legend(stage: Stage, box: Box, styled_runs: Sequence[StyledRun]) -> Box:
    """Each run's look, label and cost; as much of that as there is room for."""

    def entry(styled_run: StyledRun, with_cost: bool) -> LegendEntry:
        style = {
            "color": styled_run.colour,
            "linestyle": styled_run.dashes,
            "marker": styled_run.marker,
            "linewidth": 2.2,
        }
        label = styled_run.label
        if with_steps and styled_run.run.status == "converged" and not label.endswith(" steps"):
            label += f" ({counted(styled_run.run.steps, 'step')})"
        return LegendEntry(label, style | {"markersize": 7}, cost_text(styled_run.run) if with_cost else None)

    with_steps = len({styled_run.run.steps for styled_run in styled_runs}) > 1 and len(styled_runs) <= 3
    smallest, room = stage.typesetter.smallest, LEGEND_SHARE * stage.page.height
    for size, with_cost, most in (
        (LEGEND_SIZE, True, room / 3.5),
        (smallest, True, room / 3.5),
        (smallest, False, room),
    ):
        key = Legend(stage, [entry(styled_run, with_cost) for styled_run in styled_runs], size, box.width)
        if key.height <= most:
            break
    shown = len(styled_runs)
    while key.height > room and shown > 1:
        shown = min(shown - 1, int(shown * room / key.height) + 1)
        more = LegendEntry(f"and {len(styled_runs) - shown} more", {"linestyle": ""})
        key = Legend(
            stage,
            [*(entry(styled_run, False) for styled_run in styled_runs[:shown]), more],
            smallest,
            box.width,
        )
    key.draw(box.left, box.top - 5)
    return box.below(key.height + 5)
