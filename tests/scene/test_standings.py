"""A race's table is in order of cost, gives each run's rate, and has one number format."""

import re

import numpy as np
import pytest
from scene.looking import assert_every_frame_is_legible, said_in, words_in
from scene.reading import numbers_in
from support import regression_data

import gdanim

X, Y = regression_data()
NAMES = {"gd": "plain", "momentum": "momentum", "adagrad": "Adagrad", "rmsprop": "RMSProp", "adam": "Adam"}


def table_in(scene, moment):
    """Its rows from the top, each as its cells from the left, without the headings."""
    scene.update(moment)
    cells = [
        (box.y1, box.x0, text.get_text()) for text, box in words_in(scene) if text in scene.regions[1].artists
    ]
    tops = sorted({top for top, _, _ in cells}, reverse=True)
    return [[text for top, _, text in sorted(cells) if top == row] for row in tops[1:]]


def test_the_rows_are_ranked_by_the_costs_that_they_show_in_one_format():
    runs = gdanim.race(landscape="beale", optimizer=list(NAMES), steps=600)
    scene = gdanim.animate(runs).scene()
    by_name = {NAMES[run.optimizer]: run for run in runs}
    for moment in scene.moments[::3]:
        ranks, names, rates, costs = zip(*table_in(scene, moment), strict=True)
        listed = [by_name[name[2:]] for name in names]
        shown = [numbers_in(cost)[0] for cost in costs]
        assert ranks == tuple("12345") and shown == sorted(shown)
        assert shown == pytest.approx([run.cost_at(moment) for run in listed], rel=0.1)
        assert [float(rate) for rate in rates] == pytest.approx([run.lr for run in listed], rel=0.005)
        assert len({("×" in cost, len(re.search(r"(\.\d+|$)", cost)[0])) for cost in costs}) == 1


def test_of_runs_that_arrive_the_quicker_is_first_and_one_that_diverges_is_last():
    slow, quick, wild = runs = gdanim.race(X, Y, lr=[0.1, 0.5, 2.5])
    first, second, last = table_in(gdanim.animate(runs).scene(), slow.steps)
    assert first[:3] == ["1", "■ α = 0.5", str(quick.steps)] and second[2] == str(slow.steps)
    assert wild.status == "diverged" and last == ["▲ α = 2.5", "diverges"]


def test_a_standardised_cost_does_not_win_by_its_units():
    runs = gdanim.race(X, Y, scale=["xy", "x"])
    least = np.polyfit(X[:, 0], Y, 1, full=True)[1][0] / (2 * len(Y))
    rows = table_in(gdanim.animate(runs).scene(), 1000)
    assert [float(row[-1]) for row in rows] == pytest.approx([least, least], rel=0.01)


def test_costs_of_different_kinds_are_not_ranked():
    rows = table_in(gdanim.animate(gdanim.race(X, Y, l2=[1, 0.01], lr=0.1, steps=50)).scene(), 50)
    assert [row[0] for row in rows] == ["● L2 = 1", "■ L2 = 0.01"]


def test_our_rate_is_not_given_as_that_of_a_users_loop():
    recorder = gdanim.Recorder(X, Y)
    for call in range(9):
        recorder.record(9 - call)
    said = said_in(gdanim.animate([recorder.history(), gdanim.fit(X, Y, lr=0.07, steps=8)]).scene())
    assert "α = 0.07" not in said and "■ gdanim, α = 0.07" in said


@pytest.mark.parametrize("size", ["1280x720", "720x1280"])
def test_a_long_table_counts_the_rest_and_cuts_long_names(size):
    runs = gdanim.race(
        X, Y, run=[{"lr": 0.01 * n, "label": f"{'long name ' * 9}{n}"} for n in range(1, 31)], steps=9
    )
    scene = gdanim.animate(runs, size=size, frames=9).scene()
    *rows, (more,) = table_in(scene, 9)
    assert more == f"and {30 - len(rows)} more" and any(re.search("….* 30$", cell) for cell in rows[0])
    assert_every_frame_is_legible(scene, 0.034)


