"""The settings of an Axes that a frame or a user's code may change, read and written as a dict."""

from collections.abc import Callable, Mapping
from typing import Any

from matplotlib.axes import Axes

AxesState = dict[str, Any]
_Setting = tuple[Callable[[Axes], Any], Callable[[Axes, Any], object]]  # how to read it, and to write it


def _of_axes(name: str, **keywords: Any) -> _Setting:
    return (
        lambda axes: getattr(axes, f"get_{name}")(**keywords),
        lambda axes, value: getattr(axes, f"set_{name}")(value, **keywords),
    )


def _of_axis(axis: str, name: str) -> _Setting:
    return (
        lambda axes: getattr(getattr(axes, axis), f"get_{name}")(),
        lambda axes, value: getattr(getattr(axes, axis), f"set_{name}")(value),
    )


# In the order of writing: a scale replaces the ticks, and limits turn autoscaling off.
_SETTINGS = {
    **{name: _of_axes(name) for name in ("xscale", "yscale", "xlim", "ylim", "aspect")},
    **{name: _of_axes(name) for name in ("autoscalex_on", "autoscaley_on")},
    **{f"{place} title": _of_axes("title", loc=place) for place in ("left", "center", "right")},
    **{
        f"{axis} {name}": _of_axis(axis, name)
        for axis in ("xaxis", "yaxis")
        for name in ("label_text", "major_locator", "major_formatter")
    },
}


def read_state(axes: Axes) -> AxesState:
    return {name: read(axes) for name, (read, _) in _SETTINGS.items()}


def write_state(axes: Axes, state: Mapping[str, Any]) -> None:
    for name, (read, write) in _SETTINGS.items():
        if name in state and read(axes) != state[name]:
            write(axes, state[name])
