"""The page's controls, made from the settings: what each is, which apply to a job, and what they stand at."""

import math
import re
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from gdanim import settings
from gdanim.descent.history import History
from gdanim.files import STILL_SUFFIXES
from gdanim.jobs.command_line import as_typed
from gdanim.jobs.job import JOB_KEYS
from gdanim.jobs.lessons import SETS_THE_TERMS
from gdanim.registries import FOLDER, FORMATS, LOSSES, MODELS, OPTIMIZERS, PANELS
from gdanim.scene.scene import Scene
from gdanim.settings import OPTIONS, DescentSettings, ModelSettings, PictureSettings, ReadSettings, flag_of
from gdanim.studio.messages import Message
from gdanim.studio.state import PATHS, REPEATING, Work
from gdanim.words.languages import LANGUAGES

SECTIONS = {
    ReadSettings: "data",
    ModelSettings: "model",
    DescentSettings: "descent",
    PictureSettings: "picture",
}
EXPORTING = ("format", "preset", "size", "fps", "max_size", "once", "at")
# These stay in sight, in this order. The others are folded away.
COMMON = (
    *("lr", "optimizer", "momentum", "beta1", "steps", "batch_size", "noise"),
    *("model", "cost", "degree", "cross_terms", "hidden", "activation", "l2"),
    *("panels", "theme", "explain", "residuals", "trail", "format", "preset", "at"),
)
LABELS = {
    "lr": "Learning rate",
    "init": "Start",
    "tol": "Tolerance",
    "beta1": "β₁",
    "beta2": "β₂",
    "eps": "ε",
    "l1": "L1 penalty",
    "l2": "L2 penalty",
    "hidden": "Hidden layers",
    "positive": "Positive class",
    "fps": "Frames a second",
    "xlabel": "x label",
    "ylabel": "y label",
    "xlim": "x range",
    "ylim": "y range",
    "cost_lim": "Cost range",
    "at": "Still at step",
    "once": "Play once",
    "caption": "Captions",
    "beat": "Own beats",
    "beats": "Lesson's beats",
    "missing": "Missing codes",
}
EXAMPLES = {
    "hidden": "none, or as in 4,4",
    "schedule": "as in step:100,0.5",
    "sweep": "lr=0.01:2",
    "caption": "8: Some words",
    "beat": 'at = 8, point = "optimum"',
    "missing": "-999",
    "max_size": "as in 2MB",
    "at": "8",
}
MENUS: dict[str, Sequence[str]] = {
    "optimizer": list(OPTIMIZERS),
    "model": list(MODELS),
    "cost": list(LOSSES),
    "language": list(LANGUAGES),
    "line_search": ("none", "exact", "backtracking"),
    "format": list(FORMATS),
}
FORMAT_NAMES = {
    ".gif": "GIF",
    ".mp4": "MP4 video",
    ".webm": "WebM video",
    ".html": "Web page",
    ".png": "PNG still",
    ".svg": "SVG still",
    ".pdf": "PDF pages",
    ".pptx": "PowerPoint",
    ".vtt": "Subtitles",
    FOLDER: "Frames, zipped",
}
RATE_STOPS = 24  # in each power of ten
RATE_BELOW, RATE_ABOVE = 3, 1  # powers of ten, around the stable limit or the default


def _by_ratio(lowest: int, highest: int, each_decade: int = 10) -> list[float]:
    """From one power of ten to another, with two digits."""
    values = np.logspace(lowest, highest, (highest - lowest) * each_decade + 1)
    return sorted({float(f"{value:.2g}") for value in values})


def _whole(highest: int) -> list[float]:
    return sorted({round(value) for value in _by_ratio(0, highest, 20)})


