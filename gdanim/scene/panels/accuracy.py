"""The live accuracy of the classifiers in a panel, as entries for the strip above it."""

from collections.abc import Sequence
from functools import partial

from gdanim.scene.panels.answers import Answers
from gdanim.scene.panels.builtin import MOST_NAMED
from gdanim.scene.panels.strip import Entry
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.stage import Stage
from gdanim.scene.theme import MARKERS
from gdanim.story.cast import LINE


def accuracy_entries(stage: Stage, styled_runs: Sequence[StyledRun], held_out: bool) -> list[Entry]:
    """Alone, "accuracy 95.3%". In a race, that word and then each run's marker and number."""
    name, is_race = stage.words.say("mark.held_out" if held_out else "accuracy.name"), len(styled_runs) > 1

    def text(before: str, answers: Answers, moment: float) -> str:
        return f"{before} {answers.accuracy_in_words(stage.words, moment)}"

    entries = []
    for each in styled_runs[:MOST_NAMED]:
        if not held_out or len(each.run.held_out):
            answers, before = Answers(each.run, held_out=held_out), MARKERS[each.marker] if is_race else name
            entries.append(Entry(partial(text, before, answers), each.colour, each.parts))
    heading = Entry(name, stage.theme.muted, [LINE], is_key=True)
    return [heading, *entries] if entries and is_race else entries
