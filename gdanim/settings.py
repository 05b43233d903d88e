"""Every option, with its default and limits. The CLI, the Python API and recipes all read these."""

import math
import numbers
import operator
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, TypeVar

from gdanim.beats import LONGEST_PAUSE, MAX_BEATS, Beat, parse_beats, parse_captions
from gdanim.errors import InputError, did_you_mean
from gdanim.files import printable_repr
from gdanim.parsers import (
    MAX_TEXT,
    Parser,
    angles,
    interval,
    is_list,
    items,
    moment,
    number,
    one_of,
    point,
    switch,
    text,
    to_float,
    whole,
)
from gdanim.registries import LOSSES, MODELS, OPTIMIZERS, PANELS, PRESETS
from gdanim.words.catalogue import Words
from gdanim.words.languages import LANGUAGES, language_code
from gdanim.words.notation import Notation
from gdanim.words.own_words import LONGEST_ENTRY, MOST_ENTRIES, parse_words
from gdanim.words.symbols import LONGEST_SYMBOL, parse_symbols, symbols_over

MAX_STEPS = 10_000_000
MAX_RECORD = 100_000_000  # steps × parameters
MAX_DESIGN = 500_000_000  # rows × parameters
MAX_FRAMES = 100_000
MIN_SIDE, MAX_SIDE, MAX_PIXELS = 100, 8192, 7680 * 4320
MAX_DEGREE = 300
MAX_FEATURES = 2_000  # powers included
MAX_CLASSES = 20
MAX_LAYERS, MAX_UNITS = 6, 64  # hidden layers, and the units in each
MAX_WEIGHTS = 10_000  # of a network, with its biases
MAX_RUNS = 100
MAX_SWEPT = 1_000  # runs
MAX_STILLS = 1_000

TYPED_TEXTS = ("title", "subtitle", "xlabel", "ylabel")
FONT_SUFFIXES = (".ttf", ".otf", ".ttc")


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def piece_of(registry: Iterable[str], method: str) -> Parser:
    """A registered name, or the user's own piece, which is known by a method that it must have."""

    def parse(value: Any) -> Any:
        return value if hasattr(value, method) else one_of(*registry)(value)

    return parse


def _path(value: Any) -> str:
    if not isinstance(value, str | os.PathLike) or "\0" in str(value):
        raise ValueError(f"takes the name of a file, not {value!r:.60}")
    return os.fsdecode(value)


def _label(value: Any) -> str:
    if is_list(value):
        raise ValueError("takes one label. To set several classes against the rest, give them one name")
    return text(value)


def _optimizer(value: Any) -> Any:
    if callable(value):
        return value
    if str(value).strip().lower().replace("-", "") in ("sgd", "stochastic", "minibatch"):
        raise ValueError(
            f"has no {value!r}: any optimizer is stochastic with --batch-size 1 (or 32, for mini-batches). "
            "PyTorch's SGD is --optimizer gd, or momentum"
        )
    return piece_of(OPTIMIZERS, "step")(value)


def _start(value: Any) -> str | tuple[float, ...]:
    if isinstance(value, str) and value.strip()[:1].isalpha():
        return str(one_of("zeros", "random")(value))
    return point(value)


def _cost(value: Any) -> Any:
    """A loss, or its name. Huber's may be followed by its DELTA."""
    if not isinstance(value, str):
        return piece_of(LOSSES, "slopes")(value)
    name, *rest = re.split("[:=]", value, maxsplit=1)
    name = one_of(*LOSSES)(name)
    if not rest:
        return name
    if name != "huber":
        raise ValueError(f"{name} takes no number; only huber:DELTA does")
    if not 1e-100 < (delta := to_float(rest[0])) < 1e100:
        raise ValueError(f"huber needs a DELTA above 0, such as huber:1.35, not {rest[0]}")
    return f"huber:{delta:.15g}"


def _hidden(value: Any) -> tuple[int, ...]:
    layers = items(value)
    if [str(units).lower() for units in layers] in ([], ["0"], ["none"]):
        return ()
    if len(layers) > MAX_LAYERS:
        raise ValueError(f"takes at most {MAX_LAYERS} layers, not {len(layers):,}")
    try:
        return tuple(whole(1, MAX_UNITS)(units) for units in layers)
    except ValueError:
        raise ValueError(
            f"takes each layer's units, from 1 to {MAX_UNITS}, such as 8,8; not {value!r:.60}"
        ) from None


