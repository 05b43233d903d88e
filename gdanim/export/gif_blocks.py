"""The parts of a GIF89a file. Pillow compresses the pixels, but its own writer would hold every frame."""

import os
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
_MOST_BYTES_PER_ENTRY = 2  # once compressed; a code has at most 12 bits
_FULL_BLOCK = 256  # bytes of compressed pixels, with their count
_END_OF_PIXELS = b"\0"


def opening(size: tuple[int, int], rgb: NDArray[np.uint8], loops: bool) -> bytes:
    screen = struct.pack("<6sHHBBB", b"GIF89a", *size, _HAS_256_COLOURS, 0, 0)
    return screen + rgb.tobytes() + (_LOOP_FOR_EVER if loops else b"")


def write_frame(file: BinaryIO, entries: NDArray[np.uint8], left: int, top: int, centiseconds: int) -> None:
    """A rectangle of palette entries, laid over what is shown. The file must be open for reading too."""
    height, width = entries.shape
    control = struct.pack("<3sBHBx", b"!\xf9\x04", _KEEP_AND_SEE_THROUGH, centiseconds, TRANSPARENT)
    file.write(control + struct.pack("<cHHHHxB", b",", left, top, width, height, _BITS_PER_ENTRY))
    _write_pixels(file, entries)
    file.write(_END_OF_PIXELS)


def _write_pixels(file: BinaryIO, entries: NDArray[np.uint8]) -> None:
    """Pillow lets other threads run only if it writes to the file itself, and then it ignores a short write.

    With room to gather the whole frame, it writes once. So only the end can be lost, which is easy to see.
    """
    from PIL import Image, ImageFile

    image, start = Image.fromarray(entries), file.tell()
    tile = ImageFile._Tile("gif", (0, 0, *image.size), 0, "L")
    ImageFile._save(image, file, [tile], bufsize=_MOST_BYTES_PER_ENTRY * entries.size)
    if not _has_last_block(file, start):
        file.seek(start)
        file.write(image.tobytes("gif", "L"))  # Python finishes a write, or raises


def _has_last_block(file: BinaryIO, start: int) -> bool:
    """Each block begins by counting its other bytes, and only the last may be less than full.

    A last block that happens to be full cannot be told from the others, so it counts as missing.
    """
    size = (file.tell() - start) % _FULL_BLOCK
    file.seek(-size, os.SEEK_CUR)
    return size > 0 and file.read(size)[0] == size - 1
