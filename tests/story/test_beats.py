"""Beats as they are written, their words, and their places in the timeline."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import numbers_in, refusal

import gdanim
from gdanim.beats import as_table, parse_beats, parse_captions

TWO_POINTS = {"x": [1, 2], "y": [300, 500], "scale": "none", "init": "zeros"}
RUN = gdanim.fit(**TWO_POINTS, lr=0.1, steps=20)
RACE = gdanim.race(**TWO_POINTS, run=["lr=0.1", "optimizer=adam lr=9"], steps=20)


def scene_of(runs=RUN, **options):
    return gdanim.animate(runs, **options).scene()


def said(caption, runs=RUN, **options):
    return scene_of(runs, caption=caption, **options).beats()[0].say


def test_a_caption_is_the_same_however_it_is_given():
    forms = ["8: Hello: you", ["8:Hello: you"], {8: "Hello: you"}, {"8": "Hello: you"}]
    (only,) = {parse_captions(form) for form in forms}
    assert only == parse_beats('at = 8, say = "Hello: you"') == parse_beats({"at": 8, "say": "Hello: you"})


def test_a_beat_survives_being_written_out():
    table = {"at": "end", "say": "a", "pause": 2.0, "show": ["line"], "point": [1.0, 2.0], "zoom": 4.0}
    assert as_table(parse_beats(table)[0]) == table


def test_fields_are_filled_from_the_run_at_that_step():
    fields = "{step} {steps} {cost} {first_cost} {lowest_cost} {lr} {slope} {intercept} {rows}"
    assert said({1: fields}) == "1 20 36731 85000 0 0.1 65 40 2"
    assert said({1: "{lr} {slope}"}, language="de") == "0,1 65"


def test_in_maths_the_braces_of_an_argument_are_no_field():
    scene = scene_of(caption={1: r"\(J_{step} \text{cost} \frac{cost}{rows} J_{{step}} \approx{cost}\)"})
    assert scene.script.cues[0].say[1:-1] == r"J_{step} \text{cost} \frac{cost}{rows} J_{{1}} \approx{36731}"


@pytest.mark.parametrize("text", ["{} {0} {other} {cost.real} {cost:.2f} { cost }", "{step.__class__} }{"])
def test_other_braces_stay_text(text):
    assert said({0: text}) == text


def test_in_a_race_the_fields_are_of_the_run_that_is_named_or_pointed_at():
    beats = [
        {"at": 1, "say": "{lr}"} | more for more in ({}, {"run": "Adam"}, {"point": "adam"}, {"run": "run 2"})
    ]
    assert [beat.say for beat in scene_of(RACE, beat=beats).beats()] == ["0.1", "9", "9", "9"]


def test_a_beat_lasts_as_long_as_its_words_take_or_as_asked():
    beats = [{"at": 1, "say": "Short."}, {"at": 2, "say": "word " * 30}, {"at": 3, "say": "Hi", "pause": 7.2}]
    short, long, asked = (beat.end - beat.start for beat in scene_of(beat=beats).beats())
    assert 1.5 <= short <= 2.5 and 30 / 250 * 60 < long < 30 / 150 * 60  # words a minute
    assert asked == pytest.approx(7.2)


@settings(max_examples=15, deadline=None)
@given(st.lists(st.integers(0, 20), min_size=1, max_size=5), st.sampled_from([7, 25, 29.97]))
def test_the_motion_stops_on_each_beat_exactly_and_never_goes_back(steps, fps):
    scene = scene_of(caption=[f"{step}: at {{step}}" for step in steps], fps=fps, frames=12, size="320x180")
    assert [(beat.at, beat.say) for beat in scene.beats()] == [(step, f"at {step}") for step in sorted(steps)]
    assert (np.diff(scene.moments) >= 0).all() and scene.moments[[0, -1]].tolist() == [0, 20]
    for frame in scene.timeline:
        (during,) = [each for each in scene.beats() if each.start <= frame.time + 1e-9 < each.end] or [None]
        assert frame.caption == (during.say if during else "")
        assert during is None or frame.iteration == during.at


def test_a_silent_pause_is_one_frame():
    plain, paused = scene_of().timeline, scene_of(beat={"at": 7, "pause": 30}).timeline
    assert len(paused) <= len(plain) + 1 and paused.seconds == pytest.approx(plain.seconds + 30, abs=0.2)


def test_an_opening_beat_shows_only_its_parts_and_the_rest_comes_when_named_or_with_the_motion():
    beats = [
        {"at": 0, "show": "points"},
        {"at": 0, "show": "line"},
        {"at": 5, "show": "optimum", "hide": "points"},
    ]
    timeline = scene_of(beat=beats).timeline
    first, second, third = (timeline[stop.held].hidden for stop in timeline.stops)
    assert {"line", "optimum", "cost"} <= first and "points" not in first and second == first - {"line"}
    assert timeline.frame_at(2).hidden == {"optimum"}
    assert third == timeline[-1].hidden == {"points"}


def test_no_beats_leaves_them_out_and_keeps_a_caption():
    scene = scene_of(beat={"at": 1, "say": "a"}, caption="2: b", no_beats=True)
    assert [beat.say for beat in scene.beats()] == ["b"]


@pytest.mark.parametrize(
    ("beat", "message"),
    [
        ({"at": 1, "point": [1e6, -1e9]}, "is outside every panel"),
        ({"at": 1, "point": "optimum", "hide": "optimum"}, "what it points at is hidden"),
        ({"at": 1, "point": "cost", "hide": "cost"}, "what it points at is hidden"),
        (r'at = 1, say = "\(x\)"', "needs single quotes"),
        ({"at": 1, "point": "run 1", "hide": "line"}, 'Add "line" to show'),
        ({"at": 21}, "the run ends at step 20"),
        ({"at": -1}, "at least 0"),
        ({"say": "when?"}, "needs an iteration"),
        ({"at": 1, "sya": "a"}, "Did you mean 'say'"),
        ({"at": 1, "show": ["pionts"]}, "no part named 'pionts'. Did you mean 'points'"),
        ({"at": 1, "hide": "contour"}, "no part named 'contour'"),
        ({"at": 1, "point": "validation"}, "no panel has a 'validation' to point at"),
        ({"at": 1, "point": [1, 2, 3]}, r"or \[x, y\]"),
        ({"at": 1, "point": "line", "panel": "line"}, "panel must be one of fit, cost"),
        ({"at": 1, "say": r"\(\nonsense\)"}, "cannot be typeset"),
        ({"at": 1, "say": "a", "run": "nobody"}, "no run named"),
        ({"at": 1, "pause": 1e9}, "at most 600"),
        ([{"at": 1}] * 201, "the limit is 200"),
        ([{"at": 1, "pause": 600}] * 200, "the limit is 100,000"),
    ],
)
def test_a_beat_that_cannot_be_is_refused_and_nothing_is_written(beat, message, tmp_path):
    with pytest.raises(gdanim.InputError, match=message):
        gdanim.animate(RUN, beat=beat).save(tmp_path / "a.gif")
    assert not list(tmp_path.iterdir())


def test_a_field_or_a_part_that_a_landscape_lacks_is_refused():
    run = gdanim.landscape("bowl", steps=5)
    for beat, message in (
        ({"say": "{slope}"}, "no value for {slope}"),
        ({"hide": "points"}, "shows 'points'"),
    ):
        with pytest.raises(gdanim.InputError, match=message):
            scene_of(run, beat={"at": 1} | beat)


def test_the_command_line_says_how_a_caption_is_written(tmp_path):
    assert '"8: text"' in refusal("render", "--caption", "no step", "-o", tmp_path / "a.gif")


def test_a_list_under_beats_is_told_where_it_belongs():
    with pytest.raises(gdanim.InputError, match="go in beat, without the s"):
        scene_of(beats=[{"at": 1}])


def test_a_scene_keeps_its_runs_when_a_beat_rules_out_the_new_ones():
    scene = scene_of(caption="15: {cost}")
    before = numbers_in(scene, 15), scene.beats()
    with pytest.raises(gdanim.InputError, match="ends at step 5"):
        scene.set_runs([gdanim.fit(**TWO_POINTS, lr=0.01, steps=5)])
    scene.update(15)
    assert (numbers_in(scene, 15), scene.beats()) == before


def test_in_maths_a_field_may_follow_a_finished_argument():
    assert said({1: r"\(\text{cost: }{cost}\)"}).endswith("36731")


def test_what_a_beat_points_at_is_in_sight_while_it_lasts():
    beats = [{"at": 2, "point": "optimum"}, {"at": "end", "show": "optimum"}]
    timeline = scene_of(beat=beats).timeline
    assert ["optimum" in timeline.frame_at(step).hidden for step in (1, 2, 5)] == [True, False, True]


def test_start_is_the_first_iteration_of_a_replay_that_begins_later(tmp_path):
    (tmp_path / "late.csv").write_text("iteration,theta_0,theta_1\n5,0,100\n6,50,150\n7,80,180\n")
    run = gdanim.replay(tmp_path / "late.csv", [1, 2], [300, 500])
    scene = scene_of(run, beat={"at": "start", "show": "points"})
    assert scene.beats()[0].at == 5
    assert scene.timeline[0].hidden == scene.timeline.frame_at(5).hidden >= {"line"}
