import re
from string import Formatter

import numpy as np
import pytest
from export.decoding import video_facts
from story.explained_cases import (
    MAKERS,
    Case,
    animation_of,
    classes,
    far_from_zero,
    numbers,
    quadrants,
    random_case,
    table,
    trained,
    unbuilt,
    with_outlier,
)
from story.explained_claims import CHECKS, verdict_on
from story.explained_moment import Moment
from support import run_cli

import gdanim
from gdanim.scene.layout.maths import in_plain_text
from gdanim.words.languages import LANGUAGES, picture_entries
from gdanim.words.markup import CLOSE, OPEN

RUNS = 2 * len(MAKERS)


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replays")
    return [random_case(seed, folder) for seed in range(RUNS)]


def captions_of(case, **picture):
    return [cue.say for cue in unbuilt(case, **picture).script.cues]


def verdicts_on(case, change=str):
    scene = unbuilt(case)
    cast = scene._cast()
    names = [short or label for label, (_, short) in zip(cast.labels, cast.aliases, strict=True)]
    for beat in scene.beats():
        yield beat.say, *verdict_on(change(beat.say), Moment(case, cast.panels, names, beat.at))


def test_every_claim_about_200_random_runs_is_true_and_every_kind_is_made(cases):
    assert len(cases) >= 200
    verdicts = [(seed, *verdict) for seed, case in enumerate(cases) for verdict in verdicts_on(case)]
    assert [(seed, caption) for seed, caption, _, is_true in verdicts if not is_true] == []
    assert CHECKS.keys() - {pattern for _, _, pattern, _ in verdicts} == set()
    said = "\n".join(caption for _, caption, _, _ in verdicts)
    for key, entry in picture_entries("en").items():
        if key.startswith("explain."):
            assert re.search(".*".join(re.escape(part[0]) for part in Formatter().parse(entry)), said), key


def test_the_checker_refuses_a_wrong_number_and_an_unknown_sentence(cases):
    def with_another_digit(caption):
        return re.sub(r"[1-8](?=[\d.,]*\.$)", lambda digit: str(int(digit[0]) + 1), caption, count=1)

    verdicts = list(verdicts_on(cases[0], with_another_digit))
    changed = [is_true for caption, _, is_true in verdicts if with_another_digit(caption) != caption]
    assert len(changed) >= 3 and not any(changed)
    with pytest.raises(AssertionError, match="not recognised"):
        list(verdicts_on(cases[0], lambda caption: "It is all for the best."))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_clip_lasts_20_to_40_seconds_and_leaves_time_to_read(cases, language):
    for seed, case in enumerate(cases[: len(MAKERS)]):
        scene = unbuilt(case, language=language)
        assert 20 <= scene.timeline.seconds <= 40, seed
        assert 3 <= len(scene.beats()) <= 10, seed
        assert all(len(beat.say) / (beat.end - beat.start) < 18 for beat in scene.beats()), seed


@pytest.mark.filterwarnings("ignore::gdanim.errors.GdanimWarning")
@pytest.mark.parametrize("seed", range(0, RUNS, 7))
def test_what_is_pointed_at_is_in_sight_and_a_caption_takes_one_line(cases, seed):
    scene = animation_of(cases[seed], language=list(LANGUAGES)[seed % len(LANGUAGES)]).scene()
    assert len(scene._band._readouts) == 1
    for stop in scene.timeline.stops:
        frame = scene.timeline[stop.held]
        assert set(scene._placed) - frame.hidden
        if frame.pointer:
            assert frame.pointer.target not in frame.hidden
            scene.update(frame)
            assert sum(mark.get_visible() for mark in scene.figure.artists[-2:]) == 1, (
                frame.caption
            )  # arrow, ring
    assert not set(scene._placed) & scene.timeline[-1].hidden


def test_things_appear_one_at_a_time_and_the_errors_leave_for_the_motion(cases):
    scene = unbuilt(cases[0])
    parts = ("points", "line", "errors", "cost", "optimum")
    seen = ["".join(part[0] for part in parts if part not in cue.hidden) for cue in scene.script.cues]
    assert seen == ["p", "ple", "plec", "plc", "plc", "plco", "plco", "pleco"]
    kept = unbuilt(cases[0], residuals=True).script.cues
    assert not any("errors" in cue.hidden for cue in kept[1:])


