"""Meeting --max-size by giving up what is missed least: colours or quality, then frames, then pixels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gdanim.export.clip import Clip
from gdanim.export.formats import Format
from gdanim.settings import MIN_SIDE

SMOOTH_ENOUGH_FPS, SLOWEST_FPS = 5, 0.1
FEWEST_FRAMES = 10
READABLE_WIDTH = 400
# Each rung keeps this share of the frames, or of the width and height, of the one above it.
FRAMES_KEPT, SIDES_KEPT = 0.8, 0.875
# Rough shares of the bytes that are left after each kind of rung.
AFTER_QUALITY, AFTER_FRAMES, AFTER_SIDES = 0.83, 0.85, 0.84
WORTH_A_TRY = 1.03  # a guess this far over the limit may still fit


@dataclass(frozen=True)
class Rung:
    quality: int
    frames: int
    size: tuple[int, int]
    weight: float = 1.0  # a guess at the file's size, as a share of the first rung's


def ladder(clip: Clip, format: Format, *, keep_frames: bool = False, keep_size: bool = False) -> list[Rung]:
    """Ever smaller versions of the clip, starting with the clip itself."""
    rungs = [Rung(clip.quality, len(clip.timeline), clip.settings.size)]

    def step(saving: float, **changes: Any) -> None:
        rungs.append(replace(rungs[-1], weight=rungs[-1].weight * saving, **changes))

    def drop_frames(fewest: float) -> None:
        while not keep_frames and (frames := int(rungs[-1].frames * FRAMES_KEPT)) >= max(
            fewest, FEWEST_FRAMES
        ):
            step(AFTER_FRAMES, frames=frames)

    for quality in format.qualities[1:]:
        step(AFTER_QUALITY, quality=quality)
    drop_frames(clip.timeline.motion_seconds * SMOOTH_ENOUGH_FPS)
    scale = 1.0
    while format.stream and not keep_size:
        scale *= SIDES_KEPT
        width, height = (2 * round(side * scale / 2) for side in clip.settings.size)
        if width < READABLE_WIDTH or height < MIN_SIDE:
            break
        step(AFTER_SIDES, size=(width, height))
    drop_frames(clip.timeline.motion_seconds * SLOWEST_FPS)
    return rungs


def search(rungs: Sequence[Rung], first_bytes: int, limit: int, trial: Callable[[Rung], int]) -> Rung | None:
    """The highest rung found to fit, the first being too large. Each trial corrects the guesses."""
    too_large, fitting = 0, len(rungs)
    bytes_per_weight = float(first_bytes)
    while untried := range(too_large + 1, fitting):
        hopeful = [
            index for index in untried if rungs[index].weight * bytes_per_weight <= limit * WORTH_A_TRY
        ]
        if not hopeful and fitting < len(rungs):
            break
        index = hopeful[0] if hopeful else untried[-1]
        measured = trial(rungs[index])
        bytes_per_weight = measured / rungs[index].weight
        if measured <= limit:
            fitting = index
        else:
            too_large = index
    return rungs[fitting] if fitting < len(rungs) else None


def given_up(asked: Rung, kept: Rung, format: Format) -> str:
    losses = []
    if kept.quality != asked.quality:
        losses.append(format.lower_quality.format(kept.quality))
    if kept.frames != asked.frames:
        losses.append(f"frames ({asked.frames:,} to {kept.frames:,})")
    if kept.size != asked.size:
        losses.append("pixels ({}x{} to {}x{})".format(*asked.size, *kept.size))
    return ", ".join(losses)


def in_units(count: int) -> str:
    for unit, name in ((10**6, "MB"), (10**3, "KB")):
        if count >= unit:
            return f"{count / unit:.4g} {name}"
    return f"{count} bytes"
