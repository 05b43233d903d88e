import numpy as np
import pytest

from gdanim.settings import PictureSettings
from gdanim.sweeps import scale

WIDTH, FRAMES, FPS = 320, 2, 1.0
SWEPT_VALUES = 6


@pytest.fixture
def cheap_clips(monkeypatch):
    """Whatever a command asks for, its clip is small and has few frames, and its sweep has few values."""
    check, whole_scale = PictureSettings.__post_init__, scale.Scale

    def shrink(picture):
        check(picture)
        width, height = picture.size
        size = (WIDTH, round(height * WIDTH / width))
        for name, value in {"size": size, "frames": FRAMES, "every": None, "fps": FPS}.items():
            object.__setattr__(picture, name, value)

    def thinned_scale(name, values, spacing):
        kept = np.unique(np.linspace(0, len(values) - 1, SWEPT_VALUES).round().astype(int))
        return whole_scale(name, tuple(values[index] for index in kept), spacing)

    monkeypatch.setattr(PictureSettings, "__post_init__", shrink)
    monkeypatch.setattr(scale, "Scale", thinned_scale)
