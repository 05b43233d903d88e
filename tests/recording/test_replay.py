from pathlib import Path

import numpy as np
import pytest
from support import cli_json, run_cli

import gdanim

FROZEN = Path(__file__).parents[1] / "frozen"
TWO_POINTS = {"x": [1, 2], "y": [300, 500]}
THETA = [[0, 0], [40, 65], [66.25, 107.75]]


@pytest.mark.parametrize(
    "text",
    [
        "0,0\n40,65\n66.25,107.75\n",
        " 0.00000000e+00 0.00000000e+00\n 4.00000000e+01 6.50000000e+01\n 6.62500000e+01 1.07750000e+02\n",
        "# name: h\n# type: matrix\n# rows: 3\n# columns: 2\n 0 0\n 40 65\n 66.25 107.75\n\n\n",
        "0,40,66.25\n0,65,107.75\n",
        '"","V1","V2"\n"1",0,0\n"2",40,65\n"3",66.25,107.75\n',
        "Iteration;Slope;Intercept;Cost\n0;0;0;85000\n1;65;40;36731,25\n2;107,75;66,25;15877,9\n",
        *(
            f"{names}\n0,0\n65,40\n107.75,66.25\n"
            for names in ("m,b", "k,b", "slope,y_intercept", "weight,b0", "m_now,q")
        ),
        "alpha,beta\n0,0\n40,65\n66.25,107.75\n",
        "theta1,theta0,J\n0,0,1\n65,40,1\n107.75,66.25,1\n",
    ],
)
def test_theta_from_elsewhere_is_in_the_datas_units(tmp_path, text):
    (tmp_path / "h.csv").write_text(text)
    (run,) = gdanim.replay(tmp_path / "h.csv", **TWO_POINTS)
    np.testing.assert_allclose(run.theta, THETA)
    np.testing.assert_allclose(run.cost[:2], [85000, 36731.25])
    (scaled,) = gdanim.replay(tmp_path / "h.csv", **TWO_POINTS, scale="xy")
    assert [scaled.intercept, *scaled.coefficients] == pytest.approx(THETA[-1])


def test_iterations_may_be_far_apart(tmp_path):
    (tmp_path / "h.csv").write_text("step,b,w\n0,0,0\n100,40,65\n250,100,200\n")
    (run,) = gdanim.replay(tmp_path / "h.csv", **TWO_POINTS)
    assert (run.steps, run.status) == (250, "converged")
    assert "θ = (40, 65)" in gdanim.animate(run).scene().caption(249)[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,0,0\n2,40,65\n3,66,107\n", "3 columns of θ"),
        ("0,1\n0.5,1.5\n0.7,1.9\n", "names or a row"),
        ("0,0\n150,60\n200,100\n", "intercept last"),
        ("a,b\n0,0\n1,1\n", "could mean"),
        ("step,b,w\n1,0,0\n0,1,1\n", "rise"),
        ("b,w\n0,0\n1,\n2,2\n", "missing"),
    ],
)
def test_what_is_unclear_is_refused(tmp_path, text, message):
    (tmp_path / "h.csv").write_text(text)
    with pytest.raises(gdanim.InputError, match=message):
        gdanim.replay(tmp_path / "h.csv", **TWO_POINTS)


def test_our_own_history_replays_whole(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    race = ["--run", "degree=2 validation=0.3", "--run", "scale=none cost=mse l2=1 lr=9"]
    before = cli_json("fit", "boston", "--x", "LSTAT", "--steps", 12, *race, "--history", "h.csv")
    after = cli_json("render", "boston", "--replay", "h.csv", "--frames", 2)
    assert after["x"] == ["LSTAT"]
    for one, other in zip(before["runs"], after["runs"], strict=True):
        for key in ("label", "steps", "status", "final_theta", "final_cost", "coefficients"):
            assert one[key] == other[key]
        assert one.get("validation") == other.get("validation")


def test_a_version_1_history_still_opens(tmp_path):
    plain, curved = gdanim.replay(
        FROZEN / "history-1.csv", data={"size": [1, 2, 4], "price": [300, 500, 700]}
    )
    assert (plain.label, curved.label, curved.steps) == ("plain", "curved", 3)
    np.testing.assert_allclose(plain.theta[:2], [[0, 0], [50, 410 / 3]])
    np.testing.assert_allclose(curved.predict([1, 2, 4]), 500 + np.array([-200, 0, 200]) * (1 - (2 / 3) ** 3))
    newer = tmp_path / "h.csv"
    newer.write_bytes((FROZEN / "history-1.csv").read_bytes().replace(b'""version"": 1', b'""version"": 2'))
    assert "Upgrade" in run_cli("render", "--replay", newer, status=2).stderr


def test_a_history_that_overflowed_is_drawn_up_to_there(tmp_path):
    (tmp_path / "h.csv").write_text("0,0\n1e20,1e20\n-1e40,-1e40\n1e200,1e200\n-Inf,-Inf\nNaN,NaN\n")
    (run,) = gdanim.replay(tmp_path / "h.csv", **TWO_POINTS)
    assert (run.status, run.steps) == ("diverged", 2)
