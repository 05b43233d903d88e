import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import class_data, cli_json, regression_data, run_cli, with_ones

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
    assert gdanim.animate(run).scene().run_numbers()[0].values_at(249)[0].startswith("(40, 65)")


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
    newer.write_bytes((FROZEN / "history-1.csv").read_bytes().replace(b'""version"": 1', b'""version"": 3'))
    assert "Upgrade" in run_cli("render", "--replay", newer, status=2).stderr


def test_a_history_that_overflowed_is_drawn_up_to_there(tmp_path):
    (tmp_path / "h.csv").write_text("0,0\n1e20,1e20\n-1e40,-1e40\n1e200,1e200\n-Inf,-Inf\nNaN,NaN\n")
    (run,) = gdanim.replay(tmp_path / "h.csv", **TWO_POINTS)
    assert (run.status, run.steps) == ("diverged", 2)


TRAINING_LOG = "epoch,accuracy,loss,val_accuracy,val_loss\n0,0.52,0.91,0.55,0.84\n1,0.68,0.66,0.70,0.63\n"


def saved(tmp_path, names, *columns, digits="%.17g"):
    np.savetxt(tmp_path / "h.csv", np.column_stack(columns), digits, ",", header=names, comments="")
    return tmp_path / "h.csv"


@pytest.mark.parametrize("text", ["0,0\n1,2\n", "intercept,slope\n0,0\n1,2\n", "w,b,loss\n0,0,9\n1,2,4\n"])
@pytest.mark.parametrize("columns", [(), ("flipper_length_mm", "body_mass_g")])
def test_a_foreign_file_never_meets_the_default_data(tmp_path, text, columns):
    (tmp_path / "h.csv").write_text(text)
    with pytest.raises(gdanim.InputError, match="Name the data"):
        gdanim.replay(tmp_path / "h.csv", *columns)


@pytest.mark.parametrize(
    "text",
    [
        TRAINING_LOG,
        "Step,Train Acc,eval/f1\n0,0.5,0.4\n1,0.7,0.6\n",
        "epoch,bleu,rouge\n0,0.1,0.2\n1,0.3,0.4\n",
        "Genauigkeit,Verlust\n0.5,0.9\n0.7,0.6\n0.8,0.5\n",
    ],
)
def test_a_training_log_is_not_theta(tmp_path, text):
    (tmp_path / "h.csv").write_text(text)
    with pytest.raises(gdanim.InputError, match="training log"):
        gdanim.replay(tmp_path / "h.csv", data="penguins")


@pytest.mark.parametrize("names", ["Achsenabschnitt,Steigung,val_accuracy", "b,w,grad_norm"])
def test_theta_beside_a_metric_or_under_foreign_names_is_read(tmp_path, names):
    (run,) = gdanim.replay(saved(tmp_path, names, [0, 60, 100], [0, 90, 200], [1, 3, 4]), **TWO_POINTS)
    assert run.status == "converged"


def test_only_a_history_of_the_default_set_needs_no_data(tmp_path):
    path = tmp_path / "h.csv"
    before = cli_json("fit", "penguins", "--steps", 5, "--history", path)["runs"][0]
    assert gdanim.replay(path)[0].theta[-1].tolist() == before["final_theta"]
    (tmp_path / "mine.csv").write_text("flipper_length_mm,body_mass_g\n180,3000\n200,4500\n210,4600\n")
    run_cli("fit", tmp_path / "mine.csv", "--steps", 5, "--history", path)
    with pytest.raises(gdanim.InputError, match="Name the data"):
        gdanim.replay(path)


@pytest.mark.parametrize("price", [[300, 500, 900], [3000, 5000, 7000]])
def test_our_own_history_is_drawn_on_other_rows_and_says_so(tmp_path, price):
    (tmp_path / "mine.csv").write_text("size,price\n1,300\n2,500\n4,700\n")
    run_cli("fit", tmp_path / "mine.csv", "--steps", 5, "--history", tmp_path / "h.csv")
    other = {"size": [1, 2, 4], "price": price}
    (moved,) = gdanim.replay(tmp_path / "h.csv", data=other)
    trained = gdanim.fit([1, 2, 4], [300, 500, 700], steps=5)
    assert [moved.intercept, *moved.coefficients] == pytest.approx([trained.intercept, *trained.coefficients])
    assert "other rows" in moved.dataset.notes[-1]
    (own,) = gdanim.replay(tmp_path / "h.csv", data=tmp_path / "mine.csv", cost="mse", scale="none")
    table = pd.read_csv(tmp_path / "h.csv")
    table.round(6).to_csv(tmp_path / "h.csv", index=False)
    (rounded,) = gdanim.replay(tmp_path / "h.csv", data=tmp_path / "mine.csv")
    table.drop(columns="cost").to_csv(tmp_path / "h.csv", index=False)
    (moved,) = gdanim.replay(tmp_path / "h.csv", data=other)
    for run in (own, rounded, moved):
        assert run.coefficients[0] == pytest.approx(table["coef_1_size"].iloc[-1])


