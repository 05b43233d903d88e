"""One way of doing one job, in a process of its own: python worker.py WAY JOB.json

A job is a recipe's table. Peers draw gdanim's own scene, so they gain from its cached readouts.
"""

import io
import json
import sys
import time
from itertools import groupby
from pathlib import Path
from statistics import median
from timeit import timeit


def train(job: dict):
    import gdanim
    from gdanim.settings import PictureSettings, names_in

    picture = {name: job.pop(name) for name in names_in(PictureSettings) if name in job}
    output = job.pop("output", None)
    runs = gdanim.replay(job.pop("replay"), **job) if "replay" in job else gdanim.race(**job)
    return runs, picture, output


def animation_for(job: dict):
    import gdanim

    runs, picture, output = train(job)
    return gdanim.animate(runs, **picture), output


def api(job: dict) -> None:
    """gdanim from Python."""
    if "output" not in job:
        train(job)
        return
    animation, output = animation_for(job)
    animation.save(output)


def after_fit(job: dict) -> None:
    """The same, printing the time from the end of training."""
    animation, output = animation_for(job)
    start = time.perf_counter()
    animation.save(output)
    print(time.perf_counter() - start)


def funcanimation(job: dict) -> None:
    import imageio_ffmpeg
    import matplotlib

    matplotlib.rcParams["animation.ffmpeg_path"] = imageio_ffmpeg.get_ffmpeg_exe()
    animation, output = animation_for(job)
    animation.to_funcanimation().save(output, writer="pillow" if output.endswith(".gif") else "ffmpeg")


def peer(job: dict) -> None:
    """For any scene: blitting piped to FFmpeg, or matplotlib's own way for the other formats."""
    from blitting import TUNED
    from matplotlib.figure import Figure

    animation, output = animation_for(job)
    suffix = Path(output).suffix
    if suffix == ".html":
        Path(output).write_text(animation.to_funcanimation().to_jshtml())
        return
    scene = animation.scene()
    with scene.styled():
        scene.figure.__class__ = Figure  # a peer sets its style once, not on every draw
        if suffix in TUNED:
            _to_ffmpeg(scene, output)
        elif suffix == ".pdf":
            _to_pages(scene, output)
        elif suffix:
            scene.update(scene.moments[-1])
            scene.figure.savefig(output)
        else:
            _to_folder(scene, output)


def _blitted(scene):
    """For a scene whose camera holds still."""
    canvas = scene.figure.canvas
    scene.update(scene.moments[0])
    with scene.only_still():
        canvas.draw()
    background = canvas.copy_from_bbox(scene.figure.bbox)
    for moment, repeats in groupby(scene.moments):
        scene.update(moment)
        canvas.restore_region(background)
        for artist in scene.moving:
            scene.figure.draw_artist(artist)
        yield from (canvas.buffer_rgba() for _ in repeats)


def _to_ffmpeg(scene, output: str) -> None:
    from blitting import encoder

    with encoder(output, *scene.figure.canvas.get_width_height()) as ffmpeg:
        ffmpeg.stdin.writelines(_blitted(scene))
    sys.exit(ffmpeg.returncode)


def _to_pages(scene, output: str) -> None:
    from matplotlib.backends.backend_pdf import PdfPages

    with PdfPages(output) as pages:
        for moment in scene.moments:
            scene.update(moment)
            pages.savefig(scene.figure)


def _to_folder(scene, output: str) -> None:
    from matplotlib.image import imsave

    Path(output).mkdir(exist_ok=True)
    for number, picture in enumerate(_blitted(scene)):
        imsave(f"{output}{number}.png", picture, pil_kwargs={"compress_level": 3})


