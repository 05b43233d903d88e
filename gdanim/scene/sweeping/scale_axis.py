"""A swept setting as an axis, on which each value has an equal share."""

from gdanim.scene.layout.ticks import Axis, ticks_for
from gdanim.sweeps.scale import Scale
from gdanim.sweeps.wording import setting_name, value_in_words
from gdanim.words.catalogue import Words

MOST_TICKS = 6
FEW_VALUES = 8  # up to this many, each is a tick


def ticks_of(scale: Scale, words: Words, most: int = MOST_TICKS) -> tuple[tuple[float, str], ...]:
    """Round numbers, at their places among the values."""
    values = scale.values
    if scale.spacing == "listed" or len(values) <= FEW_VALUES:
        return tuple((place, words.say(value_in_words(value))) for place, value in enumerate(values))
    is_whole = isinstance(values[0], int)
    axis = Axis(
        values[0], values[-1], kind="log" if scale.spacing == "log" else "count" if is_whole else "number"
    )
    return tuple(
        (scale.place_of(value), text) for value, text in ticks_for(axis, most, words) if scale.covers(value)
    )


def axis_of(scale: Scale, words: Words, margin: float = 0.5) -> Axis:
    """`margin` is in values, at each end."""
    name = label = words.say(setting_name(scale.name))
    if scale.spacing == "log":
        label = words.remarked(name, words.say("axis.log_scale"))
        name = words.say("axis.logged", name=name)
    return Axis(-margin, len(scale.values) - 1 + margin, label, named=ticks_of(scale, words), shorter=(name,))