def test_a_bad_start_does_not_turn_a_real_cost_into_zero():
    random = np.random.default_rng(0)
    x = random.uniform(1e7, 1.4e10, 50)
    unscaled, scaled = runs = gdanim.race(
        x, x * 1e-9 + random.normal(size=50), scale=["none", "xy"], steps=400
    )
    assert unscaled.cost[0] > 1e15 * unscaled.cost[-1] and scaled.converged
    first, second = table_in(gdanim.animate(runs).scene(), 400)
    assert "unscaled" in second[1] and float(second[-1]) == pytest.approx(unscaled.cost[-1], rel=0.02)
    assert float(first[-1]) < float(second[-1])


def test_rates_on_either_side_of_the_limit_read_differently():
    runs = gdanim.race(X, Y, run=["lr=1.9995", "lr=2.004", "optimizer=adam"], steps=9)
    assert {"1.9995", "2.004"} <= set(said_in(gdanim.animate(runs).scene()))


def test_of_runs_that_fall_away_the_first_to_go_is_ahead():
    runs = gdanim.race(landscape="saddle", lr=[0.05, 0.3, 0.1])
    rows = table_in(gdanim.animate(runs).scene(), 10_000)
    assert [row[1][2:] for row in rows] == ["α = 0.3", "α = 0.1", "α = 0.05"] and rows[0][-1] == "falls away"


def test_of_level_runs_one_that_only_gave_up_sooner_is_not_ahead():
    early, converged = runs = gdanim.race(X, Y, run=["tol=1e-6 label=early", "label=converged"])
    assert early.steps < converged.steps and not early.converged and converged.converged
    first, second = table_in(gdanim.animate(runs).scene(), converged.steps)
    assert first[-1] == second[-1] and "converged" in first[1]


def test_held_out_rows_have_a_column_of_their_own_and_no_run_is_called_first():
    runs = gdanim.race(X, Y, degree=[1, 9], validation=0.5, steps=300)
    rows = table_in(gdanim.animate(runs, frames=6).scene(), 300)
    assert [row[0][2:] for row in rows] == ["degree 9", "degree 1"]
    for row, run in zip(rows, reversed(runs), strict=True):
        errors = (run.predict(X) - Y) / np.delete(Y, run.held_out).std(ddof=1)
        expected = [np.mean(each**2) / 2 for each in (np.delete(errors, run.held_out), errors[run.held_out])]
        assert [numbers_in(cell)[0] for cell in row[-2:]] == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("known", [0, 1, 3])
def test_a_validation_cost_keeps_its_digits_and_is_blank_once_it_is_not_a_number(tmp_path, known):
    logs = {"lost": "0.9 " * known + "nan " * (6 - known), "small": "0.9 0.5 0.1 0 0.002 0.0012"}
    for name, held in logs.items():
        rows = [f"{epoch},{9 - epoch},{value}" for epoch, value in enumerate(held.split())]
        (tmp_path / f"{name}.csv").write_text("\n".join(["epoch,loss,val_loss", *rows]))
    runs = gdanim.replay(tmp_path / "lost.csv") + gdanim.replay(tmp_path / "small.csv")
    scene = gdanim.animate(runs, frames=6).scene()
    lost, small = table_in(scene, scene.moments[-1])
    assert len(lost) == len(small) - 1 and small[-1] == "0.0012"


@pytest.mark.parametrize(("epochs", "is_shown"), [((12, 13, 14), False), ((5, 11, 17), True), ((12,), True)])
def test_the_last_validation_cost_stays_until_the_next_is_overdue(tmp_path, epochs, is_shown):
    rows = [f"{epoch},{30 - epoch},{0.5 if epoch in epochs else ''}" for epoch in range(20)]
    (tmp_path / "log.csv").write_text("\n".join(["epoch,loss,val_loss", *rows]))
    scene = gdanim.animate(gdanim.replay(tmp_path / "log.csv") + gdanim.replay(tmp_path / "log.csv")).scene()
    assert table_in(scene, scene.moments[-1])[0][-1].startswith("0.5") == is_shown


def test_the_validation_column_stays_where_there_is_little_room():
    runs = gdanim.race(data="boston", degree=[1, 5, 12], validation=0.8)
    assert "validation" in said_in(gdanim.animate(runs, frames=6, text_scale=1.6, language="fr").scene(), 9)
