"""Reads an English caption, and checks what it claims against the record."""

import re
from itertools import combinations

import numpy as np
from scipy.optimize import linprog
from story.explained_moment import is_name, is_rounded, value

import gdanim

CHECKS = {}
NUMBER = r"(−?[\d,]+(?:\.\d+)?(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?)"


def claim(*patterns):
    """In a pattern, # is a number and @ is a quoted name."""

    def register(check):
        for pattern in patterns:
            CHECKS[pattern.replace("#", NUMBER).replace("@", "“([^”]+)”") + r"\."] = check
        return check

    return register


def verdict_on(caption, moment):
    """The pattern that it matches, and whether it is true."""
    for pattern, check in CHECKS.items():
        if match := re.fullmatch(pattern, caption):
            return pattern, bool(check(moment, *match.groups()))
    name, _, sentence = caption.partition(": ")
    assert sentence and len(moment.runs) > 1, f"not recognised: {caption}"
    return verdict_on(sentence, moment.of(name))


# The opening.


@claim("Each dot is a first guess at @, for one of # rows")
def _(at, target, rows):
    is_parity = "fit" in at.panels and len(at.case.columns) > 1
    return is_parity and at.step == 0 and value(rows) == len(at.case.y) and is_name(target, at.case.target)


@claim("The data: # rows, to predict @(?: from @| from # features)?")
def _(at, rows, target, feature, count):
    names = list(at.case.columns)
    is_target = is_name(target, at.case.target)
    are_features = (not feature or names == [feature]) and (not count or value(count) == len(names))
    return value(rows) == len(at.case.y) and is_target and are_features


@claim(
    "The goal: (?:find the lowest point of this (curve|landscape), J|make the function J as low as it can be)"
)
def _(at, kind):
    size = at.run.theta.shape[1]
    is_drawn = {"curve": size == 1 and "fit" in at.panels, "landscape": "contour" in at.panels, None: True}
    return at.case.function and is_drawn[kind]


@claim("A first guess. Each bar is a row's error")
def _(at):
    has_bars = at.option("cost") != "hinge" and not 2 < len(set(at.case.y)) < 10
    return at.step == at.run.iterations[0] and "fit" in at.panels and has_bars


@claim("A dot's gap to this line is that row's error")
@claim("Perfect predictions would lie on this line")
def _(at):
    return at.step == 0 and "fit" in at.panels and len(at.case.columns) > 1 and len(set(at.case.y)) > 2


@claim("(?:A first guess. )?Each square's side is a row's error")
def _(at):
    return at.step == 0 and "fit" in at.panels and at.case.picture["squares"] and len(set(at.case.y)) > 2


@claim("The larger the squares, the higher the cost: J = #")
def _(at, cost):
    is_plain = not {"l1", "l2", "loss"} & at.case.options.keys()
    return at.says_cost(cost) and at.case.picture["squares"] and "fit" in at.panels and is_plain


@claim("A first guess at which class belongs where. Deeper shading means surer")
def _(at):
    has_regions = len(at.case.columns) == 2 and len(set(at.case.y)) < 10
    return at.step == 0 and "fit" in at.panels and has_regions and at.option("cost") != "hinge"


@claim("A first guess. A row beyond its class's dotted margin costs nothing")
def _(at):
    return at.step == 0 and "fit" in at.panels and at.option("cost") == "hinge"


@claim(
    "(A first guess. Each curve is one class's probability"
    "|A dot's height is the probability given to its row's own class)"
)
def _(at, what):
    is_drawn_so = len(at.case.columns) == 1 if "curve" in what else len(at.case.columns) > 2
    return at.step == 0 and "fit" in at.panels and is_drawn_so and 2 < len(set(at.case.y)) < 10


@claim("Softmax gives each of # classes a probability; they add up to 1")
def _(at, classes):
    is_softmax = at.option("l2") or at.option("validation") or np.isclose(at.cross_entropy(), at.costs[-1])
    return value(classes) == len(set(at.case.y)) and is_softmax


@claim("Edges are weights, and each tile shows what one unit responds to")
def _(at):
    return "network" in at.panels and any(each.option("hidden") for each in at.everyone())


