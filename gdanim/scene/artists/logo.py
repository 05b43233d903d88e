"""A course's logo, in the top right corner of the frame."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.image import BboxImage
from matplotlib.transforms import Bbox, TransformedBbox
from PIL import Image, ImageOps

from gdanim.errors import InputError
from gdanim.files import resolved
from gdanim.scene.layout.box import Box

if TYPE_CHECKING:
    from gdanim.scene.stage import Stage

MOST_PIXELS = 50_000_000
WIDEST_SHARE = 0.2  # of the frame
DETAIL = 2  # pixels of the logo for each of the frame, which is enough for a vector file too


def draw_logo(stage: "Stage", box: Box, height: float) -> float:
    """Returns its width."""
    room = np.array([WIDEST_SHARE * box.width, height])
    picture = _read(
        str(stage.settings.logo), np.ceil(room * DETAIL * stage.figure.dpi / 72).astype(int).tolist()
    )
    width, own_height = np.array(picture.size) * (room / picture.size).min()
    inches = Bbox.from_bounds(box.right - width, box.top - (height + own_height) / 2, width, own_height)
    place = TransformedBbox(Bbox(inches.get_points() / 72), stage.figure.dpi_scale_trans)
    stage.figure.add_artist(BboxImage(place, data=np.asarray(picture), resample=True))
    return float(width)


def _read(path: str, most: list[int]) -> Image.Image:
    try:
        with Image.open(resolved(path)) as file:
            if file.width * file.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            picture = ImageOps.exif_transpose(file).convert("RGBA")
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise InputError(f"--logo: {path} has over {MOST_PIXELS:,} pixels. Save a smaller copy.") from None
    except FileNotFoundError:
        raise InputError(f"--logo: there is no file {path}.") from None
    except OSError:
        raise InputError(f"--logo: {path} is not a picture that can be read. Use a PNG or a JPEG.") from None
    picture.thumbnail((most[0], most[1]))
    return picture
