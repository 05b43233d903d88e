"""What a notebook shows for an animation."""

import base64
import html
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdanim.export.pipeline import SceneMaker, export
from gdanim.settings import PictureSettings

if TYPE_CHECKING:
    from gdanim.scene.scene import Scene

# Every output is stored in the notebook, a third larger for its encoding.
MODEST = {"size": (960, 540), "max_size": 2_000_000}


def notebook_bundle(make_scene: SceneMaker, options: Mapping[str, Any]) -> dict[str, str]:
    """A GIF in an <img>: GitHub's viewer plays no video, and every front end takes HTML."""
    descriptions = []

    def make_and_describe(settings: PictureSettings) -> "Scene":
        scene = make_scene(settings)
        descriptions.append(scene.alt_text)
        return scene

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "animation.gif")
        export(make_and_describe, MODEST | dict(options), [path])
        gif = base64.b64encode(path.read_bytes()).decode()
    alt = descriptions[0]
    image = f'<img src="data:image/gif;base64,{gif}" alt="{html.escape(alt)}" style="max-width: 100%">'
    return {"text/html": image, "text/plain": alt}
