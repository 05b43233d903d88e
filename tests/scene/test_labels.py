"""Labels lie beside what they name, keep off the data, and seldom jump."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scene.looking import assert_every_frame_is_legible, said_in, words_in
from support import class_data, regression_data

import gdanim
from gdanim.scene.labels.ink import Ink
from gdanim.scene.labels.planning import cheapest_way
from gdanim.scene.layout.box import Box


def box_of(scene, start):
    return next((box for text, box in words_in(scene) if text.get_text().startswith(start)), None)


def distance(box, point):
    return np.hypot(*np.maximum(np.maximum(box.min - point, point - box.max), 0))


@given(arrays(float, (5, 3), elements=st.floats(0, 9)), st.floats(0, 5))
def test_the_way_through_the_frames_is_the_cheapest_of_all(prices, jump):
    def total(way):
        return prices[range(5), way].sum() + jump * np.count_nonzero(np.diff(way))

    assert total(cheapest_way(prices, jump)) == pytest.approx(min(map(total, product(range(3), repeat=5))))


def test_ink_counts_what_a_box_covers_from_the_period_in_which_it_is_drawn():
    ink = Ink(Box(100, 100, 400, 400))
    ink.add_points(np.array([[110.0, 110], [200, 200], [900, 200]]), 1.0)
    ink.add_line(np.array([[100.0, 301], [400, 301]]), 0.5, np.array([3, 3]))
    low, high = np.array([[105, 105], [150, 150], [130, 280]]), np.array([[300, 250], [160, 160], [160, 320]])
    assert ink.prices(low, high, np.zeros(3, int)).tolist() == [2, 0, 0]
    assert ink.prices(low, high, np.full(3, 3)).tolist() == [2, 0, 5]


def test_the_cost_follows_its_dot_in_every_frame_and_hardly_jumps():
    run = gdanim.fit(data="penguins")
    scene = gdanim.animate(run).scene()
    offsets = []
    for frame in scene.timeline:
        scene.update(frame)
        dot = scene.figure.axes[1].transData.transform((frame.iteration, run.cost_at(frame.iteration)))
        box = box_of(scene, "J = ")
        assert 5 < distance(box, dot) < 50
        offsets.append(box.min - dot)
    assert np.count_nonzero(np.abs(np.diff(offsets, axis=0)).max(axis=1) > 30) <= 2


@pytest.mark.parametrize("seed", range(12))
def test_the_equation_covers_no_point_and_stays_put(seed):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, 150)
    y = random.choice([-1, 0, 1]) * x + random.uniform(0, 10, 150)  # a band that may fill every corner
    scene = gdanim.animate(gdanim.fit(x, y, degree=1 + seed % 2), frames=8).scene()
    points = scene.figure.axes[0].transData.transform(np.column_stack([x, y]))
    corners = set()
    for frame in scene.timeline:
        scene.update(frame)
        box = box_of(scene, "ŷ = ")
        assert box.count_contains(points) == 0
        corners.add((round(box.x0), round(box.y1)))
    assert len(corners) == 1


def test_each_run_of_a_race_is_named_at_its_own_dot():
    runs = gdanim.race(landscape="beale", optimizer=["gd", "momentum", "adam"], steps=100)
    scene = gdanim.animate(runs).scene()
    named = 0
    for frame in scene.timeline:
        scene.update(frame)
        for run, name in zip(runs, ("plain", "momentum", "Adam"), strict=True):
            if box := box_of(scene, name):
                named += 1
                assert (
                    distance(box, scene.figure.axes[0].transData.transform(run.theta_at(frame.iteration)))
                    < 25
                )
    assert named > 0.8 * 3 * len(scene.timeline)


def test_a_class_is_named_nearer_its_own_points_than_the_others():
    x, _ = class_data()
    y = (x[:, 0] > np.median(x[:, 0])).astype(int)  # classes that mix would be named in a key
    scene = gdanim.animate(gdanim.fit(x, np.array(["cats", "dogs"])[y])).scene()
    points = scene.figure.axes[0].transData.transform(x)
    for code, name in enumerate(("cats", "dogs")):
        distances = np.array([distance(box_of(scene, name), point) for point in points])
        assert distances[y == code].min() < min(30, distances[y != code].min())


def test_many_parameters_get_a_few_names_and_no_legend():
    scene = gdanim.animate(
        gdanim.fit(*regression_data(rows=99, features=32), steps=40), panels="params"
    ).scene()
    assert "the 7 of 33 that move most" in said_in(scene, 40)
    assert_every_frame_is_legible(scene, 0.034)


@pytest.mark.covering
@pytest.mark.parametrize("size", ["1280x720", "720x720", "720x1280"])
@pytest.mark.parametrize("panels", ["fit,cost", "fit,params,cost", "contour"])
def test_the_cost_is_printed_in_every_frame(panels, size):
    scene = gdanim.animate(gdanim.fit(*regression_data(features=3)), panels=panels, size=size).scene()
    for frame in scene.timeline:
        scene.update(frame)
        assert any(readout.get_text().startswith("J = ") for readout in scene.readouts)


def test_runs_that_start_together_are_not_named_until_they_part():
    runs = gdanim.race(landscape="beale", optimizer=["gd", "adagrad", "adam"], steps=100)
    said = said_in(gdanim.animate(runs).scene(), 0)
    assert "start" in said and not {"plain", "Adagrad", "Adam"} & set(said)
