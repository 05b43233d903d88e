"""Beats that are written from a run's own numbers."""

from gdanim.beats import Beat
from gdanim.story.cast import Cast


def explanation_of(cast: Cast) -> list[Beat]:
    raise NotImplementedError