def _line_search(value: Any) -> str:
    """The descent reads any numbers after the name."""
    name, colon, numbers = text(value).partition(":")
    return str(one_of("exact", "backtracking", "none")(name) + colon + numbers.strip())


def _colours(value: Any) -> tuple[str, ...]:
    """The scene checks that each is a colour."""
    colours = tuple(text(item).strip() for item in items(value))
    if not 1 <= len(colours) <= MAX_RUNS:
        raise ValueError(f'takes from 1 to {MAX_RUNS} colours, such as "navy,#e69f00", not {len(colours):,}')
    return colours


_PANEL_TYPES = "str | Sequence[str | Panel | type[Panel]]"


def _panel(value: Any) -> Any:
    """A name, or a user's own panel, which the scene checks."""
    if isinstance(value, type) or hasattr(value, "build"):
        return value
    if callable(value):
        raise ValueError("takes names and subclasses of gdanim.Panel; pass a function as draw=")
    return one_of(*PANELS)(value)


def _panels(value: Any) -> tuple[Any, ...]:
    panels = tuple(_panel(item) for item in items(value))
    if not panels:
        raise ValueError(f"needs at least one of {', '.join(PANELS)}")
    return panels


def _split(value: Any) -> tuple[Any, ...]:
    return () if items(value) in ([], ["none"]) else _panels(value)


def _size(value: Any) -> tuple[int, int]:
    sides = items(re.sub("[xX×]", ",", value) if isinstance(value, str) else value)
    if len(sides) != 2:
        raise ValueError(f"takes WIDTHxHEIGHT in pixels, such as 1280x720, not {value!r}")
    width, height = (whole(MIN_SIDE, MAX_SIDE)(side) for side in sides)
    if width * height > MAX_PIXELS:
        raise ValueError(f"must be at most {MAX_PIXELS:,} pixels (7680x4320), not {width}x{height}")
    if not 0.4 <= width / height <= 8:
        raise ValueError(f"must be between 2:5 and 8:1 in shape, not {width}x{height}")
    return width, height


def _byte_count(value: Any) -> int:
    match = re.fullmatch(r"(.+?)\s*(?:([kmg])(i?))?b?", str(value).strip().lower())
    if not match or not match[1][-1].isdigit():
        raise ValueError(f"takes a size such as 500KB or 2MB, not {value!r}")
    unit = (1024 if match[3] else 1000) ** " kmg".index(match[2] or " ")
    return math.ceil(number(above=True, high=10**12)(match[1]) * unit)


def _schedule(value: Any) -> str | Callable[[int], float]:
    return value if callable(value) else text(value).strip().lower()


def _missing_codes(value: Any) -> tuple[float, ...]:
    codes = list(value) if is_list(value) else [value]
    if [str(code).strip().lower() for code in codes] == ["none"]:
        return ()
    return tuple(dict.fromkeys(to_float(code) for code in codes))


def _keeps_beats(value: Any) -> bool:
    if is_list(value) or isinstance(value, Mapping):
        raise ValueError("is only true or false. The beats themselves go in beat, without the s")
    return switch(value)


def _iterations(value: Any) -> tuple[float, ...]:
    iterations = tuple(dict.fromkeys(map(moment, value if is_list(value) else [value])))
    if not 1 <= len(iterations) <= MAX_STILLS:
        raise ValueError(f"takes from 1 to {MAX_STILLS:,} iterations, not {len(iterations):,}")
    return iterations


def option(
    default: Any,
    parse: Parser,
    metavar: str,
    help: str,
    *,
    off: str = "",
    repeats: bool = False,
    accepts: str = "",
    limit: str = "",
) -> Any:
    """A settings field. `off` is the flag that turns a switch off; one that `repeats` takes a list.

    `accepts` is the type that Python may pass, where that is wider than the field's own. `limit` is for the
    docs, which read the bounds of a plain number or text from its parser.
    """
    metadata = {"parse": parse, "metavar": metavar, "help": help, "off": off, "repeats": repeats}
    metadata |= {"accepts": accepts, "limit": limit}
    return field(default=default, metadata=metadata)


