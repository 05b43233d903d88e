import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdanim
from gdanim.story.timeline import Timeline


def timeline(moments, fps=10):
    return Timeline([gdanim.Frame(iteration=moment) for moment in moments], fps)


def test_the_hold_is_the_last_frames_duration():
    run = gdanim.fit(data="line", steps=3)
    frames = gdanim.animate(run, every=1, fps=10, hold=2).scene().timeline
    found = [(frame.iteration, frame.time, frame.duration) for frame in frames]
    np.testing.assert_allclose(found, [(0, 0, 0.1), (1, 0.1, 0.1), (2, 0.2, 0.1), (3, 0.3, 2.1)])
    assert frames.seconds == pytest.approx(2.4)
    with pytest.raises(dataclasses.FrozenInstanceError):
        frames[0].iteration = 1


def test_a_pause_delays_what_follows():
    paused = timeline(range(4)).pausing(1, 0.3)
    assert [frame.time for frame in paused] == pytest.approx([0, 0.1, 0.5, 0.6])
    assert [frame.step for frame in paused.steady()] == [0, 1, 1, 1, 1, 2, 3]
    assert [frame.step for frame in paused.pausing(-1, 5).as_pages()] == [0, 1, 1, 1, 1, 2, 3]


@given(st.lists(st.floats(0, 2), min_size=2, max_size=40), st.floats(0.5, 60))
def test_at_a_steady_rate_each_frame_starts_within_half_a_tick_of_its_time(pauses, fps):
    frames = Timeline([gdanim.Frame(duration=1 / fps + pause) for pause in pauses], fps)
    starts = np.append(0, frames.ticks.cumsum()) / fps
    exact = np.append(0, np.cumsum(np.add(pauses, 1 / fps)))
    np.testing.assert_allclose(starts, exact, atol=0.501 / fps)


def test_thinning_keeps_the_ends_the_pauses_and_the_length():
    whole = timeline(range(21)).pausing(7, 2).pausing(-1, 1)
    thin = whole.thinned(2.5)
    assert thin.moments.tolist() == [0, 7, 8, 14, 20] and thin.seconds == pytest.approx(5.1)
    assert thin[2].time == pytest.approx(whole[8].time)


def test_thinning_keeps_a_pause_between_beats_on_its_own_frame():
    frames = [gdanim.Frame(iteration=step, beat=0 if step == 0 else None) for step in range(21)]
    thin = Timeline(frames, 10).pausing(7, 2).thinned(2.5)
    assert max(thin, key=lambda frame: frame.duration).step == 7


def test_a_player_lands_on_each_step_before_gliding_on():
    assert timeline([0, 0.6, 1.2, 1.8, 3.1]).landing_on_steps().moments.tolist() == [0, 0.6, 1, 1.8, 3]


def test_any_iteration_has_the_view_that_applies_by_then_and_only_its_own_caption():
    frames = [
        gdanim.Frame(iteration=step, caption="said", beat=step, hidden=frozenset({step}))
        for step in (0, 4, 8)
    ]
    found = [Timeline(frames, 10).frame_at(moment) for moment in (3.5, 4, 7, 99)]
    assert [(frame.iteration, *frame.hidden) for frame in found] == [(3.5, 0), (4, 4), (7, 4), (99, 8)]
    assert [frame.caption for frame in found] == ["", "said", "", ""]
