"""A panel of your own, beside a built-in one: how long is each step?"""

import numpy as np

import gdanim


class StepLength(gdanim.Panel):
    def build(self, axes, runs):
        axes.set(xlabel="step", ylabel="distance moved", yscale="log")
        self.lengths = [np.linalg.norm(np.diff(run.theta, axis=0), axis=1) for run in runs]
        self.lines = [axes.plot([], [])[0] for run in runs]  # each gets its run's colour

    def update(self, frame):
        for line, lengths in zip(self.lines, self.lengths, strict=True):
            so_far = lengths[: frame.step]
            line.set_data(np.arange(len(so_far)) + 1, so_far)


runs = gdanim.race(landscape="ravine", optimizer=["gd", "momentum"], lr=0.3, steps=40)
gdanim.animate(runs, panels=["contour", StepLength]).save("own-panel.gif")
