"""The picture of a sweep: the usual scene, playing through its reel."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.scene.layout.box import Box
from gdanim.scene.layout.grid import within_margins
from gdanim.scene.layout.header import SETTINGS_SIZE
from gdanim.scene.layout.maths import in_plain_text, typed
from gdanim.scene.run_styles import style_runs
from gdanim.scene.scene import SaidBeat, Scene
from gdanim.scene.stage import Stage
from gdanim.scene.sweeping import dial
from gdanim.scene.sweeping.assignments import assign_sweep
from gdanim.story.costs import shown_costs
from gdanim.story.script import script_for
from gdanim.story.sweeping import index_at, on_the_reel, timeline_of
from gdanim.story.timeline import Timeline
from gdanim.sweeps.outcomes import final_cost
from gdanim.sweeps.reel import reel_of
from gdanim.sweeps.sweep import as_sweep
from gdanim.sweeps.wording import ending_of, setting_name, settings_at, value_in_words
from gdanim.words.catalogue import in_symbols, message


class Slider(NamedTuple):
    name: str
    label: str
    texts: list[str]  # each value, as the picture writes it


class SweepScene(Scene):
    """Its runs are a `Sweep`."""

    @property
    def sweep(self) -> "SweepScene":
        return self

    def _read(self, runs: Sequence[Record]) -> None:
        if (sweep := as_sweep(runs)) is None:
            raise InputError("The scene of a sweep can show only another sweep, whole and unchanged.")
        self._runs = sweep
        self._reel = reel = reel_of(sweep, self._settings.outcome)
        settings, words = on_the_reel(self._settings, reel, self.words), self.words
        self._styled_runs = style_runs([reel], self.theme, words)
        self._assignments = assign_sweep(reel, self._styled_runs[0], settings)
        self._costs = shown_costs(runs, settings.log_cost) | shown_costs([reel], log_cost=True)
        self.script = script_for(replace(self._cast(), settings=settings), typed)
        self.timeline = timeline_of(reel, settings, self.script)
        self._describe()
        ends = [settings_at(reel.sweep, index) for index in (0, len(runs) - 1)]
        self.alt_text = words.say(
            "sweep.alt", title=self.title.rstrip("."), count=len(runs), first=ends[0], last=ends[1]
        )

    def _draw_header(self, stage: Stage) -> Box:
        sweep, say = self._reel.sweep, self.words.say

        def values_at(moment: float) -> str:
            return say(settings_at(sweep, int(moment)))

        def ending_at(moment: float) -> str:
            return say(ending_of(sweep[int(moment)], self._reel.outcomes.kind))

        def both_at(moment: float) -> str:
            return say("heading.with_remark", label=values_at(moment), remark=ending_at(moment))

        if len(sweep.scales) > 1:  # their scales are the sides of the map
            has_room = stage.sized(both_at, SETTINGS_SIZE).width < within_margins(stage.page).width
            stage.counter = both_at if has_room else values_at
            return super()._draw_header(stage)
        stage.counter = ending_at
        box = super()._draw_header(stage)
        with stage.collecting() as artists:
            strip = dial.Dial(stage, box, sweep.scales[0], values_at, self._styled_runs[0].colour)
        strip.add_knob()
        self._dial_box = strip.box
        self._word_regions.append(
            self._region_of(stage.page._replace(top=box.top, bottom=box.top - dial.HEIGHT), artists)
        )
        return box.below(dial.HEIGHT)

    def beats(self, timeline: Timeline | None = None) -> list[SaidBeat]:
        """Each is at a value of the first setting."""
        return [beat._replace(at=self.value_at(int(beat.at))) for beat in super().beats(timeline)]

    def value_at(self, index: int) -> float:
        """Of the first setting, in one run."""
        sweep = self._reel.sweep
        return sweep.values_at(index)[sweep.scales[0].name]

    def moment_at(self, at: float) -> int:
        return index_at(self._reel, at)

    # For a page with sliders.

    @property
    def every_run(self) -> Timeline:
        """A frame for each, with the words of any beat that stops there."""
        frames = (self.timeline.frame_at(index) for index in range(len(self._runs)))
        return Timeline((replace(each, duration=0.0, beat=None) for each in frames), self.timeline.fps)

    @property
    def sliders(self) -> list[Slider]:
        say = self.words.say
        return [
            Slider(
                scale.name,
                say(setting_name(scale.name)),
                [say(value_in_words(each)) for each in scale.values],
            )
            for scale in self._reel.sweep.scales
        ]

    def numbers(self, index: int) -> list[str]:
        sweep, say = self._reel.sweep, self.words.say
        run = sweep[index]
        key = "sweep.outcome.unpenalised" if sweep.changes_penalty else "sweep.outcome.cost"
        costs = {key: final_cost(run, sweep)}
        if run.validation_cost is not None:
            costs["sweep.outcome.validation"] = run.validation_cost[-1]
        units = self._costs[run].remark
        ending = ending_of(run, self._reel.outcomes.kind)
        lines = [say("heading.with_remark", label=settings_at(sweep, index), remark=ending)]
        for name, cost in costs.items():
            named = message("axis.remarked", name=message(name), remarks=units) if units else message(name)
            lines.append(say(in_symbols("{named} = {cost:4digits}", named=named, cost=cost)))
        return [in_plain_text(line) for line in lines]

    @property
    def map_box(self) -> tuple[float, float, float, float] | None:
        """The left, top, right and bottom of the map's cells, as shares of the picture."""
        placed = self._placed.get("sweep")
        if placed is None or placed.chart is None or len(self._reel.sweep.scales) < 2:
            return None
        return self._as_shares(placed.chart.box)

    @property
    def dial_box(self) -> tuple[float, float, float, float] | None:
        """The same for the scale that the picture of a single sweep has."""
        return self._as_shares(self._dial_box) if len(self._reel.sweep.scales) == 1 else None

    def _as_shares(self, box: Box) -> tuple[float, float, float, float]:
        page = self._stage.page
        return (
            box.left / page.width,
            1 - box.top / page.height,
            box.right / page.width,
            1 - box.bottom / page.height,
        )
