"""Real PyTorch loops: the picture is the trained model, and recording leaves the training as it was."""

import random
import threading
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from recording.pictures import claims_nothing, drawn_classes, drawn_heights, drawn_line, words
from sklearn.datasets import make_blobs, make_moons
from support import class_data, regression_data

import gdanim

torch = pytest.importorskip("torch")
nn, functional = torch.nn, torch.nn.functional


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def tensors(x, y):
    return torch.tensor(x).float(), torch.tensor(y).float()[:, None]


def network(inputs, outputs, *middle):
    return nn.Sequential(nn.Linear(inputs, 16), *middle, nn.Tanh(), nn.Linear(16, outputs))


def train(model, x, y, loss_of, *, steps=150, lr=0.05, batch=None, theta=False, predict=None):
    """Records after the step, as most loops do."""
    recorder, optimizer = gdanim.Recorder(x, y), torch.optim.Adam(model.parameters(), lr)
    for _ in range(steps):
        rows = torch.randperm(len(y))[:batch]
        loss = loss_of(model(x[rows].float()), y[rows])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        recorder.record(loss, predict or model, model.parameters() if theta else None)
    return recorder.history()


def outputs(model, x):
    return model.eval()(torch.as_tensor(x).float()).detach().numpy().squeeze()


@pytest.mark.covering
@pytest.mark.parametrize("noisy", [False, True])
@pytest.mark.parametrize(
    ("loss_of", "last_layer", "threshold"),
    [
        (nn.MSELoss(), nn.Identity(), 0.5),
        (nn.L1Loss(), nn.Identity(), 0.5),
        (nn.BCELoss(), nn.Sigmoid(), 0.5),
        (nn.BCEWithLogitsLoss(), nn.Identity(), 0),
        (lambda z, y: functional.mse_loss(z, 2 * y - 1), nn.Identity(), 0),
        (lambda z, y: torch.relu(1 - z * (2 * y - 1)).mean(), nn.Identity(), 0),
    ],
)
def test_the_boundary_is_the_networks_own(loss_of, last_layer, threshold, noisy):
    x, y = tensors(*make_moons(200, noise=0.15, random_state=0))
    model = nn.Sequential(network(2, 1, *[nn.BatchNorm1d(16), nn.Dropout(0.2)] * noisy), last_layer)
    record = train(model, x, y, loss_of, batch=32 if noisy else None)
    assert np.mean(drawn_classes(record, x.numpy()) == (outputs(model, x) > threshold)) >= 0.99
    assert (record.scores.threshold == threshold) if record.scores else "BCE" in str(loss_of)


@pytest.mark.parametrize("middle", [nn.Identity(), nn.Dropout(0.2)])
def test_batch_costs_show_logits_unless_dropout_blurs_them(middle):
    x, _ = tensors(*class_data(features=1))
    model = network(1, 1, middle)
    record = train(
        model, x, 1.0 * (x + 0.5 * torch.randn(120, 1) > 1), nn.BCEWithLogitsLoss(), batch=32, lr=0.01
    )
    across, heights = drawn_line(record)
    logits = outputs(model, across[:, None])
    is_plain = isinstance(middle, nn.Identity)
    np.testing.assert_allclose(heights, 1 / (1 + np.exp(-logits)) if is_plain else logits, atol=1e-5)
    assert claims_nothing(record) != is_plain


@pytest.mark.parametrize("loss_of", [nn.L1Loss(), nn.HuberLoss(), nn.SmoothL1Loss(beta=0.5), nn.MSELoss()])
def test_a_linear_layer_has_an_optimum_only_under_squared_error(loss_of):
    x, y = regression_data()
    model = nn.Linear(1, 1)
    record = train(model, *tensors(x, y), loss_of, theta=True)
    across, heights = drawn_line(record)
    np.testing.assert_allclose(heights, outputs(model, across[:, None]), atol=1e-5)
    if isinstance(loss_of, nn.MSELoss):
        np.testing.assert_allclose(record.optimum, np.polyfit(x[:, 0], y, 1)[::-1], rtol=1e-5)
    else:
        assert claims_nothing(record)


def test_float32_is_recognised_down_to_a_perfect_fit():
    x = np.linspace(-1, 1, 50)[:, None]
    record = train(nn.Linear(1, 1), *tensors(x, 2 * x[:, 0] + 1), nn.MSELoss(), steps=500, theta=True)
    assert record.cost.min() < 1e-11 and record.status == "converged"


@pytest.mark.parametrize("spread", [1, 8])
@pytest.mark.parametrize(
    ("loss_of", "layer"), [(nn.BCELoss(), nn.Sigmoid()), (nn.BCEWithLogitsLoss(), nn.Identity())]
)
def test_logistic_regression_is_recognised_even_where_float32_saturates(loss_of, layer, spread):
    x, y = class_data()
    record = train(nn.Sequential(nn.Linear(2, 1), layer), *tensors(x * spread, y), loss_of, theta=True)
    assert "p = σ(" in words(record)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("kind", ["logits", "log softmax", "sigmoids", "margins"])
