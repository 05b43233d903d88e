"""What a Recorder adds to the training of a small CNN in PyTorch, with the model asked at every 50th step."""

import time
from pathlib import Path
from statistics import median

from targets import row

import gdanim

IMAGES, SIDE, CLASSES = 10_000, 28, 10
BATCH, STEPS, EVERY, ROUNDS = 64, 1_000, 50, 3


def _training(seed: int):
    """Yields the data, and then takes a step each time, yielding the loss and the network."""
    import torch
    from torch import nn

    torch.manual_seed(seed)
    y = torch.randint(CLASSES, (IMAGES,))
    x = 0.2 * torch.randn(CLASSES, 1, SIDE, SIDE)[y] + torch.randn(IMAGES, 1, SIDE, SIDE)
    network = nn.Sequential(
        *(nn.Conv2d(1, 8, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(8, 16, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Flatten(), nn.Linear(16 * (SIDE // 4) ** 2, CLASSES)),
    )
    optimizer = torch.optim.SGD(network.parameters(), lr=0.02)
    batches = torch.randint(IMAGES, (STEPS, BATCH))
    yield x, y
    for rows in batches:
        loss = nn.functional.cross_entropy(network(x[rows]), y[rows])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        yield loss, network


def _seconds(seed: int) -> tuple[float, float]:
    """Of a plain loop and a recorded one. They take turns, so that a busy spell slows both alike."""
    plain, recorded, clock = _training(seed), _training(seed), time.process_time
    next(plain)
    x, y = next(recorded)
    start = clock()
    recorder = gdanim.Recorder(x, y, every=EVERY)
    plain_time, recorded_time = 0.0, clock() - start
    for _ in range(STEPS // EVERY):
        start = clock()
        for _ in range(EVERY):
            next(plain)
        middle = clock()
        for _ in range(EVERY):
            loss, network = next(recorded)
            recorder.record(cost=loss, predict=network)
        plain_time, recorded_time = plain_time + middle - start, recorded_time + clock() - middle
    start = clock()
    run = recorder.history()
    assert len(run.cost) == STEPS and len(run.snapshots) == STEPS // EVERY
    return plain_time, recorded_time + clock() - start


def recording(folder: Path, seed: int) -> None:
    import torch

    torch.set_num_threads(1)  # or processor time would count threads that only wait
    _ = gdanim.Recorder  # loads it, since imports are left out
    rounds = [_seconds(seed) for _ in range(ROUNDS)]
    ratios = sorted(recorded / plain for plain, recorded in rounds)
    plain, recorded = map(median, zip(*rounds, strict=True))
    detail = (
        f"{recorded:.2f} s against {plain:.2f} s of processor time; rounds {ratios[0]:.3f}–{ratios[-1]:.3f}×"
    )
    row(f"{STEPS:,} steps of a small CNN, recorded with every={EVERY}", median(ratios), "≤ 1.1", detail)
