"""Destinations: what suits each place, and the limits that it sets. `gdanim/registries.py` names them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from gdanim.export.budget import in_units
from gdanim.export.clip import Clip
from gdanim.export.formats import suffix_of
from gdanim.files import PathLike
from gdanim.registries import FORMATS, PRESETS
from gdanim.settings import PictureSettings, build, override, parse_option

MB = 1_000_000


@dataclass(frozen=True)
class Limits:
    """The most that a place accepts in one format."""

    bytes: int | None = None
    frames: float = math.inf
    sizes: tuple[tuple[int, int], ...] = ()  # the picture must fit within one of these
    frame_pixels: float = math.inf
    total_pixels: float = math.inf  # over all frames
    aspect: float = math.inf  # the longer side over the shorter
    fps: float = math.inf
    seconds: tuple[float, float] = (0, math.inf)  # the least and the most


@dataclass(frozen=True)
class Preset:
    suffix: str
    options: Mapping[str, Any]
    source: str
    limits: Mapping[str, Limits] = field(default_factory=dict)  # by format


SLIDES = Preset(
    ".mp4",
    {"size": (1920, 1080)},
    "Google Slides API, CreateImageRequest; the frame limit is unverified",
    {
        ".gif": Limits(50 * MB, frames=1000, frame_pixels=25_000_000),
        ".png": Limits(50 * MB, frame_pixels=25_000_000),
    },
)
BLOG = Preset(
    ".gif",
    {"size": (1280, 720)},
    "our own choice, for a column 700 px wide",
    dict.fromkeys((".gif", ".mp4", ".webm"), Limits(2 * MB)),
)
GITHUB = Preset(
    ".gif",
    {"size": (1280, 720)},
    "github/docs, attaching-files.md",
    dict.fromkeys((".gif", ".png", ".svg", ".mp4", ".webm"), Limits(10 * MB)),
)
DEVTO = Preset(
    ".gif",
    {"size": (1280, 720)},
    "forem/forem, base_uploader.rb",
    {
        ".gif": Limits(25 * MB, frames=500, sizes=((4096, 4096),)),
        ".png": Limits(25 * MB, sizes=((4096, 4096),)),
    },
)
MEDIUM = Preset(
    ".gif",
    {"size": (1400, 788)},
    "unverified",
    dict.fromkeys((".gif", ".png"), Limits(25 * MB)),
)
X = Preset(
    ".mp4",
    {"size": (1280, 720)},
    "xdevplatform/docs, best-practices.mdx",
    {
        # X takes 350 frames, but at the preset's size 325 use up its pixels.
        ".gif": Limits(15 * MB, frames=325, sizes=((1280, 1080),), total_pixels=300_000_000),
        ".png": Limits(5 * MB),
        ".mp4": Limits(512 * MB, sizes=((1280, 1024), (720, 1280)), aspect=3, fps=60, seconds=(0.5, 20 * 60)),
    },
)
BEAMER = Preset(
    ".pdf",
    {"size": (1280, 720), "fps": 10, "duration": 5},
    "our own choice, since LaTeX embeds every page",
)


def preset_in(options: Mapping[str, Any]) -> Preset | None:
    return PRESETS[parse_option("preset", options["preset"])] if "preset" in options else None


def _limits(options: Mapping[str, Any], suffix: str) -> Limits:
    preset = preset_in(options)
    return preset.limits.get(suffix, Limits()) if preset else Limits()


def most_frames(options: Mapping[str, Any], suffix: str) -> float:
    """The preset's limit, which yields to a rate or a count that the user chose."""
    return math.inf if options.keys() & {"fps", "frames", "every"} else _limits(options, suffix).frames


class Excess(NamedTuple):
    found: str  # follows the file's name
    limit: str


def excesses(options: Mapping[str, Any], suffix: str, clip: Clip, size_in_bytes: int) -> Iterator[Excess]:
    """Each of the preset's limits that a finished file is past."""
    limits, frames = _limits(options, suffix), len(clip.timeline)
    width, height = clip.settings.size
    seconds, (shortest, longest) = round(clip.timeline.seconds, 6), limits.seconds
    if limits.bytes and size_in_bytes > limits.bytes:
        yield Excess(f"is {in_units(size_in_bytes)}", in_units(limits.bytes))
    if frames > limits.frames:
        yield Excess(f"has {frames:,} frames", f"{limits.frames:,}")
    if limits.sizes and not any(width <= widest and height <= tallest for widest, tallest in limits.sizes):
        yield Excess(f"is {width}x{height}", " or ".join("{}x{}".format(*size) for size in limits.sizes))
    if width * height > limits.frame_pixels:
        yield Excess(f"is {width}x{height}", f"{limits.frame_pixels:,} pixels")
    if width * height * frames > limits.total_pixels:
        yield Excess(f"has {width * height * frames:,} pixels in all", f"{limits.total_pixels:,}")
    if max(width, height) > limits.aspect * min(width, height):
        yield Excess(f"is {width}x{height}", f"a shape of {limits.aspect:g}:1")
    if clip.timeline.fps > limits.fps:
        yield Excess(f"runs at {clip.timeline.fps:g} fps", f"{limits.fps:g}")
    if not shortest <= seconds <= longest:
        yield Excess(f"lasts {seconds:g} s", f"{shortest:g} to {longest:,g} s")


def picture_settings(options: Mapping[str, Any], path: PathLike | None = None) -> PictureSettings:
    """The canonical `options` on top of their preset's, for the format of `path`."""
    preset = preset_in(options)
    if preset is None:
        size = None if path is None else FORMATS[suffix_of(path)].size
        return build(PictureSettings, {"size": size, **options} if size else options)
    suffix = preset.suffix if path is None else suffix_of(path)
    settings = build(PictureSettings, override(preset.options, options))
    limits = _limits(options, suffix)
    settings = replace(settings, max_size=settings.max_size or limits.bytes)
    if settings.frame_count > most_frames(options, suffix):
        return replace(settings, fps=limits.frames / settings.duration)
    return settings