@pytest.mark.parametrize("keep_cost", [True, False])
@pytest.mark.parametrize("levels", [(1, 2), (-1, 1), (0, 1)])
def test_a_version_1_history_of_two_values_keeps_its_model(tmp_path, levels, keep_cost):
    """Such a history names no model: 0 and 1 were classes, and any other two values were numbers."""
    x, codes = class_data(features=1)
    y, is_logistic = np.array(levels)[codes], levels == (0, 1)
    run = gdanim.fit(x, y, model="logistic" if is_logistic else "linear", scale="none", steps=4)
    about = {"version": 1, "label": "old", "status": "stopped", "x": ["x"], "y": "y", "seed": 10}
    about["model"] = {"degree": 1, "basis": "orthogonal", "scale": "none", "cost": "half-mse"}
    columns = {"run": 1, "iteration": range(5), "cost": run.cost, "gdanim": [json.dumps(about)] + [""] * 4}
    columns |= dict(zip(["theta_0", "theta_1", "intercept", "coef_1_x"], [*run.theta.T] * 2, strict=True))
    pd.DataFrame(columns).drop(columns=[] if keep_cost else "cost").to_csv(tmp_path / "h.csv", index=False)
    (again,) = gdanim.replay(tmp_path / "h.csv", data={"x": x[:, 0], "y": y})
    assert again.classifies == is_logistic
    np.testing.assert_allclose(again.cost, run.cost)
    np.testing.assert_allclose(again.predict(x), run.predict(x))
    assert is_logistic or not any("coded" in note for note in again.dataset.notes)


X, Y = regression_data()
RUN = gdanim.fit(X, Y, scale="none", init="zeros", steps=60)
ERRORS = RUN.theta @ with_ones(X).T - Y


@pytest.mark.parametrize("digits", ["%.17g", "%.5g", "%.2f"])
@pytest.mark.parametrize(
    "cost",
    [
        RUN.cost,
        (ERRORS**2).sum(axis=1),
        np.sqrt(2 * RUN.cost),
        np.append(np.nan, 2 * RUN.cost[:-1]),
        (np.random.default_rng(0).permuted(ERRORS, axis=1)[:, :4] ** 2).mean(axis=1),
    ],
)
def test_a_cost_column_settles_the_order_in_any_convention(tmp_path, cost, digits):
    (run,) = gdanim.replay(saved(tmp_path, "a,b,loss", RUN.theta[:, ::-1], cost, digits=digits), X, Y)
    np.testing.assert_allclose(run.theta, RUN.theta, atol=0.006)


def test_theta_trained_by_another_loss_is_scored_by_ours_and_says_so(tmp_path):
    (run,) = gdanim.replay(saved(tmp_path, "b,w,cost", RUN.theta, np.abs(ERRORS).mean(axis=1)), X, Y)
    np.testing.assert_allclose(run.cost, RUN.cost, rtol=1e-4)
    assert "The cost shown is the squared error" in run.dataset.notes[-1]


def test_a_cost_column_exposes_other_units_or_other_data(tmp_path):
    scaled = gdanim.fit(X, Y, steps=20, lr=0.1)
    for theta, cost, y in [
        (scaled.theta, scaled.cost, Y),
        (RUN.theta, RUN.cost, Y[::-1]),
    ]:
        with pytest.raises(gdanim.InputError, match="'cost' column is not the squared error"):
            gdanim.replay(saved(tmp_path, "b,w,cost", theta, cost), X, y)


def test_a_cost_column_reveals_a_penalty(tmp_path):
    ridge = gdanim.fit(X, Y, scale="none", l2=2, steps=30)
    (run,) = gdanim.replay(saved(tmp_path, "b,w,cost", ridge.theta, ridge.cost), X, Y)
    np.testing.assert_allclose(run.optimum, ridge.optimum)
    (run,) = gdanim.replay(saved(tmp_path, "b,w,cost", ridge.theta, ridge.cost, digits="%.3f"), X, Y, l2=2)
    np.testing.assert_allclose(run.optimum, ridge.optimum)


@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_a_line_through_labels_is_told_from_a_classifier(tmp_path, model):
    x, y = class_data(features=1)
    early, arrived = (gdanim.fit(x, y, model=model, scale="none", steps=steps) for steps in (3, 500))
    (by_cost,) = gdanim.replay(saved(tmp_path, "b,w,cost", early.theta, early.cost), x, y)
    (by_fit,) = gdanim.replay(saved(tmp_path, "b,w", arrived.theta), x, y)
    np.testing.assert_allclose(by_cost.predict(x), early.predict(x))
    np.testing.assert_allclose(by_fit.predict(x), arrived.predict(x))


def test_values_that_descend_are_theta_under_any_name_and_accuracies_are_not(tmp_path):
    (run,) = gdanim.replay(saved(tmp_path, "Achsenabschnitt,Steigung", RUN.theta[:8]), X, Y)
    np.testing.assert_allclose(run.theta, RUN.theta[:8], rtol=1e-6)
    accuracies = np.linspace([0.5, 0.6], [0.9, 0.98], 8)
    for names in ("p@1,p@5", "weighted_avg,macro_avg"):
        with pytest.raises(gdanim.InputError, match="training log"):
            gdanim.replay(saved(tmp_path, names, accuracies), X, 100 * Y)


def test_a_label_from_the_file_is_known_from_one_that_was_typed(tmp_path):
    run_cli("fit", "--steps", 3, "--label", r"\(\alpha\)", "--history", tmp_path / "h.csv")
    (from_file,), (typed,) = (gdanim.replay(tmp_path / "h.csv", label=label) for label in (None, "mine"))
    assert from_file.name == r"\(\alpha\)" and from_file.is_named_by_file and not typed.is_named_by_file