@claim("The cost (averages the errors' sizes, unsquared|squares small errors, but not large ones): J = #")
def _(at, kind, cost):
    sizes = at.errors() / at.case.y[at.rows()[0]].std(ddof=1)
    if "squares" in kind:
        delta = float(at.option("cost").partition(":")[2])
        sizes = np.where(sizes < delta, sizes**2 / 2, delta * (sizes - delta / 2))
    return at.says_cost(cost) and np.isclose(sizes.mean(), at.costs[-1])


@claim("On held-out rows, the cost starts at J = #. Lower is better")
def _(at, cost):
    return at.case.logged == {"validation_cost"} and is_rounded(cost, at.run.validation_cost[0])


@claim("This is the cost on held-out rows, which it does not learn from")
def _(at):
    return at.case.logged == {"cost", "validation_cost"} and "cost" in at.panels


@claim("The goal of training: bring the model's cost J down")
def _(at):
    return at.step == at.run.iterations[0] and not at.case.function and at.run.theta is None


@claim("The model starts from a first guess")
def _(at):
    return at.step == at.run.iterations[0] and not at.case.function


@claim("Each spot on the map is a model; height is cost")
def _(at):
    return "contour" in at.panels and at.case.columns


@claim("It starts at a height of J = #", "The cost starts at J = #. Lower is better")
def _(at, cost):
    return at.step == at.steps[0] and at.says_cost(cost) and at.case.logged != {"validation_cost"}


@claim("The cost (says how wrong it is|is its error plus a penalty on weights): J = #")
def _(at, kind, cost):
    return at.says_cost(cost) and ("penalty" in kind) == bool({"l1", "l2"} & at.case.options.keys())


@claim("# runs set off side by side")
def _(at, count):
    return value(count) == len(at.runs)


@claim("# runs differ only in the rate α, which scales each step")
def _(at, count):
    return value(count) == len({run.lr for run in at.runs}) == len(at.case.options["lr"])


@claim("# runs differ only in how they choose a step's length")
def _(at, count):
    return value(count) == len(at.runs) and what_differs(at) == {"line_search"}


@claim("# runs fit one model, each with its own price for an error")
def _(at, count):
    return value(count) == len({each.option("cost") for each in at.everyone()}) and what_differs(at) == {
        "cost"
    }


@claim("# runs compare different models on the same data")
def _(at, count):
    return value(count) == len(at.runs) and len({run.theta.shape[1] for run in at.runs}) > 1


def what_differs(at):
    return {name for options in at.case.options["run"] for name in options}


@claim("# optimizers race, each with its own rule for a step")
def _(at, count):
    return value(count) == len(at.runs) == len(set(at.case.options["optimizer"]))


@claim("# runs follow one rule from different starts")
def _(at, count):
    return value(count) == len({tuple(run.theta[0]) for run in at.runs}) and len({r.lr for r in at.runs}) == 1


@claim("Each tries to bring its cost J down, step by step", "Each run sees only the ground right around it")
def _(at):
    return len(at.runs) > 1 and at.step <= 1


@claim("Costs are drawn by epoch: the steps that it takes to see every row once")
def _(at):
    return "cost" in at.panels and len({len(run.batch_at(0)) for run in at.runs}) > 1


# The first step.


@claim("(One step downhill cuts|The first step raises) it from # to #")
def _(at, verb, old, new):
    goes_that_way = value(new) < value(old) if "cuts" in verb else value(new) > value(old)
    return at.step == 1 and at.says_cost(old, 0) and at.says_cost(new) and goes_that_way


@claim("After one step it is still about #")
def _(at, cost):
    return at.step == 1 and at.says_cost(cost, 0) and at.says_cost(cost)


@claim("By step #, J has gone from # to #")
def _(at, step, old, new):
    return value(step) == at.step and at.says_cost(old, at.steps[0]) and at.says_cost(new)


@claim("The bold curve is the cost's mean over the last # steps")
def _(at, steps):
    return value(steps) == at.case.picture["smooth"] <= at.step and "cost" in at.panels


# Methods.


def cosine(one, other):
    return one @ other / np.linalg.norm(one) / np.linalg.norm(other)


