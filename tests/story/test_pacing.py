import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import class_data, regression_data

import gdanim
from gdanim.settings import PictureSettings
from gdanim.story.pacing import moments_for

X, Y = regression_data()


def moments(steps, lr=0.1, **options):
    return moments_for(gdanim.race(X, Y, lr=lr, steps=steps), PictureSettings(**options))


@given(
    st.integers(0, 3000),
    st.integers(2, 400),
    st.sampled_from(["motion", "even", "log"]),
    st.floats(1e-3, 1.9),
)
def test_every_thinning_runs_forward_from_the_first_row_to_the_last(steps, frames, thin, lr):
    found = moments(steps, lr, frames=frames, thin=thin)
    assert len(found) == frames and (found[0], found[-1]) == (0, steps) and (np.diff(found) >= 0).all()


def test_spacing_by_iteration():
    assert moments(100, frames=5, thin="even").tolist() == [0, 25, 50, 75, 100]
    assert moments(9999, frames=5, thin="log").tolist() == [0, 9, 99, 999, 9999]
    assert moments(25, every=10).tolist() == [0, 5, 15, 25]
    assert moments(20, every=10).tolist() == [0, 10, 20]


def test_motion_spreads_the_fall_over_the_clip():
    run = gdanim.fit(X, Y, lr=0.05, steps=5000)

    def largest_jump(thin):
        cost = np.interp(moments_for([run], PictureSettings(thin=thin)), run.iterations, run.cost)
        return -np.diff(cost).min() / np.ptp(cost)

    assert largest_jump("even") > 0.9 and largest_jump("motion") < 0.03


def test_few_steps_glide_and_a_race_shares_one_clock():
    found = moments(5)
    assert np.diff(found).max() < 0.1 and set(found.astype(int)) == set(range(6))
    runs = gdanim.race(X, Y, run=["steps=10", "steps=300"])
    assert moments_for(runs, PictureSettings())[-1] == 300


def test_a_slow_step_starts_and_ends_gently_and_rests_on_arrival():
    found = moments(1, frames=101, thin="even")
    assert found[[15, 60]].round(3).tolist() == [0.104, 0.896] and (found[75:] == 1).all()


def frames_of_longest_step(found):
    return np.bincount(found.astype(int)).max()


@given(st.integers(10, 3000), st.sampled_from(["motion", "even", "log"]), st.sampled_from([0.1, 0.9, 1, 2.5]))
def test_no_step_takes_a_fifth_of_the_clip(steps, thin, lr):
    assert frames_of_longest_step(moments(steps, lr, frames=150, thin=thin)) <= 150 / 6


def test_a_first_step_that_does_most_of_the_work_leaves_the_clip_to_the_rest(public_data):
    run = gdanim.fit(data=public_data / "ex1data1.txt", scale="none", init="zeros", lr=0.01, steps=1500)
    found = moments_for([run], PictureSettings())
    assert np.count_nonzero(found < 1) <= 15 and 100 < np.median(found) < 500


def assert_something_to_watch(run):
    """In each of the clip's first five sixths, the line moves by 2% of its axis or the boundary by 1%."""
    found = moments_for([run], PictureSettings())[::25]
    drawn = np.array([run.probe_at(moment) for moment in found]) / np.ptp(run.dataset.y)
    drawn, least = (drawn > 0.5, 0.01) if run.probes.kind == "grid" else (drawn, 0.02)
    assert np.abs(np.diff(drawn.astype(float), axis=0)).mean(axis=1).min() > least
    assert run.converged


@pytest.mark.parametrize(
    "options",
    [
        {"data": "penguins"},
        {"data": "boston"},
        {"data": "line"},
        {"data": "penguins", "x": "body_mass_g", "y": "sex"},
        {"data": "penguins", "x": ["bill_depth_mm", "body_mass_g"], "y": "sex"},
    ],
)
def test_a_default_run_has_something_to_watch_throughout(options):
    assert_something_to_watch(gdanim.fit(**options))


@pytest.mark.parametrize("name", ["ex1data1.txt", "ex1data2.txt", "ex2data1.txt", "ex2data2.txt"])
def test_so_has_each_of_the_courses_exercises(name, public_data):
    assert_something_to_watch(gdanim.fit(data=public_data / name))


def test_a_classifier_is_slowed_only_as_far_as_it_still_arrives_soon():
    x, _ = class_data()
    y = (x.sum(axis=1) + np.random.default_rng(0).logistic(size=len(x)) / 2 > 2).astype(int)
    for features, is_slowed in ((x, True), (np.column_stack([x, x[::-1]]), False)):
        run = gdanim.fit(features, y)
        largest, smallest, _ = run.problem.curvature(run.theta[0])
        assert (run.lr < 0.99 * min(1 / largest, 0.1 / smallest)) == is_slowed
        assert run.converged and run.steps < 5000


def test_motion_out_of_sight_gets_little_of_the_clip():
    run = gdanim.fit(X, Y, lr=0.05, steps=400, init=[1e4, 0])
    lines = np.array([run.probe_at(moment) for moment in moments_for([run], PictureSettings())])
    assert np.mean(lines.min(axis=1) < Y.max() + 2 * np.ptp(Y)) > 0.6


@given(st.integers(10, 1000), st.sampled_from(["motion", "even", "log"]), st.sampled_from([None, 4]))
def test_the_counter_never_shows_a_whole_iteration_for_just_one_frame_of_a_glide(steps, thin, batch_size):
    run = gdanim.fit(X, Y, lr=0.05, steps=steps, batch_size=batch_size)
    is_whole = moments_for([run], PictureSettings(thin=thin)) % 1 == 0
    assert not (is_whole[1:-1] & ~is_whole[:-2] & ~is_whole[2:]).any()


def test_a_diverging_run_is_shown_while_it_is_still_in_the_picture():
    found = moments(60, lr=2.5)
    assert np.median(found) < 30  # by its motion alone, nearly all frames would show the last few steps
