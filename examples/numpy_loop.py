"""Homework with a slip in it, raced against the right answer. Three lines are added to the loop."""

import numpy as np

import gdanim

random = np.random.default_rng(0)
x = random.uniform(0, 2, 80)
y = 4 + 3 * x + random.normal(size=80)

recorder = gdanim.Recorder(x, y)
theta = np.zeros(2)
for _ in range(61):
    error = theta[0] + theta[1] * x - y
    recorder.record(cost=np.mean(error**2) / 2, predict=lambda x: theta[0] + theta[1] * x, theta=theta)
    theta[:] -= 0.1 * error.mean()  # the slip: the slope's gradient is mean(error * x)

right = gdanim.fit(x, y, scale="none", init="zeros", lr=0.1, steps=60)
gdanim.animate([recorder.history(), right], panels=["fit", "contour"]).save("numpy-loop.gif")
