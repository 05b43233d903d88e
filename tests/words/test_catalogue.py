import re
from pathlib import Path
from typing import get_args

import gdanim
from gdanim.descent.verdict import Cause
from gdanim.words.catalogue import WORDS, Words, catalogue, in_turn, message
from gdanim.words.labels import labels
from gdanim.words.notation import Notation

SOURCE = "".join(path.read_text(encoding="utf-8") for path in Path(gdanim.__file__).parent.rglob("*.py"))


def test_every_key_in_the_code_is_in_the_catalogue():
    named = re.findall(r'(?:message|say)\(\s*"([\w.]+)"', SOURCE)
    assert len(named) > 40 and set(named) <= catalogue().keys()
    assert {f"trouble.{cause}" for cause in get_args(Cause)} <= catalogue().keys()


def test_every_entry_of_the_catalogue_is_used():
    families = re.findall(r'f"([\w.]+\.)\{', SOURCE)  # as in f"status.{status}"
    families += [f"{table}." for table in re.findall(r'(?:named\("|:@)(\w+)', SOURCE + str(catalogue()))]
    assert [
        key for key in catalogue() if f'"{key}"' not in SOURCE and not key.startswith(tuple(families))
    ] == []


def test_fields_are_formatted_and_a_users_braces_stay_text():
    heading = message("report.heading", target="{J}", features=["{0}", "b"], rows=1234)
    assert WORDS.say(heading) == "{J} from {0}, b, 1,234 rows"
    assert WORDS.say(in_turn(message("label.steps", steps=1), None, heading)).startswith("1 step {J} from")


def test_another_notation_changes_labels_outcomes_and_notes():
    words = Words(Notation(theta="w", alpha="η", J="L"))
    runs = gdanim.race([1, 2], [300, 500], scale="none", lr=[0.1, 0.8], steps=5)
    assert labels(runs, words) == ["η = 0.1", "η = 0.8"]
    assert words.say(runs[1].remarks[0]) == "Diverged: η = 0.8 is above this data's limit of 0.584."
    assert ", L " in words.say(runs[0].outcome) and words.say(runs[0].direction) == "∇L"
    assert runs[0].problem.parameter_names(words.notation) == ["w₀", "w₁"]
