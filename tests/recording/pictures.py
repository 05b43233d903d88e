"""Reading back what the last frame of a recording shows."""

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from matplotlib.text import Text
from support import redraw

import gdanim


def last_frame(record, **options):
    scene = gdanim.animate(record, **{"frames": 12} | options).scene()
    scene.update(scene.moments[-1])
    return scene


def assert_same_pictures(ones, others, **options):
    """In the first frame, one in the middle and the last."""
    scenes = [gdanim.animate(runs, size=(640, 360), frames=9, **options).scene() for runs in (ones, others)]
    assert scenes[0].moments.tolist() == scenes[1].moments.tolist()
    for moment in scenes[0].moments[[0, 4, -1]]:
        np.testing.assert_array_equal(*(redraw(scene, moment) for scene in scenes))


def words(record, **options):
    scene = last_frame(record, **options)
    return " | ".join(each.get_text() for each in [*scene.figure.findobj(Text), *scene.readouts])


def claims_nothing(record):
    text = words(record)
    return record.problem is None and not any(
        claim in text for claim in ("σ", "P(", "best fit", "lowest possible", "ŷ = ")
    )


def drawn_line(record, panel=0):
    """The moving line with the most points, as rows x and y."""
    scene = last_frame(record)
    lines = [each for each in scene.moving if each.axes is scene.figure.axes[panel]]
    return max((np.array(line.get_data()) for line in lines), key=np.size)


def drawn_heights(record):
    """Of all the rows' moving markers."""
    scene = last_frame(record)
    lines = [each for each in scene.figure.axes[0].lines if each in scene.moving and each.get_visible()]
    return np.concatenate([line.get_ydata() for line in lines])


def drawn_classes(record, points):
    """The class of the shaded region that each point lies in."""
    (shaded,) = (each for each in last_frame(record).moving if isinstance(each, PathCollection))
    paths = shaded.get_paths()
    regions = paths[:: len(paths) // len(record.dataset.target.labels)]  # each class's first is its whole
    inside = [
        sum((Path(ring).contains_points(points) for ring in region.to_polygons()), np.zeros(len(points))) % 2
        for region in regions
    ]
    return np.argmax(inside, axis=0)
