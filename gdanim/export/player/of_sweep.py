"""The controls and numbers of a player that moves by the values of a sweep."""

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

from gdanim.export.player.markup import Content, button, live, slider
from gdanim.export.player.stops import Stop
from gdanim.export.text import in_html

if TYPE_CHECKING:
    from gdanim.scene.sweeping.scene import Slider, SweepScene


def content_of_sweep(sweep: "SweepScene", stops: Sequence[Stop]) -> Content:
    """There is a stop for each value. Of two sliders, the first changes slowest."""
    sliders, words = sweep.sliders, sweep.words
    lines = [sweep.numbers(index) for index in range(len(stops))]
    count = max(map(len, lines))
    lines = [own + [""] * (count - len(own)) for own in lines]  # a run may hold no rows out
    described = [
        {"heading": "", "values": values, "runs": [own]}
        for values, own in zip(product(*(each.texts for each in sliders)), lines, strict=True)
    ]
    has_one = len(sliders) == 1
    beats = [place for place, stop in enumerate(stops) if stop.is_beat and has_one]
    steppers = ["play", *["previous_beat", "next_beat"] * bool(beats)] if has_one else []
    controls = (
        f'<div class="gd-controls gd-sweep">'
        f'<span class="gd-buttons">{"".join(button(name, words) for name in steppers)}</span>'
        f'<span class="gd-dials">{"".join(_dial(each, beats) for each in sliders)}</span>'
        f'<span class="gd-buttons">{button("full_screen", words)}</span></div>'
    )
    first, *others = zip(*lines, strict=True)
    row = " ".join([live(first, "outcome"), *(live(texts, "value") for texts in others)])
    numbers = f'<div class="gd-runs"><div class="gd-run">{row}</div></div>'
    return Content(controls, numbers, described, _map(sweep))


def _dial(own: "Slider", beats: Sequence[int]) -> str:
    return (
        f'<label class="gd-dial"><span>{in_html(own.label)}</span> '
        f"{slider(own.label, len(own.texts), beats)} {live(own.texts, 'setting')}</label>"
    )


def _map(sweep: "SweepScene") -> str:
    """It lies on the picture's own map or scale, and takes the pointer. The sliders serve the keys."""
    box = sweep.map_box or sweep.dial_box
    if box is None:
        return ""
    left, top, right, bottom = box
    place = f"left: {left:.3%}; top: {top:.3%}; width: {right - left:.3%}; height: {bottom - top:.3%}"
    return f'<div class="gd-map" style="{place}"></div>'