@claim("It fits a (parabola here|bowl to the cost), and (steps to|heads for) its bottom")
def _(at, shape, verb):
    move, slope, hessian = at.coming_step()
    to_bottom = -np.linalg.pinv(hessian, rcond=1e-5) @ slope
    arrives = "heads" in verb or np.allclose(hessian @ move, -slope, atol=1e-3 * np.abs(slope).max())
    is_bowl = np.linalg.eigvalsh(hessian).min() > -1e-6 and ("parabola" in shape) == (len(move) == 1)
    return is_bowl and arrives and cosine(hessian @ move, hessian @ to_bottom) > 0.9999


@claim("The cost curves down here, so the step aims uphill")
def _(at):
    move, slope, hessian = at.coming_step()
    return move @ hessian @ move < 0 < move @ slope


@claim("The cost curves down one way, so it aims at a saddle")
def _(at):
    move, slope, hessian = at.coming_step()
    bends = np.linalg.eigvalsh(hessian)
    return bends.min() < 0 < bends.max() and cosine(hessian @ move, -slope) > 0.999


@claim("The cost curves down here; taking that as up keeps the step downhill")
def _(at):
    move, slope, hessian = at.coming_step()
    bends, axes = np.linalg.eigh(hessian)
    return bends.min() < 0 and cosine(move, -axes @ (slope @ axes / np.abs(bends))) > 0.999


@claim(
    "The Hessian is singular"
    "(, so the step leaves flat directions alone|; where nothing curves, it follows the slope)"
)
def _(at, what):
    move, slope, hessian = at.coming_step()
    bends, axes = np.linalg.eigh(hessian)
    flat = axes[:, np.abs(bends) < 1e-5]
    is_so = np.abs(move @ flat) < 1e-6 if "alone" in what else (move @ flat) * (slope @ flat) < 0
    return flat.size and is_so.all()


@claim("The Hessian is singular, so there is no step #")
def _(at, step):
    here = at.run.theta[-1]
    hessian = [at.slope(here + way, 1e-4) - at.slope(here - way, 1e-4) for way in 1e-3 * np.eye(len(here))]
    return value(step) == at.step + 1 and at.is_end and np.linalg.matrix_rank(hessian, 1e-8) < len(here)


@claim("This cost is exactly what Newton fits, so one step is enough")
def _(at):
    is_quadratic = not at.run.classifies and not at.option("cost")
    return at.step == 1 and at.option("optimizer") == "newton" and is_quadratic and at.has_arrived()


@claim("Its step adds some of the last direction to the slope")
def _(at):
    (last,), (move, slope, _) = at.strides(1), at.coming_step()
    shares = np.linalg.lstsq(np.column_stack([-slope, last]), move, rcond=None)[0]
    return (shares > 0).all() and cosine(move, shares @ [-slope, last]) > 0.9999


@claim("It estimates the curvature from how the slope changed")
def _(at):
    """The first update of BFGS, as in Nocedal and Wright's (6.17) and (6.20)."""
    (last,), (move, slope, _) = at.strides(1), at.coming_step()
    change = slope - at.slope(at.run.theta[at.step - 1])
    keep = np.eye(len(last)) - np.outer(last, change) / (last @ change)
    inverse = keep @ keep.T * (last @ change) / (change @ change) + np.outer(last, last) / (last @ change)
    return cosine(move, -inverse @ slope) > 0.999


@claim("The search tries # lengths( until one is good enough:|; the cost stops falling at) α = #")
def _(at, tries, kind, length):
    move, slope, _ = at.coming_step()
    is_level = abs(at.slope(at.run.theta[at.step + 1]) @ move) < 1e-4 * abs(slope @ move)
    is_plain = at.option("optimizer") is None
    true_length = np.linalg.norm(move) / np.linalg.norm(slope) if is_plain else at.run.lengths[at.step]
    falls = at.costs[at.step + 1] < at.costs[at.step] and ("enough" in kind or is_level)
    return value(tries) == at.lengths_tried() and is_rounded(length, true_length) and falls


@claim("Random noise is added to the slope at every step")
def _(at):
    pairs = zip(at.run.theta, at.run.theta[1:], strict=False)
    noise = [(here - there) / at.run.lr - at.slope(here) for here, there in pairs]
    return 0.7 < np.std(noise) / at.option("noise") < 1.3


