"""A line and a label of your own on the built-in panels."""

import gdanim

run = gdanim.fit("flipper_length_mm", "body_mass_g", data="penguins")


def mark(axes, frame):
    axes["fit"].axhline(run.dataset.y.mean(), linestyle=":")
    axes["fit"].text(172, run.dataset.y.mean() + 80, "mean mass")
    left = run.cost[frame.step] / run.cost[0]
    axes["cost"].text(
        0.95, 0.9, f"{left:.0%} of the first cost", ha="right", transform=axes["cost"].transAxes
    )


gdanim.animate(run, draw=mark).save("drawn-on.gif")