@printable_repr
@dataclass(frozen=True)
class ReadSettings:
    """What a file may leave open."""

    skip_rows: int = option(0, whole(0, 10**7), "N", "Skip this many lines at the top of the file.")
    sheet: str | None = option(
        None, text, "NAME", "Read this sheet of a workbook, by name or number.", accepts="str | int"
    )
    delimiter: str | None = option(
        None, text, "CHAR", "What separates the cells: a character, or the word tab or space."
    )
    decimal: str | None = option(
        None, one_of(".", ","), ".|,", "The decimal mark that the file's numbers use."
    )
    encoding: str | None = option(
        None, text, "NAME", "The file's encoding, if it is not UTF-8, UTF-16 or cp1252."
    )
    day_first: bool | None = option(
        None, switch, "", "Whether 03/04/2024 is 3 April or 4 March.", off="month_first"
    )
    missing: tuple[float, ...] | None = option(
        None,
        _missing_codes,
        "CODE",
        "A number that stands for a missing cell, such as -999, or none if there is no such number.",
        repeats=True,
        accepts="float | Sequence[float] | Literal['none']",
    )


@printable_repr
@dataclass(frozen=True)
class ModelSettings:
    """What is minimised."""

    model: str | type | None = option(
        None,
        piece_of(MODELS, "backward"),
        "|".join(MODELS),
        "The kind of model. Default: linear for numbers, logistic for two classes and softmax for more.",
        accepts="str | type[Model]",
    )
    positive: str | None = option(
        None,
        _label,
        "LABEL",
        "The class of y that is coded 1. All others are coded 0.",
        accepts="str | float",
    )
    degree: int = option(1, whole(1, MAX_DEGREE), "N", "Fit a polynomial of this degree in each feature.")
    cross_terms: bool = option(
        False, switch, "", "With --degree, add the products of the features too.", off="no_cross_terms"
    )
    hidden: tuple[int, ...] = option(
        (),
        _hidden,
        "N,N",
        "Train a network with this many units in each hidden layer.",
        limit=f"up to {MAX_LAYERS} layers of 1 to {MAX_UNITS} units",
        accepts="str | int | Sequence[int]",
    )
    activation: str | None = option(
        None,
        one_of("tanh", "relu", "sigmoid"),
        "tanh|relu|sigmoid",
        "The hidden units' function. Default: tanh.",
    )
    basis: str | None = option(
        None,
        one_of("orthogonal", "powers"),
        "orthogonal|powers",
        "The terms of a scaled polynomial. Default: powers with a penalty, and otherwise orthogonal.",
    )
    scale: str = option(
        "xy", one_of("xy", "x", "none"), "xy|x|none", "Standardise x and y, only x, or neither."
    )
    cost: str | object = option(
        "half-mse",
        _cost,
        "NAME",
        "The cost to minimise: half-mse, mse, mae or huber[:DELTA], or hinge for two classes.",
        limit="DELTA between 1e-100 and 1e100",
        accepts="str | Loss",
    )
    l1: float = option(0.0, number(), "A", "Add the lasso penalty A·Σ|θ| to the cost.")
    l2: float = option(0.0, number(), "A", "Add the ridge penalty (A/2)·Σθ² to the cost.")
    intercept: bool = option(True, switch, "", "Fit an intercept.", off="no_intercept")
    validation: float = option(
        0.0,
        number(0, 1, below=True),
        "F",
        "Hold out this share of the rows, and measure the cost on them too.",
    )

    def with_defaults(self) -> "ModelSettings":
        """A penalty shrinks orthogonal terms all alike, which flattens a curve but leaves its wiggles."""
        is_penalised_curve = self.degree > 1 and (self.l1 or self.l2)
        return replace(self, basis=self.basis or ("powers" if is_penalised_curve else "orthogonal"))


