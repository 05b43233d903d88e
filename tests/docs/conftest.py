import pytest

from gdanim.settings import PictureSettings

WIDTH, FRAMES, FPS = 320, 2, 1.0


@pytest.fixture
def cheap_clips(monkeypatch):
    """Every clip is small and has few frames, whatever its command asks for. Its layout scales with it."""
    check = PictureSettings.__post_init__

    def shrink(picture):
        check(picture)
        width, height = picture.size
        smaller = {
            "size": (WIDTH, round(height * WIDTH / width)),
            "frames": FRAMES,
            "every": None,
            "fps": FPS,
        }
        for name, value in smaller.items():
            object.__setattr__(picture, name, value)

    monkeypatch.setattr(PictureSettings, "__post_init__", shrink)
