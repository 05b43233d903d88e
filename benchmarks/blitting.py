"""The fastest peer: python blitting.py PENGUINS.csv OUTPUT usual|tuned MOMENTS; the last is a JSON list.

It draws gdanim's default picture with stock matplotlib artists, blits those that move, and pipes the canvas
to FFmpeg. It imports nothing of gdanim's. It is told the layout and each frame's iteration, which gdanim
must work out, and its labels have no halo.
"""
# ruff: noqa: E402

import csv
import gc
import json
import subprocess
import sys
from itertools import groupby
from pathlib import Path

gc.disable()  # before the slow imports, as gdanim's command line all but does

import font_source_sans_pro
import imageio_ffmpeg
import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

RATE = 0.1
INK, MUTED, RULE, GRID, POINTS, RUN = "#17202e", "#566170", "#bfc5ce", "#eceff3", "#6fa3cf", "#d5550a"
STYLE = {
    "font.family": "Source Sans Pro",
    "font.size": 18,
    "text.color": MUTED,
    "text.parse_math": False,
    "axes.labelcolor": INK,
    "axes.labelsize": 19,
    "axes.edgecolor": RULE,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": GRID,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "lines.solid_capstyle": "round",
}
PALETTE = "-vf split[a][b];[a]{}[p];[b][p]paletteuse=dither=none:diff_mode=rectangle"
USUAL = {
    ".mp4": "-pix_fmt yuv420p -c:v libx264 -preset veryfast",
    ".gif": PALETTE.format("palettegen=stats_mode=diff"),
}
# For video, the options that gdanim has found quickest. A GIF's palette comes from its first frame alone.
TUNED = {
    ".mp4": "-pix_fmt yuv420p -c:v libx264 -preset veryfast -qp 28 -g 500 -x264-params "
    "scenecut=0:b-adapt=0:weightp=0:weightb=0:me=dia:trellis=1:no-deblock=1:ipratio=2:threads=2",
    ".webm": "-pix_fmt yuv420p -c:v libvpx-vp9 -crf 36 -b:v 0 -g 500 -deadline realtime -cpu-used 6 "
    "-tune-content screen -static-thresh 1 -lag-in-frames 0 -threads 2",
    ".gif": PALETTE.format("trim=end_frame=1,palettegen"),
}


def encoder(output: str, width: int, height: int, encoders: dict = TUNED) -> subprocess.Popen:
    raw = f"-f rawvideo -pixel_format rgba -video_size {width}x{height} -framerate 25 -i pipe:0"
    options = f"-loglevel error -y {raw} {encoders[Path(output).suffix]}".split()
    command = [imageio_ffmpeg.get_ffmpeg_exe(), *options, output]
    return subprocess.Popen(command, stdin=subprocess.PIPE, pipesize=1 << 20)


def read(path: str) -> np.ndarray:
    with open(path, newline="") as file:
        pairs = [(row["flipper_length_mm"], row["body_mass_g"]) for row in csv.DictReader(file)]
    return np.array([pair for pair in pairs if pair[0].isdigit()], float).T


def descend(x: np.ndarray, y: np.ndarray, steps: int) -> np.ndarray:
    """Each step's intercept and slope in the data's units, and its standardised cost."""
    u, v = ((each - each.mean()) / each.std(ddof=1) for each in (x, y))
    inputs = np.column_stack([np.ones(len(u)), u])
    theta, rows = np.random.RandomState(10).rand(2), []
    for _ in range(steps + 1):
        error = inputs @ theta - v
        slope = theta[1] * y.std() / x.std()
        intercept = y.mean() + theta[0] * y.std(ddof=1) - slope * x.mean()
        rows.append((intercept, slope, error @ error / (2 * len(v))))
        theta = theta - RATE / len(v) * (error @ inputs)
    return np.array(rows).T