@dataclass(frozen=True)
class OptimizerSettings:
    """Each goes to the optimizers that have a field of its name, where its default is too."""

    momentum: float | None = option(
        None,
        number(0, 1, below=True),
        "B",
        "The share of the last step that is kept. Default: 0.9 for momentum and nesterov, and 0 for rmsprop.",
    )
    beta1: float | None = option(
        None, number(0, 1, below=True), "B", "How much of its mean gradient Adam keeps. Default: 0.9."
    )
    beta2: float | None = option(
        None,
        number(0, 1, below=True),
        "B",
        "How much of the mean squared gradient is kept. Default: 0.999 for adam, and 0.99 for rmsprop.",
    )
    eps: float | None = option(
        None,
        number(above=True),
        "E",
        "The ε that keeps an adaptive optimizer from dividing by zero. Default: 1e-8, or 1e-10 for adagrad.",
    )
    weight_decay: float | None = option(
        None, number(), "W", "How strongly AdamW shrinks the weights. Default: 0.01."
    )


@dataclass(frozen=True)
class _RunSettings:
    lr: float | None = option(
        None, number(above=True), "A", "The learning rate. Default: chosen from the cost's curvature."
    )
    optimizer: str | object = option(
        "gd",
        _optimizer,
        "NAME",
        f"The update rule, one of {', '.join(OPTIMIZERS)}.",
        accepts="str | Rule | Optimizer | type[Optimizer]",
    )
    init: str | tuple[float, ...] | None = option(
        None,
        _start,
        "zeros|random|A,B",
        "Where the descent starts, with the intercept first. Default: random on a table.",
        accepts="str | ArrayLike",
    )
    steps: int | None = option(
        None, whole(0, MAX_STEPS), "N", "Take N steps. Default: until the run converges."
    )
    epochs: int | None = option(None, whole(0, MAX_STEPS), "N", "Take N passes over the rows.")
    tol: float | None = option(
        None, number(above=True), "T", "Stop once a step lowers the cost by less than T."
    )
    batch_size: int | None = option(
        None, whole(1, 10**9), "N", "Use N rows for each step. Default: all rows."
    )
    schedule: str | Callable[[int], float] | None = option(
        None,
        _schedule,
        "NAME:ARGS",
        "Lower the rate over time, by step:EVERY,FACTOR, exponential:FACTOR, inverse:STEPS or cosine:STEPS. "
        "For a classifier, rising raises it as the cost flattens, and constant keeps it.",
        accepts="str | Callable[[int], float]",
    )
    line_search: str | None = option(
        None, _line_search, "KIND", "Search for each step's length: exact, backtracking[:C,SHRINK] or none."
    )
    noise: float = option(
        0.0, number(0, 1e100), "S", "Add normal noise of standard deviation S to a landscape's gradient."
    )
    seed: int = option(
        10,
        whole(0, 2**32 - 1),
        "N",
        "The seed for the random start, the shuffles, the noise and the held-out rows.",
    )
    label: str | None = option(None, text, "TEXT", "The run's name in the picture and the report.")


@printable_repr
@dataclass(frozen=True)
class DescentSettings(OptimizerSettings, _RunSettings):
    """How it is minimised. The optimizers' own settings come last in --help."""


