import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from support import regression_data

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


def test_a_slow_step_starts_and_ends_gently_and_reads_as_arrived_once_it_looks_so():
    found = moments(1, frames=101, thin="even")
    assert found[[10, 50, 90]].round(3).tolist() == [0.028, 0.5, 0.972]
    assert not ((found > 0.98) & (found < 1)).any()


def test_a_diverging_run_is_shown_while_it_is_still_in_the_picture():
    found = moments(60, lr=2.5)
    assert np.median(found) < 30  # by its motion alone, nearly all frames would show the last few steps
