"""The parts of a GIF89a file. Pillow compresses the pixels, but its own writer would hold every frame."""

import struct
import tempfile

import numpy as np
from numpy.typing import NDArray

TRANSPARENT = 0  # the palette's entry for a pixel that stays as it was
END = b";"
_HAS_256_COLOURS = 0xF7
_KEEP_AND_SEE_THROUGH = 0b101  # leave the frame in place, and honour its transparent entry
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_SCREEN_BYTES, _IMAGE_BYTES = 13, 10  # of the two descriptors


def opening(size: tuple[int, int], rgb: NDArray[np.uint8], loops: bool) -> bytes:
    screen = struct.pack("<6sHHBBB", b"GIF89a", *size, _HAS_256_COLOURS, 0, 0)
    return screen + rgb.tobytes() + (_LOOP_FOR_EVER if loops else b"")


def frame(entries: NDArray[np.uint8], left: int, top: int, centiseconds: int) -> bytes:
    """A rectangle of palette entries, laid over what is shown."""
    height, width = entries.shape
    control = struct.pack("<3sBHBx", b"!\xf9\x04", _KEEP_AND_SEE_THROUGH, centiseconds, TRANSPARENT)
    return control + struct.pack("<cHHHHx", b",", left, top, width, height) + _compressed(entries)


def _compressed(entries: NDArray[np.uint8]) -> bytes:
    """Cut from a GIF of these pixels alone. Only with a real file does Pillow let other threads run."""
    from PIL import Image

    with tempfile.TemporaryFile() as file:
        Image.fromarray(entries).save(file, "GIF", optimize=False, interlace=False)
        file.seek(0)
        whole = file.read()
    palette_bytes = 3 * (2 << (whole[10] & 0b111))
    return whole[_SCREEN_BYTES + palette_bytes + _IMAGE_BYTES : -len(END)]
