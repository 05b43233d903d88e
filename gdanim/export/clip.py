"""What a writer is asked to write."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from gdanim.settings import PictureSettings
from gdanim.story.timeline import Timeline

if TYPE_CHECKING:
    from gdanim.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class Clip:
    scene: "Scene"
    settings: PictureSettings  # those that the scene was made with
    timeline: Timeline  # the scene's, fitted to the format
    quality: int = 0  # on the format's own scale, such as a count of colours
