"""How long training takes: every model on drawn tables, steps on a formula, and ten times the work."""

import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from timeit import timeit

import numpy as np
from jobs import by_cli, write_table
from measure import side_by_side, timed
from targets import DEFAULT, row

import gdanim

ROWS = (200, 10_000)
FEATURES = (1, 2, 8, 30)
# Each model's name, the column that it predicts, and its options.
MODELS = {
    "Linear": ("y", {}),
    "Cubic": ("y", {"degree": 3}),
    "Lasso": ("y", {"l1": 0.01}),
    "Ridge": ("y", {"l2": 0.01}),
    "Absolute error": ("y", {"cost": "mae"}),
    "Huber": ("y", {"cost": "huber"}),
    "Logistic": ("passed", {}),
    "Logistic, nearly separable": ("clear", {}),
    "Logistic with L1": ("passed", {"l1": 0.01}),
    "Hinge": ("passed", {"cost": "hinge"}),
    "Hinge with L2": ("passed", {"cost": "hinge", "l2": 0.01}),
    "Softmax, 3 classes": ("of3", {}),
    "Softmax, 8 classes": ("of8", {}),
    "Softmax, 20 classes": ("of20", {}),
    "Softmax with L2, 20 classes": ("of20", {"l2": 0.01}),
    "A network for numbers": ("y", {"hidden": "8,8"}),
    "A network for 2 classes": ("passed", {"hidden": "8,8"}),
    "A network for 20 classes": ("of20", {"hidden": "8,8"}),
}


def _blobs(random: np.random.Generator, x: np.ndarray, classes: int) -> np.ndarray:
    """Each row's class is that of the nearest centre, give or take some noise."""
    centres = x[:classes]
    distances = ((x[:, None] - centres) ** 2).sum(axis=2)
    noise = random.uniform(0.1, 1) * x.shape[1] ** 0.5 * random.gumbel(size=distances.shape)
    nearest = (distances - noise).argmin(axis=1)
    nearest[:classes] = range(classes)
    return np.char.add("class ", nearest.astype(str))


def write_columns(path: Path, rows: int, features: int, seed: int) -> list[str]:
    """Features that are somewhat alike, in units of their own, and a target for each kind of model."""
    random = np.random.default_rng([seed, rows, features])
    x = random.normal(size=(rows, features)) + random.uniform(0, 1) * random.normal(size=(rows, 1))
    score = x @ random.normal(size=features)
    score /= score.std()
    columns = {f"x{j}": x[:, j] * random.uniform(1, 20) + random.uniform(0, 100) for j in range(features)}
    names = list(columns)
    columns["y"] = score + 0.2 * x[:, 0] ** 2 + 0.5 * random.standard_t(4, size=rows)
    for name, sharpness in (("passed", 2), ("clear", 30)):
        columns[name] = np.where(sharpness * score + random.logistic(size=rows) > 0, "yes", "no")
    columns |= {f"of{classes}": _blobs(random, x, classes) for classes in (3, 8, 20)}
    cells = [np.char.mod("%.6g", each) if each.dtype == float else each for each in columns.values()]
    np.savetxt(path, np.column_stack(cells), "%s", ",", header=",".join(columns), comments="")
    return names


def _against_the_default(job: dict, folder: Path) -> tuple[float, float]:
    """The ratio and the seconds. Each is timed once, right after the default, since there are many."""
    plain, ours = (timed(by_cli(each | {"output": "ours.gif"}), folder) for each in (DEFAULT, job))
    return ours / plain, ours


def every_model(folder: Path, seed: int) -> None:
    """A row for each model and number of rows, which is judged by its slowest number of features."""
    for rows in ROWS:
        paths = {features: folder / f"{rows}x{features}.csv" for features in FEATURES}
        names = {features: write_columns(path, rows, features, seed) for features, path in paths.items()}
        for model, (y, options) in MODELS.items():
            jobs = [{"data": str(paths[count]), "x": names[count], "y": y} | options for count in FEATURES]
            ratios, seconds = zip(*(_against_the_default(job, folder) for job in jobs), strict=True)
            each = ", ".join(f"{ratio:.1f}×" for ratio in ratios)
            detail = f"{each} with {', '.join(map(str, FEATURES))} features; at most {max(seconds):.2f} s"
            row(f"{model}, {rows:,} rows, against the default", max(ratios), "≤ 3", detail)


def million_rows(folder: Path, seed: int) -> None:
    data = write_table(folder / "million.csv", 1_000_000, seed)
    jobs = {"one feature": ["a"], "three features": ["a", "b", "c"]}
    commands = [by_cli({"data": data, "x": x, "y": "passed", "output": "ours.gif"}) for x in jobs.values()]
    plain, *others = side_by_side([by_cli(DEFAULT | {"output": "ours.gif"}), *commands], folder, 3)
    for name, run in zip(jobs, others, strict=True):
        work = f"Logistic on a million rows of {name}, against the default"
        row(work, run.seconds / plain.seconds, "≤ 4", f"{run.seconds:.2f} s, {run.megabytes:.0f} MB")


