"""Showing a function's keywords to `help` and to notebooks, which do not read type hints as editors do."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, get_args

from gdanim.settings import OPTIONS

Function = TypeVar("Function", bound=Callable[..., Any])


def spelled_out(function: Function) -> Function:
    """A decorator. In the signature, `**options: Unpack[SomeOptions]` becomes each of those keywords."""
    signature = inspect.signature(function)
    *own, options = signature.parameters.values()
    (keywords,) = get_args(options.annotation)
    defaults = {name: option.default for name, option in OPTIONS.items()}
    named = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=defaults.get(name), annotation=kind)
        for name, kind in keywords.__annotations__.items()
    ]
    function.__signature__ = signature.replace(parameters=[*own, *named])  # type: ignore[attr-defined]
    return function
