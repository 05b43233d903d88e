"""A caption's fields, and how long it takes to read."""

import re
import unicodedata

import numpy as np

from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.story.cast import Cast
from gdanim.words.markup import FRACTION_AND_TOP, WITH_ARGUMENT, number_in_maths
from gdanim.words.numbers import significant

# Subtitles for adults go up to about 17 characters a second, and here there is a picture to look at too.
CHARACTERS_PER_SECOND = 17.0
IDEOGRAPH = 2.5  # characters that one takes as long as
TIME_TO_LOOK, SHORTEST_CAPTION = 0.8, 2.0  # seconds
FIELDS = (
    "step",
    "steps",
    "cost",
    "first_cost",
    "last_cost",
    "lowest_cost",
    "lr",
    "slope",
    "intercept",
    "rows",
    "label",
)
_WHY_NONE = {
    "slope": " Only a line, or a two-class model with one term, has one slope.",
    "intercept": " Only a line, a polynomial or a two-class linear model has one intercept.",
    "lowest_cost": " The lowest that its cost can be is not known.",
}
_FIELD = re.compile(rf"\{{({'|'.join(FIELDS)})\}}")
# In maths, the braces of J_{step}, \text{cost} and \frac{cost}{rows} are LaTeX's own.
_OTHER_COMMANDS = r"\\(overline|bar|hat|bold|math)"
_TAKES_ARGUMENT = re.compile(f"([_^]|({WITH_ARGUMENT}|{_OTHER_COMMANDS})[a-z]*|{FRACTION_AND_TOP})$")


def reading_time(caption: str) -> float:
    shown = re.sub(r"\\[A-Za-z]+", "x", caption)  # a command in maths is about one symbol
    length = sum(IDEOGRAPH if unicodedata.east_asian_width(each) == "W" else 1 for each in shown)
    return max(SHORTEST_CAPTION, TIME_TO_LOOK + length / CHARACTERS_PER_SECOND)


def filled(text: str, cast: Cast, place: int, step: int, is_maths: bool = False) -> str:
    """With the numbers of one run at one step, as the picture gives them. Any other braces stay."""

    def replacement(field: re.Match[str]) -> str:
        if is_maths and _TAKES_ARGUMENT.search(text, 0, field.start()):
            return field[0]
        value = _value(field[1], cast, place, step)
        return number_in_maths(value) if is_maths else value

    return _FIELD.sub(replacement, text)


def _value(name: str, cast: Cast, place: int, step: int) -> str:
    if name == "label":
        return cast.labels[place]
    run, cost = cast.runs[place], cast.costs[cast.runs[place]]
    counts = {"step": step, "steps": run.steps, "rows": len(run.dataset.y) if run.dataset else None}
    costs = {"cost": cost.at(step), "first_cost": cost.first, "last_cost": cost.at(run.steps)}
    if name in counts:
        text = None if counts[name] is None else f"{counts[name]:,}"
    elif name.endswith("cost"):
        value = cost.lowest if name == "lowest_cost" else costs[name]
        text = None if value is None or np.isnan(value) else cost.text_of(value)
    elif name == "lr":
        text = None if run.lr is None else f"{_rate_at(run, step):.4g}"
    else:
        text = _coefficient(run, name, step)
    if text is None:
        raise InputError(f"this run has no value for {{{name}}}.{_WHY_NONE.get(name, '')}")
    return cast.words.number(text)


def _rate_at(run: Record, step: int) -> float:
    assert run.lr is not None
    return float(run.lengths[min(step, run.steps - 1)]) if run.lengths is not None and run.steps else run.lr


def _coefficient(run: Record, name: str, step: int) -> str | None:
    """In the data's units. Only a model with one term has a slope."""
    if run.table is None or not run.table.has_coefficients:
        return None
    intercept, *slopes = run.table.coefficients.of(run.theta_at(step)).tolist()
    if name == "intercept":
        return significant(intercept, 3)
    return significant(slopes[0], 3) if len(slopes) == 1 else None