@printable_repr
@dataclass(frozen=True)
class PictureSettings:
    """What is drawn, and how it is saved."""

    panels: tuple[Any, ...] | None = option(
        None,
        _panels,
        "A,B",
        f"The plots to draw, from {', '.join(PANELS)}. Default: fit,cost, or those that suit the run.",
        accepts=_PANEL_TYPES,
    )
    split: tuple[Any, ...] | None = option(
        None,
        _split,
        "A,B",
        "Draw these panels once for each run. Default: those that the runs cannot share.",
        accepts=_PANEL_TYPES,
    )
    size: tuple[int, int] = option(
        (1280, 720),
        _size,
        "WxH",
        "The picture's width and height in pixels.",
        limit=f"{MIN_SIDE} to {MAX_SIDE:,} a side, {MAX_PIXELS:,} pixels (8K) in all, shaped 2:5 to 8:1",
        accepts="str | Sequence[int]",
    )
    fps: float = option(25.0, number(0.1, 240), "N", "The number of frames in each second.")
    duration: float = option(
        6.0, number(0, MAX_FRAMES, above=True), "S", "How many seconds the motion lasts."
    )
    frames: int | None = option(
        None, whole(2, MAX_FRAMES), "N", "The number of frames of motion, in place of --duration."
    )
    hold: float = option(1.0, number(0, 600), "S", "How many seconds the clip rests on the result.")
    thin: str = option(
        "motion",
        one_of("motion", "even", "log"),
        "motion|even|log",
        "How the frames are spread over the steps.",
    )
    every: int | None = option(None, whole(1, MAX_STEPS), "N", "Draw one frame for every Nth step.")
    residuals: bool = option(False, switch, "", "Draw each point's error as a bar.", off="no_residuals")
    squares: bool = option(False, switch, "", "Draw each error as a square.", off="no_squares")
    anatomy: bool = option(False, switch, "", "Draw each step as arrows for its parts.", off="no_anatomy")
    trail: bool = option(
        False, switch, "", "Leave earlier fits behind, fading. Default: only in a still.", off="no_trail"
    )
    optimum: bool = option(True, switch, "", "Mark the exact optimum.", off="no_optimum")
    log_cost: bool | None = option(
        None,
        switch,
        "",
        "Give the cost a logarithmic axis. Default: on when the cost spans a wide range.",
        off="no_log_cost",
    )
    outcome: str | None = option(
        None,
        one_of("cost", "validation", "steps"),
        "cost|validation|steps",
        "What a sweep's runs are judged by. Default: whichever suits them.",
    )
    smooth: int | None = option(
        None,
        whole(1, MAX_STEPS),
        "N",
        "Draw the cost's mean over N steps; 1 turns it off. Default: on when a recorded cost is noisy.",
    )
    title: str | None = option(None, text, "TEXT", "The heading. An empty one leaves it out.")
    subtitle: str | None = option(None, text, "TEXT", "A line under the heading.")
    xlabel: str | None = option(None, text, "TEXT", "The label of the fit's x axis.")
    ylabel: str | None = option(None, text, "TEXT", "The label of the fit's y axis.")
    xlim: tuple[float, float] | None = option(
        None,
        interval,
        "LOW,HIGH",
        "The x range of the fit or the landscape.",
        accepts="str | Sequence[float]",
    )
    ylim: tuple[float, float] | None = option(
        None,
        interval,
        "LOW,HIGH",
        "The y range of the fit or the landscape.",
        accepts="str | Sequence[float]",
    )
    cost_lim: tuple[float, float] | None = option(
        None, interval, "LOW,HIGH", "The range of the cost axis.", accepts="str | Sequence[float]"
    )
    view: tuple[float, float] | None = option(
        None,
        angles,
        "ELEV,AZIM",
        "The elevation and azimuth from which a surface is seen, in degrees.",
        limit="ELEV from 0 to 90",
        accepts="str | Sequence[float]",
    )
    style: str | None = option(
        None,
        _path,
        "FILE.toml",
        "Read picture options from this file. Those that you type win.",
        accepts="PathLike",
    )
    symbols: dict[str, str] | None = option(
        None,
        parse_symbols,
        '"A=B C=D"',
        'Your notation, such as "theta0=b theta1=w alpha=eta J=L".',
        limit=f"{LONGEST_SYMBOL} characters in a symbol",
        accepts="str | Mapping[str, str]",
    )
    language: str = option(
        "en", language_code, "|".join(LANGUAGES), "The language of the picture's words and numbers."
    )
    words: dict[str, str] | None = option(
        None,
        parse_words,
        '"A=B, C=D"',
        'Your own words in place of gdanim\'s, such as "cost=loss".',
        limit=f"up to {MOST_ENTRIES} entries of {LONGEST_ENTRY} characters",
        accepts="str | Mapping[str, str]",
    )
    theme: str = option(
        "light",
        one_of("light", "dark", "print"),
        "light|dark|print",
        "The background, and colours that suit it.",
    )
    accent: str | None = option(None, text, "COLOUR", "The first run's colour, as a name or #rrggbb.")
    colours: tuple[str, ...] | None = option(
        None,
        _colours,
        "A,B",
        "The runs' colours, in turn.",
        limit=f"up to {MAX_RUNS} colours",
        accepts="str | Sequence[str]",
    )
    logo: str | None = option(
        None, _path, "FILE", "A PNG or JPEG for the top right corner of each frame.", accepts="PathLike"
    )
    font: str | None = option(None, text, "NAME", "An installed font family, or a .ttf, .otf or .ttc file.")
    text_scale: float = option(1.0, number(1, 2), "F", "Enlarge all text by this factor.")
    caption: tuple[Beat, ...] = option(
        (),
        parse_captions,
        '"K: TEXT"',
        "Pause at iteration K, or at the end, and show this text.",
        limit=f"up to {MAX_BEATS} beats of {MAX_TEXT} characters",
        repeats=True,
        accepts="str | Sequence[str] | Mapping[float | str, str] | Mapping[int, str] | Mapping[float, str]",
    )
    beat: tuple[Beat, ...] = option(
        (),
        parse_beats,
        "TABLE",
        """A pause that says, shows or points, such as 'at = 8, point = "optimum"'.""",
        limit=f"up to {MAX_BEATS} beats of {LONGEST_PAUSE} seconds",
        repeats=True,
        accepts="str | Mapping[str, object] | Sequence[str | Mapping[str, object]]",
    )
    explain: bool = option(
        False, switch, "", "Add captions that are written from the run's own numbers.", off="no_explain"
    )
    beats: bool = option(
        True, _keeps_beats, "", "Keep the captions and pauses of a lesson or a recipe.", off="no_beats"
    )
    camera: str = option(
        "fixed", one_of("fixed", "follow", "orbit"), "fixed|follow|orbit", "How the view moves."
    )
    preset: str | None = option(
        None, one_of(*PRESETS), "PLACE", f"Choose the format and size for one of {', '.join(PRESETS)}."
    )
    max_size: int | None = option(
        None,
        _byte_count,
        "SIZE",
        "Shrink the file to at most this size, such as 500KB or 2MB.",
        accepts="str | int",
    )
    once: bool = option(False, switch, "", "Play once instead of looping.", off="loop")
    at: tuple[float, ...] | None = option(
        None,
        _iterations,
        "K",
        "The iteration, or swept value, that a still shows. Default: the last.",
        limit=f"up to {MAX_STILLS:,} stills",
        repeats=True,
        accepts="float | Sequence[float]",
    )

    @property
    def frame_count(self) -> int:
        """Frames of motion, unless `every` sets them."""
        return self.frames or max(2, round(self.duration * self.fps))

    @property
    def written_beats(self) -> list[Beat]:
        """The user's own, as far as they are wanted."""
        return [*(self.beat if self.beats else ()), *self.caption]

    def check_has_no_sweep(self) -> None:
        """Refuses what only a sweep can take."""
        if self.outcome:
            raise InputError("--outcome would do nothing here: it is for --sweep.")
        moments = [("--at", at) for at in self.at or ()] + [
            ("A beat's iteration", beat.at) for beat in self.written_beats
        ]
        for what, at in moments:
            if isinstance(at, float):
                raise InputError(f"{what} must be a whole number, not {at:g}.")

    @cached_property
    def wording(self) -> Words:
        """The picture's language, symbols and own words."""
        return Words(Notation.from_symbols(self.symbols or {}), self.language, self.words)

    def __post_init__(self) -> None:
        _ = self.wording  # refuses unknown words before any work is done
        object.__setattr__(self, "logo", self.logo or None)  # an empty name turns a style's logo off
        if self.frame_count > MAX_FRAMES:
            raise InputError(
                f"--duration × --fps is {self.frame_count:,} frames; the limit is {MAX_FRAMES:,}."
            )


