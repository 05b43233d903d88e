"""The controls and numbers of a player that moves by iteration."""

from collections.abc import Sequence
from string import Template
from typing import TYPE_CHECKING

from gdanim.export.clip import Clip
from gdanim.export.player.markup import Content, button, live, slider, source
from gdanim.export.player.stops import Stop, recorded_iterations
from gdanim.export.text import in_html

if TYPE_CHECKING:
    from gdanim.scene.run_numbers import RunNumbers

SPEEDS = ("0.25", "0.5", "1", "2", "4")
SMALL = 0.8  # the size of a state or of units, beside that of numbers

Texts = Sequence[Sequence[str]]  # of one run, for each stop: its state, and then its values


def content_of_runs(clip: Clip, stops: Sequence[Stop]) -> Content:
    words, runs = clip.scene.words, clip.scene.run_numbers()
    steps = [stop.shown.step for stop in stops]
    texts = [[[run.state_at(step), *run.values_at(step)] for step in steps] for run in runs]
    described = [
        {
            "iteration": step,
            "heading": words.say("player.heading", step=step, last=steps[-1]),
            "runs": [
                own[place] if stops[place].shown.hidden.isdisjoint(run.parts) else None
                for run, own in zip(runs, texts, strict=True)
            ],
        }
        for place, step in enumerate(steps)
    ]
    return Content(_controls(clip, stops), _numbers(runs, texts, _thinning_note(clip, steps)), described)


def _controls(clip: Clip, stops: Sequence[Stop]) -> str:
    words, last = clip.scene.words, stops[-1].shown.step
    beats = [place for place, stop in enumerate(stops) if stop.is_beat]
    steppers = ["previous_beat", "back", "forward", "next_beat"] if beats else ["back", "forward"]
    return Template(source("controls.html")).substitute(
        {name: in_html(words.say(f"player.{name}")) for name in ("counter", "speed")},
        buttons="".join(button(name, words) for name in ("play", *steppers)),
        full_screen=button("full_screen", words),
        slider=slider(words.say("player.scrub"), len(stops), beats),
        first=stops[0].shown.step,
        last=last,
        digits=len(str(last)),
        of=in_html(words.say("player.of", last=last)),
        speeds="".join(
            f'<option value="{speed}"{" selected" * (speed == "1")}>{words.number(speed)}×</option>'
            for speed in SPEEDS
        ),
    )


def _thinning_note(clip: Clip, steps: Sequence[int]) -> str:
    held = set(steps)
    if held.issuperset(recorded_iterations(clip).tolist()):
        return ""
    return clip.scene.words.say("player.thinned", count=len(held - {0}), total=steps[-1])


def _numbers(runs: Sequence["RunNumbers"], texts: Sequence[Texts], note: str) -> str:
    """Units that the runs of a race share are said once, below them."""
    shares_units = len(runs) > 1 and len({(*run.names, *run.units) for run in runs}) == 1
    units = [[""] * len(run.names) if shares_units else _once_each(run.units) for run in runs]
    rows = list(zip(runs, units, texts, strict=True))
    width = max(_width_of(*row) for row in rows)
    remarks = [f"<small>{in_html(each)}</small>" for each in _units_by_name(runs[0]) if shares_units]
    if note:
        remarks.append(f'<small class="gd-note" role="status">{in_html(note)}</small>')
    return (
        f'<div class="gd-runs" style="--column: {width}">{"".join(_row(*row) for row in rows)}</div>'
        f'<div class="gd-remarks">{" ".join(remarks)}</div>'
    )


def _once_each(units: Sequence[str]) -> list[str]:
    """Of neighbours with the same units, the last gives them."""
    return ["" if own == following else own for own, following in zip(units, [*units[1:], ""], strict=True)]


def _units_by_name(run: "RunNumbers") -> list[str]:
    return [
        ", ".join(name for name, own in zip(run.names, run.units, strict=True) if own == units) + f": {units}"
        for units in dict.fromkeys(filter(None, run.units))
    ]


def _width_of(run: "RunNumbers", units: Sequence[str], texts: Texts) -> int:
    """In letters: that of the longer of its two lines."""
    state, *values = (max(map(len, field)) for field in zip(*texts, strict=True))
    names = sum(len(f"{name} = ") for name in run.names)
    return round(max(len(run.label) + state, names + sum(values) + SMALL * sum(map(len, units))))


def _row(run: "RunNumbers", units: Sequence[str], texts: Texts) -> str:
    states, *values = zip(*texts, strict=True)
    quantities = [
        f'<span><span class="gd-name">{in_html(name)} =</span> {live(own, "value")}</span>'
        + (f" <small>{in_html(remark)}</small>" if remark else "")
        for name, own, remark in zip(run.names, values, units, strict=True)
    ]
    label = f'<strong><span aria-hidden="true">{run.marker}</span> {in_html(run.label)}</strong>'
    state = live(states, "state gd-trouble" if run.run.verdict.cause else "state")
    return (
        f'<div class="gd-run" style="color: {run.colour}">'
        f"<div>{label} {state}</div><div>{' '.join(quantities)}</div></div>"
    )
