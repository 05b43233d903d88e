"""Twenty steps towards the normal equation's line, and then twenty more."""

import numpy as np

import gdanim

random = np.random.RandomState(42)
x = 2 * random.rand(100)
y = 4 + 3 * x + random.randn(100)

run = gdanim.fit(x, y, scale="none", cost="mse", lr=0.01, init=random.randn(2), steps=20)
longer = run.resume(steps=20)
print(f"after 20 steps {run.theta[-1]}, after 40 {longer.theta[-1]}")
gdanim.animate(longer, trail=True).save("synthetic-line.gif")
