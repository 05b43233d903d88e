"""Boston house prices from room counts: 57,848 small steps, with a frame for every 100th."""

import gdanim

run = gdanim.fit("RM", "MEDV", data="boston", lr=1e-4, tol=1e-9)
print(run)
gdanim.animate(run, every=100, fps=50, xlabel="rooms per dwelling", ylabel="median value ($1000s)").save(
    "house-prices.mp4"
)
