"""Inputs drawn from a seed, and the commands that do a job in each way."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import imageio_ffmpeg
import numpy as np
from measure import GDANIM, timed

import gdanim
from gdanim.data import bundled
from gdanim.jobs.recipes import listed
from gdanim.settings import flag_of

ON_ONE_THREAD = ["env", "OPENBLAS_NUM_THREADS=1"]  # for peers, as gdanim's command line sets it


def write_table(path: Path, rows: int, seed: int) -> str:
    """Three features a, b and c, a target y that bends a little, a 0/1 target, and a grade from 0 to 2."""
    random = np.random.default_rng([seed, rows])
    x = random.normal(size=(rows, 3))
    score = x @ random.uniform(0.5, 1.5, 3)
    y, passed = score + 0.2 * x[:, 0] ** 2 + random.normal(size=rows), score + random.logistic(size=rows) > 0
    features = x * random.uniform(1, 20, 3) + random.uniform(0, 100, 3)
    table = np.column_stack([features, y, passed, np.digitize(y, [-0.7, 0.7])])
    np.savetxt(path, table, "%.6g", ",", header="a,b,c,y,passed,grade", comments="")
    return str(path)


def by_cli(job: dict) -> list:
    job = dict(job)
    words = (
        ["landscape", job.pop("landscape")]
        if "landscape" in job
        else ["render" if "output" in job else "fit", job.pop("data")]
    )
    for name, values in job.items():
        words += (
            [flag_of(name)] if values is True else [f"{flag_of(name)}={value}" for value in listed(values)]
        )
    return [*GDANIM, *words]


def by_worker(way: str, job: dict) -> list:
    return [sys.executable, Path(__file__).with_name("worker.py").resolve(), way, json.dumps(job)]


def by_blitting(job: dict, encoders: str) -> list:
    """The peer for the default scene, with the same iteration in each frame."""
    runs = gdanim.fit(data=job["data"])
    moments = gdanim.animate(runs, frames=job["frames"], hold=job["hold"]).scene().moments.tolist()
    script = Path(__file__).with_name("blitting.py").resolve()
    return [
        *ON_ONE_THREAD,
        sys.executable,
        script,
        bundled.path_of(job["data"]),
        job["output"],
        encoders,
        json.dumps(moments),
    ]


def encoder_alone(job: dict, folder: Path) -> float:
    """Our floor: FFmpeg's time for the very frames and options that gdanim gives it, read from a file."""
    ffmpeg, spy = imageio_ffmpeg.get_ffmpeg_exe(), folder / "spy"
    spy.write_text(
        f'#!/bin/sh\nprintf "%s\\n" "$@" > arguments\ntee frames.raw | {shlex.quote(ffmpeg)} "$@"\n'
    )
    spy.chmod(0o755)
    environment = os.environ | {"IMAGEIO_FFMPEG_EXE": str(spy)}
    subprocess.run(by_cli(job), cwd=folder, env=environment, check=True, capture_output=True)
    *arguments, _ = (folder / "arguments").read_text().replace("pipe:0", "frames.raw").splitlines()
    seconds = min(timed([ffmpeg, *arguments, "floor.out"], folder) for _ in range(2))
    (folder / "frames.raw").unlink()
    return seconds
