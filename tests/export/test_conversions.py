import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdanim.export.painter import Change, pack, unpack
from gdanim.export.palette import Palette
from gdanim.export.yuv import Yuv420

seeds = st.integers(0, 2**32 - 1)


def random_colours(random, count):
    return pack(random.integers(0, 256, (count, 4), np.uint8) | np.array([0, 0, 0, 255], np.uint8))


def textbook_yuv(rgb):
    red, green, blue = np.moveaxis(rgb / 255, -1, 0)
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    height, width = luma.shape
    chroma = [
        (128 + 224 * difference).reshape(height // 2, 2, width // 2, 2).mean(axis=(1, 3))
        for difference in ((blue - luma) / 1.8556, (red - luma) / 1.5748)
    ]
    return np.concatenate([plane.ravel() for plane in (16 + 219 * luma, *chroma)])


@given(st.integers(1, 13), st.integers(1, 13), seeds)
def test_converting_only_changes_equals_converting_the_whole_frame(width, height, seed):
    random = np.random.default_rng(seed)
    paper = random_colours(random, 1)
    picture = Yuv420((width, height), int(paper[0]))
    padded = np.tile(unpack(paper)[0, :3], (height + height % 2, width + width % 2, 1))
    for share in (0.3, 0, 1, 0.05):
        where = np.flatnonzero(random.random(width * height) < share)
        colours = random_colours(random, len(where))
        picture.apply(Change(where, colours))
        padded[where // width, where % width] = unpack(colours)[:, :3]
        assert np.abs(picture.frame - textbook_yuv(padded)).max() < 0.51


@pytest.mark.parametrize("limit", [32, 255])
@pytest.mark.parametrize("frame_pixels", [1000, 100_000])  # for shading, and for edges alone
@given(st.integers(1, 2000), seeds)
def test_a_palette_keeps_named_colours_and_gives_others_their_nearest(limit, frame_pixels, count, seed):
    random = np.random.default_rng(seed)
    palette = Palette(random_colours(random, count), ["#ffffff", "#fcfcfc", "#d55e00"], limit, frame_pixels)
    table = palette.rgba[palette.rgba[:, 3] > 0].astype(int)
    assert len(table) <= limit
    named = np.array([[255, 255, 255, 255], [252, 252, 252, 255], [213, 94, 0, 255]], np.uint8)
    assert (palette.rgba[palette.entries(pack(named))] == named).all()
    unseen = random_colours(random, 200)
    errors = np.square(palette.rgba[palette.entries(unseen)].astype(int) - unpack(unseen)).sum(axis=1)
    assert (errors == np.square(unpack(unseen)[:, None] - table).sum(axis=2).min(axis=1)).all()