_MEMORY = [*(hundredths / 100 for hundredths in range(100)), 0.995, 0.999]
_PENALTY = [0, *_by_ratio(-4, 2)]
# What each slider runs through. Any other value can be typed beside it.
STOPS: dict[str, Sequence[float]] = {
    **dict.fromkeys(("momentum", "beta1", "beta2"), _MEMORY),
    **dict.fromkeys(("l1", "l2", "weight_decay", "noise"), _PENALTY),
    "steps": _whole(5),
    "epochs": _whole(3),
    "batch_size": _whole(3),
    "degree": range(1, 21),
    "seed": range(51),
    "validation": [twentieths / 20 for twentieths in range(19)],
    "duration": range(1, 31),
    "hold": [halves / 2 for halves in range(11)],
    "text_scale": [tenths / 10 for tenths in range(10, 21)],
}


def _control(name: str, section: str, about: Any) -> Message:
    choices = MENUS.get(name) or getattr(about.get("parse"), "choices", ())
    kinds = {
        "slider": name in STOPS or name == "lr",
        "chips": name == "panels",
        "switch": bool(about.get("off")) and OPTIONS[name].default is not None,
        "menu": bool(choices or about.get("off")),
        "lines": name in REPEATING,
        "text": True,
    }
    form = about["metavar"].strip('"').lower()
    rivals = [other for names in settings.RIVALS if name in names for other in names if other != name]
    labels = FORMAT_NAMES if name == "format" else {"true": "yes", "false": "no"}
    return {
        "name": name,
        "label": LABELS.get(name, name.replace("_", " ").capitalize()),
        "help": f"{about['help']} ({flag_of(name)})" if name != "format" else about["help"],
        "example": EXAMPLES.get(name) or (form if re.search("[,=:|]", form) else "automatic"),
        "kind": next(kind for kind, suits in kinds.items() if suits),
        "choices": [(each, labels.get(each, each)) for each in choices or ("true", "false")],
        "section": "export" if name in EXPORTING else section,
        "is_common": name in COMMON,
        # An edit knows its row by number, and a file that is read in another way has other rows.
        "clears": rivals + ["init"] * (name in SETS_THE_TERMS) + ["point"] * (section == "data"),
    }


def all_controls() -> list[Message]:
    controls = [
        _control(item.name, section, item.metadata)
        for group, section in SECTIONS.items()
        for item in fields(group)
        if item.name not in PATHS
    ]
    controls.append(_control("sweep", "descent", JOB_KEYS["sweep"].metadata))
    controls.append(_control("format", "export", {"help": "The kind of file to write.", "metavar": ""}))
    return sorted(controls, key=lambda each: COMMON.index(each["name"]) if each["is_common"] else len(COMMON))


def _applying(
    work: Work, runs: Sequence[History], picture: PictureSettings, panels: list[str], is_file: bool
) -> set[str]:
    """Of a race, whatever applies to any of the runs that the controls change."""
    names: set[str] = set()
    for run in runs:
        plan, table = run.plan, run.table
        model = table.settings if table else ModelSettings()
        is_exacting = bool(plan.search or plan.optimizer.uses_hessian)
        has_fit = bool(table and "fit" in panels)
        applies = {
            **dict.fromkeys(settings.names_in(ReadSettings), is_file),
            **dict.fromkeys(settings.names_in(ModelSettings), bool(table)),
            **{name: hasattr(plan.optimizer, name) for name in settings.OPTIMIZER_SETTINGS},
            "positive": bool(table and table.classifies),
            "cross_terms": bool(table and len(table.dataset.features) > 1 and model.degree > 1),
            "activation": bool(model.hidden),
            "basis": model.degree > 1,
            "intercept": bool(table and not model.hidden),
            "l1": bool(table and not is_exacting),
            "batch_size": bool(table and not is_exacting),
            "epochs": bool(table),
            "noise": not (table or plan.search),
            "schedule": not plan.search,
            "line_search": plan.optimizer.for_searching() is not None,
            "residuals": has_fit,
            "squares": has_fit and not run.classifies,
            "trail": has_fit,
            "anatomy": "contour" in panels,
            "view": "surface" in panels,
            "split": len(runs) > 1 or bool(work.job.run),
            "outcome": bool(work.job.sweep),
            "sweep": not work.job.run,
            "beats": work.lesson is not None or bool(picture.beat),
            "at": work.suffix in STILL_SUFFIXES,
        }
        names |= {name for name in (*OPTIONS, "sweep", "format") if applies.get(name, True)}
    swept = {settings.setting_in(text) for text in work.typed.get("sweep", ())}
    # One that is set must stay in sight, so that it can be cleared.
    return (names | work.live.keys() | work.typed.keys() & OPTIONS.keys()) - swept - set(PATHS)


