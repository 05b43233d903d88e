"""Seeded random runs of every kind, each with what it was made from, and the captions that they get."""

from dataclasses import dataclass, field, replace

import numpy as np

import gdanim
from gdanim.scene import descriptions
from gdanim.scene.scene import Scene
from gdanim.scene.theme import theme_named

LONG_X, LONG_Y = "distance to the nearest station, on foot", "price that the seller first asked for"
FUNCTIONS = {
    "x^2": lambda x: x**2,
    "x^2+y^2": lambda x, y: x**2 + y**2,
    "-x^2": lambda x: -(x**2),
    "x^4 - 3*x^2 + x": lambda x: x**4 - 3 * x**2 + x,
    "sqrt(x)": np.sqrt,
    "tanh(x)": np.tanh,
    "cos(x)": np.cos,
    "y^2 + 0.0000001*x": lambda x, y: y**2 + 1e-7 * x,
    "x*cos(0.15*pi*x)": lambda x: x * np.cos(0.15 * np.pi * x),
    "x^2+y": lambda x, y: x**2 + y,
    "x^2+sin(y)": lambda x, y: x**2 + np.sin(y),
    "(x+y)^2": lambda x, y: (x + y) ** 2,
    "exp(x)+exp(-2*x)": lambda x: np.exp(x) + np.exp(-2 * x),
    "rosenbrock": lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2,
    "bowl": lambda x, y: x**2 + y**2,
    "ravine": lambda x, y: 0.1 * x**2 + 2 * y**2,
    "saddle": lambda x, y: x**2 - y**2,
    "himmelblau": lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2,
    "rastrigin": lambda x, y: 20 + sum(each**2 - 10 * np.cos(2 * np.pi * each) for each in (x, y)),
}


@dataclass
class Case:
    runs: list
    columns: dict = field(default_factory=dict)  # the features by name, as numbers
    target: str = ""
    y: np.ndarray | None = None
    function: object = None
    options: dict = field(default_factory=dict)
    picture: dict = field(default_factory=dict)
    formula: str = ""
    logged: set = field(default_factory=set)  # the costs that a loop gave, if it gave nothing else


class Unbuilt(Scene):
    """A scene's script and timeline, without the time that it takes to draw."""

    def __init__(self, runs, settings):
        self.words, self._settings = descriptions.words_for(runs, settings), settings
        self.theme = theme_named(settings.theme, settings.accent, settings.colours)
        self._read(runs)


def animation_of(case, **picture):
    return gdanim.animate(case.runs, explain=True, **case.picture | picture)


def unbuilt(case, **picture):
    return Unbuilt(case.runs, animation_of(case, **picture).settings)


def numbers(random, features=1, rows=None, noise=1.0, sign=None):
    rows = rows or int(random.integers(20, 90))
    x = random.normal(random.uniform(-3, 3, features), random.uniform(0.5, 2, features), (rows, features))
    slopes = random.uniform(0.8, 3, features) * (sign or random.choice([-1, 1], features))
    return x, random.uniform(-5, 5) + x @ slopes + noise * random.normal(size=rows)


def trained(x, y, names=None, target="price", cells=None, **options):
    columns = dict(zip(names or "abcd", x.T, strict=False))
    data = {**columns, **(cells or {}), target: y}
    return Case(gdanim.race(list(columns), target, data=data, **options), columns, target, y, options=options)


def table(features=1, rows=None, noise=1.0, sign=None, **options):
    def make(random):
        chosen = {name: each(random) if callable(each) else each for name, each in options.items()}
        x, y = numbers(random, features, rows, noise, sign)
        return trained(x, y * 10.0 ** random.integers(-2, 4) if "scale" not in chosen else y, **chosen)

    return make


def classes(features, noise=1.0, **options):
    def make(random):
        x, score = numbers(random, features, noise=2 * noise)
        side = score > np.median(score)
        return trained(x + (0 if noise else x - x.mean(axis=0)), side.astype(float), **options)

    return make


def blobs(features, count=3, apart=1.5, **options):
    def make(random):
        y = np.arange(20 * count) % count
        x = random.normal(size=(len(y), features))
        x[:, 0] += np.cumsum(np.broadcast_to(apart, count))[y]
        return trained(x, y.astype(float), model="softmax", **options)

    return make


def quadrants(**options):
    """No straight line helps with these, since each row has its mirror image in the same class."""

    def make(random):
        x = random.uniform(0.3, 1, (24, 2)) * np.tile([(1, 1), (1, -1)], (12, 1))
        x = np.vstack([x, -x]) + random.normal(0, 0.001, (48, 2))
        return trained(x, (x.prod(axis=1) > 0).astype(float), **options)

    return make


