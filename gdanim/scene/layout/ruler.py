"""Measuring text is a third of the work of laying out a scene, and scenes have most words in common."""

from functools import lru_cache
from typing import Any

from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties

MEASURED = 4096  # texts whose sizes are kept; a scene that is given new runs meets ever new ones
RESOLUTIONS = 64


class _Ruler(RendererAgg):
    """Draws nothing, and measures each text once."""

    def __init__(self, dpi: float) -> None:
        super().__init__(1, 1, dpi)  # type: ignore[no-untyped-call]
        self._measure = lru_cache(MEASURED)(super().get_text_width_height_descent)

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return self._measure(s, prop, ismath)


@lru_cache(RESOLUTIONS)
def ruler_for(dpi: float) -> RendererAgg:
    """Shared by all scenes, so use it only within `styled`, and with a font that will not be changed."""
    return _Ruler(dpi)
