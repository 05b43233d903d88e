"""Each optimizer's path, against stored ones that PyTorch computed."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest

import gdanim
from gdanim.registries import OPTIMIZERS

FOLDER = Path(__file__).parents[1] / "reference"
REFERENCE = json.loads((FOLDER / "pytorch_paths.json").read_text(encoding="utf-8"))


def run_of(case):
    options = {"lr": REFERENCE["lr"], "steps": REFERENCE["steps"][-1], "start": REFERENCE["start"]}
    options |= case["options"]
    if case["cost"] == "himmelblau":
        return gdanim.landscape("himmelblau", **options)
    model = {"y": "y", "cost": "mse"} if case["cost"] == "line" else {"y": "class"}
    return gdanim.fit("x", data=REFERENCE["table"], scale="none", **model, **options)


@pytest.mark.parametrize("case", REFERENCE["paths"], ids=lambda case: f"{case['cost']} {case['options']}")
def test_the_path_is_pytorchs(case):
    np.testing.assert_allclose(run_of(case).theta[REFERENCE["steps"]], case["theta"], rtol=1e-12, atol=1e-13)


def test_every_optimizer_that_pytorch_has_too_has_a_reference_path():
    optim = pytest.importorskip("torch").optim
    in_pytorch = {name.lower() for name in dir(optim)} | {"gd", "momentum", "nesterov"}  # those are its SGD
    in_pytorch -= {"lbfgs"}  # its steps depend on its search, so test_methods.py checks the directions
    assert {case["options"]["optimizer"] for case in REFERENCE["paths"]} == in_pytorch & set(OPTIMIZERS)


def test_the_stored_paths_are_those_that_the_script_makes():
    pytest.importorskip("torch")
    fresh = runpy.run_path(str(FOLDER / "make_pytorch_paths.py"))["all_paths"]()
    for made, stored in zip(fresh["paths"], REFERENCE["paths"], strict=True):
        assert made["options"] == stored["options"]
        np.testing.assert_allclose(made["theta"], stored["theta"], rtol=1e-12, atol=1e-13)
