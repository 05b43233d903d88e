"""One table of colours for a whole clip, so that what is still never flickers."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from gdanim.export.painter import PACKED, Colours, pack, pack_codes, unpack

FEWER_COLOURS = "colours (down to {})"
RGB_BITS = 0xFFFFFF
BATCH = 4096  # colours matched at a time, which bounds the table of distances


class Palette:
    """At most `limit` colours that suit `seen` and include `exact`. Entry 0 is spare, for transparency."""

    def __init__(self, seen: Colours, exact: Iterable[str], limit: int) -> None:
        from PIL import Image

        distinct, counts = np.unique(seen, return_counts=True)
        named = pack_codes(exact)
        # Flat areas show an error far more than the edges of lines and letters do.
        commonest = distinct[np.argsort(-counts, kind="stable")[: limit // 4]]
        kept = list(dict.fromkeys([*named.tolist(), *commonest.tolist()]))[: limit - 1]
        weighted = np.repeat(distinct, np.log2(counts).astype(np.intp) + 1)
        rest = Image.fromarray(unpack(weighted)[None, :, :3]).quantize(
            limit - len(kept), Image.Quantize.MAXCOVERAGE
        )
        others = pack(np.array(rest.convert("RGBA"))[0])
        colours = np.array(list(dict.fromkeys([*kept, *np.unique(others).tolist()])), PACKED)
        self.rgba = np.zeros((256, 4), np.uint8)
        self.rgba[1 : len(colours) + 1] = unpack(colours)
        self._channels = unpack(colours)[:, :3].T.astype(np.int32)
        self._entry_of = np.zeros(RGB_BITS + 1, np.uint8)  # filled in as colours turn up

    def entries(self, colours: Colours) -> NDArray[np.uint8]:
        """The nearest entry for each colour."""
        keys = colours & RGB_BITS
        entries = self._entry_of.take(keys)
        if not entries.all():
            new = np.unique(keys[entries == 0]).astype(PACKED)
            for start in range(0, len(new), BATCH):
                batch = new[start : start + BATCH]
                distance = sum((unpack(batch)[:, [c]] - self._channels[c]) ** 2 for c in range(3))
                self._entry_of[batch] = np.argmin(distance, axis=1) + 1
            entries = self._entry_of.take(keys)
        return entries
