"""Values from books, courses, NIST and PyTorch."""

import json

import numpy as np
import pytest
from support import cli_json, refusal, run_cli

import gdanim


@pytest.fixture(scope="module")
def expected(public_data):
    return json.loads((public_data / "expected.json").read_text())


def arguments(folder, case):
    words = [folder / case["file"], "--y", case["y"], *(word for x in case["x"] for word in ("--x", x))]
    words += ["--positive", case["positive_class"]] if "positive_class" in case else []
    return words + [
        f"--{key.replace('_', '-')}={case[key]}" for key in ("skip_rows", "degree") if key in case
    ]


def test_default_settings_reach_every_known_fit(public_data, expected):
    for case in expected["fits"]:
        report = cli_json("fit", *arguments(public_data, case))
        (run,) = report["runs"]
        assert (run["status"], run["reason"], run["model"]) == ("converged", "optimum", case["model"]), case
        assert (report["rows_used"], report["rows_dropped"]) == (case["rows_used"], case["rows_dropped"])
        assert report.get("positive_class", "") == str(case.get("positive_class", ""))
        for found, tolerance in ((run, 1e-5), (run["optimum"], 1e-7)):
            np.testing.assert_allclose(
                [found["intercept"], *found["coefficients"]],
                [case["intercept"], *case["coefficients"]],
                tolerance,
            )


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Ng ex1", {"scale": "none"}),
        ("Ng ex1 multi (ddof=1)", {"scale": "x"}),
        ("Geron ch. 4", {"scale": "none", "cost": "mse"}),
        ("Boston tutorial", {"tol": 1e-9, "steps": None, "init": None}),
    ],
)
def test_published_descents(public_data, expected, name, options):
    (case,) = (case for case in expected["descents"] if case["name"] == name)
    options = {"lr": case["alpha"], "steps": case["iterations"], "init": case["theta_start"]} | options
    run = gdanim.fit(
        case["x"], case["y"], data=public_data / case["file"] if case["file"] else "line", **options
    )
    assert run.steps == case["iterations"] == len(run.theta) - 1
    np.testing.assert_allclose(
        run.theta[[0, -1]], [case["theta_start"], case["theta"]], rtol=1e-10, atol=1e-8
    )
    np.testing.assert_allclose(run.cost[[0, -1]], [case["initial_cost"], case["final_cost"]], rtol=1e-10)
    if "largest_stable_alpha" in case:
        assert run.stable_lr_limit == pytest.approx(case["largest_stable_alpha"], rel=1e-12)


def test_published_logistic_costs_and_gradients(public_data, expected):
    (case,) = (case for case in expected["descents"] if case["model"] == "logistic")
    for point in case["points"]:
        run = gdanim.fit(data=public_data / case["file"], scale="none", init=point["theta"], lr=1, steps=1)
        assert run.cost[0] == pytest.approx(point["cost"], rel=1e-12)
        np.testing.assert_allclose(run.theta[0] - run.theta[1], point["gradient"], atol=1e-11)


def test_every_optimizer_follows_pytorch(public_data):
    cases = json.loads((public_data / "optimizers.json").read_text())
    assert len(cases) == 14
    for case in cases:
        run = gdanim.landscape(
            case["formula"], case["start"], **{k: case[k] for k in ("optimizer", "lr", "steps")}
        )
        np.testing.assert_allclose(run.theta, case["path"], rtol=0, atol=1e-9)


def test_cases_with_no_unique_answer(public_data, expected):
    fused, collinear, three_classes, separable = (
        arguments(public_data, case) for case in expected["no_unique_answer"]
    )
    assert "line" in refusal("fit", *fused)
    assert "--positive" in refusal("fit", *three_classes, "--model", "logistic")

    assert "no unique answer" in run_cli("fit", *collinear).stderr
    (run,) = cli_json("fit", *collinear, "--scale", "x", "--cost", "mse")["runs"]
    assert run["status"] == "converged" and run["optimum"]["unique"] is False
    assert run["final_cost"] == pytest.approx(expected["no_unique_answer"][1]["mse"], rel=1e-9)

    assert "separable" in run_cli("fit", *separable).stderr
    (run,) = cli_json("fit", *separable)["runs"]
    assert (run["status"], run["reason"], run["optimum"]) == ("stopped", "separable", None)
    assert 0 < run["final_cost"] < 0.1
