"""A log is said to overfit when its validation cost really rises, and seldom for noise alone."""

import numpy as np
import pytest

import gdanim
from gdanim.descent.overfitting import ends_worse

EPOCHS = np.arange(40)


def recorded(held):
    recorder = gdanim.Recorder()
    for epoch, value in enumerate(held):
        recorder.record(cost=1.4 * np.exp(-epoch / 10), validation_cost=value)
    return recorder.history()


@pytest.mark.parametrize(
    ("held", "overfits"),
    [
        ([1.2, 0.8, 0.6, 0.52, 0.5, 0.54, 0.49, 0.53, 0.47, 0.52, 0.48, 0.51], False),
        ((0.5 + np.exp(-EPOCHS / 3) + 0.25 * (EPOCHS - 36).clip(0)) * (1 + 0.01 * (-1.0) ** EPOCHS), True),
        ([1.0, 0.5, 0.4, 0.45], True),
        ([1.0, 0.5, 0.4, 0.41], False),
        (np.append(0.5 + 1e-5 * (-1.0) ** EPOCHS, 0.54), True),
        ([1.2, 0.8, 0.6, 0.5, 0.51, 0.5, 0.6, 0.8], True),
        (np.linspace(0.5, 2, 20), False),
        ([0.5], False),
    ],
    ids=["noisy", "late rise", "one turn", "slight", "unseen jitter", "short rise", "untrained", "one value"],
)
def test_what_counts_as_overfitting_in_a_log(held, overfits):
    assert recorded(held).overfits == overfits


@pytest.mark.parametrize("length", [10, 15, 30, 100])
def test_a_noisy_plateau_is_seldom_called_worse_and_a_doubling_always(length):
    time = np.linspace(0, 1, length)
    noise = np.random.default_rng(length).normal(1, 0.05, (200, length))
    plateau = 0.5 + np.exp(-10 * time)
    assert np.mean([ends_worse(held, False) for held in plateau * noise]) < 0.15
    assert all(ends_worse(held, False) for held in (plateau + (time - 0.5).clip(0)) * noise)


def test_the_first_epoch_of_a_log_may_be_its_best(tmp_path):
    rows = [f"{epoch},{9 - epoch},{1 + epoch / 10}" for epoch in range(8)]
    (tmp_path / "log.csv").write_text("\n".join(["epoch,loss,val_loss", *rows]))
    assert gdanim.replay(tmp_path / "log.csv")[0].overfits


def test_a_fit_is_not_told_to_stop_before_it_starts():
    x, y = np.random.default_rng(1).normal(size=(2, 20))
    run = gdanim.fit(x, y, degree=6, validation=0.5, steps=200)
    assert run.best_iteration == 0 and run.validation_cost[-1] > 1.1 * run.validation_cost[0]
    assert not run.overfits