Settings = TypeVar("Settings", ReadSettings, ModelSettings, DescentSettings, PictureSettings)
GROUPS = (ReadSettings, ModelSettings, DescentSettings, PictureSettings)
OPTIONS = {item.name: item for group in GROUPS for item in fields(group)}
SYNONYMS = {"start": "init", "colors": "colours"}
OPPOSITES = {item.metadata["off"]: name for name, item in OPTIONS.items() if item.metadata["off"]}
# Options that answer the same question: at most one of each set can be given.
RIVALS = (("steps", "epochs"), ("duration", "frames", "every"), ("thin", "every"))


def names_in(*groups: type) -> list[str]:
    return [item.name for group in groups for item in fields(group)]


OPTIMIZER_SETTINGS = names_in(OptimizerSettings)
TABLE_OPTIONS = names_in(ReadSettings, ModelSettings, DescentSettings)
LANDSCAPE_OPTIONS = [name for name in names_in(DescentSettings) if name != "batch_size"]
REPLAY_OPTIONS = [*names_in(ReadSettings, ModelSettings), "label"]
EXPLORE_OPTIONS = [*names_in(ReadSettings), "positive", "theme", "font", "title"]
PICTURE_OPTIONS = names_in(PictureSettings)
# What a run can have of its own, so that a list of values is a race. All runs share one coding of y.
RACE_SHORTHANDS = [name for name in names_in(ModelSettings, DescentSettings) if name != "positive"]


