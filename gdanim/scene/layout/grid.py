"""Sharing the frame among the panels, so that the first one leads."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from gdanim.scene.layout.box import Box

SIDE_MARGIN, SIDE_SHARE = 24.0, 0.026  # the second, of a narrow page's width
TOP_MARGIN, BOTTOM_MARGIN = 12.0, 8.0
COLUMN_GAP, ROW_GAP = 20.0, 7.0
AXES_WIDTH, AXES_HEIGHT = 62.0, 57.0  # roughly what a cell spends on ticks and labels
LABEL_ROOM = 23.0  # of which this much is for a label
BEST_SHAPE = 1.15  # a plot's width over its height
LEAD = 1.5  # how much more room the leading plot should have than the others
RACE_LEAD = 1.9  # the same where those share their room with a table
SPARE_SHARE, LOWEST_CELL = 0.3, 165.0  # what a plot can give up to a diagram above it
LEADING_SHARES = [percent / 100 for percent in range(40, 80, 2)]


class Cell(NamedTuple):
    """Alike panels in a row have one y label among them, and those in a column one x label."""

    box: Box
    has_x_label: bool = True
    has_y_label: bool = True

    @property
    def plot(self) -> tuple[float, float]:
        """Roughly the width and height that are left to draw in."""
        width = self.box.width - AXES_WIDTH + LABEL_ROOM * (not self.has_y_label)
        return width, self.box.height - AXES_HEIGHT + LABEL_ROOM * (not self.has_x_label)

    @property
    def room(self) -> float:
        """One number for that. The tighter direction counts most."""
        width, height = self.plot
        tighter, looser = sorted((width / BEST_SHAPE, height))
        return tighter * (looser / tighter) ** 0.2 if tighter > 0 else tighter


class Group(NamedTuple):
    panels: int
    are_alike: bool = False  # whether they have the same axes, and are there to be compared


class TableSize(NamedTuple):
    """What a race's table would like, and the least that it can do with."""

    width: float = 0.0
    height: float = 0.0
    least_width: float = 0.0
    least_height: float = 0.0


class Arrangement(NamedTuple):
    leaders: list[Cell]
    others: list[Cell]
    table: Box

    @property
    def room(self) -> float:
        """Of the smallest plot."""
        return min(cell.room for cell in (*self.leaders, *self.others))


def within_margins(page: Box) -> Box:
    side = min(SIDE_MARGIN, SIDE_SHARE * page.width)
    return Box(side, BOTTOM_MARGIN, page.right - side, page.top - TOP_MARGIN)


def arrange(box: Box, leaders: Group, others: Group, table: TableSize) -> Arrangement:
    """The leaders lie left of the rest or above them, whichever leaves more room to draw."""

    def merit(each: Arrangement) -> float:
        room = min(
            [
                each.leaders[0].room / (RACE_LEAD if table.height else LEAD),
                *(cell.room for cell in each.others),
            ]
        )
        leads = all(math.prod(cell.plot) < math.prod(each.leaders[0].plot) for cell in each.others)
        widths = each.table.width / table.width if table.width else 1
        heights = each.table.height / table.height if table.height else 1
        doubt = (1 if leads else 0.5) * min(widths, 1) * min(heights, 1) ** 0.5
        return room * doubt if room > 0 else room

    return max(_arrangements(box, leaders, others, table), key=merit)


def taller_first(cells: list[Cell]) -> list[Cell]:
    """Of two cells in a column, the upper takes what the lower can spare."""
    if len(cells) != 2 or cells[0].box.bottom < cells[1].box.top:
        return cells
    upper, lower = (cell.box for cell in cells)
    spare = max(0.0, min(SPARE_SHARE * lower.height, lower.height - LOWEST_CELL))
    return [Cell(upper._replace(bottom=upper.bottom - spare)), Cell(lower.below(spare))]


def _arrangements(box: Box, leaders: Group, others: Group, table: TableSize) -> Iterator[Arrangement]:
    heights = {table.height, (table.height + table.least_height) / 2, table.least_height}
    for height in sorted(heights, reverse=True):
        strip, rest = _cut_across(box, height)
        if not others.panels:
            yield Arrangement(_cells(rest, leaders), [], strip)
        for share in LEADING_SHARES if others.panels else ():  # the table on top, and the panels in a column
            upper, lower = _cut_across(rest, share * rest.height)
            yield Arrangement(_cells(upper, leaders), _cells(lower, others), strip)
            upper, lower = _cut_across(box, share * box.height)
            for width in {table.width, table.least_width} - {0}:  # the table beside the lower panels
                left, right = _cut_down(lower, lower.width - width - COLUMN_GAP)
                yield Arrangement(_cells(upper, leaders), _cells(left, others), right)
    widths = [share * box.width for share in LEADING_SHARES] if others.panels else []
    widths += [box.width - width - COLUMN_GAP for width in (table.width, table.least_width) if width]
    for width in widths:
        left, right = _cut_down(box, width)
        for height in sorted(heights, reverse=True) if right.width >= table.least_width - 1 else ():
            strip, rest = _cut_across(right, min(height, right.height))
            yield Arrangement(_cells(left, leaders), _cells(rest, others), strip)


def _cut_across(box: Box, height: float) -> tuple[Box, Box]:
    return box._replace(bottom=box.top - height), box.below(height + ROW_GAP * bool(height))


def _cut_down(box: Box, width: float) -> tuple[Box, Box]:
    return box._replace(right=box.left + width), box._replace(left=box.left + width + COLUMN_GAP)


def _cells(box: Box, group: Group) -> list[Cell]:
    """In the rows and columns that leave the most room."""
    shapes = {math.ceil(group.panels / rows) for rows in range(1, group.panels + 1)}
    grids = [_grid(box, group, columns) for columns in sorted(shapes)]
    return max(grids, key=lambda cells: cells[0].room, default=[])


def _grid(box: Box, group: Group, columns: int) -> list[Cell]:
    """A short last row is stretched, unless its panels are alike those above."""
    rows = math.ceil(group.panels / columns)
    shared = LABEL_ROOM * group.are_alike
    height = (box.height - shared + ROW_GAP) / rows - ROW_GAP
    cells = []
    for place in range(group.panels):
        row, column = divmod(place, columns)
        in_row = columns if group.are_alike else min(columns, group.panels - row * columns)
        width = (box.width - shared + COLUMN_GAP) / in_row - COLUMN_GAP
        left, top = box.left + shared + column * (width + COLUMN_GAP), box.top - row * (height + ROW_GAP)
        is_first, is_lowest = column == 0, row == rows - 1
        own = Box(left - shared * is_first, top - height - shared * is_lowest, left + width, top)
        cells.append(Cell(own, is_lowest or not shared, is_first or not shared))
    return cells
