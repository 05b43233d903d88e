"""How much of a box the ticks and labels of two axes take, and which ticks there is room for."""

import math
from itertools import pairwise
from typing import NamedTuple

from gdanim.scene.layout.box import Box
from gdanim.scene.layout.text import LEADING, TextBlock
from gdanim.scene.layout.ticks import Axis, Ticks, ticks_for
from gdanim.scene.stage import Stage
from gdanim.words.catalogue import Words

TICK_SIZE, LABEL_SIZE = 18.0, 19.0
TICK_GAP, LABEL_GAP = 4.0, 4.0
FEWEST_TICKS, MOST_TICKS = 2, 5
FINEST_TICKS = 8  # from which two may be picked, where rounder ones do not fit
Y_PITCH, X_PITCH = 2.6, 3.6  # the room that a tick wants, in font sizes
WORD_SPACE = 0.7  # between two tick labels, in font sizes
LEAST_PLOT_SHARE = 0.3  # of the box's width, however long the tick labels are
CORNER = 8.0  # points; a y label lower than this would meet an x label that overhangs


class Margins(NamedTuple):
    box: Box  # what they leave for plotting
    x_ticks: Ticks
    y_ticks: Ticks
    x_label: TextBlock
    y_label: TextBlock


def measure(stage: Stage, box: Box, x: Axis, y: Axis, plot: Box | None = None) -> Margins:
    """`plot` is a box that the axes already keep to, so that the ticks must fit along its sides."""
    plot = plot or box
    size, typesetter, words = TICK_SIZE, stage.typesetter, stage.words
    x, y = x.with_origin(words), y.with_origin(words)
    x_label = typesetter.fit_one_of(x.labels(words), LABEL_SIZE, box.width)
    for lines in (2, 3):  # a third line narrows the plot, so a shorter label is better
        y_label = typesetter.fit_one_of(y.labels(words), LABEL_SIZE, box.height - x_label.height, lines=lines)
        if y_label.size >= typesetter.smallest:
            break

    def widest(ticks: Ticks) -> float:
        return max((typesetter.width(text, size) for _, text in ticks), default=0)

    slanted = abs(math.sin(math.radians(x.slant))) * widest(ticks_for(x, MOST_TICKS, words)) if x.slant else 0
    bottom = box.bottom + x_label.height + size * LEADING + TICK_GAP + min(slanted, box.height / 2)
    top = box.top - size / 2
    beside_label = box.left + y_label.height + LABEL_GAP + TICK_GAP
    most_left = box.right - LEAST_PLOT_SHARE * box.width
    for corner in (-math.inf, CORNER):  # the second only if a tick of x is in the corner
        y_ticks = _y_ticks(y, min(top - bottom, plot.height), corner, size, words)
        y_ticks = [tick for tick in y_ticks if beside_label + widest([tick]) <= most_left]
        left = min(beside_label + widest(y_ticks), most_left)
        length = min(box.right - left, plot.width)
        x_ticks = _x_ticks(stage, x, length, size)
        if all(x.share(at) * length >= (typesetter.width(text, size) + size) / 2 for at, text in x_ticks):
            break
    right = box.right
    for value, text in x_ticks:  # the outermost labels overhang the axes
        half, share = typesetter.width(text, size) / 2, x.share(value)
        right = min(right, left + (box.right - half - left) / max(share, 0.5))
        left = max(left, right - (right - half - box.left) / max(1 - share, 0.5))
    return Margins(Box(left, bottom, right, top), x_ticks, y_ticks, x_label, y_label)


def _most_ticks(length: float, pitch: float) -> int:
    return max(FEWEST_TICKS, min(MOST_TICKS, int(length / pitch)))


def _y_ticks(axis: Axis, length: float, corner: float, size: float, words: Words) -> Ticks:
    """None lies under `corner` points. One tick gives no scale, so finer ones are tried until two fit."""

    def are_crowded(ticks: Ticks) -> bool:
        shares = [axis.share(value) for value, _ in ticks]
        gaps = [abs(upper - lower) for lower, upper in pairwise(shares)]
        return min(1 / len(ticks), *gaps) * length < size * LEADING

    def spaced(most: int) -> Ticks:
        ticks = [tick for tick in ticks_for(axis, most, words) if axis.share(tick[0]) * length > corner]
        thinned = (ticks[::stride] for stride in range(1, len(ticks)))
        return next((each for each in thinned if not are_crowded(each)), ticks[:1])

    usual = _most_ticks(length, Y_PITCH * size)
    choices = map(spaced, range(usual, FINEST_TICKS + 1))
    return next((ticks for ticks in choices if len(ticks) >= FEWEST_TICKS), None) or spaced(usual)


def _x_ticks(stage: Stage, axis: Axis, length: float, size: float) -> Ticks:
    def width(text: str) -> float:
        return size if axis.slant else stage.typesetter.width(text, size)

    def are_clear(ticks: Ticks, left_by_overhang: float = 0.95) -> bool:
        return all(
            abs(axis.share(next_value) - axis.share(value)) * (left_by_overhang * length)
            >= (width(text) + width(next_text)) / 2 + size * WORD_SPACE
            for (value, text), (next_value, next_text) in pairwise(ticks)
        )

    if axis.named:
        choices = (ticks_for(axis, MOST_TICKS, stage.words)[::stride] for stride in range(1, len(axis.named)))
    else:
        choices = (
            ticks_for(axis, most, stage.words) for most in range(_most_ticks(length, X_PITCH * size), 0, -1)
        )
    for ticks in choices:
        if len(ticks) >= FEWEST_TICKS and are_clear(ticks):
            return ticks
    ticks = _outermost(axis, stage.words)
    return ticks[:2] if are_clear(ticks, left_by_overhang=0.9) else ticks[:1]


def _outermost(axis: Axis, words: Words) -> Ticks:
    """One tick gives no scale, so where there is little room, the two that are furthest apart."""
    ticks = ticks_for(axis, 5, words)
    return ticks[:: max(1, len(ticks) - 1)]