def picture_options_in(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in PICTURE_OPTIONS if name in options}


def setting_in(sweep: str) -> str:
    """The name at the start of a sweep, such as "batch-size=1:64"."""
    return sweep.partition("=")[0].strip().lstrip("-").replace("-", "_").lower()


def main_name(name: str) -> str:
    """The option that a synonym or an opposite, such as `start` or `no_intercept`, belongs to."""
    return SYNONYMS.get(name) or OPPOSITES.get(name) or name


def canonical(options: Mapping[str, Any], allowed: Iterable[str]) -> dict[str, Any]:
    """The options that were given, under their main names. Any other name is an error."""
    allowed = list(allowed)
    result = {}
    for typed, value in options.items():
        name = typed.lstrip("-").replace("-", "_").lower()
        main = main_name(name)
        if main not in allowed:
            if main in OPTIONS:
                raise InputError(f"The option {typed!r} does not apply here.")
            others = [other for other, target in (SYNONYMS | OPPOSITES).items() if target in allowed]
            raise InputError(f"Unknown option {typed!r}.{did_you_mean(name, allowed + others)}")
        if value is not None:
            result[main] = _opposite(main, value) if name in OPPOSITES else value
    return result


def check_distinct(table: Mapping[str, Any], allowed: Collection[str]) -> None:
    """TOML refuses a repeated key, but cannot know that `start` and `init` are one."""
    spelled: dict[str, str] = {}
    for typed, value in table.items():
        (name,) = canonical({typed: value}, allowed)
        if spelled.setdefault(name, typed) != typed:
            raise InputError(f"{spelled[name]} and {typed} are the same option. Keep one.")


def _opposite(name: str, value: Any) -> bool | list[bool]:
    if name in RACE_SHORTHANDS and is_list(value):
        return [not parse_option(name, item) for item in value]
    return not parse_option(name, value)


def parse_option(name: str, value: Any) -> Any:
    try:
        return OPTIONS[name].metadata["parse"](value)
    except ValueError as error:
        message = f"{'--init (or --start)' if name == 'init' else flag_of(name)} {error}"
        raise InputError(message if message.endswith((".", "?")) else message + ".") from None


def build(group: type[Settings], options: Mapping[str, Any]) -> Settings:
    """Validated settings from those of the canonical `options` that belong to `group`."""
    values = {name: parse_option(name, options[name]) for name in names_in(group) if name in options}
    check_rivals(values)
    return group(**values)


def as_list(value: Any) -> list[Any]:
    """For a keyword that takes none, one or several."""
    return list(value) if is_list(value) else [] if value is None else [value]


def check_run_count(count: int) -> None:
    if count > MAX_RUNS:
        raise InputError(f"That is {count:,} runs; the limit is {MAX_RUNS}.")


def check_rivals(names: Collection[str]) -> None:
    for rivals in RIVALS:
        if len(given := [flag_of(name) for name in rivals if name in names]) > 1:
            raise InputError(f"Give {' or '.join(given)}, not both.")


def override(shared: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """`shared` with `own` on top; an option of `own` also displaces its rivals. Symbols and words add up."""
    displaced = {name for rivals in RIVALS if own.keys() & rivals for name in rivals}
    options = {name: value for name, value in shared.items() if name not in displaced} | dict(own)
    for name, combine in (("symbols", symbols_over), ("words", operator.or_)):
        if name in shared and name in own:
            options[name] = combine(parse_option(name, shared[name]), parse_option(name, own[name]))
    return options


def is_repeated(name: str, value: Any) -> bool:
    """Whether a value lists one entry per run. A list of numbers is one start, or one network."""
    if not is_list(value):
        return False
    return name not in ("init", "hidden") or not all(isinstance(item, numbers.Real) for item in value)
