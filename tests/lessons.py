"""Shared by the tests of the lessons. Each lesson is trained once.

A test module cannot hold these: pytest imports it under another name, so it would have two caches.
"""

from functools import cache

import numpy as np
import pytest

import gdanim
from gdanim.jobs import running
from gdanim.jobs.lessons import adapted, load_lesson


@cache
def runs(name):
    return running.fit(load_lesson(name)).runs


def digits(*values, places=6):
    return pytest.approx(values[0] if len(values) == 1 else list(values), abs=0.51 * 10.0**-places)


def stops(name):
    """The iterations of its beats, at which tests check what the captions claim."""
    return [beat["at"] for beat in load_lesson(name).picture["beat"]]


def lengths(run):
    return np.linalg.norm(np.diff(run.theta, axis=0), axis=1)


def alternates(values):
    return (values[1:] * values[:-1] < 0).all()


def scene_of(name, **typed):
    return gdanim.animate(runs(name), **adapted(load_lesson(name), typed).picture).scene()