# Each formula's cost and gradient, as someone would write them in numpy.
BY_HAND = {
    "x^2 + 10*y^2": (lambda x, y: x**2 + 10 * y**2, lambda x, y: np.array([2 * x, 20 * y])),
    "(1 - x)^2 + 100*(y - x^2)^2": (
        lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2,
        lambda x, y: np.array([-2 * (1 - x) - 400 * x * (y - x**2), 200 * (y - x**2)]),
    ),
    "sin(x)*cos(y) + exp(x/5)": (
        lambda x, y: np.sin(x) * np.cos(y) + np.exp(x / 5),
        lambda x, y: np.array([np.cos(x) * np.cos(y) + np.exp(x / 5) / 5, -np.sin(x) * np.sin(y)]),
    ),
}
FORMULA_STEPS, FORMULA_RATE = 1_000, 0.0005
SCRIPTS = (
    f"""import gdanim
gdanim.landscape("(1 - x)^2 + 100*(y - x^2)^2", start={{start}}, lr={FORMULA_RATE}, steps={FORMULA_STEPS})""",
    f"""import numpy as np
path = [np.array({{start}})]
for _ in range({FORMULA_STEPS}):
    x, y = path[-1]
    gradient = np.array([-2 * (1 - x) - 400 * x * (y - x**2), 200 * (y - x**2)])
    path.append(path[-1] - {FORMULA_RATE} * gradient)""",
)


def _costs_by_hand(formula: str, start: np.ndarray) -> np.ndarray:
    cost, gradient = BY_HAND[formula]
    theta, path = start, [start]
    for _ in range(FORMULA_STEPS):
        theta = theta - FORMULA_RATE * gradient(theta[0], theta[1])
        path.append(theta)
    return cost(*np.transpose(path))


def _costs_by_gdanim(formula: str, start: np.ndarray) -> np.ndarray:
    return gdanim.landscape(formula, start=start, lr=FORMULA_RATE, steps=FORMULA_STEPS).cost


def _in_turns(*works, rounds: int) -> list[float]:
    """The median processor time of each."""
    times = [[timeit(work, number=1, timer=time.thread_time) for work in works] for _ in range(rounds)]
    return [median(each) for each in zip(*times, strict=True)]


def formulas(folder: Path, seed: int) -> None:
    """First in one process, since imports hide the steps. Our time includes parsing and the verdict."""
    start = np.random.default_rng(seed).uniform(-1.5, 1.5, 2)
    for formula in BY_HAND:
        ways = [partial(way, formula, start) for way in (_costs_by_gdanim, _costs_by_hand)]
        np.testing.assert_allclose(*(way() for way in ways))
        ours, theirs = _in_turns(*ways, rounds=51)
        detail = f"{1e3 * ours:.1f} ms against {1e3 * theirs:.1f} ms of processor time"
        row(f"{FORMULA_STEPS:,} steps on `{formula}`, against numpy by hand", ours / theirs, "≤ 2", detail)
    scripts = [[sys.executable, "-c", script.format(start=start.tolist())] for script in SCRIPTS]
    ours, theirs = (run.seconds for run in side_by_side(scripts, folder, 9))
    detail = f"{ours:.2f} s against {theirs:.2f} s"
    row("The second of them as a whole script, imports included", ours / theirs, "≤ 2", detail)


def _record(calls: int, x: np.ndarray, y: np.ndarray) -> None:
    recorder, theta = gdanim.Recorder(x, y), np.zeros(2)
    for _ in range(calls):
        errors = theta[0] + theta[1] * x - y
        recorder.record(cost=np.mean(errors**2), theta=theta)
        theta = theta - 1e-4 * np.array([errors.mean(), errors @ x / len(x)])
    recorder.history()


def tenfold(folder: Path, seed: int) -> None:
    few, many = (write_table(folder / f"{rows}.csv", rows, seed) for rows in (100_000, 1_000_000))
    pairs = {
        f"{name}: 1,000,000 rows against 100,000": [
            {"data": data, "x": ["a", "b", "c"]} | options for data in (few, many)
        ]
        for name, options in {
            "Linear": {"y": "y"},
            "Logistic": {"y": "passed"},
            "Huber": {"y": "y", "cost": "huber"},
        }.items()
    }
    pairs["100 runs against 10"] = [DEFAULT | {"lr": np.linspace(0.05, 1, n).tolist()} for n in (10, 100)]
    pairs["1,000 swept values against 100"] = [DEFAULT | {"sweep": f"lr=0.01:2.2:{n}"} for n in (100, 1000)]
    for work, jobs in pairs.items():
        small, large = side_by_side([by_cli(job | {"output": "ours.gif"}) for job in jobs], folder, 3)
        row(
            work,
            large.seconds / small.seconds,
            "≤ 11",
            f"{large.seconds:.2f} s against {small.seconds:.2f} s",
        )

    x, noise = np.random.default_rng(seed).normal(size=(2, 100))
    short, long = _in_turns(*(partial(_record, calls, x, x + noise) for calls in (10_000, 100_000)), rounds=3)
    detail = f"{long:.2f} s against {short:.2f} s of processor time"
    row("100,000 recorded calls against 10,000", long / short, "≤ 11", detail)


PARTS = {part.__name__: part for part in (every_model, million_rows, formulas, tenfold)}
