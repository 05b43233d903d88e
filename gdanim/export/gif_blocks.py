"""The parts of a GIF89a file. Pillow compresses the pixels, but its own writer would hold every frame."""

import struct
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

TRANSPARENT = 0  # the palette's entry for a pixel that stays as it was
END = b";"
_HAS_256_COLOURS = 0xF7
_KEEP_AND_SEE_THROUGH = 0b101  # leave the frame in place, and honour its transparent entry
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_BITS_PER_ENTRY = 8
_END_OF_PIXELS = b"\0"


def opening(size: tuple[int, int], rgb: NDArray[np.uint8], loops: bool) -> bytes:
    screen = struct.pack("<6sHHBBB", b"GIF89a", *size, _HAS_256_COLOURS, 0, 0)
    return screen + rgb.tobytes() + (_LOOP_FOR_EVER if loops else b"")


def write_frame(file: BinaryIO, entries: NDArray[np.uint8], left: int, top: int, centiseconds: int) -> None:
    """A rectangle of palette entries, laid over what is shown."""
    from PIL import Image, ImageFile

    height, width = entries.shape
    control = struct.pack("<3sBHBx", b"!\xf9\x04", _KEEP_AND_SEE_THROUGH, centiseconds, TRANSPARENT)
    file.write(control + struct.pack("<cHHHHxB", b",", left, top, width, height, _BITS_PER_ENTRY))
    # This is how any Pillow plugin runs an encoder. Given a real file, it lets other threads run meanwhile.
    ImageFile._save(Image.fromarray(entries), file, [ImageFile._Tile("gif", (0, 0, width, height), 0, "L")])
    file.write(_END_OF_PIXELS)
