"""One table of colours for a whole clip, so that what is still never flickers."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import Floats
from gdanim.export.painter import PACKED, Colours, pack, pack_codes, unpack

FEWER_COLOURS = "colours (down to {})"
RGB_BITS = 0xFFFFFF
BATCH = 1024  # colours matched at a time, which bounds the table of distances
FLAT_SHARE = 0.0015  # of a frame; a colour that is seen this often fills some area
THIN_LINE_SHARE = 0.0006
EDGE_SHARE = 0.12  # of a frame; if no more pixels than this are of other colours, those are only edges
EDGE_ERROR = 40  # the distance in red, green and blue by which an edge's colour may be off, unseen
# Shades are drawn towards the colours of wide slopes, which would otherwise be blotchy.
MOST_WEIGHT = 32  # pixels that one colour counts for
SETTLED = 2000  # pixels that still change shade in a round of k-means


class Palette:
    """At most `limit` colours that suit `seen` and include `exact`. Entry 0 is spare, for transparency."""

    def __init__(self, seen: Colours, exact: Iterable[str], limit: int, frame_pixels: int) -> None:
        distinct, counts = np.unique(seen, return_counts=True)
        # Flat areas show an error far more than the edges of lines and letters do.
        is_flat = counts >= FLAT_SHARE * frame_pixels
        is_line_art = counts[~is_flat].sum() < EDGE_SHARE * frame_pixels
        commonest = distinct[np.argsort(-counts, kind="stable")[: limit // 4]]
        flat = commonest[: is_flat.sum()] if is_line_art else commonest
        kept = list(dict.fromkeys([*pack_codes(exact).tolist(), *flat.tolist()]))[: limit - 1]
        others = (
            _for_edges(distinct, counts / frame_pixels, kept, limit)
            if is_line_art
            else _for_shading(distinct, counts, limit - len(kept))
        )
        colours = np.array(list(dict.fromkeys([*kept, *others])), PACKED)
        self.rgba = np.zeros((256, 4), np.uint8)
        self.rgba[1 : len(colours) + 1] = unpack(colours)
        self._choices = _Choices(colours)
        self._entry_of = np.zeros(RGB_BITS + 1, np.uint8)  # filled in as colours turn up

    def entries(self, colours: Colours) -> NDArray[np.uint8]:
        """The nearest entry for each colour."""
        keys = colours & RGB_BITS
        entries = self._entry_of.take(keys)
        if not entries.all():
            new = np.unique(keys[entries == 0]).astype(PACKED)
            for start in range(0, len(new), BATCH):
                batch = new[start : start + BATCH]
                self._entry_of[batch] = self._choices.nearest(batch) + 1
            entries = self._entry_of.take(keys)
        return entries


def _channels_of(colours: Colours) -> NDArray[np.float32]:
    """Whole numbers this small are exact as floats, whose products are far quicker."""
    return unpack(colours)[:, :3].astype(np.float32)


class _Choices:
    """Of |a − b|² = |a|² − 2 a·b + |b|², the first term is the same for every choice b."""

    def __init__(self, colours: Colours) -> None:
        channels = _channels_of(colours)
        self._weights, self._squares = -2 * channels.T, (channels**2).sum(axis=1)

    def nearest(self, colours: Colours) -> NDArray[np.intp]:
        distances = _channels_of(colours) @ self._weights
        distances += self._squares
        return np.asarray(distances.argmin(axis=1))


def _for_edges(distinct: Colours, shares: Floats, kept: list[int], limit: int) -> list[int]:
    """As few as will do, since few shades compress better. Each is the worst matched so far."""
    channels = unpack(distinct)[:, :3].astype(np.int32)

    strictness = np.where(shares > THIN_LINE_SHARE, 4, 1)  # a thin line shows an error more than an edge

    def distances(colour: int) -> NDArray[np.int64]:
        return strictness * ((channels - unpack(np.array([colour], PACKED))[0, :3]) ** 2).sum(axis=1)

    errors = np.min([distances(colour) for colour in kept], axis=0)
    added: list[int] = []
    while len(kept) + len(added) < limit and errors.max() > EDGE_ERROR**2:
        added.append(int(distinct[errors.argmax()]))
        errors = np.minimum(errors, distances(added[-1]))
    return added


def _for_shading(distinct: Colours, counts: NDArray[np.intp], count: int) -> list[int]:
    from PIL import Image

    weighted = np.repeat(distinct, counts.clip(None, MOST_WEIGHT))
    reduced = Image.fromarray(unpack(weighted)[None, :, :3]).quantize(
        count, Image.Quantize.MAXCOVERAGE, SETTLED
    )
    colours: list[int] = np.unique(pack(np.array(reduced.convert("RGBA"))[0])).tolist()
    return colours
