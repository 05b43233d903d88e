"""Destinations: what suits each place, and the limits that it sets."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from gdanim.export.formats import suffix_of
from gdanim.files import PathLike
from gdanim.settings import PictureSettings, build, override, parse_option

MB = 1_000_000


@dataclass(frozen=True)
class Preset:
    suffix: str
    options: Mapping[str, Any]
    source: str
    max_bytes: Mapping[str, int] = field(default_factory=dict)  # by format
    max_gif_frames: int | None = None


DESTINATIONS = {
    "slides": Preset(
        ".mp4",
        {"size": (1920, 1080), "text_scale": 1.1},
        "Google Slides API, CreateImageRequest; the frame limit is unverified",
        {".gif": 50 * MB, ".png": 50 * MB},
        max_gif_frames=1000,
    ),
    "blog": Preset(
        ".gif",
        {"size": (1280, 720), "text_scale": 1.2},
        "our own choice, for a column 700 px wide",
        {".gif": 2 * MB, ".mp4": 2 * MB, ".webm": 2 * MB},
    ),
    "github": Preset(
        ".gif",
        {"size": (1280, 720), "text_scale": 1.1},
        "github/docs, attaching-files.md",
        dict.fromkeys((".gif", ".png", ".svg", ".mp4", ".webm"), 10 * MB),
    ),
    "devto": Preset(
        ".gif",
        {"size": (1280, 720), "text_scale": 1.2},
        "forem/forem, base_uploader.rb",
        {".gif": 25 * MB, ".png": 25 * MB},
        max_gif_frames=500,
    ),
    "medium": Preset(
        ".gif",
        {"size": (1400, 788), "text_scale": 1.2},
        "unverified",
        {".gif": 25 * MB, ".png": 25 * MB},
    ),
    "x": Preset(
        ".mp4",
        {"size": (1280, 720), "text_scale": 1.3},
        "xdevplatform/docs, best-practices.mdx",
        {".gif": 15 * MB, ".png": 5 * MB, ".mp4": 512 * MB},
        max_gif_frames=325,  # 300 million pixels in all, at this size
    ),
    "beamer": Preset(
        ".pdf",
        {"size": (1280, 720), "text_scale": 1.1, "fps": 10, "duration": 5},
        "our own choice, since LaTeX embeds every page",
    ),
}


def preset_in(options: Mapping[str, Any]) -> Preset | None:
    return DESTINATIONS[parse_option("preset", options["preset"])] if "preset" in options else None


def frame_limit(options: Mapping[str, Any], suffix: str) -> int | None:
    preset = preset_in(options)
    return preset.max_gif_frames if preset and suffix == ".gif" else None


def picture_settings(options: Mapping[str, Any], path: PathLike | None = None) -> PictureSettings:
    """The canonical `options` on top of their preset's, for the format of `path`."""
    preset = preset_in(options)
    if preset is None:
        return build(PictureSettings, options)
    suffix = preset.suffix if path is None else suffix_of(path)
    settings = build(PictureSettings, override(preset.options, options))
    settings = replace(settings, max_size=settings.max_size or preset.max_bytes.get(suffix))
    limit = frame_limit(options, suffix)
    if limit and settings.frame_count > limit and not options.keys() & {"fps", "frames", "every"}:
        return replace(settings, fps=limit / settings.duration)
    return settings
