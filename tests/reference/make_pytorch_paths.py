"""Writes pytorch_paths.json: where PyTorch's optimizers go, in float64. Run it only to add a case.

It does not import gdanim, so its paths are independent of the code that they test.
"""

import json
from pathlib import Path

import torch

STEPS = 40
KEPT = [1, 2, 3, 10, STEPS]  # the first steps show bias correction, and the last every memory

TABLE = {
    "x": [0.5, 1.0, 2.0, 3.5, 4.0, 6.0],
    "y": [1.2, 0.7, 2.9, 3.1, 5.2, 5.8],
    "class": [0, 0, 1, 0, 1, 1],
}
X, Y, CLASSES = (torch.tensor(column, dtype=torch.float64) for column in TABLE.values())

COSTS = {
    "line": lambda theta: torch.nn.functional.mse_loss(theta[0] + theta[1] * X, Y),
    "classes": lambda theta: torch.nn.functional.binary_cross_entropy_with_logits(
        theta[0] + theta[1] * X, CLASSES
    ),
    "himmelblau": lambda theta: (theta[0] ** 2 + theta[1] - 11) ** 2 + (theta[0] + theta[1] ** 2 - 7) ** 2,
}
START = [-0.7, 0.4]

# gdanim's options, PyTorch's optimizer, and its options. Each is run at its defaults, then away from them.
OPTIMIZERS = [
    ({"optimizer": "gd"}, "SGD", {}),
    ({"optimizer": "momentum"}, "SGD", {"momentum": 0.9}),
    ({"optimizer": "momentum", "momentum": 0.5}, "SGD", {"momentum": 0.5}),
    ({"optimizer": "nesterov"}, "SGD", {"momentum": 0.9, "nesterov": True}),
    ({"optimizer": "nesterov", "momentum": 0.6}, "SGD", {"momentum": 0.6, "nesterov": True}),
    ({"optimizer": "adagrad"}, "Adagrad", {}),
    ({"optimizer": "adagrad", "eps": 0.1}, "Adagrad", {"eps": 0.1}),
    ({"optimizer": "rmsprop"}, "RMSprop", {}),
    (
        {"optimizer": "rmsprop", "beta2": 0.8, "momentum": 0.5, "eps": 0.01},
        "RMSprop",
        {"alpha": 0.8, "momentum": 0.5, "eps": 0.01},
    ),
    ({"optimizer": "adam"}, "Adam", {}),
    (
        {"optimizer": "adam", "beta1": 0.7, "beta2": 0.9, "eps": 0.01},
        "Adam",
        {"betas": (0.7, 0.9), "eps": 0.01},
    ),
    ({"optimizer": "adamw"}, "AdamW", {}),
    ({"optimizer": "adamw", "weight_decay": 0.3}, "AdamW", {"weight_decay": 0.3}),
]
LR = 0.005


def path_of(cost, kind, options):
    theta = torch.tensor(START, dtype=torch.float64, requires_grad=True)
    optimizer = getattr(torch.optim, kind)([theta], lr=LR, **options)
    path = [START]
    for _ in range(STEPS):
        optimizer.zero_grad()
        cost(theta).backward()
        optimizer.step()
        path.append(theta.tolist())
    return [path[step] for step in KEPT]


def all_paths():
    paths = [
        {"cost": name, "options": ours, "theta": path_of(cost, kind, theirs)}
        for name, cost in COSTS.items()
        for ours, kind, theirs in OPTIMIZERS
    ]
    return {"table": TABLE, "start": START, "lr": LR, "steps": KEPT, "paths": paths}


if __name__ == "__main__":
    text = json.dumps({"pytorch": torch.__version__} | all_paths()).replace('{"cost"', '\n{"cost"')
    Path(__file__).with_name("pytorch_paths.json").write_text(text + "\n", encoding="utf-8")