def numpy_loop(job: dict) -> None:
    """Textbook batch descent on a standardised table, keeping θ and the cost."""
    import numpy as np

    table = np.loadtxt(job["data"], delimiter=",", skiprows=1, usecols=job["columns"])
    table = (table - table.mean(axis=0)) / table.std(axis=0, ddof=1)
    x, y = np.column_stack([np.ones(len(table)), table[:, :-1]]), table[:, -1].copy()
    theta, thetas, costs = np.random.RandomState(10).rand(x.shape[1]), [], []
    for _ in range(job["steps"] + 1):
        error = x @ theta - y
        thetas.append(theta)
        costs.append(error @ error / (2 * len(y)))
        theta = theta - job["lr"] / len(y) * (error @ x)
    print(costs[-1])


def step_time(job: dict) -> None:
    """Prints gdanim's seconds per step, once the problem is set up."""
    (run,), _, _ = train(job | {"steps": 1})
    start = time.perf_counter()
    run.resume(job["steps"])
    print((time.perf_counter() - start) / job["steps"])


def network_steps(job: dict) -> None:
    """Prints the seconds that gdanim and PyTorch take over the same steps of a tanh network, in turns."""
    import torch

    torch.set_num_threads(1)  # its quickest, on so small a network
    (run,), _, _ = train(dict(job))
    x, y = (torch.tensor(each, dtype=torch.float32) for each in (run.table.inputs, run.dataset.y[:, None]))

    def in_pytorch() -> None:
        nn = torch.nn
        model = nn.Sequential(nn.Linear(2, 8), nn.Tanh(), nn.Linear(8, 8), nn.Tanh(), nn.Linear(8, 1))
        nn.utils.vector_to_parameters(torch.tensor(run.theta[0], dtype=torch.float32), model.parameters())
        optimizer, loss_of, costs = torch.optim.SGD(model.parameters(), job["lr"]), nn.BCEWithLogitsLoss(), []
        for _ in range(job["steps"]):
            optimizer.zero_grad()
            loss = loss_of(model(x), y)
            loss.backward()
            optimizer.step()
            costs.append(loss.item())
        assert abs(costs[-1] - run.cost[-2]) < 0.01 * costs[-1], "they must have done the same work"

    in_pytorch()  # its first optimizer imports more of it
    rounds = [[timeit(work, number=1) for work in (lambda: train(dict(job)), in_pytorch)] for _ in range(7)]
    print(*map(median, zip(*rounds, strict=True)))


def new_rate(job: dict) -> None:
    """Prints the processor's seconds from another rate to a JPEG: in a fresh scene, then in a kept one.

    Each way reads the data and fits anew.
    """
    from PIL import Image

    import gdanim
    from gdanim.export.painter import Painter

    rates = job.pop("lr")

    def scene_at(rate: float):
        runs, picture, _ = train(job | {"lr": rate})
        return gdanim.animate(runs, **picture).scene()

    def show(painter: Painter) -> None:
        image = Image.frombuffer("RGBX", painter.size, painter.paint(0).data, "raw", "RGBX", 0, 1)
        image.save(io.BytesIO(), "JPEG")

    scene = scene_at(rates[-1])
    show(painter := Painter(scene))
    fresh, kept = [], []
    for rate in rates:
        start = time.process_time()
        show(Painter(scene_at(rate)))
        middle = time.process_time()
        scene.set_runs(train(job | {"lr": rate})[0])
        show(painter)
        fresh.append(middle - start)
        kept.append(time.process_time() - middle)
    print(median(fresh), median(kept))


def explore(job: dict) -> None:
    import gdanim

    gdanim.explore(job["data"], y=job["y"], output=job["output"])


def build(job: dict) -> None:
    import gdanim

    gdanim.build(job["recipe"], force=True)


if __name__ == "__main__":
    WAYS = (
        api,
        after_fit,
        funcanimation,
        peer,
        numpy_loop,
        step_time,
        network_steps,
        new_rate,
        explore,
        build,
    )
    {way.__name__: way for way in WAYS}[sys.argv[1]](json.loads(sys.argv[2]))
