"""Trading a page's size against how soon its picture follows a slider.

A seek decodes from the keyframe before it, and a keyframe is as large as ten or more other frames.
"""

import math
from pathlib import Path

from gdanim.export import ffmpeg, video
from gdanim.export.clip import Clip

CLIP_GAP = 50
SWEEP_SIZE = (1600, 900)  # about what the sliders leave of a projector, and quicker to decode than all of it
SWEEP_KEYFRAMES, SHORTEST_GAP, LONGEST_GAP = 30, 4, 13
# A sweep of this many values and pixels, or fewer, may take this many bytes, which make a page under 5 MB.
USUAL_VALUES, USUAL_PIXELS, MOST_BYTES = 400, math.prod(SWEEP_SIZE), 3_500_000
MANY_VALUES, COARSER_BY = 300, 4  # such a sweep starts coarser, which usually spares it the copy
STEPS_TO_HALVE = 8  # of the quantiser, that halve the size of a video of charts


def first_quality(clip: Clip) -> int:
    has_many_values = clip.scene.sweep is not None and len(clip.timeline) > MANY_VALUES
    return min(clip.quality + COARSER_BY * has_many_values, video.MP4.qualities[-1])


def options_for(clip: Clip, quality: int) -> list[str]:
    if not clip.scene.sweep:
        return video.mp4_options(quality, CLIP_GAP)
    gap = min(max(len(clip.timeline) // SWEEP_KEYFRAMES, SHORTEST_GAP), LONGEST_GAP)
    # With no frames that depend on later ones, a seek need not decode past its own.
    return ["-bf", "0", *video.mp4_options(quality, gap)]


def light_enough(mp4: Path, clip: Clip) -> Path:
    """The video, or a coarser copy beside it if it is a sweep's and is too large. Copying draws nothing."""
    if not clip.scene.sweep:
        return mp4
    scale = max(len(clip.timeline) / USUAL_VALUES, 1) * max(math.prod(clip.settings.size) / USUAL_PIXELS, 1)
    result, quality, coarsest = mp4, first_quality(clip), video.MP4.qualities[-1]
    while (excess := result.stat().st_size / (MOST_BYTES * scale)) > 1 and quality < coarsest:
        quality = min(quality + 1 + math.ceil(STEPS_TO_HALVE * math.log2(excess)), coarsest)
        result = mp4.with_stem("coarser")
        ffmpeg.run(["-i", mp4.name, *options_for(clip, quality)], result, mp4.parent)
    return result
