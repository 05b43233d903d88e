"""Giving each run a look that it keeps in every panel."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gdanim.descent.race import destinations, is_swarm
from gdanim.descent.record import Record
from gdanim.scene.layout.maths import typed, unmarked
from gdanim.scene.layout.text import on_one_line
from gdanim.scene.theme import DASHES, Theme, marker_at
from gdanim.story.cast import LINE, run_part
from gdanim.words.catalogue import Words
from gdanim.words.labels import picture_labels, settings_in_labels


@dataclass(frozen=True, eq=False)
class StyledRun:
    """A run with the label and the look that it has in every panel."""

    run: Record
    label: str  # all that tells it from the others
    name: str  # the same without its rate, if it has more
    short_label: str  # the shorter of those that is its own; empty in a swarm
    rate: str  # empty unless it differs from the others' and is not in `name`
    colour: str
    dashes: Any
    marker: str
    parts: tuple[str, ...]  # that hide it


def style_runs(runs: Sequence[Record], theme: Theme, words: Words) -> list[StyledRun]:
    swarm = is_swarm(runs)
    labels = _marked(runs, picture_labels(runs, words))
    names = _marked(runs, picture_labels(runs, words, leave_out=("lr",)))
    rates = [run.lr if "lr" in run.facets else None for run in runs]  # a run that searches has none
    has_one_rate = len(set(rates)) == 1
    in_labels = settings_in_labels(runs)
    colours = theme.classifiers if any(run.classifies for run in runs) else theme.runs
    first_marker = _markers_of_classes(runs)
    styled_runs = []
    for place, look in enumerate(destinations(runs) if swarm else range(len(runs))):
        run, name = runs[place], names[place]
        is_named_by_rate = in_labels[place] == ["lr"]
        rate = (
            ""
            if has_one_rate or is_named_by_rate or rates[place] is None
            else words.format_field(run.lr, "exact")
        )
        short_label = "" if swarm else name if names.count(name) == 1 else labels[place]
        # Dashes are lost in a tangle, so they are kept for when colours cannot tell runs apart.
        is_dashed = not swarm and (theme.is_grey or look >= len(theme.runs))
        dashes = DASHES[look % len(DASHES)] if is_dashed else "-"
        colour = colours[look % len(colours)]
        styled_runs.append(
            StyledRun(
                run,
                labels[place],
                name,
                short_label,
                rate,
                colour,
                dashes,
                marker_at(first_marker + look),
                (LINE, run_part(place)),
            )
        )
    return styled_runs


def _markers_of_classes(runs: Sequence[Record]) -> int:
    """How many the rows take, where the runs' own markers stand among them."""
    run = runs[0]
    if len(runs) == 1 or run.dataset is None or not run.classifies or run.probes.kind == "rows":
        return 0
    return len(run.dataset.target.labels)


def _marked(runs: Sequence[Record], labels: Sequence[str]) -> list[str]:
    """Only a label that the user typed may hold maths."""
    return [
        on_one_line(typed(label, "--label") if run.name and not run.is_named_by_file else unmarked(label))
        for run, label in zip(runs, labels, strict=True)
    ]
