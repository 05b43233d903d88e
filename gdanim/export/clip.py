"""What a writer is asked to write."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gdanim.settings import PictureSettings

if TYPE_CHECKING:
    from gdanim.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class Clip:
    scene: "Scene"
    settings: PictureSettings  # those that the scene was made with
    moments: NDArray[np.float64]  # one for each frame of motion
    fps: float
    quality: int = 0  # on the format's own scale, such as a count of colours

    @property
    def seconds(self) -> float:
        """The length of the motion, without the hold."""
        return len(self.moments) / self.fps


def spread(moments: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    """At most `count` of the moments, evenly picked, with the first and the last."""
    picks = np.linspace(0, len(moments) - 1, min(count, len(moments)))
    return moments[picks.round().astype(np.intp)]
