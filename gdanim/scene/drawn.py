"""Finding what has been drawn on a figure and its axes."""

from collections.abc import Iterable, Iterator

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox


def drawn_on(axes: Axes) -> list[Artist]:
    """What plotting has added, as opposed to the spines, ticks and titles."""
    groups = (axes.lines, axes.patches, axes.collections, axes.texts, axes.images, axes.artists, axes.tables)
    legend = axes.get_legend()
    return [
        *(artist for group in groups for artist in group),
        *axes.child_axes,
        *([legend] if legend else []),
    ]


def drawn_on_figure(figure: Figure) -> list[Artist]:
    return [artist for artist in figure.get_children() if artist is not figure.patch]


def inside(artists: Iterable[Artist]) -> Iterator[Artist]:
    """All that is drawn on those of them that are axes, and on their insets."""
    for artist in artists:
        if isinstance(artist, Axes):
            drawn = drawn_on(artist)
            yield from drawn
            yield from inside(drawn)


def data_limits(axes: Axes) -> Bbox:
    axes.relim()
    for collection in axes.collections:  # which `relim` may pass over
        axes.update_datalim(collection.get_datalim(axes.transData).get_points())
    return axes.dataLim.frozen()
