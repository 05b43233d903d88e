"""Every model, optimizer, panel, format and command, by the CLI and the API, at two sizes."""

from pathlib import Path

import tomli_w
from jobs import ON_ONE_THREAD, by_cli, by_worker, encoder_alone, write_table
from measure import GDANIM, side_by_side

from gdanim.jobs.lessons import load_lesson
from gdanim.registries import OPTIMIZERS, PANELS

SIZES = {
    "small": (200, {"size": "640x360", "frames": 30}),
    "large": (50_000, {"size": "1280x720", "frames": 150}),
}
HEADER = "| Case | Size | CLI s | API s | Peer ÷ CLI | CLI ÷ encoder alone | Peak MB |\n" + "|---" * 7 + "|"


def _cases(data: str, picture: dict, history: str) -> dict[str, dict]:
    table = {"data": data, "x": "a", "y": "y"}
    shown = picture | {"hold": 0, "output": "out.gif"}
    base = table | shown
    suffixes = (".mp4", ".webm", ".html", ".pptx", ".png", ".svg", ".pdf", "/")
    return {
        "fit": table | {"history": history},
        "linear": base,
        "several features, L1": base | {"x": ["a", "b", "c"], "l1": 0.05},
        "polynomial, validated": base | {"degree": 6, "validation": 0.2},
        "logistic": base | {"x": ["a", "b"], "y": "passed"},
        "softmax": base | {"x": ["a", "b"], "y": "grade", "model": "softmax"},
        "network": base | {"x": ["a", "b"], "y": "passed", "hidden": "8,8"},
        **{cost: base | {"cost": cost} for cost in ("mae", "huber")},
        "hinge": base | {"x": ["a", "b"], "y": "passed", "cost": "hinge"},
        "explained": base | {"explain": True},
        "line search": base | {"line_search": "backtracking"},
        "sweep as a page": table | {"size": picture["size"], "sweep": "lr=0.05:2:30", "output": "out.html"},
        "mini-batch": base | {"batch_size": 32, "epochs": 10},
        **{name: base | {"optimizer": name} for name in list(OPTIMIZERS)[1:]},
        **{f"{name} panel": base | {"panels": name} for name in PANELS},
        "sweep panel": base | {"panels": "sweep", "sweep": "lr=0.05:2:30"},
        "network panel": base | {"panels": "network", "hidden": "4,4"},
        **{f"out{suffix}": base | {"output": "out" + suffix} for suffix in suffixes},
        "landscape": shown | {"landscape": "himmelblau"},
        "replay": base | {"replay": history},
    }


def _has_a_peer(job: dict) -> bool:
    """matplotlib has nothing like a deck, a page with sliders or a clip that pauses to explain."""
    output = job.get("output", "")
    has_sliders = "sweep" in job and output.endswith(".html")
    return bool(output) and not (output.endswith(".pptx") or has_sliders or "explain" in job)


def _report(name: str, size: str, commands: list[list], folder: Path, job: dict | None = None) -> None:
    if job and _has_a_peer(job):
        commands = [
            *commands,
            [*ON_ONE_THREAD, *by_worker("peer", job | {"output": "peer-" + job["output"]})],
        ]
    cli, api, *peers = side_by_side(commands, folder, rounds=1)
    peer = floor = ""
    if job and peers:
        peer = f"{peers[0].seconds / cli.seconds:.1f}"
        if job["output"].endswith((".mp4", ".webm", ".html")):
            floor = f"{cli.seconds / encoder_alone(job, folder):.1f}"
    print(
        f"| {name} | {size} | {cli.seconds:.2f} | {api.seconds:.2f} | {peer} | {floor} | "
        f"{cli.megabytes:.0f} |",
        flush=True,
    )


def paths(folder: Path, seed: int) -> None:
    for size, (rows, picture) in SIZES.items():
        data = write_table(folder / f"{size}.csv", rows, seed)
        for name, job in _cases(data, picture, "history.csv").items():
            in_python = {key: value for key, value in job.items() if key != "history"}
            _report(name, size, [by_cli(job), by_worker("api", in_python)], folder, job)

        options = [f"--{name}={value}" for name, value in picture.items()]
        lesson = {key: value for key, value in load_lesson("momentum").as_table().items() if key != "about"}
        lesson |= picture | {"output": "out.gif"}
        (folder / "two.toml").write_text(
            tomli_w.dumps({"animation": [lesson, lesson | {"output": "out.mp4"}]}), "utf-8"
        )
        others = {
            "lesson": (["momentum", "-o", "out.gif", *options], "api", lesson),
            "build": (["two.toml", "--force"], "build", {"recipe": "two.toml"}),
            "explore": (
                [data, "--y", "y", "-o", "pairs.png"],
                "explore",
                {"data": data, "y": "y", "output": "pairs.png"},
            ),
        }
        for name, (words, way, job) in others.items():
            _report(name, size, [[*GDANIM, name, *words], by_worker(way, job)], folder)
