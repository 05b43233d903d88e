import os
import subprocess
import sys
import warnings

import numpy as np
import pytest

from gdanim.export import two_cores
from gdanim.story.frame import Frame

pytestmark = pytest.mark.skipif(not two_cores.THREADS.is_dir(), reason="only Linux paints on two cores")
FRAMES = [Frame(iteration=float(step)) for step in range(9)]
FIRST_PROCESS = os.getpid()


def paint(frame):
    """The step, and whether a copy painted it."""
    return np.array([frame.iteration, os.getpid() != FIRST_PROCESS], np.uint8)


def painted(paint, frames=FRAMES):
    return [picture.tolist() for picture in two_cores.painted_by_turns(paint, frames)]


@pytest.mark.parametrize("count", [1, 2, 8, 9])
def test_frames_come_in_order_and_by_turns(count):
    assert painted(paint, FRAMES[:count]) == [[step, step % 2] for step in range(count)]


@pytest.mark.parametrize("mishap", [lambda: 1 / 0, lambda: os.kill(os.getpid(), 9)])
def test_a_copy_that_fails_loses_no_frame(mishap):
    def failing(frame):
        if frame.iteration == 5 and os.getpid() != FIRST_PROCESS:
            mishap()
        return paint(frame)

    assert painted(failing) == [[step, step in (1, 3)] for step in range(9)]


def test_errors_and_warnings_in_the_copys_frames_reach_the_caller():
    def troubled(frame):
        if frame.iteration == 3:
            warnings.warn("three", stacklevel=1)
        if frame.iteration == 5:
            raise ValueError("five")
        return paint(frame)

    with pytest.warns(UserWarning, match="three"), pytest.raises(ValueError, match="five"):
        painted(troubled)


def test_no_copy_outlives_a_clip_that_is_given_up():
    pictures = two_cores.painted_by_turns(lambda frame: np.array([os.getpid()]).view(np.uint8), FRAMES)
    next(pictures)
    copy = int(next(pictures).view(int)[0])
    assert copy != FIRST_PROCESS
    pictures.close()
    with pytest.raises(ProcessLookupError):
        os.kill(copy, 0)


SAVING = """
import os, sys, gdanim
from gdanim.export import two_cores
forks, steps = [], []
os.register_at_fork(after_in_parent=lambda: forks.append(1))
look = {"panels": "surface,cost", "camera": "orbit", "frames": 32, "size": "320x180"}
run = gdanim.landscape("himmelblau")
for name, slow, more in (("one", 1e9, {}), ("two", -1, {}), ("hook", -1, {"draw": lambda axes, frame: None})):
    two_cores.SLOW = slow
    gdanim.animate(run, **look, **more).save(f"{sys.argv[1]}/{name}.gif")
    print(len(forks))
"""


def test_two_cores_write_the_same_file_and_leave_a_users_hook_alone(tmp_path):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    printed = subprocess.check_output([sys.executable, "-c", SAVING, tmp_path], env=environment, text=True)
    assert printed.split() == ["0", "1", "1"]
    assert (tmp_path / "one.gif").read_bytes() == (tmp_path / "two.gif").read_bytes()