def test_a_column_per_class_is_softmaxed_only_under_cross_entropy(kind, classes):
    points, labels = make_blobs(120, n_features=3, centers=classes, random_state=0)
    x, y = torch.tensor(points).float(), torch.tensor(labels)
    layer, loss_of = {
        "logits": (nn.Identity(), nn.CrossEntropyLoss()),
        "log softmax": (nn.LogSoftmax(dim=1), nn.NLLLoss()),
        "sigmoids": (nn.Sigmoid(), lambda p, y: functional.binary_cross_entropy(p, torch.eye(classes)[y])),
        "margins": (nn.Identity(), nn.MultiMarginLoss()),
    }[kind]
    model = nn.Sequential(network(3, classes), layer)
    record = train(model, x, y, loss_of, steps=40)
    own = torch.tensor(outputs(model, x))
    if kind in ("sigmoids", "margins"):
        assert claims_nothing(record)
        expected = own[torch.arange(120), y]
    else:
        assert "P(" in words(record)
        expected = own.softmax(dim=1)[torch.arange(120), y if classes > 2 else 1]
    np.testing.assert_allclose(np.sort(drawn_heights(record)), np.sort(expected), atol=1e-5)


def test_an_integer_tensor_gets_a_line_and_an_embedding_its_indices():
    x = torch.arange(6)[:, None]
    model = nn.Linear(1, 1)
    for predict in (model, lambda x: model(x.float())):
        across, heights = drawn_line(train(model, x, 2.0 * x, nn.MSELoss(), steps=3, predict=predict))
        np.testing.assert_allclose(heights, outputs(model, across[:, None]), atol=1e-5)
    table, recorder = nn.Embedding(6, 1), gdanim.Recorder(x, 2.0 * x)
    recorder.record(1.0, table)
    assert set(drawn_line(recorder.history())[1]) == set(table.weight.ravel().tolist())


class Net(nn.Module):
    """With every kind of state that a forward pass can change."""

    def __init__(self):
        super().__init__()
        self.body = network(2, 1, nn.BatchNorm1d(16), nn.Dropout(0.3))
        self.frozen = nn.BatchNorm1d(2).eval()
        self.register_buffer("calls", torch.zeros(()))

    def forward(self, x):
        self.calls += 1
        return self.body(functional.dropout(self.frozen(x), 0.2, self.training))


class Trainer:
    def __init__(self, net):
        self.net = net

    def predict(self, x):
        return self.net(x)

    def evaluate(self, x):
        self.net.eval()
        return self.net(x)

    def restless(self, x):
        torch.rand(1), np.random.rand(), random.random()
        answer = self.net.forward(x)
        self.net.train()
        return answer


def nested(net):
    holder = SimpleNamespace(parts={"all": [net]})
    return lambda x: holder.parts["all"][0](x)


WAYS_IN = {
    "module": lambda net: net,
    "forward": lambda net: net.forward,
    "trainer": lambda net: Trainer(net).predict,
    "trainer that sets the mode": lambda net: Trainer(net).evaluate,
    "trainer that draws numbers": lambda net: Trainer(net).restless,
    "partial": lambda net: partial(Trainer.predict, Trainer(net)),
    "nested": nested,
    "compiled": lambda net: torch.compile(net, backend="eager"),
}


def state_after_training(way_in, prepare=lambda net: net):
    torch.manual_seed(1), np.random.seed(1), random.seed(1)
    x, y = tensors(*class_data())
    net = prepare(Net())
    recorder, optimizer = gdanim.Recorder(x, y), torch.optim.SGD(net.parameters(), 0.1)
    predict = way_in and way_in(net)
    for step in range(6):
        loss = functional.binary_cross_entropy_with_logits(net(x), y)
        recorder.record(loss, predict)  # between the forward pass and the backward
        optimizer.zero_grad()
        loss.backward()
        if step < 5:
            optimizer.step()
    state = [value.tolist() for value in net.state_dict().values()], [each.training for each in net.modules()]
    return (state, torch.rand(1).item(), np.random.rand(), random.random()), net, recorder.history()


@pytest.mark.parametrize("way_in", WAYS_IN)
def test_training_goes_exactly_as_it_would_unrecorded(way_in):
    state, net, record = state_after_training(WAYS_IN[way_in])
    assert state == state_after_training(None)[0]
    np.testing.assert_allclose(record.probe_at(5), outputs(net, record.probes.points), atol=1e-6)


@pytest.mark.filterwarnings("ignore:.*torch.jit")
def test_a_scripted_model_too():
    state_after_training(None, torch.jit.script)  # TorchScript's first run rounds differently
    state = state_after_training(WAYS_IN["trainer"], torch.jit.script)[0]
    assert state == state_after_training(None, torch.jit.script)[0]


def test_a_failing_predict_and_other_threads_are_left_alone():
    net, other, seen = Net(), Net(), []

    def predict(x):
        thread = threading.Thread(target=lambda: seen.append(other.training))
        thread.start()
        thread.join()
        nn.Sigmoid()(net(x))
        raise KeyError

    with pytest.raises(KeyError):
        gdanim.Recorder(*tensors(*class_data())).record(1.0, predict)
    assert seen == [True] and net.training and net.calls == 0 and torch.is_grad_enabled()
    assert "__getattribute__" not in vars(nn.Module)
