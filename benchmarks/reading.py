"""Time and memory of `gdanim fit` on long files, beside pandas with usecols and lstsq"""

import json
import sys
from pathlib import Path

import numpy as np
import polars as pl
from measure import GDANIM, side_by_side

ROWS = 1_000_000
NAMES = [f"x{number}" for number in range(1, 10)]
SHORT = {"float_precision": 4}
# How each form is written, the columns that it changes, and what pandas must be told.
FORMS = {
    "17 digits": ({}, [], {}),
    "4 decimals": (SHORT, [], {}),
    "whole numbers": ({}, [(pl.all() * 100).cast(int)], {}),
    "semicolons, decimal commas": (
        SHORT | {"separator": ";", "decimal_comma": True},
        [],
        {"sep": ";", "decimal": ","},
    ),
    "1% of cells empty": (
        SHORT,
        [pl.when(pl.col(name).hash() % 100 > 0).then(name) for name in (*NAMES, "y")],
        {},
    ),
    "every cell quoted": (SHORT | {"quote_style": "always"}, [], {}),
    "x1 two labels, and a column of names": (
        SHORT,
        [
            pl.when(pl.col("x1") > 50).then(pl.lit("yes")).otherwise(pl.lit("no")).alias("x1"),
            pl.format("Doe, J{}", pl.int_range(pl.len())).alias("name"),
        ],
        {"true_values": ["yes"], "false_values": ["no"]},
    ),
    "x1 ISO times": (
        SHORT | {"datetime_format": "%Y-%m-%d %H:%M:%S"},
        [pl.from_epoch((pl.col("x1") * 86_400 * 10).cast(int))],
        {"parse_dates": ["x1"]},
    ),
}
HEADER = (
    "| A million rows of ten columns | Features | gdanim | pandas and lstsq | Time | Memory |\n"
    + "|---" * 6
    + "|"
)
PEER = """
import json, sys
import numpy as np, pandas as pd
frame = pd.read_csv(sys.argv[1], usecols=[*sys.argv[3:], "y"], **json.loads(sys.argv[2]))
if frame.isna().any(axis=None):
    frame = frame.dropna()
if frame["x1"].dtype.kind == "M":
    frame["x1"] = (frame["x1"] - pd.Timestamp(0)) / pd.Timedelta(days=1)
design = np.column_stack([np.ones(len(frame)), *(frame[name] for name in sys.argv[3:])])
print(np.linalg.lstsq(design, frame["y"])[0][1:].tolist())
"""


def write_table(path: Path, rows: int, form: str, seed: int) -> Path:
    style, changes, _ = FORMS[form]
    random = np.random.default_rng(seed)
    x = random.normal(50, 10, (rows, len(NAMES)))
    y = x @ np.arange(1, 10) + random.normal(0, 30, rows)
    pl.DataFrame(np.column_stack([x, y]), schema=[*NAMES, "y"]).with_columns(changes).write_csv(path, **style)
    return path


def fit(path: Path, features: list[str]) -> list:
    return [*GDANIM, "fit", path, "--json", "--y", "y", *(f"--x={name}" for name in features)]


def reading(folder: Path, seed: int) -> None:
    for form, (_, _, pandas_options) in FORMS.items():
        path = write_table(folder / "long.csv", ROWS, form, seed)
        for features in (NAMES[:1], NAMES):
            peer_command = [sys.executable, "-c", PEER, path, json.dumps(pandas_options), *features]
            ours, peer = side_by_side([fit(path, features), peer_command], rounds=3)
            slopes = json.loads(ours.printed)["runs"][0]["coefficients"]
            np.testing.assert_allclose(slopes, json.loads(peer.printed), rtol=1e-3)
            print(
                f"| {form} | {len(features)} | {ours.seconds:.2f} s, {ours.megabytes:.0f} MB "
                f"| {peer.seconds:.2f} s, {peer.megabytes:.0f} MB "
                f"| {ours.seconds / peer.seconds:.2f}× | {ours.megabytes / peer.megabytes:.2f}× |",
                flush=True,
            )
    paths = [write_table(folder / f"{rows}.csv", rows, "4 decimals", seed) for rows in (ROWS, 10 * ROWS)]
    short, long = side_by_side([fit(path, NAMES) for path in paths], rounds=1)
    print(
        f"\n{10 * ROWS:,} rows ({paths[1].stat().st_size / 1e6:.0f} MB) take {long.seconds:.1f} s and "
        f"{long.megabytes:,.0f} MB: {long.seconds / short.seconds:.1f}× the time of {ROWS:,}."
    )
