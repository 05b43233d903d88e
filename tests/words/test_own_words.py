import pytest

from gdanim import InputError
from gdanim.words.catalogue import Phrase, Words, message
from gdanim.words.own_words import parse_words


def words_with(own, language="en"):
    return Words(language=language, own=parse_words(own))


def test_a_plain_word_is_replaced_wherever_it_is_gdanims():
    words = words_with("step = epoch, batch=lot, ITERATION=round")
    assert [words.say("label.steps", steps=count) for count in (1, 2)] == ["1 epoch", "2 epochs"]
    assert words.say("setting.full_batch") == "full lot" and words.say("player.counter") == "Round"
    assert words.say("schedule.step") == "stepwise"
    assert words.say("label.beside_others", label="my step") == "gdanim, my step"
    assert (words.text(Phrase("Steps, step")), words.text("Steps, step")) == ("Epochs, epoch", "Steps, step")


def test_replacements_do_not_chain_and_the_longest_wins():
    words = words_with({"step": "batch", "batch": "step", "full batch": "all rows"})
    assert words.say("label.steps", steps=2) == "2 batches"
    assert [words.say(f"setting.{key}", rows=2) for key in ("batch", "full_batch")] == [
        "step of 2",
        "all rows",
    ]


def test_a_key_replaces_a_whole_entry_and_may_keep_its_fields():
    words = words_with({"label": {"steps": "{steps} updates of {theta}"}}, "de")
    assert words.say("label.steps", steps=1200) == "1\u202f200 updates of θ"


@pytest.mark.parametrize(
    "text", ["{steps.real}", "{steps[0]}", "{0}", "{}", "{steps:>99}", "{", "a/b}", r"\1"]
)
@pytest.mark.parametrize("entry", ["label.steps", "step", "your loop"])
def test_all_other_braces_are_text(entry, text):
    said = message("label.own_loop" if entry == "your loop" else "label.steps", steps=1)
    assert words_with({entry: text}).say(said).endswith(text)


def test_a_word_applies_only_where_it_is_said():
    own = {"cost": "loss", "step": "update", "步": "轮"}
    said = [words_with(own, code).say("axis.cost") for code in ("en", "fr")]
    assert said == ["loss J", "coût J"]
    counts = [words_with(own, code).say("label.steps", steps=3) for code in ("en", "de", "zh")]
    assert counts == ["3 updates", "3 Schritte", "3 轮"]


def test_a_languages_table_is_for_it_alone_and_wins():
    own = {
        "de": {"Kosten": "Verlust", "axis": {"step": "Runde"}},
        "axis.step": "t",
        "en": {"minimum": "foot"},
    }
    keys = ("axis.cost", "axis.step", "mark.minimum")
    assert [words_with(own, "de").say(key) for key in keys] == ["Verlust J", "Runde", "Minimum"]
    assert [words_with(own, "en").say(key) for key in keys] == ["cost J", "t", "foot"]
    with pytest.raises(InputError, match=r"\[words.fr\].* never say 'Kosten'"):
        words_with({"fr": {"Kosten": "perte"}})


def test_a_pair_that_is_backwards_is_turned_round():
    with pytest.raises(InputError, match="did you mean cost=loss"):
        words_with("loss=cost")


@pytest.mark.parametrize(
    ("entry", "hint"), [("label.step", "label.steps"), ("ful batch", "full batch"), ("kost", "cost")]
)
def test_an_unknown_entry_gets_a_suggestion(entry, hint):
    with pytest.raises(InputError, match=f"Did you mean '{hint}'"):
        words_with({entry: "x"})
