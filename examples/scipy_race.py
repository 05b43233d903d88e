"""Two of SciPy's optimizers, raced against gdanim's Newton down Rosenbrock's valley. Needs SciPy."""

from scipy.optimize import minimize, rosen, rosen_der

import gdanim

START = (-1.2, 1.0)


def path_of(method, **options):
    recorder = gdanim.Recorder(landscape="rosenbrock", label=f"SciPy {method}")
    recorder.record(theta=START)  # the callback is first called after a step
    minimize(rosen, START, method=method, callback=lambda point: recorder.record(theta=point), **options)
    return recorder.history()


ours = gdanim.landscape("rosenbrock", START, optimizer="newton", line_search="backtracking", label="Newton")
runs = [path_of("BFGS", jac=rosen_der), path_of("Nelder-Mead"), ours]
gdanim.animate(runs).save("scipy-race.gif")
