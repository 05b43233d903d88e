"""The speed and memory targets, each as a ratio of two things measured in the same run."""

import json
import sys
from pathlib import Path
from statistics import median

import tomli_w
from jobs import by_blitting, by_cli, by_worker, encoder_alone, write_table
from measure import GDANIM, side_by_side, timed, watched

from gdanim.data import bundled
from gdanim.jobs.lessons import lesson_names, load_lesson
from gdanim.registries import PANELS

DEFAULT = {"data": "penguins"}
RACE = {"optimizer": ["gd", "momentum", "rmsprop", "adam"]}


def row(work: str, ratio: float, target: str, detail: str) -> None:
    bound, limit = target.split()
    met = ratio >= float(limit) if bound == "≥" else ratio <= float(limit)
    print(f"| {work} | {ratio:.3g}× | {target}× | {'yes' if met else '**no**'} | {detail} |", flush=True)


def export(folder: Path, seed: int) -> None:
    for suffix, target in ((".gif", "≥ 5"), (".mp4", "≥ 4")):
        job, name = DEFAULT | {"frames": 400, "hold": 0}, suffix[1:].upper()
        ours = job | {"output": "ours" + suffix}

        def told(run, stem: str, suffix: str = suffix) -> str:
            size = (folder / (stem + suffix)).stat().st_size
            return f"{run.seconds:.2f} s, {run.megabytes:.0f} MB, {size / 1e3:.0f} KB"

        peers = [by_blitting(job | {"output": kind + suffix}, kind) for kind in ("tuned", "usual")]
        blit, usual, cli, api = side_by_side([*peers, by_cli(ours), by_worker("api", ours)], folder)
        floor = f"; FFmpeg alone {encoder_alone(ours, folder):.2f} s" if suffix == ".mp4" else ""
        row(
            f"{name}, 400 frames: tuned blitting against the CLI",
            blit.seconds / cli.seconds,
            target,
            f"{told(blit, 'tuned')} against {told(cli, 'ours')}{floor}",
        )
        row(
            f"{name}: tuned blitting against the Python API",
            blit.seconds / api.seconds,
            target,
            f"{api.seconds:.2f} s",
        )
        work = f"{name}: blitting with FFmpeg's usual options against the CLI"
        row(work, usual.seconds / cli.seconds, target, told(usual, "usual"))
        slow = watched(by_worker("funcanimation", job | {"output": "slow" + suffix}), folder, 0.1)
        row(
            f"{name}: FuncAnimation.save against the CLI",
            slow.seconds / cli.seconds,
            target,
            told(slow, "slow"),
        )


def scaling(folder: Path, seed: int) -> None:
    for suffix in (".gif", ".mp4"):
        job, name = DEFAULT | {"frames": 400, "output": "ours" + suffix}, suffix[1:].upper()
        plain, long, large = side_by_side(
            [by_cli(job | more) for more in ({}, {"frames": 4000}, {"size": "3840x2160"})], folder, 2
        )
        row(
            f"{name}: 4,000 frames against 400, time",
            long.seconds / plain.seconds,
            "≤ 11",
            f"{long.seconds:.1f} s",
        )
        row(
            f"{name}: 4,000 frames against 400, memory",
            long.megabytes / plain.megabytes,
            "≤ 1.2",
            f"{long.megabytes:.0f} MB",
        )
        row(
            f"{name}: 4K against 720p",
            large.seconds / plain.seconds,
            "≤ 11",
            f"{large.seconds:.1f} s, {large.megabytes:.0f} MB",
        )


