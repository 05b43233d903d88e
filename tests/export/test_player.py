"""What a player's page holds. test_browser.py tries it in use."""

import base64
import html
import io
import json
import re
from pathlib import Path

import pytest
from export.decoding import pixels_of
from fontTools.ttLib import TTFont
from hypothesis import given, settings
from hypothesis import strategies as st

import gdanim
from gdanim.export import budget, player
from gdanim.export.clip import Clip
from gdanim.export.player.stops import stops_of

TINY = {"size": (320, 180), "frames": 10}


def stops_in(animation, **options):
    page = animation.save("a.html", **options)[0].path.read_text()
    return json.loads(re.search('json">(.*?)</script>', page)[1])["stops"]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.integers(2, 200), st.sampled_from(["motion", "even", "log"]), st.floats(0, 1))
def test_every_iteration_has_one_stop_and_a_frame_of_its_own(steps, frames, thin, share):
    run = gdanim.fit(data="line", steps=steps, lr=0.01)
    animation = gdanim.animate(run, frames=frames, thin=thin, caption={int(share * steps): "Here."})
    scene = animation.scene()
    stops = stops_of(Clip(scene, animation.settings, scene.timeline.landing_on_steps()))
    assert [stop.shown.iteration for stop in stops] == list(range(steps + 1))
    assert len({stop.tick for stop in stops}) == steps + 1
    assert [stop.start for stop in stops] == sorted(stop.start for stop in stops)


def test_a_long_run_keeps_its_round_iterations_and_each_runs_last():
    runs = [gdanim.fit(data="line", steps=steps, lr=0.001) for steps in (30_000, 1_234)]
    held = {stop["iteration"] for stop in stops_in(gdanim.animate(runs, **TINY))}
    assert held >= {*range(0, 30_001, 500), *range(21), 1_234} and len(held) < 100
    assert f"holds {len(held) - 1} of the 30,000" in Path("a.html").read_text()


def test_every_and_a_size_limit_still_thin_it():
    run = gdanim.fit(data="line", steps=100, lr=0.02)
    assert len(stops_in(gdanim.animate(run, size=(320, 180), every=25))) == 5
    assert "holds 4 of the 100" in Path("a.html").read_text()
    assert len(stops_in(gdanim.animate(run, **TINY))) == 101 and "holds" not in Path("a.html").read_text()


def test_a_run_that_a_beat_hides_keeps_its_numbers_hidden():
    runs = gdanim.race(data="line", lr=[0.1, 0.5], steps=4)
    stops = stops_in(gdanim.animate(runs, **TINY), beat={"at": 2, "show": "run 2"})
    assert [stop["runs"][1] is None for stop in stops] == [True, True, False, False, False]


def test_runs_in_other_units_each_say_so():
    runs = gdanim.race([1, 2, 4], [2, 3, 7], scale=["xy", "none"], lr=0.05, steps=2)
    first, second = gdanim.animate(runs).scene().run_numbers()
    assert first.units == ["standardised", "units of y²"] and second.units[0] == "in the data's units"
    intercept, slope = runs[1].intercept, runs[1].coefficients[0]
    assert second.values_at(2)[0] == f"({intercept:.4g}, {slope:.4g})"


def test_the_validation_cost_is_given_too():
    run = gdanim.fit(data="line", steps=2, validation=0.3)
    (numbers,) = gdanim.animate(run).scene().run_numbers()
    assert numbers.names[-1] == "validation"
    assert float(numbers.values_at(1)[-1]) == pytest.approx(run.validation_cost[1], rel=1e-3)
    assert [numbers.state_at(step) for step in (1, 2, 3)] == ["", "ended at step 2", "ended at step 2"]


def test_the_same_animation_gives_the_same_page(small):
    assert len({small.save(name)[0].path.read_bytes() for name in ("a.html", "b.html")}) == 1


@pytest.mark.parametrize(("sweep", "width"), [((), 1920), ("lr=0.1,0.5", 1600)])
def test_a_page_has_a_size_of_its_own(sweep, width):
    animation = gdanim.animate(gdanim.race(data="line", steps=1, sweep=sweep), frames=2)
    page, still = animation.save("a.html", "a.png")
    assert f'<video width="{width}"' in page.path.read_text() and pixels_of(still.path).shape[1] == 1280
    assert '<video width="320"' in animation.save("a.html", size="320x180")[0].path.read_text()


def test_a_chinese_page_brings_the_font_for_its_captions():
    gdanim.animate(gdanim.fit(data="line", steps=1), language="zh", caption={0: "下降"}, **TINY).save(
        "a.html"
    )
    fonts = re.findall(r"font/woff;base64,(.*?)\)", Path("a.html").read_text())
    assert any(ord("降") in TTFont(io.BytesIO(base64.b64decode(font))).getBestCmap() for font in fonts)


@pytest.mark.parametrize("caption", [(), {3: "Here."}])
def test_a_page_that_gave_up_frames_still_shows_each_iteration_exactly(monkeypatch, caption):
    def with_fewer_frames(rungs, first_bytes, limit, trial):
        trial(rung := next(rung for rung in rungs if rung.frames < 45))
        return rung

    def page_for(clip, *files, real=player.page_for):
        clips.append(clip)
        return real(clip, *files)

    clips = []
    monkeypatch.setattr(budget, "search", with_fewer_frames)
    monkeypatch.setattr(player, "page_for", page_for)
    run = gdanim.fit(data="line", steps=12, lr=0.05)
    stops = stops_in(gdanim.animate(run, size=(320, 180), frames=100, caption=caption), max_size="70KB")
    assert len(clips[-1].timeline) < 50
    pictures = list(clips[-1].timeline.steady())
    assert [pictures[stop["frame"]].iteration for stop in stops] == [stop["iteration"] for stop in stops]


def test_a_label_with_a_byte_that_is_not_utf8_gives_a_page():
    gdanim.animate(gdanim.fit(data="line", steps=1, label="caf\udce9"), **TINY).save("a.html")
    assert "caf" in Path("a.html").read_text()


def test_a_pasted_player_gives_markdown_and_site_generators_nothing_to_act_on():
    text = "a\n\n# b {{ site.key }} {% raw %}"
    run = gdanim.fit(data="line", steps=1, label="{{ c }}")
    stops = stops_in(gdanim.animate(run, title=text, caption={0: r"\({{x}}\) {% d %}"}, **TINY))
    page = Path("a.html").read_text()
    assert not re.search(r"\n\s*\n|{[{%#]", page)
    assert html.unescape(re.search("<title>(.*?)<", page)[1]) == text and "{% d %}" in stops[0]["say"]
