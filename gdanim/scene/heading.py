"""The top of the frame: title, settings, and the legend of a race."""

from collections.abc import Sequence

from gdanim.notation import counted
from gdanim.scene.key import Entry, Key
from gdanim.scene.panels.clock import cost_wording, iteration_wording
from gdanim.scene.runners import Runner
from gdanim.scene.stage import Stage
from gdanim.scene.text import Box

TITLE_SIZE, SUBTITLE_SIZE, LEGEND_SIZE = 22.0, 14.5, 14.0
LEGEND_SHARE = 0.26  # of the frame's height, at most


def draw_heading(stage: Stage, box: Box, title: str, subtitle: str, with_clock: bool) -> Box:
    """Returns the room that is left."""
    theme, wide = stage.theme, box.width > 400
    words = stage.type.fit(title, TITLE_SIZE if wide else 16, box.width, lines=2 if wide else 3, bold=True)
    stage.type.place(words, box.left, box.top, theme.ink)
    box = box.below(words.height + (2 if words.lines else 0))
    size, width, height = SUBTITLE_SIZE if wide else stage.type.smallest, box.width, 0.0
    if with_clock:
        clock = stage.reading([iteration_wording(stage.last)], size + 2 * wide, box.width)
        stage.readout(clock, box.right - clock.width, box.top + 2 * wide, theme.ink)
        width, height = width - clock.width - 14, clock.height
    words = stage.type.fit(subtitle, size, width, lines=2 if wide else 4)
    stage.type.place(words, box.left, box.top, theme.muted)
    return box.below(max(height, words.height))


def draw_legend(stage: Stage, box: Box, runners: Sequence[Runner]) -> Box:
    """Each run's look, label and cost; as much of that as there is room for."""

    def entry(runner: Runner, with_cost: bool) -> Entry:
        style = {
            "color": runner.colour,
            "linestyle": runner.dashes,
            "marker": runner.marker,
            "linewidth": 2.2,
        }
        label = runner.label
        if with_steps and runner.run.status == "converged" and not label.endswith(" steps"):
            label += f" ({counted(runner.run.steps, 'step')})"
        return Entry(label, style | {"markersize": 7}, cost_wording(runner.run) if with_cost else None)

    with_steps = len({runner.run.steps for runner in runners}) > 1 and len(runners) <= 3
    smallest, room = stage.type.smallest, LEGEND_SHARE * stage.frame.height
    for size, with_cost, most in (
        (LEGEND_SIZE, True, room / 3.5),
        (smallest, True, room / 3.5),
        (smallest, False, room),
    ):
        key = Key(stage, [entry(runner, with_cost) for runner in runners], size, box.width)
        if key.height <= most:
            break
    shown = len(runners)
    while key.height > room and shown > 1:
        shown = min(shown - 1, int(shown * room / key.height) + 1)
        more = Entry(f"and {len(runners) - shown} more", {"linestyle": ""})
        key = Key(stage, [*(entry(runner, False) for runner in runners[:shown]), more], smallest, box.width)
    key.draw(box.left, box.top - 5)
    return box.below(key.height + 5)