@claim("This cost has corners, so the rate halves every # steps to settle")
def _(at, steps):
    halved = at.run.lr / 2 ** (np.arange(at.run.steps) // value(steps))
    return at.option("cost") in ("mae", "hinge") and np.allclose(at.run.lengths, halved, atol=0)


@claim("The cost flattens on the way down, so the rate rises, as far as #")
def _(at, top):
    rates, first = at.run.lengths, at.run.lr
    return (rates[: at.step] == first).all() and rates[at.step] > first and rates.max() == value(top)


# The way.


@claim("Noise makes this step raise the cost")
def _(at):
    return at.so_far[-1] > at.so_far[-2] and (np.diff(at.again(steps=at.step + 1).cost) <= 0).all()


@claim("It zigzags, each step at right angles to the last")
def _(at):
    strides = at.strides(4)
    return all(abs(cosine(strides[k], strides[k + 1])) < 1e-3 for k in range(3))


@claim("The cost falls smoothly; over 90% of the fall is done")
def _(at):
    return (np.diff(at.so_far) < 0).all() and at.share_of_fall() > 0.9 and not at.is_end


@claim("Over 90% of the fall is done by step #")
def _(at, step):
    return value(step) == at.step and at.share_of_fall() > 0.9 and not at.is_end


@claim("Step after step, the cost keeps falling")
def _(at):
    return (np.diff(at.costs[: len(at.so_far) + 1]) < 0).all()


@claim("Most of the fall is over; the rest is a long crawl")
def _(at):
    theta, later = at.run.theta, at.run.snapshots >= 9 * at.step
    is_still_moving = np.linalg.norm(theta[later][0] - theta[-1]) > 0.01 * np.linalg.norm(
        theta[0] - theta[-1]
    )
    return at.share_of_fall() > 0.5 and is_still_moving


@claim("It crawls, not yet halfway to the lowest cost")
def _(at):
    return at.costs[0] > at.so_far[-1] > (at.costs[0] + at.lowest()) / 2


@claim("It zigzags, each step turning back on the last")
def _(at):
    strides = at.strides(4)
    return all(cosine(strides[k], strides[k + 1]) < -1e-5 for k in range(3))


@claim("Each step swings back further than the last")
def _(at):
    a, b, c = at.strides(3)
    return a @ b < 0 and b @ c < 0 and a @ a < b @ b < c @ c


@claim("It has overshot, and the cost goes up")
def _(at):
    """Somewhere on the path so far, the ground was lower than at both its ends."""
    before, after = at.run.theta[at.step - 1 : at.step + 1]
    passed = at.run.problem.cost(before + np.linspace(0, 1, 200)[:, None] * (after - before))
    return at.so_far[-1] > at.so_far[-2] and min(*passed, *at.so_far) < min(at.costs[0], at.so_far[-1])


@claim("Here the cost goes up, not down")
def _(at):
    return at.so_far[-1] > at.so_far[-2]


@claim("The cost is now higher than at the start")
def _(at):
    return at.so_far[-1] > at.costs[0]


@claim("Batches of # are noisy; this step raises the cost")
def _(at, size):
    rise = at.so_far[-1] - at.so_far[-2]
    on_all_rows = np.diff(at.again(batch_size=None, steps=at.step + 1).cost)
    return value(size) == at.option("batch_size") and rise > 0 and on_all_rows.max() < 0.2 * rise


@claim("Steps learn from batches of #, not from all rows")
def _(at, size):
    return value(size) == at.option("batch_size") < len(at.case.y)


@claim("From here it overfits; held-out rows end up worse")
def _(at):
    held = at.run.validation_cost
    return held[at.step] == held.min() < held[-1] and at.costs[-1] < at.so_far[-1]


# The end.


@claim("By the held-out rows, the time to stop was step #")
def _(at, step):
    return value(step) == at.run.validation_cost.argmin() < at.step


@claim("After # steps? it has reached the (best fit|optimum)")
def _(at, steps, goal):
    is_unusual = bool({"l1", "l2", "cost"} & at.case.options.keys())
    return value(steps) == at.step and at.is_end and at.has_arrived() and is_unusual == (goal == "optimum")


@claim("The network now separates the training classes, at J = #")
def _(at, cost):
    return at.is_end and at.says_cost(cost) and at.option("hidden") and at.accuracy() == 100


@claim("Noise keeps it from settling: J = #, and could be #")
def _(at, cost, lowest):
    return at.says_cost(cost) and is_rounded(lowest, at.lowest()) and at.again().cost[-1] < at.costs[-1] / 5


@claim("After # steps? it rests in a minimum, at J = #")
def _(at, steps, cost):
    return value(steps) == at.step and at.says_cost(cost) and at.is_in_minimum()


@claim("It is stuck in a local minimum at J = #; (?:the lowest is #|there is lower ground)")
def _(at, cost, lowest):
    sides = [np.linspace(-5, 5, 101)] * at.run.theta.shape[1]
    least = at.case.function(*np.meshgrid(*sides)).min()
    is_lowest = lowest is None or is_rounded(lowest, least)
    return at.says_cost(cost) and at.is_in_minimum() and least < at.costs[-1] - 0.1 and is_lowest


@claim("It stops short: J = #, and could be #")
def _(at, cost, lowest):
    return (
        at.is_end and at.says_cost(cost) and is_rounded(lowest, at.lowest()) and value(lowest) < value(cost)
    )


@claim("It ends at J = #, about the lowest possible")
def _(at, cost):
    return at.is_end and at.says_cost(cost) and is_rounded(cost, at.lowest())


@claim("After # steps? it ends at J = #")
def _(at, steps, cost):
    return at.is_end and value(steps) == at.step and at.says_cost(cost)


@claim("It ends after # steps, with no last cost on record")
def _(at, steps):
    return at.is_end and value(steps) == at.step and np.isnan(at.run.cost[-1])


@claim("No step is taken, so the start is also the result")
def _(at):
    return len(at.run.cost) == 1


@claim("The training rows can be split exactly, so no fit is the best")
def _(at):
    leads = leads_of(at)
    return linprog(np.zeros(leads.shape[1]), -leads, -np.ones(len(leads)), bounds=(None, None)).success


@claim("Some rows can be split off exactly, so no fit is the best")
def _(at):
    """There is a way to change the weights that helps some rows and harms none."""
    leads = leads_of(at)
    return linprog(-leads.sum(axis=0), -leads, np.zeros(len(leads)), bounds=(-1, 1)).fun < -1e-6


def leads_of(at):
    """Times all classes' weights, these give each training row's lead over each other class."""
    rows, classes = at.rows()[0], np.eye(len(set(at.case.y)))
    terms, own = np.column_stack([np.ones(len(at.case.y)), at.terms()])[rows], at.case.y[rows].astype(int)
    pairs = [(row, k, rival) for row, k in zip(terms, own, strict=True) for rival in range(len(classes))]
    return np.array([np.kron(classes[k] - classes[rival], row) for row, k, rival in pairs if rival != k])


def is_limit(at, limit):
    """For plain descent on standardised data: 2 over the largest eigenvalue of the correlations."""
    largest = np.linalg.eigvalsh(np.atleast_2d(np.corrcoef(at.terms().T))).max()
    return is_rounded(limit, 2 / largest) and at.run.lr > value(limit)


@claim("It diverges: the rate α = # is above this data's limit of #")
def _(at, rate, limit):
    return value(rate) == at.run.lr and is_limit(at, limit) and at.blows_up()


@claim("It diverges, as its rate is above the limit of #")
def _(at, limit):
    is_newtons = at.option("optimizer") == "newton" and at.run.lr > value(limit) == 2
    return (is_newtons or is_limit(at, limit)) and at.blows_up()


@claim("At α = #, more steps would make it diverge")
def _(at, rate):
    return value(rate) == at.run.lr and at.costs[-1] <= at.costs[0] < at.run.resume(3000).cost[-1] / 100


@claim("A rate under that limit would keep the steps stable")
def _(at):
    return at.blows_up() and at.case.options.keys() <= {"lr", "steps", "optimizer"} and at.case.columns


@claim("It diverges: the rate α = # makes the steps too long", "It diverges, as its rate is too large()")
def _(at, rate):
    first = at.run.theta[1] - at.run.theta[0]
    would_fall = at.run.problem.cost((at.run.theta[0] + 1e-3 * first)[None])[0] < at.costs[0]
    is_rate = not rate or value(rate) == at.run.lr
    return is_rate and at.costs[-1] > 10 * at.costs[0] and (would_fall or "batch_size" in at.case.options)


@claim("The cost grows without bound")
def _(at):
    return at.blows_up() and at.costs[-1] > 100 * at.costs[0]


@claim("The optimizer's first step goes uphill")
def _(at):
    start, second = at.run.theta[:2]
    return at.case.function(*(start + 1e-3 * (second - start))) > at.costs[0]


@claim("The optimizer gives NaN at step #")
def _(at, step):
    rule = at.case.options["run"][0]["optimizer"]
    return value(step) == at.step + 1 and np.isnan(rule(at.run.theta[-1], 1, 1, None)[0]).all()


@claim("Step # would leave the function's domain")
def _(at, step):
    (x,) = at.run.theta[-1]
    return value(step) == at.step + 1 and x - at.run.lr / (2 * np.sqrt(x)) < 0


@claim("The cost is not a finite number after step #")
def _(at, step):
    return value(step) == at.step == at.steps[-1]


@claim("The function falls without bound: there is no minimum this way", "It falls away without bound")
def _(at):
    return at.case.function(*(1e3 * at.run.theta[-1])) < at.costs[-1] < -1e3


@claim("It slides off downhill, ever faster")
def _(at):
    falls = -np.diff(at.costs[-4:])
    return at.is_end and (falls > 0).all() and (np.diff(falls) > 0).all()


@claim("It is stuck on a saddle, level but no minimum")
def _(at):
    return np.abs(at.ring(1e-4)).max() < 1e-7 and at.ring(0.1).min() < 0 < at.ring(0.1).max()


@claim("It is stuck on a peak, with no slope to follow")
def _(at):
    return (at.ring(1e-3) < 0).all()


@claim("It is stuck on a plateau, too flat to follow")
def _(at):
    return np.abs(at.ring(1)).max() < 1e-6


@claim("It is stuck in a valley whose floor barely falls")
def _(at):
    return -1e-5 < at.ring(1).min() < 0 and at.ring(1).max() > 0.1


# The result.


@claim("L1 leaves # of # weights at exactly zero")
def _(at, zeros, count):
    weights = at.run.coefficients
    return at.is_end and (value(zeros), value(count)) == (np.sum(weights == 0), len(weights))


def is_slope(at, size, is_up, feature):
    (column,) = (column for name, column in at.case.columns.items() if is_name(feature, name))
    others = [each for each in at.case.columns.values() if each is not column]
    inputs = np.column_stack([column - column.mean(), np.ones(len(column)), *others])
    slope = np.linalg.lstsq(inputs, at.run.predictions[-1], rcond=None)[0][0]
    rows, _ = at.rows()
    best = np.linalg.lstsq(inputs[rows], at.case.y[rows], rcond=None)[0][0]
    is_unusual = {"l1", "l2", "cost"} & at.case.options.keys()
    is_result = at.has_arrived() if is_unusual else abs(slope - best) <= 0.1 * abs(best)
    return at.is_end and is_result and is_rounded(size, slope if is_up else -slope)


def squared_error(run):
    return np.mean(run.residuals[-1] ** 2)


@claim("Unscaled features hold it back; standardise them")
def _(at):
    scaled, at_its_best = at.again(scale="xy", lr=None), at.again(lr=None)
    is_cure = squared_error(scaled) < min(squared_error(at.run), squared_error(at_its_best))
    return at.is_end and at.option("scale") == "none" and is_cure and not at.has_arrived()


@claim("Its small rate holds it back; a larger one would get further")
def _(at):
    return at.is_end and at.again(lr=4 * at.run.lr).cost[-1] < at.costs[-1] and not at.has_arrived()


@claim("(?:Predicted @|The prediction) (rises|falls) by # (?:per unit of @|a day)")
def _(at, target, way, size, feature):
    is_target = not target or is_name(target, at.case.target)
    return is_target and len(at.case.columns) == 1 and is_slope(at, size, way == "rises", feature or "day")


@claim("The prediction hardly changes with @")
def _(at, feature):
    is_feature = any(is_name(feature, name) for name in at.case.columns)
    return at.has_arrived() and is_feature and np.ptp(at.outputs()) < 0.01 * np.ptp(at.case.y)


@claim("With the rest fixed, it predicts # (more|less) per unit of @")
def _(at, size, way, feature):
    return is_slope(at, size, way == "more", feature)


@claim("It predicts # more for @ than for @")
def _(at, size, high, low):
    assert {high, low} == {"flat", "house"}
    return is_slope(at, size, high == "house", "kind")


def errors_of(at, kind):
    power = 2 if "RMS" in kind else 1
    assert (power == 1) == bool(at.option("cost"))
    sizes = np.abs(at.outputs() - at.case.y)
    return [np.mean(sizes[rows] ** power) ** (1 / power) for rows in at.rows() if rows.any()]


@claim("The worst row is off by #; further off, it would pull no harder")
def _(at, error):
    """Unscaled, so that moving the row changes nothing else."""
    rows = at.rows()[0]
    x, y, worst, cost = at.x()[rows], at.case.y[rows], at.errors().argmax(), at.option("cost")
    if ":" in cost:
        cost = f"huber:{float(cost.partition(':')[2]) * y.std(ddof=1)}"
    moved = y + 5 * (y - at.outputs()[rows]) * (np.arange(len(y)) == worst)
    here, there = (gdanim.fit(x, each, cost=cost, scale="none", steps=0).optimum for each in (y, moved))
    return (
        at.is_end and is_rounded(error, at.errors().max()) and np.allclose(here, there, atol=1e-4 * y.std())
    )


@claim("Only rows on or inside the margin pull on the boundary: # of them")
def _(at, count):
    margins = (at.outputs() * (2 * at.case.y - 1))[at.rows()[0]]
    return at.option("cost") == "hinge" and np.sum(margins <= 1) <= value(count) <= np.sum(margins <= 1.02)


@claim("The cost hardly falls: by under 1% in the whole run")
def _(at):
    return 0.99 * at.costs[0] < at.costs.min() < at.costs[0]


@claim("It gives every row the same prediction, whatever its features")
def _(at):
    return at.is_end and np.allclose(at.outputs(), at.outputs()[0])


@claim("It puts every row in the same class")
def _(at):
    scores = at.outputs()[at.rows()[0]]
    return at.is_end and len(set(scores.argmax(axis=1) if scores.ndim == 2 else scores > 0)) == 1


@claim("Its hidden units start alike, so they stay alike; start at random")
def _(at):
    units, inputs = at.option("hidden")[0], at.x().shape[1]
    weights = at.run.theta[:, : units * inputs].reshape(-1, units, inputs)
    return np.allclose(weights, weights[:, :1])


@claim("A straight boundary fails here; guessing gets #%")
def _(at, percent):
    guessed = 100 * np.bincount(at.case.y.astype(int)).max() / len(at.case.y)
    is_straight = at.terms().shape == at.x().shape
    return is_straight and at.has_arrived() and is_rounded(percent, guessed) and at.accuracy() < guessed + 10


@claim(r"Its (typical error \(RMS\)|mean absolute error) in @ is #")
def _(at, kind, target, error):
    (truth,) = errors_of(at, kind)
    return at.is_end and is_name(target, at.case.target) and is_rounded(error, truth)


@claim(r"Its (typical error \(RMS\)|mean absolute error) is # in training, # on held-out rows")
def _(at, kind, *errors):
    return at.is_end and all(is_rounded(*pair) for pair in zip(errors, errors_of(at, kind), strict=True))


@claim("It puts # of # rows in the right class: #%")
def _(at, right, rows, percent):
    is_right = at.is_right()
    counts = (value(right), value(rows)) == (is_right.sum(), len(is_right))
    return at.is_end and counts and is_rounded(percent, 100 * is_right.mean())


@claim("It is right on #% of training rows and #% of held-out ones")
def _(at, *percents):
    is_right = at.is_right()
    return all(
        is_rounded(said, 100 * is_right[rows].mean()) for said, rows in zip(percents, at.rows(), strict=True)
    )


# Races and swarms.


@claim("@ is the first to converge, in # steps?")
def _(at, name, steps):
    at = at.of(name)
    is_first = all(each.run.steps > at.step for each in at.rivals() if each.has_arrived())
    return value(steps) == at.step and at.is_end and at.has_arrived() and is_first


@claim("@ converges too, but takes # steps")
def _(at, name, steps):
    at = at.of(name)
    is_later = any(each.run.steps < at.step and each.has_arrived() for each in at.rivals())
    return value(steps) == at.step and at.is_end and at.has_arrived() and is_later


@claim("@ has nearly arrived after # steps?")
def _(at, name, steps):
    at = at.of(name)
    floor, worst_later = at.floor(), at.costs[at.steps >= at.step].max()
    is_down = np.isfinite(floor) and worst_later - floor <= 0.0101 * (at.costs[0] - floor)
    if at.case.columns:  # the fit itself must be about as good as it will ever be
        rows, _ = at.rows()
        error = np.mean(at.run.residuals[at.step][rows] ** 2)
        is_down &= error * (1 - floor / at.so_far[-1]) < 0.02 * at.case.y[rows].var()
    return value(steps) == at.step and is_down


@claim("@ ends with the lowest cost")
def _(at, name):
    return at.of(name).costs[-1] == min(each.costs[-1] for each in at.everyone())


@claim("On the held-out rows, @ does best")
def _(at, name):
    errors = {run: np.mean(run.residuals[-1][run.table.held_out] ** 2) for run in at.runs}
    return min(errors, key=errors.get) is at.of(name).run


@claim("@ gets #% right, and @ #%")
def _(at, one, low, other, high):
    return is_rounded(low, at.of(one).accuracy()) and is_rounded(high, at.of(other).accuracy())


@claim("The outlier pulls @ most, and @ least")
def _(at, most, least):
    gaps = [each.errors()[0] for each in at.everyone()]  # the cases' outlier is their first row
    return (at.of(most).errors()[0], at.of(least).errors()[0]) == (min(gaps), max(gaps))


@claim("@ lags behind, at a higher cost")
def _(at, name):
    return all(at.of(name).costs[-1] > each.costs[-1] for each in at.of(name).rivals())


@claim("Runs that fly off and never settle: # of #")
def _(at, some, count):
    return (value(some), value(count)) == (sum(each.has_gone() for each in at.everyone()), len(at.runs))


@claim("Runs that have fully converged by the end: # of #")
def _(at, some, count):
    if at.case.function:
        return (value(some), value(count)) == (len(at_rest(at)), len(at.runs))
    arrived = [each for each in at.everyone() if np.allclose(each.run.theta[-1], each.run.optimum, atol=1e-3)]
    return (value(some), value(count)) == (len(arrived), len(at.runs))


@claim("In the end, every run has converged")
def _(at):
    if "run" in at.case.options:  # their costs differ, so each has an optimum of its own
        return all(np.allclose(run.theta[-1], run.optimum, atol=1e-3) for run in at.runs)
    return all(each.has_arrived() for each in at.everyone())


@claim("Their costs measure different things, so none is the winner")
def _(at):
    return len({tuple(sorted(options.items())) for options in at.case.options["run"]}) > 1 and any(
        {"l1", "l2", "cost"} & options.keys() for options in at.case.options["run"]
    )


@claim("The race ends here, (?:after|at step or epoch) #(?: steps?)?")
def _(at, steps):
    return value(steps) == at.step == max(run.steps for run in at.runs)


def at_rest(at):
    """The runs that end at the very bottom of a minimum."""
    return [each.run for each in at.everyone() if (each.ring(0.004) > 0).all()]


def places_of(at, runs):
    """How many the runs end in, where a few hundredths of the starts' spread is no distance."""
    near = 0.03 * np.ptp([run.theta[0] for run in at.runs], axis=0).max()
    groups = [{place} for place in range(len(runs))]
    for one, other in combinations(range(len(runs)), 2):
        if np.abs(runs[one].theta[-1] - runs[other].theta[-1]).max() <= near:
            joined = groups[one] | groups[other]
            groups = [joined if group <= joined else group for group in groups]
    return len(set(map(frozenset, groups)))


@claim("# runs end in (?:# different minima|the same minimum)")
def _(at, some, places):
    return value(some) == len(at_rest(at)) and value(places or "1") == places_of(at, at_rest(at))


@claim("# runs end in about the same place")
def _(at, some):
    return value(some) == len(at.runs) and places_of(at, at.runs) == 1


@claim("After # steps?, no run has fully converged")
def _(at, steps):
    return value(steps) == at.step and not at_rest(at)


@claim("Where a run starts decides where it ends")
def _(at):
    return places_of(at, at_rest(at)) > 1