@pytest.mark.parametrize("features", [1, 3])
def test_squares_are_explained_and_take_the_place_of_the_bars(features):
    case = trained(*numbers(np.random.default_rng(0), features))
    script = unbuilt(case, squares=True).script
    assert [cue.say.count("square") for cue in script.cues[:3]] == [0, 1, 1]
    assert ["squares" in cue.hidden for cue in script.cues[:3]] == [True, False, False]
    assert "residuals" not in script.extras
    assert "residuals" in unbuilt(case, squares=True, residuals=True).script.extras


def test_a_failed_fit_gets_its_cause_and_no_slope():
    random = np.random.default_rng(0)
    for make, cause in (
        (far_from_zero(steps=2000), "Unscaled features"),
        (table(lr=0.001, steps=50), "small rate"),
    ):
        said = " ".join(captions_of(make(random)))
        assert cause in said and "per unit" not in said


def test_a_swarm_counts_only_the_runs_that_have_converged():
    starts = [[3, 2], [3.584428, -1.848127], [-2.805118, 3.131312], [0, 0], [-1, -1], [1, -1]]
    runs = gdanim.race(landscape="himmelblau", start=starts, lr=0.01, steps=6)
    assert captions_of(Case(runs))[-3:-1] == [
        "Runs that have fully converged by the end: 3 of 6.",
        "3 runs end in 3 different minima.",
    ]


def test_the_costs_in_captions_are_those_in_the_frame(cases):
    scene = animation_of(cases[9]).scene()
    quoted = 0
    for stop in scene.timeline.stops:
        scene.update(frame := scene.timeline[stop.held])
        written = [in_plain_text(readout.get_text()) for readout in scene.readouts if readout.get_visible()]
        for cost in re.findall(r"(?:J =|to) (\d+\.\d+)", frame.caption):
            quoted += 1
            assert f"J = {cost}" in written
    assert quoted == 3


def test_a_replay_that_begins_after_step_0_does_not_open_on_a_blank_frame(cases):
    case = next(case for case in cases if case.runs[0].iterations[0])
    assert unbuilt(case).timeline[0].hidden.isdisjoint({"fit", "points"})


def test_a_columns_name_stays_text():
    name = rf"{{cost}} \(x\) {OPEN}\frac{CLOSE} $5"
    case = trained(*numbers(np.random.default_rng(0)), names=[name], target="a<b")
    captions = captions_of(case)
    assert r"{cost} \(x\) \frac $5" in captions[0] and not re.search(f"[{OPEN}{CLOSE}]", "".join(captions))


def test_captions_take_the_courses_symbols_words_and_axis_labels():
    case = trained(*numbers(np.random.default_rng(0)), lr=3, steps=9)
    said = " ".join(captions_of(case, symbols="J=L alpha=η", words="cost=loss", xlabel="area"))
    assert "The loss says how wrong it is: L = " in said and "η = 3 " in said and "“area”" in said
    assert not re.search("J|α|cost", said)


def test_a_classifier_with_one_row_wrong_is_not_called_perfect():
    x = np.repeat([-2, -1, 1, 2], 1000)
    y = (x > 0) ^ (np.arange(4000) == 3)
    run = gdanim.fit(x, y.astype(int), steps=5, init="zeros")
    assert captions_of(Case([run]))[-1] == "It puts 3,999 of 4,000 rows in the right class: 99.9%."


def test_one_flag_makes_a_finished_video(tmp_path):
    x, y = numbers(np.random.default_rng(1))
    rows = (f"{area:.3f},{price:.3f}" for area, price in zip(x[:, 0], y, strict=True))
    (tmp_path / "mine.csv").write_text("\n".join(["area,price", *rows]))
    video = tmp_path / "mine.mp4"
    run_cli("render", tmp_path / "mine.csv", "--y", "price", "--explain", "--size", "480x270", "-o", video)
    assert 20 <= video_facts(video)["seconds"] <= 40


