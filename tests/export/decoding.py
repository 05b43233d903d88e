"""Reading written files back, without the code that wrote them."""

import re
import shutil
import subprocess
from html import unescape
from html.parser import HTMLParser
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence

SMALL = {"size": (480, 270), "frames": 10}
AWKWARD = '</script><b>"50%" of a_b] \\input{x} `{{y}}` $z$ &amp; α'

needs_latex = pytest.mark.skipif(
    not shutil.which("kpsewhich")
    or subprocess.run(["kpsewhich", "animate.sty"], capture_output=True).returncode != 0,
    reason="LaTeX with the animate package is not on PATH",
)


def redraw(animation, frames, scene=None):
    """Frames drawn in full by matplotlib, as signed RGB."""
    scene = scene or animation.scene()
    pictures = []
    for frame in frames:
        scene.update(scene.moments[frame])
        scene.figure.canvas.draw()
        pictures.append(np.array(scene.figure.canvas.buffer_rgba())[..., :3].astype(np.int16))
    return pictures


def pixels_of(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGB")).astype(np.int16)


def gif_frames(path):
    with Image.open(path) as image:
        return [np.array(frame.convert("RGB")).astype(np.int16) for frame in ImageSequence.Iterator(image)]


def gif_delays(path):
    """In milliseconds."""
    with Image.open(path) as image:
        return [frame.info["duration"] for frame in ImageSequence.Iterator(image)]


def ffmpeg(*arguments):
    return subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), *map(str, arguments)], capture_output=True)


def video_facts(path):
    report = ffmpeg("-i", path).stderr.decode(errors="replace")
    stream = re.search("Video: .*", report)[0]
    hours, minutes, seconds = map(float, re.search(r"Duration: (\d+):(\d+):([\d.]+)", report).groups())
    return {
        "stream": stream,
        "size": tuple(map(int, re.search(r", (\d+)x(\d+)", stream).groups())),
        "fps": float(re.search(r"([\d.]+) fps", stream)[1]),
        "seconds": 3600 * hours + 60 * minutes + seconds,
    }


def video_frames(path):
    width, height = video_facts(path)["size"]
    exact = ("-sws_flags", "accurate_rnd+full_chroma_int", "-fps_mode", "passthrough")
    raw = ffmpeg("-i", path, *exact, "-pix_fmt", "rgb24", "-f", "rawvideo", "-").stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3)


def nearest(picture, candidates):
    """Which of the candidates the picture shows."""
    errors = (np.subtract(picture, candidate, dtype=np.float32).ravel() for candidate in candidates)
    return int(np.argmin([error @ error for error in errors]))


def elements(markup):
    """Every (tag, attributes) that an HTML parser finds."""
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(markup)
    return found


def cues_in(path):
    """(start, end, text) for each cue of a WebVTT file, which must hold nothing else and no tags."""
    header, *blocks = Path(path).read_text("utf-8").removesuffix("\n").split("\n\n")
    assert header == "WEBVTT"
    cues = []
    for block in blocks:
        timing, text = block.split("\n", 1)
        assert "-->" not in text and "<" not in text
        times = re.fullmatch(r"(\d\d):(\d\d):(\d\d\.\d{3}) --> (\d\d):(\d\d):(\d\d\.\d{3})", timing).groups()
        start, end = np.array(times, float).reshape(2, 3) @ [3600, 60, 1]
        cues.append((start, end, unescape(text)))
    return cues


def chapters_in(path):
    report = ffmpeg("-i", path).stderr.decode().replace("\r", "")
    found = re.findall(r"start ([\d.]+), end ([\d.]+)\n +Metadata:\n +title +: (.*)\n(?! +:)", report)
    return [(round(float(start), 3), round(float(end), 3), title) for start, end, title in found]
