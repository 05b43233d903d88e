"""A small PyTorch network on two moons, with a validation cost. Needs torch and scikit-learn."""

import torch
from sklearn.datasets import make_moons
from torch import nn

import gdanim

torch.manual_seed(0)
points, labels = (torch.tensor(part).float() for part in make_moons(400, noise=0.2, random_state=0))
x, y, held_x, held_y = points[:250], labels[:250, None], points[250:], labels[250:, None]
model = nn.Sequential(nn.Linear(2, 16), nn.Tanh(), nn.Linear(16, 16), nn.Tanh(), nn.Linear(16, 1))
optimizer, loss_of = torch.optim.Adam(model.parameters(), lr=0.01), nn.BCEWithLogitsLoss()

recorder = gdanim.Recorder(x, y)
for _ in range(300):
    loss = loss_of(model(x), y)
    recorder.record(cost=loss, predict=model, validation_cost=loss_of(model(held_x), held_y))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

gdanim.animate(recorder.history(), title="A small network learns two moons").save("pytorch-moons.gif")
