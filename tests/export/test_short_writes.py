"""A disk that is full for an instant takes only part of a write, and reports no error."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFile

import gdanim
from gdanim.export import gif_blocks

resource = pytest.importorskip("resource")
LIMITS = resource.getrlimit(resource.RLIMIT_FSIZE)


@pytest.fixture
def leave_room(monkeypatch):
    """Gives Pillow room for so many bytes of each frame. Then the disk is freed, or it stays full."""
    encode = ImageFile._save

    def leave(room, is_freed=True):
        def cramped(image, file, *others, **options):
            file.flush()
            resource.setrlimit(resource.RLIMIT_FSIZE, (file.tell() + room, LIMITS[1]))
            try:
                encode(image, file, *others, **options)
            finally:
                if is_freed:
                    resource.setrlimit(resource.RLIMIT_FSIZE, LIMITS)

        monkeypatch.setattr(ImageFile, "_save", cramped)

    return leave


def noise(side):
    """It cannot be compressed, so it takes the most room that a frame can."""
    return np.random.default_rng(0).integers(1, 256, (side, side), np.uint8)


def gif_of(entries):
    with open("frame.gif", "w+b") as file:
        file.write(gif_blocks.opening(entries.shape, np.zeros((256, 3), np.uint8), loops=False))
        gif_blocks.write_frame(file, entries, 0, 0, 2)
        file.write(gif_blocks.END)
    return Path("frame.gif").read_bytes()


@pytest.mark.parametrize(
    ("side", "rooms"), [(24, range(1, 800)), (400, [1, 256, 65_536 - 256, 65_536, 70_000, 200_000])]
)
def test_a_frame_is_completed_wherever_it_is_cut(leave_room, side, rooms):
    entries = noise(side)
    whole = gif_of(entries)
    with Image.open("frame.gif") as decoded:
        np.testing.assert_array_equal(decoded, entries)
    for room in rooms:
        leave_room(room)
        assert gif_of(entries) == whole, room


def test_a_disk_that_is_full_for_an_instant_does_not_spoil_a_gif(small, leave_room):
    small.save("whole.gif")
    leave_room(1000)
    small.save("a.gif")
    assert Path("a.gif").read_bytes() == Path("whole.gif").read_bytes()


def test_a_disk_that_stays_full_leaves_the_old_gif(small, leave_room):
    Path("a.gif").write_bytes(b"old")
    leave_room(1000, is_freed=False)
    try:
        with pytest.raises(gdanim.OutputError, match=r"Cannot write a\.gif: File too large"):
            small.save("a.gif")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, LIMITS)
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"a.gif": b"old"}
