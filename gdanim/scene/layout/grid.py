"""Sharing the frame among the panels."""

import math

from gdanim.scene.layout.text import Box

# The least width, height and area, in points.
ROOMY = (250.0, 225.0, 0.0)  # a cell this large gets full-sized text
CRAMPED = (122.0, 112.0, 19_000.0)  # below this, even the smallest text leaves no room to draw

SIDE_MARGIN, SIDE_SHARE = 24.0, 0.03  # the second, of a narrow page's width
TOP_MARGIN, BOTTOM_MARGIN = 15.0, 12.0
COLUMN_GAP, COLUMN_GAP_SHARE, ROW_GAP = 34.0, 0.04, 9.0
LABELS_WIDTH, LABELS_HEIGHT = 62.0, 80.0  # roughly what a cell spends on words
BEST_SHAPE = 1.45  # a plot's width over its height


def within_margins(page: Box) -> Box:
    side = min(SIDE_MARGIN, SIDE_SHARE * page.width)
    return Box(side, BOTTOM_MARGIN, page.right - side, page.top - TOP_MARGIN)


def _gutters(box: Box) -> tuple[float, float]:
    return min(COLUMN_GAP, COLUMN_GAP_SHARE * box.width), ROW_GAP


def _cell_size(box: Box, columns: int, rows: int) -> tuple[float, float]:
    across, down = _gutters(box)
    return (box.width + across) / columns - across, (box.height + down) / rows - down


def cells(box: Box, count: int, alike: bool) -> list[list[Box]]:
    """Rows of cells, in the shape that leaves the most room to draw. A short last row is stretched,
    unless its panels are `alike` those above, and so to be compared with them.
    """

    def room(columns: int) -> float:
        width, height = _cell_size(box, columns, math.ceil(count / columns))
        return min((width - LABELS_WIDTH) / BEST_SHAPE, height - LABELS_HEIGHT)

    columns = max(range(1, count + 1), key=room)
    rows = math.ceil(count / columns)
    columns = math.ceil(count / rows)
    across, down = _gutters(box)
    found = []
    for row in range(rows):
        in_row = min(columns, count - row * columns)
        width, height = _cell_size(box, columns if alike else in_row, rows)
        top = box.top - row * (height + down)
        lefts = (box.left + column * (width + across) for column in range(in_row))
        found.append([Box(left, top - height, left + width, top) for left in lefts])
    return found


def has_room(cell: Box, least: tuple[float, float, float]) -> bool:
    return cell.width >= least[0] and cell.height >= least[1] and cell.width * cell.height >= least[2]
