"""Networks against PyTorch, and every new slope and bend against finite differences."""

from itertools import pairwise

import numpy as np
import pytest
from support import refusal

import gdanim
from gdanim.words.labels import labels

RANDOM = np.random.default_rng(3)
X = RANDOM.normal(size=(60, 2))
NUMBERS = np.sin(2 * X[:, 0]) + X[:, 1] ** 2 + 0.3 * RANDOM.normal(size=60)
TWO = (X[:, 0] * X[:, 1] + 0.3 * RANDOM.normal(size=60) > 0).astype(float)
THREE = np.array(["a", "b", "c"])[np.digitize(NUMBERS, [0.3, 1.3])]


@pytest.mark.parametrize(
    ("y", "options"),
    [
        (NUMBERS, {"hidden": "8,8", "cost": "mse"}),
        (NUMBERS, {"hidden": 5, "activation": "relu", "cost": "huber:0.5", "l2": 0.01}),
        (NUMBERS, {"hidden": 3, "cost": "mae", "optimizer": "momentum"}),
        (TWO, {"hidden": "8,8"}),
        (TWO, {"hidden": "4,3,2", "activation": "sigmoid", "optimizer": "adam"}),
        (TWO, {"hidden": 4, "cost": "hinge"}),
        (THREE, {"hidden": 6, "activation": "relu", "l2": 0.02}),
    ],
)
def test_gradients_and_200_steps_are_pytorchs(y, options):
    torch = pytest.importorskip("torch")
    nn, functional = torch.nn, torch.nn.functional
    run = gdanim.fit(X, y, scale="none", lr=0.03, steps=200, **options)
    widths = [2, *map(int, str(options["hidden"]).split(",")), 3 if y is THREE else 1]
    activation = {"tanh": nn.Tanh, "relu": nn.ReLU, "sigmoid": nn.Sigmoid}[options.get("activation", "tanh")]
    layers = [nn.Linear(*pair, dtype=torch.float64) for pair in pairwise(widths)]
    model = nn.Sequential(*[part for layer in layers for part in (layer, activation())][:-1])
    nn.utils.vector_to_parameters(torch.tensor(run.theta[0]), model.parameters())
    target = torch.tensor(run.dataset.y)
    loss_of = {
        "mse": lambda scores: functional.mse_loss(scores, target),
        "mae": lambda scores: functional.l1_loss(scores, target),
        "huber:0.5": lambda scores: functional.huber_loss(scores, target, delta=0.5),
        "hinge": lambda scores: functional.relu(1 - scores * (2 * target - 1)).mean(),
        None: lambda scores: (
            functional.cross_entropy(scores, target.long())
            if y is THREE
            else functional.binary_cross_entropy_with_logits(scores, target)
        ),
    }[options.get("cost")]
    if options.get("optimizer") == "adam":
        optimizer = torch.optim.Adam(model.parameters(), lr=0.03)
    else:
        optimizer = torch.optim.SGD(model.parameters(), lr=0.03, momentum=0.9 * ("optimizer" in options))
    for theta, cost in zip(run.theta, run.cost, strict=True):
        np.testing.assert_allclose(
            nn.utils.parameters_to_vector(model.parameters()).detach(), theta, atol=1e-8
        )
        optimizer.zero_grad()
        penalty = options.get("l2", 0) / 2 * sum((layer.weight**2).sum() for layer in layers)
        loss = loss_of(model(torch.tensor(X)).squeeze(1)) + penalty
        loss.backward()
        gradient = torch.cat([each.grad.ravel() for each in model.parameters()])
        np.testing.assert_allclose(run.problem.gradient(theta), gradient, atol=1e-8)
        assert loss.item() == pytest.approx(cost, abs=1e-8)
        optimizer.step()
    assert run.cost[-1] < run.cost[0]


@pytest.mark.parametrize("hidden", [0, 3, (3, 2)])
@pytest.mark.parametrize("l2", [0, 0.3])
@pytest.mark.parametrize(
    ("y", "options"),
    [
        (NUMBERS, {"cost": "mae"}),
        (NUMBERS, {"cost": "huber:0.7", "degree": 2, "cross_terms": True}),
        (TWO, {"cost": "hinge"}),
        (TWO, {"model": "softmax"}),
        (THREE, {"degree": 2}),
    ],
)
def test_gradients_and_hessians_match_differences_of_the_cost(y, options, l2, hidden):
    run = gdanim.fit(X, y, hidden=hidden, l2=l2, lr=1, steps=0, **options)
    problem, theta = run.problem, run.theta[0]
    nudges = 1e-6 * np.eye(len(theta))
    slopes = (problem.cost(theta + nudges) - problem.cost(theta - nudges)) / 2e-6
    np.testing.assert_allclose(problem.gradient(theta), slopes, atol=1e-7)
    bends = [(problem.gradient(theta + nudge) - problem.gradient(theta - nudge)) / 2e-6 for nudge in nudges]
    np.testing.assert_allclose(problem.hessian(theta), bends, atol=1e-6)
    halves = [problem.gradient(theta, rows) for rows in np.arange(60).reshape(2, 30)]
    np.testing.assert_allclose(np.mean(halves, axis=0), slopes, atol=1e-7)


@pytest.mark.parametrize("hidden", ["4,4", "4 4", [4, 4], (4, 4), np.array([4, 4])])
def test_layers_can_be_written_in_several_ways(hidden):
    assert gdanim.fit(X, TWO, hidden=hidden, steps=0).theta.shape == (1, 12 + 20 + 5)


def test_a_list_of_networks_is_a_race():
    runs = gdanim.race(X, TWO, hidden=[[], [4], [4, 2]], steps=1)
    assert labels(runs) == ["no hidden layer", "hidden 4, tanh", "hidden 4+2, tanh"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--hidden", "65"], "from 1 to 64"),
        (["--hidden", "4,0"], "from 1 to 64"),
        (["--hidden", "2.5"], "from 1 to 64"),
        (["--hidden", "2,2,2,2,2,2,2"], "at most 6 layers"),
        (["--hidden", "64,64,64,64"], "limit is 10,000"),
        (["--hidden", "4", "--no-intercept"], "bias"),
        (["--activation", "relu"], "--hidden"),
    ],
)
def test_limits_and_nonsense_are_refused(words, said):
    assert said in refusal("fit", "moons", *words)
