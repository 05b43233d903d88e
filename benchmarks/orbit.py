"""An orbit against a draw loop of mplot3d, on the same surface, path, angles and size of frame."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
from jobs import by_cli
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from measure import watched
from targets import row

import gdanim
from gdanim.export.painter import Painter

LANDSCAPE, FRAMES, ROUNDS = "himmelblau", 150, 3
WIDTH, HEIGHT = 1280, 720
# Faces along a side: matplotlib's default, and a mesh whose faces are a few pixels wide, so looks smooth.
MESHES = (50, 128)


def _animation() -> gdanim.Animation:
    run = gdanim.landscape(LANDSCAPE)
    return gdanim.animate(run, panels="surface", camera="orbit", frames=FRAMES, size=(WIDTH, HEIGHT))


def _ours() -> None:
    scene = _animation().scene()
    painter = Painter(scene)
    for frame in scene.timeline:
        painter.paint(frame)


def _draw_loop(faces: int) -> Callable[[], None]:
    """Every artist is made once, with no edges or smoothing, and only the axes are drawn again."""
    animation = _animation()
    scene, (run,) = animation.scene(), animation.runs
    panel = scene.panels[0]
    u, v, cost = panel.plane.grid(panel.plane.ranges, faces + 1)
    path = np.column_stack([run.theta, panel.scale.height(run.cost)])

    def loop() -> None:
        figure = Figure(figsize=(WIDTH / 100, HEIGHT / 100), dpi=100)
        canvas = FigureCanvasAgg(figure)
        axes = figure.add_axes((0, 0, 1, 1), projection="3d", computed_zorder=False, proj_type="ortho")
        look = {"cmap": "viridis", "linewidth": 0, "antialiased": False}
        axes.plot_surface(u, v, panel.scale.height(cost), rstride=1, cstride=1, **look)
        (line,) = axes.plot([], [], [], marker="o", markevery=[-1])
        axes.set(xlabel="x", ylabel="y", zlabel="J")
        axes.locator_params(nbins=4)
        axes.grid(False)
        axes.set_animated(True)
        canvas.draw()
        paper = canvas.copy_from_bbox(figure.bbox)
        for frame in scene.timeline:
            canvas.restore_region(paper)
            axes.view_init(*frame.view["surface"].angles)
            line.set_data_3d(*path[: frame.step + 1].T)
            figure.draw_artist(axes)

    return loop


def _seconds(work: Callable[[], None]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def orbit(folder: Path, seed: int) -> None:
    works = [_ours, *map(_draw_loop, MESHES)]
    ours, *loops = map(median, zip(*([_seconds(work) for work in works] for _ in range(ROUNDS)), strict=True))
    for faces, loop in zip(MESHES, loops, strict=True):
        work = f"Drawing an orbit of {FRAMES} frames: mplot3d with {faces}² faces against ours"
        row(work, loop / ours, "≥ 2", f"{loop:.2f} s against {ours:.2f} s of processor time")
    for camera in ("orbit", "follow"):
        job = {"landscape": LANDSCAPE, "camera": camera, "size": "640x360", "output": "out.mp4"}
        few, many = (watched(by_cli(job | {"frames": frames}), folder) for frames in (FRAMES, 8 * FRAMES))
        detail = f"{many.megabytes:.0f} MB against {few.megabytes:.0f} MB"
        row(
            f"Memory of --camera {camera}, with 8× the frames",
            many.megabytes / few.megabytes,
            "≤ 1.2",
            detail,
        )