def draw_still(x: np.ndarray, y: np.ndarray, costs: np.ndarray) -> Figure:
    for weight in ("Regular", "Semibold"):
        fontManager.addfont(Path(font_source_sans_pro.font_directory, f"SourceSansPro-{weight}.ttf"))
    matplotlib.rcParams.update(STYLE)
    figure = Figure(figsize=(12.8, 7.2), dpi=100)
    title = "A line learns body mass from flipper length"
    figure.text(0.026, 0.926, title, size=28, weight="semibold", color=INK)
    figure.text(0.785, 0.926, f"α = {RATE}", size=20)
    guide = {"color": MUTED, "linewidth": 1.5, "linestyle": (0, (4, 3))}

    fit = figure.add_axes((0.098, 0.109, 0.478, 0.772), xlim=(169, 234), ylim=(2484, 6516))
    fit.set(xlabel="flipper length (mm)", ylabel="body mass (g)")
    fit.set(xticks=[180, 200, 220], yticks=[3000, 4000, 5000, 6000])
    fit.grid()
    fit.plot(x, y, "o", color=POINTS, alpha=0.75, markersize=6.2, markeredgewidth=0)
    fit.plot(fit.get_xlim(), np.polyval(np.polyfit(x, y, 1), fit.get_xlim()), **guide)
    fit.text(174, 2640, "best fit")

    cost = figure.add_axes((0.655, 0.109, 0.319, 0.772), xlim=(-4, 142), ylim=(-0.031, 0.809))
    cost.set(xlabel="step", ylabel="cost J (standardised)")
    cost.set(xticks=[0, 50, 100], yticks=[0, 0.2, 0.4, 0.6, 0.8])
    cost.grid(axis="y")
    cost.plot(costs, color=GRID, linewidth=3)
    cost.axhline(costs[-1], **guide)
    cost.text(137, 0.065, "lowest possible", ha="right")
    return figure


def main(data: str, output: str, encoders: dict, moments: list[float]) -> None:
    x, y = read(data)
    history = descend(x, y, round(moments[-1]))
    steps, costs = np.arange(history.shape[1]), history[2]
    figure = draw_still(x, y, costs)
    canvas, (fit, cost) = FigureCanvasAgg(figure), figure.axes
    canvas.draw()
    background = canvas.copy_from_bbox(figure.bbox)

    (line,) = fit.plot([], [], color=RUN, linewidth=4.2)
    (curve,) = cost.plot([], [], color=RUN, linewidth=3.6)
    (dot,) = cost.plot([], [], "o", color=RUN, markersize=13, markeredgecolor="white", markeredgewidth=1.4)
    bold = {"size": 24, "weight": "semibold", "color": RUN}
    counter = figure.text(0.864, 0.926, "", size=20)
    equation = figure.text(0.107, 0.83, "", **bold)
    readout = cost.text(0, 0, "", **bold)
    ends = np.array(fit.get_xlim())

    with encoder(output, 1280, 720, encoders) as ffmpeg:
        for moment, repeats in groupby(moments):
            step = int(moment)
            intercept, slope, now = (np.interp(moment, steps, values) for values in history)
            line.set_data(ends, intercept + slope * ends)
            curve.set_data([*steps[: step + 1], moment], [*costs[: step + 1], now])
            dot.set_data([moment], [now])
            counter.set_text(f"step {step}" if step == moment else f"step {step} → {step + 1}")
            equation.set_text(f"ŷ = {intercept:.0f} + {slope:.1f} x".replace("-", "−"))
            readout.set_text(f"J = {now:.3f}")
            readout.set_position((min(moment + 5, 95), min(now + 0.035, 0.75)))
            canvas.restore_region(background)
            for artist in (line, curve, dot, counter, equation, readout):
                figure.draw_artist(artist)
            ffmpeg.stdin.writelines(canvas.buffer_rgba() for _ in repeats)
    sys.exit(ffmpeg.returncode)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], {"usual": USUAL, "tuned": TUNED}[sys.argv[3]], json.loads(sys.argv[4]))