def lopsided(common, **options):
    """So many of 60 rows are in one class, whatever their features."""

    def make(random):
        return trained(random.normal(size=(60, 2)), (np.arange(60) < common).astype(float), **options)

    return make


def with_outlier(**options):
    def make(random):
        x, y = numbers(random, rows=25, noise=0.3)
        y[0] += 4 * y.std()
        return trained(x, y, **options)

    return make


def logged(*names, smooth=1):
    def make(random):
        recorder = gdanim.Recorder()
        for step in range(80):
            jitter = 0.1 * random.random() * (smooth > 1)
            recorder.record(**{name: 1 + place + 5 * 0.8**step + jitter for place, name in enumerate(names)})
        return Case([recorder.history()], logged=set(names), picture={"smooth": smooth})

    return make


def dated(sign):
    def make(random):
        days = np.sort(random.choice(900, 40, replace=False)) + 19000
        y = sign * 0.3 * days + random.normal(0, 20, 40)
        return trained(days[:, None] * 1.0, y, ["day"], cells={"day": days.astype("datetime64[D]")})

    return make


def far_from_zero(**options):
    """Like cars' weights and mileages: unscaled, the fit gets the slope's sign wrong."""

    def make(random):
        x = random.uniform(1600, 5000, (60, 1))
        return trained(x, 46 - 0.0076 * x[:, 0] + random.normal(0, 3, 60), scale="none", **options)

    return make


def with_squares(make):
    return lambda random: replace(make(random), picture={"squares": True})


def no_trend(random):
    x = random.uniform(1, 5, 20)
    return trained(np.append(x, -x)[:, None], np.append(x, x) ** 2)


def two_groups(random):
    group = np.arange(40) % 2
    y = random.choice([-4, 4]) * group + random.normal(size=40)
    return trained(group[:, None] * 1.0, y, ["kind"], cells={"kind": np.array(["flat", "house"])[group]})


def walk(name, start, **options):
    def make(random):
        chosen = {key: each(random) if callable(each) else each for key, each in options.items()}
        at = start(random) if callable(start) else start
        runs = gdanim.race(landscape=name, start=at, **chosen)
        return Case(runs, function=FUNCTIONS[name], options=chosen, formula=name)

    return make


def recorded(rate=0.1, steps=40, gaps=(), with_model=True, jitter=0.0, lost_from=None):
    def make(random):
        x, y = numbers(random)
        x = (x - x.mean()) / x.std()
        recorder, theta, inputs = gdanim.Recorder(x, y), np.zeros(2), np.column_stack([np.ones(len(x)), x])
        for step in range(steps + 1):
            errors = inputs @ theta - y
            cost = np.mean(errors**2) / 2 * (1 + jitter * random.random())
            is_lost = lost_from is not None and step >= lost_from
            model = {"theta": theta} if with_model else {}
            recorder.record(cost=np.nan if step in gaps or is_lost else cost, **model)
            theta = theta - rate * inputs.T @ errors / len(y)
        return Case([recorder.history()], {"x": x[:, 0]}, "y", y)

    return make


def costs_only(costs):
    def make(random):
        x, y = numbers(random)
        recorder = gdanim.Recorder(x, y)
        for cost in random.uniform(1, 9) * np.array(costs):
            recorder.record(cost=cost)
        return Case([recorder.history()], {"x": x[:, 0]}, "y", y)

    return make


def replayed(first, stride):
    def make(random, folder):
        x, y = numbers(random)
        run = gdanim.fit(x, y, scale="none", steps=first + 30 * stride)
        rows = [f"{k},{run.theta[k, 0]},{run.theta[k, 1]}" for k in range(first, run.steps + 1, stride)]
        (folder / "theta.csv").write_text("\n".join(["iteration,intercept,slope", *rows]))
        return Case(gdanim.replay(folder / "theta.csv", x, y), {"x": x[:, 0]}, "y", y)

    make.writes_a_file = True
    return make


def between(low, high, size=None):
    return lambda random: np.round(random.uniform(low, high, size), 3).tolist()


def uphill(theta, gradient, lr, state):
    return theta + lr * gradient, state


def gives_nan(theta, gradient, lr, state):
    return theta - lr * gradient if abs(theta[0]) > 1 else theta * np.nan, state


def own_rule(rule, **options):
    return lambda random: walk("x^2", between(2, 4), run=[{"optimizer": rule}], **options)(random)