def test_a_cost_that_falls_too_little_to_see_is_not_said_to_keep_falling():
    spread, noise = np.random.default_rng(0).normal(size=(2, 200))
    run = gdanim.fit(100 + spread, 2 + spread + noise, scale="none", steps=100)
    assert run.cost[1] - run.cost[-1] < 0.001 * run.cost[1]
    said = [beat.say for beat in gdanim.animate(run, explain=True).scene().beats()]
    assert not any("keeps falling" in each for each in said)


def test_the_network_waits_for_the_beat_that_explains_it():
    cues = unbuilt(quadrants(hidden=[4], steps=5)(np.random.default_rng(0))).script.cues
    assert ["network" in cue.hidden for cue in cues[:4]] == [True, True, False, False]
    assert cues[2].say.startswith("Edges are weights") and "cost" in cues[2].hidden


def test_the_rows_said_to_be_within_the_margin_are_those_with_rings():
    case = classes(2, cost="hinge", l2=0.1)(np.random.default_rng(0))
    scene = animation_of(case).scene()
    scene.update(case.runs[0].steps)
    ((_, rings),) = scene.panels[0].margin_rings
    assert any(beat.say.endswith(f"boundary: {len(rings.get_xdata())} of them.") for beat in scene.beats())


@pytest.mark.parametrize(
    ("one", "other", "are_ranked"),
    [
        ({"cost": "huber:0.5"}, {"cost": "huber:0.5", "lr": 0.001}, True),
        ({"cost": "huber:0.5"}, {"cost": "huber:2"}, False),
        ({"cost": "mae"}, {"cost": "mae", "scale": "x"}, False),
        ({"cost": "mse"}, {"cost": "mse", "scale": "x", "lr": 0.001}, True),
    ],
)
def test_runs_are_ranked_only_by_one_loss_in_one_unit(one, other, are_ranked):
    case = with_outlier(steps=30)(np.random.default_rng(0))
    runs = [gdanim.fit(case.columns["a"], case.y, steps=30, **options) for options in (one, other)]
    said = " ".join(captions_of(Case(runs)))
    assert ("lowest cost" in said, "none is the winner" in said) == (are_ranked, not are_ranked)


def test_a_log_of_epochs_is_not_said_to_take_steps_or_to_outrun_a_run_of_steps(tmp_path):
    costs = 1 + 0.3 ** np.arange(12)
    (tmp_path / "log.csv").write_text("epoch,loss\n" + "".join(f"{k},{c}\n" for k, c in enumerate(costs)))
    (log,) = gdanim.replay(tmp_path / "log.csv")
    assert not re.search("step|guess|height", " ".join(captions_of(Case([log]))))
    recorder = gdanim.Recorder()
    for cost in 1 + 0.8 ** np.arange(60):
        recorder.record(cost=cost)
    assert "arrived" not in " ".join(captions_of(Case([log, recorder.history()])))


@pytest.mark.parametrize("field", ["slope", "intercept"])
@pytest.mark.parametrize("options", [{"hidden": [2]}, {}])
def test_a_network_or_softmax_has_no_field_for_one_coefficient(field, options):
    run = gdanim.fit("petal_width", "species", data="iris", steps=2, **options)
    with pytest.raises(gdanim.errors.InputError, match=f"no value for {{{field}}}. Only a line"):
        gdanim.animate(run, caption={0: f"{{{field}}}"}).scene()


def test_a_log_whose_validation_comes_first_still_opens_on_its_training_cost(tmp_path):
    rows = "step,train_loss,val_loss\n5,,0.9\n9,0.8,\n19,0.6,\n25,,0.7\n29,0.5,\n"
    (tmp_path / "log.csv").write_text(rows)
    scene = unbuilt(Case(gdanim.replay(tmp_path / "log.csv")))
    beats = scene.beats()
    assert "cost" not in scene.timeline[0].hidden
    assert [(beat.at, "held-out" in beat.say) for beat in beats[1:3]] == [(9, False), (9, True)]
