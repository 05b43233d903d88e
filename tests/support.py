"""Shared by the tests: running the command line, small data, and pixels."""

import json

import numpy as np
from click.testing import CliRunner

from gdanim.cli import cli


def run_cli(*words, status=0, stdin=None):
    result = CliRunner().invoke(cli, [str(word) for word in words], input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def cli_json(*words, **keywords):
    return json.loads(run_cli(*words, "--json", **keywords).stdout)


def refusal(*words, status=2):
    result = run_cli(*words, status=status)
    assert result.stdout == "" and 1 <= len(result.stderr.splitlines()) <= 3
    return result.stderr


def regression_data(seed=0, rows=60, features=1):
    random = np.random.default_rng(seed)
    x = random.normal(random.uniform(-5, 5, features), random.uniform(0.5, 3, features), (rows, features))
    return x, 3 + x @ random.uniform(0.5, 2, features) + random.normal(0, 1, rows)


def class_data(seed=0, rows=120, features=2):
    random = np.random.default_rng(seed)
    x = random.normal(0, 1, (rows, features))
    return x * 2 + 1, (x.sum(axis=1) + random.logistic(size=rows) > 0).astype(int)


def with_ones(x):
    return np.column_stack([np.ones(len(x)), x])


def redraw(scene, moment):
    scene.update(moment)
    scene.figure.canvas.draw()
    return np.array(scene.figure.canvas.buffer_rgba())


def numbers_in(scene, step):
    """What the player says of each run: its label, then each number with its name and units."""
    texts = []
    for run in scene.run_numbers():
        named = zip(run.names, run.values_at(step), run.units, strict=True)
        texts += [run.label, *(f"{name} = {value} {units}".strip() for name, value, units in named)]
    return texts