def beats(folder: Path, seed: int) -> None:
    def job(count: int) -> dict:
        captions = [f"{step}: This is step {step}." for step in range(0, 200, 200 // count)]
        return DEFAULT | {"steps": 200, "caption": captions, "output": "ours.gif"}

    few, many = side_by_side([by_cli(job(10)), by_cli(job(100))], folder, 3)
    detail = f"{many.seconds:.2f} s against {few.seconds:.2f} s"
    row("100 beats against 10", many.seconds / few.seconds, "≤ 11", detail)


def start_up(folder: Path, seed: int) -> None:
    imports = "import matplotlib.figure, matplotlib.backends.backend_agg"
    ours, bare = side_by_side([[*GDANIM, "render"], [sys.executable, "-c", imports]], folder, 9)
    row(
        "`gdanim render` against importing matplotlib's Figure and Agg canvas",
        ours.seconds / bare.seconds,
        "≤ 1.8",
        f"{ours.seconds:.2f} s against {bare.seconds:.2f} s",
    )


def explained(folder: Path, seed: int) -> None:
    job = DEFAULT | {"output": "ours.mp4"}
    told, long = (job | {"explain": True, "hold": hold} for hold in (0, 300))
    # The hold makes up the 30 seconds, if the words take less.
    seconds = json.loads(watched([*by_cli(told), "--json"], folder).printed)["outputs"][0]["seconds"]
    told["hold"] = max(0, round(30 - seconds, 2))
    gif, plain, ours = side_by_side(
        [by_cli(DEFAULT | {"output": "ours.gif"}), by_cli(job), by_cli(told)], folder
    )
    for name, default in (("GIF", gif), ("MP4", plain)):
        row(
            f"An explained MP4 of {seconds + told['hold']:.0f} s, against the default {name}",
            ours.seconds / default.seconds,
            "≤ 3",
            f"{ours.seconds:.2f} s against {default.seconds:.2f} s",
        )
    longer = watched(by_cli(long), folder)
    row(
        "An explained MP4 with 5 minutes more of pause, memory",
        longer.megabytes / ours.megabytes,
        "≤ 1.2",
        f"{longer.megabytes:.0f} MB",
    )


def panels(folder: Path, seed: int) -> None:
    everything = {"panels": ",".join(name for name in PANELS if name not in ("network", "sweep"))}
    scenes = {
        "Four runs on fit, cost and surface": RACE | {"panels": "fit,cost,surface"},
        "All six panels": everything,
        "All six panels, with residuals and a trail": everything | {"residuals": True, "trail": True},
        "All six panels, four runs": everything | RACE,
        "All six panels, logistic boundary": everything | {"x": ["bill_depth_mm", "body_mass_g"], "y": "sex"},
    }
    plain, *others = side_by_side(
        [by_cli(DEFAULT | {"output": "ours.gif"} | more) for more in ({}, *scenes.values())], folder
    )
    for name, run in zip(scenes, others, strict=True):
        row(f"{name}, against the default", run.seconds / plain.seconds, "≤ 2", f"{run.seconds:.2f} s")


def new_runs(folder: Path, seed: int) -> None:
    rates = [0.05 + 0.02 * step for step in range(15)]
    on_valley = {"landscape": "rosenbrock", "steps": 200, "lr": [rate / 300 for rate in rates]}
    jobs = {
        "fit and cost, the same steps": DEFAULT | {"lr": rates, "steps": 60},
        "fit and cost, new axes too": DEFAULT | {"lr": rates},
        "fit and contour": DEFAULT | {"lr": rates, "panels": "fit,contour"},
        "a landscape's contour": on_valley | {"panels": "contour"},
    }
    for work, job in jobs.items():
        fresh, kept = map(float, watched(by_worker("new_rate", job), folder, 0.2).printed.split())
        detail = f"{1e3 * fresh:.0f} ms against {1e3 * kept:.0f} ms of processor time"
        row(f"A new rate to a JPEG, {work}: a fresh scene against a kept one", fresh / kept, "≥ 3", detail)


def engine(folder: Path, seed: int) -> None:
    small, large = (write_table(folder / f"{rows}.csv", rows, seed) for rows in (1000, 1_000_000))
    job = {"data": large, "x": ["a", "b", "c"], "y": "y", "lr": 0.001, "steps": 10_000}
    plain = watched(by_worker("numpy_loop", job | {"columns": [0, 1, 2, 3]}), folder, 0.2)
    (ours,) = side_by_side([by_cli(job)], folder, 3)
    row(
        "10,000 steps on a million rows: a numpy loop against the CLI",
        plain.seconds / ours.seconds,
        "≥ 50",
        f"{plain.seconds:.1f} s against {ours.seconds:.2f} s, reading the file included",
    )
    few, many = (
        min(
            float(
                watched(by_worker("step_time", job | {"data": data, "steps": 100_000}), folder, 0.2).printed
            )
            for _ in range(3)
        )
        for data in (small, large)
    )
    row("A step on a million rows against one on a thousand", many / few, "≤ 1.2", f"{many * 1e6:.1f} µs")

    boston = bundled.path_of("boston")
    columns = [boston.read_text().partition("\n")[0].split(",").index(name) for name in ("RM", "MEDV")]
    peer = by_worker("numpy_loop", {"data": str(boston), "columns": columns, "lr": 1e-4, "steps": 57_848})
    ours, plain = side_by_side([by_cli({"data": "boston", "lr": 1e-4, "tol": 1e-9}), peer], folder, 9)
    row(
        "The steps of `house-prices`, against a numpy loop",
        ours.seconds / plain.seconds,
        "≤ 1",
        f"{ours.seconds:.2f} s against {plain.seconds:.2f} s",
    )

    jobs = [DEFAULT, {"data": large, "x": "a", "y": "y"}, DEFAULT | {"lr": 1e-5, "steps": 1_000_000}]
    rounds = [
        [
            float(watched(by_worker("after_fit", each | {"output": "ours.gif"}), folder, 0.2).printed)
            for each in jobs
        ]
        for _ in range(3)
    ]
    usual, *others = map(median, zip(*rounds, strict=True))
    for name, seconds in zip(("a million points", "a million steps"), others, strict=True):
        row(
            f"Rendering {name}, against the default", seconds / usual, "≤ 2", f"{seconds:.2f} s after the fit"
        )


def models(folder: Path, seed: int) -> None:
    job = {"data": "moons", "hidden": "8,8", "lr": 0.3, "steps": 2000, "seed": seed}
    ours, theirs = map(float, watched(by_worker("network_steps", job), folder, 0.5).printed.split())
    detail = f"{theirs:.3f} s against {ours:.3f} s, imports left out"
    row("2,000 steps of a 2-8-8-1 network on 200 rows: PyTorch against ours", theirs / ours, "≥ 3", detail)
    jobs = {
        "That network's clip": job,
        "`moons --hidden 8,8`": {"data": "moons", "hidden": "8,8"},
        "`spiral --hidden 16,16`": {"data": "spiral", "hidden": "16,16"},
        "Softmax on `iris`": {"data": "iris"},
        "Absolute error on `penguins`": DEFAULT | {"cost": "mae"},
        "Hinge on `moons`": {"data": "moons", "cost": "hinge"},
    }
    plain, *others = side_by_side(
        [by_cli(each | {"output": "ours.gif"}) for each in (DEFAULT, *jobs.values())], folder
    )
    for name, run in zip(jobs, others, strict=True):
        row(f"{name}, against the default", run.seconds / plain.seconds, "≤ 3", f"{run.seconds:.2f} s")


def sweeps(folder: Path, seed: int) -> None:
    jobs = {
        "A sweep of 100 rates": DEFAULT | {"sweep": "lr=0.01:2.2:100"},
        "A sweep of 100 rates on Rosenbrock's valley, 100 steps each": {
            "landscape": "rosenbrock",
            "steps": 100,
            "sweep": "lr=0.00001:0.003:100",
        },
        "A sweep of 100 penalties": DEFAULT | {"degree": 5, "validation": 0.5, "sweep": "l2=0.01:10:100"},
    }
    plain, *others = side_by_side(
        [by_cli(each | {"output": "ours.gif"}) for each in (DEFAULT, *jobs.values())], folder
    )
    for name, run in zip(jobs, others, strict=True):
        row(f"{name}, against the default", run.seconds / plain.seconds, "≤ 3", f"{run.seconds:.2f} s")


def lessons(folder: Path, seed: int) -> None:
    course = {
        "animation": [
            load_lesson(name).as_table() | {"output": f"lessons/{name}.gif", "beats": False}
            for name in lesson_names()
        ]
    }
    (folder / "course.toml").write_text(tomli_w.dumps(course), encoding="utf-8")
    first, *again = (timed([*GDANIM, "build", "course.toml"], folder) for _ in range(4))
    slow = timed(
        by_worker("funcanimation", DEFAULT | {"frames": 500, "hold": 0, "output": "slow.gif"}), folder
    )
    row(
        "All lessons without beats, against one 500-frame FuncAnimation.save",
        first / slow,
        "≤ 1",
        f"{first:.1f} s against {slow:.1f} s",
    )
    row("An unchanged rebuild, against the first", median(again) / first, "≤ 0.05", f"{median(again):.2f} s")


HEADER = "| Work | Ratio | Target | Met | Measured |\n|---|---|---|---|---|"
PARTS = {
    part.__name__: part
    for part in (
        export,
        scaling,
        beats,
        start_up,
        explained,
        panels,
        new_runs,
        engine,
        models,
        sweeps,
        lessons,
    )
}