def _in_effect(work: Work, run: History, picture: PictureSettings, panels: list[str]) -> dict[str, Any]:
    """What each setting comes to, with the defaults and a lesson's choices filled in."""
    plan, table = run.plan, run.table
    values = {name: getattr(picture, name) for name in settings.PICTURE_OPTIONS}
    values |= vars(plan.settings) | (vars(table.settings) if table else {})
    values |= {name: getattr(plan.optimizer, name, None) for name in settings.OPTIMIZER_SETTINGS}
    if table:
        values["batch_size"] = plan.batches.size if plan.batches else table.rows
        values["model"] = table.model_name if table.model_name in MODELS else values["model"]
        values["activation"] = values["activation"] or "tanh"
        values["cost"] = None if table.classifies and not table.loss.margin else values["cost"]
    return values | {
        "lr": plan.lr,
        "schedule": plan.schedule_text,
        "steps": run.steps,
        "panels": panels,
        "size": "{}x{}".format(*picture.size),
        "format": work.suffix,
        "sweep": " ".join(work.job.sweep),
        **dict.fromkeys(("caption", "beat", "symbols", "words")),
    }


def _rate_stops(run: History) -> list[float]:
    """They do not depend on the rate, so they hold still under the hand, unless it lies outside them."""
    plan = run.plan
    batch = plan.batches.size if plan.batches else None
    middle = plan.rate_limit or (
        1.0 if plan.search else plan.optimizer.default_rate(plan.objective, plan.start, batch)
    )
    power, own = round(math.log10(middle)), math.log10(plan.lr)
    lowest = min(power - RATE_BELOW, math.floor(own))
    highest = max(power + RATE_ABOVE + (not plan.rate_limit), math.ceil(own))
    return _by_ratio(max(lowest, -300), min(highest, 300), RATE_STOPS)


def _text(value: Any) -> str:
    if isinstance(value, tuple | list):
        return ",".join(map(_text, value))
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else as_typed(value)


def _slider(stops: Sequence[float], value: float | None) -> Message:
    place = np.interp(value or 0, stops, range(len(stops)))
    return {"stops": [f"{stop:g}" for stop in stops], "place": round(place)}


def _panels_in(scene: Scene) -> list[str]:
    return list(dict.fromkeys(scene.panel_names))


def readings(
    work: Work, runs: Sequence[History], picture: PictureSettings, scene: Scene, is_file: bool
) -> dict[str, Message]:
    """The value of each control that applies, and any stops or choices. `runs` are those that they change."""
    panels, run = _panels_in(scene), runs[-1]
    each_runs = [_in_effect(work, each, picture, panels) for each in runs]
    values = each_runs[-1]
    found: dict[str, Message] = {}
    for name in _applying(work, runs, picture, panels, is_file):
        value = values.get(name)
        varies = any(each.get(name) != value for each in each_runs)
        found[name] = {"value": "" if varies else _text(value), "varies": varies}
        if name in STOPS or name == "lr":
            stops = _rate_stops(run) if name == "lr" else STOPS[name]
            found[name] |= _slider(stops, value)
            if name == "lr" and (limit := run.plan.rate_limit) and not run.plan.schedule:
                share = np.interp(limit, stops, np.linspace(0, 1, len(stops)))
                found[name]["limit"] = {"share": share, "label": f"stable below {limit:.3g}"}
    able = [name for name in PANELS if (work.job.sweep if name == "sweep" else PANELS[name].class_for(run))]
    found["panels"]["choices"] = list(dict.fromkeys([*able, *panels]))
    return found