MAKERS = [
    table(sign=1),
    table(sign=-1),
    table(names=[LONG_X], target=LONG_Y, sign=1),
    table(names=[LONG_X], target=LONG_Y, sign=-1),
    table(3, sign=1),
    table(2, sign=-1),
    table(steps=0),
    table(steps=1),
    table(lr=1e-6, steps=30),
    table(lr=between(0.02, 0.04), steps=25),
    table(lr=0.3, steps=14),
    table(lr=between(1.7, 1.9)),
    table(lr=between(2.2, 3), steps=12),
    table(rows=20, lr=between(2.01, 2.05), steps=2, init=[0.01, 5]),
    table(optimizer="momentum", lr=between(0.1, 0.3)),
    table(optimizer="adam", steps=60),
    table(2, scale="none"),
    table(batch_size=2, lr=0.2, steps=80),
    table(batch_size=10, lr=0.01, steps=15),
    table(batch_size=4, lr=between(3, 4), steps=20),
    table(degree=3),
    table(degree=2, optimizer="rmsprop", steps=150),
    table(rows=20, noise=3, degree=8, validation=0.5, steps=200, init="zeros", lr=0.05),
    table(2, validation=0.25),
    table(4, noise=4, l1=between(0.25, 0.4)),
    table(l2=between(0.1, 1)),
    classes(1),
    classes(2),
    classes(3, validation=0.3, steps=100),
    classes(1, noise=0, steps=200),
    dated(1),
    dated(-1),
    two_groups,
    no_trend,
    walk("x^2", between(2, 9), lr=between(0.05, 0.95)),
    walk("x^2", between(2, 9), lr=between(1.1, 1.5), steps=10),
    walk("-x^2", between(1, 2), lr=0.4),
    walk("x^4 - 3*x^2 + x", between(1.5, 2), lr=0.01),
    walk("sqrt(x)", between(1, 2), lr=0.3),
    walk("tanh(x)", between(20, 30)),
    walk("cos(x)", 0.0),
    walk("y^2 + 0.0000001*x", between(1, 2, 2), lr=0.2),
    walk("saddle", lambda random: [random.uniform(1, 2), 0.0], lr=0.2),
    walk("saddle", between(0.01, 0.02, 2), lr=0.1, steps=25),
    walk("rastrigin", between(1.8, 3.2, 2)),
    walk("ravine", between(-3, -1, 2), lr=between(0.42, 0.49), steps=30),
    own_rule(uphill, lr=0.3, steps=30),
    own_rule(gives_nan, lr=0.1),
    recorded(),
    recorded(gaps=(0, 5, 6)),
    recorded(gaps=(40,)),
    recorded(with_model=False, jitter=0.5),
    recorded(rate=2.6, with_model=False),
    recorded(with_model=False, lost_from=20),
    costs_only([9, 9, 4, 1.2, 1.1, 1.05, 1.02, 1.01, 1, 1]),
    replayed(0, 5),
    replayed(1, 1),
    table(lr=[0.01, 0.3, 2.5], steps=25),
    table(lr=[0.05, 0.5]),
    table(run=[{"l2": 0.1}, {"l2": 0.5, "lr": 0.001}], steps=300),
    table(rows=24, noise=3, degree=[1, 6], validation=0.4, lr=0.3, steps=60),
    table(2, lr=[0.3, 5, 6, 7], steps=100),
    table(3, noise=4, run=[{"l1": 0.4}, {"l2": 0.4}]),
    table(run=[{"batch_size": 2, "lr": 0.2}, {"lr": 0.1}], steps=40),
    walk("ravine", between(-3, -1, 2), optimizer=["gd", "momentum", "adam"], steps=50),
    walk("x^2", between(2, 9), lr=[0.05, 0.2, 1.3], steps=10),
    walk("-x^2", between(1, 2), lr=[0.001, 0.5], steps=400),
    walk("himmelblau", between(-4, 4, (7, 2)), lr=0.005, steps=200),
    walk("himmelblau", between(-4, 4, (6, 2)), lr=0.005, steps=4),
    walk("bowl", between(-3, 3, (5, 2)), lr=0.3),
    walk("bowl", between(-3, 3, (5, 2)), lr=0.2, steps=10),
    table(lr=[0.0001, 0.001], steps=50),
    walk("x^2", between(2, 9), lr=[0.0001, 0.001], steps=50),
    far_from_zero(lr=[1e-8, 5e-8], steps=50, init=[0, 1]),
    table(lr=0.001, steps=2),
    table(lr=0.9, steps=2),
    walk("x^2", between(2, 9), lr=0.001, steps=3),
    table(rows=300, optimizer="adam", lr=3, batch_size=100, steps=30),
    table(rows=300, optimizer="momentum", lr=0.3, batch_size=150, steps=30),
    walk("ravine", between(-3, 3, (6, 2)), lr=0.05, steps=30),
    walk("x^2+y^2", between(-3, 3, (6, 2)), lr=0.01, steps=30),
    far_from_zero(steps=500),
    table(rows=16, noise=4, degree=6, validation=0.5, steps=400, init="zeros", lr=0.1),
    with_squares(table()),
    with_squares(table(2, l2=0.1)),
    with_squares(table(lr=[0.05, 0.5])),
    with_squares(classes(1)),
    table(optimizer="newton"),
    table(2, optimizer="newton", lr=between(2.3, 3), steps=12),
    table(2, optimizer="newton", lr=0.5, scale="none", steps=2),
    table(2, line_search="exact", scale="none", steps=6),
    table(line_search="backtracking", lr=0.01, steps=10),
    table(3, optimizer="lbfgs"),
    classes(2, optimizer="newton"),
    walk("exp(x)+exp(-2*x)", between(1, 2), optimizer="newton"),
    walk("exp(x)+exp(-2*x)", between(1, 2), optimizer="newton", lr=0.5),
    walk("x*cos(0.15*pi*x)", 10, optimizer="newton", steps=10),
    walk("saddle", lambda random: [random.uniform(1, 2), 0.3], optimizer="newton"),
    walk("himmelblau", between(-0.3, 0.3, 2), optimizer="newton"),
    walk("himmelblau", between(-0.3, 0.3, 2), optimizer="newton", line_search="backtracking"),
    walk("(x+y)^2", between(1, 2, 2), optimizer="newton", lr=0.5, steps=3),
    walk("x^2+y", between(1, 2, 2), optimizer="newton"),
    walk("x^2+sin(y)", [1.0, 0.0], optimizer="newton", line_search="backtracking", steps=2),
    walk("rosenbrock", between(-1.3, -1, 2), optimizer="lbfgs"),
    walk("rosenbrock", between(-1.3, -1, 2), line_search="backtracking", steps=40),
    walk("ravine", lambda random: [random.uniform(4, 6), 0.5], optimizer="cg"),
    walk("ravine", lambda random: [random.uniform(4, 6), 0.5], line_search="exact"),
    walk("bowl", between(1, 2, 2), noise=1.0, lr=0.1, steps=80),
    walk("ravine", between(1, 3, 2), run=[{"line_search": "exact"}, {"line_search": "backtracking"}]),
    walk("rosenbrock", [-1.2, 1], optimizer=["cg", "lbfgs", "newton"], line_search="exact"),
    with_outlier(cost="mae"),
    with_outlier(cost="huber:0.3"),
    with_outlier(run=[{"cost": "mse"}, {"cost": "mae"}, {"cost": "huber:0.5"}]),
    table(2, cost="mae", validation=0.3),
    classes(2, schedule="rising", steps=200),
    table(rows=30, cost="huber:1", validation=0.3, lr=[0.01, 0.5], steps=20),
    classes(1, cost="hinge", l2=0.1),
    classes(2, cost="hinge", l2=0.1),
    classes(3, cost="hinge", l2=0.1, steps=30),
    blobs(1, l2=0.1),
    blobs(2, 4, steps=50),
    blobs(2, apart=(0, 12, 1), steps=60),
    blobs(3, optimizer="newton", l2=0.1, validation=0.25),
    blobs(2, apart=12, steps=30),
    quadrants(),
    quadrants(degree=2, cross_terms=True),
    quadrants(hidden=[4], optimizer="adam", lr=0.1, steps=100),
    quadrants(run=[{}, {"hidden": [4], "optimizer": "adam", "lr": 0.1, "steps": 100}]),
    table(hidden=[3], steps=40),
    table(3, hidden=[3, 2], steps=40, validation=0.3),
    logged("cost"),
    logged("cost", smooth=10),
    logged("cost", "validation_cost"),
    logged("validation_cost"),
    table(hidden=[3], init="zeros", steps=20),
    lopsided(31, hidden=[4], init="zeros"),
    lopsided(50, l2=10),
]
PANELS = [None, None, None, ["cost"], ["cost", "fit"], ["fit"], ["contour"], ["fit", "contour"], ["params"]]


def random_case(seed, folder):
    random, make = np.random.default_rng(seed), MAKERS[seed % len(MAKERS)]
    case = make(random, folder) if hasattr(make, "writes_a_file") else make(random)
    if seed >= len(MAKERS) and not case.picture and (panels := PANELS[random.integers(len(PANELS))]):
        able = [
            name for name in panels if all(gdanim.registries.PANELS[name].class_for(run) for run in case.runs)
        ]
        case.picture |= {"panels": able or ["cost"]}
    return case
