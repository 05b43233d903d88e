"""The API's typed keywords. tools/make_keywords.py writes this file from settings.py."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, TypedDict

from numpy.typing import ArrayLike

from gdanim.descent.optimizers.from_function import Rule
from gdanim.descent.optimizers.optimizer import Optimizer
from gdanim.files import PathLike
from gdanim.models.losses.loss import Loss
from gdanim.models.model import Model
from gdanim.scene.panels.base import Panel


class FitOptions(TypedDict, total=False):
    skip_rows: int | None
    sheet: str | int | None
    delimiter: str | None
    decimal: Literal[".", ","] | None
    encoding: str | None
    day_first: bool | None
    month_first: bool | None
    missing: float | Sequence[float] | Literal["none"] | None
    model: str | type[Model] | None
    positive: str | float | None
    degree: int | None
    cross_terms: bool | None
    no_cross_terms: bool | None
    hidden: str | int | Sequence[int] | None
    activation: Literal["tanh", "relu", "sigmoid"] | None
    basis: Literal["orthogonal", "powers"] | None
    scale: Literal["xy", "x", "none"] | None
    cost: str | Loss | None
    l1: float | None
    l2: float | None
    intercept: bool | None
    no_intercept: bool | None
    validation: float | None
    lr: float | None
    optimizer: str | Rule | Optimizer | type[Optimizer] | None
    init: str | ArrayLike | None
    start: str | ArrayLike | None
    steps: int | None
    epochs: int | None
    tol: float | None
    batch_size: int | None
    schedule: str | Callable[[int], float] | None
    line_search: str | None
    noise: float | None
    seed: int | None
    label: str | None
    momentum: float | None
    beta1: float | None
    beta2: float | None
    eps: float | None
    weight_decay: float | None


class LandscapeOptions(TypedDict, total=False):
    lr: float | None
    optimizer: str | Rule | Optimizer | type[Optimizer] | None
    init: str | ArrayLike | None
    steps: int | None
    epochs: int | None
    tol: float | None
    schedule: str | Callable[[int], float] | None
    line_search: str | None
    noise: float | None
    seed: int | None
    label: str | None
    momentum: float | None
    beta1: float | None
    beta2: float | None
    eps: float | None
    weight_decay: float | None


class RaceOptions(TypedDict, total=False):
    skip_rows: int | None
    sheet: str | int | None
    delimiter: str | None
    decimal: Literal[".", ","] | None
    encoding: str | None
    day_first: bool | None
    month_first: bool | None
    missing: float | Sequence[float] | Literal["none"] | None
    model: str | type[Model] | Sequence[str | type[Model]] | None
    positive: str | float | None
    degree: int | Sequence[int] | None
    cross_terms: bool | Sequence[bool] | None
    no_cross_terms: bool | Sequence[bool] | None
    hidden: str | int | Sequence[int] | Sequence[str | int | Sequence[int]] | None
    activation: Literal["tanh", "relu", "sigmoid"] | Sequence[Literal["tanh", "relu", "sigmoid"]] | None
    basis: Literal["orthogonal", "powers"] | Sequence[Literal["orthogonal", "powers"]] | None
    scale: Literal["xy", "x", "none"] | Sequence[Literal["xy", "x", "none"]] | None
    cost: str | Loss | Sequence[str | Loss] | None
    l1: float | Sequence[float] | None
    l2: float | Sequence[float] | None
    intercept: bool | Sequence[bool] | None
    no_intercept: bool | Sequence[bool] | None
    validation: float | Sequence[float] | None
    lr: float | Sequence[float] | None
    optimizer: (
        str | Rule | Optimizer | type[Optimizer] | Sequence[str | Rule | Optimizer | type[Optimizer]] | None
    )
    init: str | ArrayLike | Sequence[str | ArrayLike] | None
    start: str | ArrayLike | Sequence[str | ArrayLike] | None
    steps: int | Sequence[int] | None
    epochs: int | Sequence[int] | None
    tol: float | Sequence[float] | None
    batch_size: int | Sequence[int] | None
    schedule: str | Callable[[int], float] | Sequence[str | Callable[[int], float]] | None
    line_search: str | Sequence[str] | None
    noise: float | Sequence[float] | None
    seed: int | Sequence[int] | None
    label: str | Sequence[str] | None
    momentum: float | Sequence[float] | None
    beta1: float | Sequence[float] | None
    beta2: float | Sequence[float] | None
    eps: float | Sequence[float] | None
    weight_decay: float | Sequence[float] | None


class ReplayOptions(TypedDict, total=False):
    skip_rows: int | None
    sheet: str | int | None
    delimiter: str | None
    decimal: Literal[".", ","] | None
    encoding: str | None
    day_first: bool | None
    month_first: bool | None
    missing: float | Sequence[float] | Literal["none"] | None
    model: str | type[Model] | None
    positive: str | float | None
    degree: int | None
    cross_terms: bool | None
    no_cross_terms: bool | None
    hidden: str | int | Sequence[int] | None
    activation: Literal["tanh", "relu", "sigmoid"] | None
    basis: Literal["orthogonal", "powers"] | None
    scale: Literal["xy", "x", "none"] | None
    cost: str | Loss | None
    l1: float | None
    l2: float | None
    intercept: bool | None
    no_intercept: bool | None
    validation: float | None
    label: str | None


class ExploreOptions(TypedDict, total=False):
    skip_rows: int | None
    sheet: str | int | None
    delimiter: str | None
    decimal: Literal[".", ","] | None
    encoding: str | None
    day_first: bool | None
    month_first: bool | None
    missing: float | Sequence[float] | Literal["none"] | None
    positive: str | float | None
    theme: Literal["light", "dark", "print"] | None
    font: str | None
    title: str | None


class PictureOptions(TypedDict, total=False):
    panels: str | Sequence[str | Panel | type[Panel]] | None
    split: str | Sequence[str | Panel | type[Panel]] | None
    size: str | Sequence[int] | None
    fps: float | None
    duration: float | None
    frames: int | None
    hold: float | None
    thin: Literal["motion", "even", "log"] | None
    every: int | None
    residuals: bool | None
    no_residuals: bool | None
    squares: bool | None
    no_squares: bool | None
    anatomy: bool | None
    no_anatomy: bool | None
    trail: bool | None
    no_trail: bool | None
    optimum: bool | None
    no_optimum: bool | None
    log_cost: bool | None
    no_log_cost: bool | None
    outcome: Literal["cost", "validation", "steps"] | None
    smooth: int | None
    title: str | None
    subtitle: str | None
    xlabel: str | None
    ylabel: str | None
    xlim: str | Sequence[float] | None
    ylim: str | Sequence[float] | None
    cost_lim: str | Sequence[float] | None
    view: str | Sequence[float] | None
    style: PathLike | None
    symbols: str | Mapping[str, str] | None
    language: str | None
    words: str | Mapping[str, str] | None
    theme: Literal["light", "dark", "print"] | None
    accent: str | None
    colours: str | Sequence[str] | None
    colors: str | Sequence[str] | None
    logo: PathLike | None
    font: str | None
    text_scale: float | None
    caption: str | Sequence[str] | Mapping[float | str, str] | Mapping[int, str] | Mapping[float, str] | None
    beat: str | Mapping[str, object] | Sequence[str | Mapping[str, object]] | None
    explain: bool | None
    no_explain: bool | None
    beats: bool | None
    no_beats: bool | None
    camera: Literal["fixed", "follow", "orbit"] | None
    preset: Literal["slides", "blog", "github", "devto", "medium", "x", "beamer"] | None
    max_size: str | int | None
    once: bool | None
    loop: bool | None
    at: float | Sequence[float] | None
