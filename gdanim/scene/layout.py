"""Sharing the frame among the panels."""

from gdanim.scene.text import Box

# The least width, height and area, in points.
ROOMY = (250.0, 225.0, 0.0)  # a cell this large gets full-sized text
CRAMPED = (122.0, 112.0, 19_000.0)  # below this, even the smallest text leaves no room to draw


def _gutters(box: Box) -> tuple[float, float]:
    return min(34.0, 0.04 * box.width), 9.0


def _cell_size(box: Box, columns: int, rows: int) -> tuple[float, float]:
    across, down = _gutters(box)
    return (box.width + across) / columns - across, (box.height + down) / rows - down


def grid(box: Box, count: int, alike: bool) -> list[list[Box]]:
    """Rows of cells, in the shape that leaves the most room to draw. A short last row is stretched,
    unless its panels are `alike` those above, and so to be compared with them.
    """

    def room(columns: int) -> float:
        width, height = _cell_size(box, columns, -(-count // columns))
        return min((width - 62) / 1.45, height - 80)

    columns = max(range(1, count + 1), key=room)
    rows = -(-count // columns)
    columns = -(-count // rows)
    across, down = _gutters(box)
    cells = []
    for row in range(rows):
        in_row = min(columns, count - row * columns)
        width, height = _cell_size(box, columns if alike else in_row, rows)
        top = box.top - row * (height + down)
        lefts = (box.left + column * (width + across) for column in range(in_row))
        cells.append([Box(left, top - height, left + width, top) for left in lefts])
    return cells


def has_room(cell: Box, least: tuple[float, float, float]) -> bool:
    return cell.width >= least[0] and cell.height >= least[1] and cell.width * cell.height >= least[2]
