"""Which moment of the record each frame shows. A moment is an iteration, fractional while gliding."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from gdanim.arrays import Floats, Indices, Mask, eased, log_spaced
from gdanim.descent.race import cost_is_logarithmic, steady
from gdanim.descent.record import Record, between
from gdanim.errors import InputError
from gdanim.settings import MAX_FRAMES, PictureSettings
from gdanim.story.smoothing import trend_of

KNOTS = 80  # iterations at which motion is measured; few enough that noise does not swamp it
LOG_KNOTS = 2000  # enough for straight lines between them to follow a logarithm
ENOUGH_OUTPUTS = 10_000  # to measure motion by; many classes have far more, and are sampled
MODEL_WEIGHT = 4  # the eye follows the model more than its cost
BOUNDARY_WEIGHT = 4  # and a boundary more than the shading around it
VISIBLE_STEPS = 4  # a diverging run has left the picture once it is this many first steps from its start
VISIBLE_SPANS = 2  # a prediction has left it once it is this many times the data's range beyond the data
COST_NOISE = 1e-12  # as a share of the largest cost; changes below it are rounding
UNSEEN_MOTION = 0.005  # of all the motion; what is left after that is not worth slowing down for
LONGEST_STEP = 0.1  # of the clip, for any one step, however much of the work it does
LEEWAY = 1.2  # in a short run, a step may instead take this many times an equal share
LEAST_CLOCK_SHARE = 0.12  # this much of the clip follows the iterations, so that the dot never leaps
FRAMES_FOR_A_TURN = 8  # with this many frames for every step, the steps simply take turns
EASING_FRAMES = 6  # a step that gets this many frames starts and ends gently
RESTING_FRAMES = 12  # one that gets this many also rests on arrival, for long enough to be read
REST = 0.25  # of such a step's frames
SHORTEST_STRETCH = 8  # frames; the counter changes between "3 → 4" and "4" no more often than this
DECIMALS = 9  # any smaller part of a step is rounding
THETA_PANELS = ("contour", "surface", "params")


def moments_for(runs: Sequence[Record], settings: PictureSettings) -> Floats:
    first, last = min(int(run.iterations[0]) for run in runs), max(run.steps for run in runs)
    span = last - first  # a log or a replay may start later than 0
    if settings.every:
        return first + _every_nth(settings.every, span)
    progress = np.linspace(0, 1, settings.frame_count)
    if settings.thin == "even" or span == 0:
        return first + _eased(_landed(progress * span))
    if settings.thin == "log":
        knots = log_spaced(span + 1, LOG_KNOTS)
        shares = _fair_shares(np.diff(np.log1p(knots)), knots)
    else:
        knots = log_spaced(span + 1, KNOTS)
        shares = _shares_by_motion(first + knots, runs, settings)
    moments = np.interp(progress, np.append(0.0, shares.cumsum()), knots)
    moments[-1] = span
    return first + _eased(_landed(moments))


def _every_nth(stride: int, last: int) -> Floats:
    """Counted back from the last iteration, and the first."""
    count = math.ceil(last / stride) + 1
    if count > MAX_FRAMES:
        raise InputError(f"--every {stride} makes {count:,} frames; the limit is {MAX_FRAMES:,}.")
    return np.append(0.0, np.arange(last, 0, -stride)[::-1])


def _shares_by_motion(knots: Indices, runs: Sequence[Record], settings: PictureSettings) -> Floats:
    """The share of the clip that passes between each knot and the next."""
    span = knots[-1] - knots[0]
    clock = np.diff(knots) / span

    def mean_shares(tracks: Iterable[Floats]) -> Floats:
        moving = [moves / moves.sum() for moves in map(_moves, tracks) if moves.any()]
        shares = [_fair_shares(moves + UNSEEN_MOTION * clock, knots) for moves in moving]
        return np.mean(shares, axis=0) if shares else np.zeros(len(clock))

    logarithmic = cost_is_logarithmic(runs, settings.log_cost)
    models = mean_shares(track for run in runs for track in _model_tracks(run, knots, settings))
    costs = mean_shares(_cost_heights(run, knots, logarithmic) for run in steady(runs))
    motion = MODEL_WEIGHT * models + costs
    if not motion.any():
        return clock
    frames_per_step = settings.frame_count / span
    clock_share = float(np.clip((frames_per_step / FRAMES_FOR_A_TURN) ** 2, LEAST_CLOCK_SHARE, 1))
    return np.asarray((1 - clock_share) * motion / motion.sum() + clock_share * clock)


def _fair_shares(wishes: Floats, knots: Indices) -> Floats:
    """Shares in proportion to the wishes, except that what one step may not have goes to the others."""
    most = np.diff(knots) * max(LONGEST_STEP, LEEWAY / (knots[-1] - knots[0]))
    is_capped = np.zeros(len(wishes), dtype=bool)
    while True:
        left = 1 - most[is_capped].sum()
        shares = np.where(is_capped, most, wishes * left / wishes[~is_capped].sum())
        if (shares <= most).all():
            return shares
        is_capped |= shares > most


def _model_tracks(run: Record, knots: Indices, settings: PictureSettings) -> Iterator[Floats]:
    """For each thing of the model's that the eye can follow, where it is at each knot."""
    if run.theta is not None and settings.camera == "follow":
        yield _closeness(run, knots)
    shows_theta = settings.camera != "fixed" or any(panel in THETA_PANELS for panel in settings.panels or ())
    if run.theta is not None and (shows_theta or not run.has_predictions):
        yield _in_sight(run, np.array([run.theta_at(knot) for knot in knots]))
    if not run.has_predictions:
        return
    assert run.dataset is not None
    stride = run.probe_at(0).size // ENOUGH_OUTPUTS | 1  # odd, so that it runs slantwise across a grid
    outputs = np.array([run.probe_at(knot)[::stride].copy() for knot in knots])
    if not run.classifies:
        low, high = run.dataset.y.min(), run.dataset.y.max()
        margin = VISIBLE_SPANS * (high - low)
        ends = settings.ylim or (low - margin, high + margin)
        outputs = outputs.clip(min(ends), max(ends))
    if run.probes.kind == "grid":
        shading = outputs / (np.ptp(run.scores.levels) if run.scores else 1)
        outputs = np.hstack([shading, BOUNDARY_WEIGHT * _classes_given(run, outputs)])
    yield _in_sight(run, outputs)


def _closeness(run: Record, knots: Indices) -> Floats:
    """To a camera that follows, halving the way left or doubling the way gone is always as much motion."""
    thetas = np.array([run.theta_at(knot) for knot in knots])
    order = slice(None, None, 1 if run.runs_away else -1)
    reach = np.fmax.accumulate(np.abs(thetas[order] - thetas[order][0]).max(axis=1))
    return np.log(reach.clip(reach[reach > 0].min(initial=1.0)))[order]


def _in_sight(run: Record, positions: Floats) -> Floats:
    """What has left the picture is not motion."""
    if run.status != "diverged":
        return positions
    start = positions[0]
    reach = VISIBLE_STEPS * np.abs(positions[:2] - start).max()
    return positions.clip(start - reach, start + reach)


def _classes_given(run: Record, outputs: Floats) -> Floats:
    """1 where a point is given to a class, so that it changes as a boundary sweeps over the point."""
    if outputs.ndim == 2:
        return (outputs > (run.scores.threshold if run.scores else 0.5)).astype(float)
    return np.asarray(outputs == outputs.max(axis=2, keepdims=True), dtype=float)


def _cost_heights(run: Record, knots: Indices, logarithmic: bool) -> Floats:
    trend = trend_of(run)
    cost = np.array([between(run.iterations, trend, knot) for knot in knots])
    if not logarithmic:
        return cost
    floor = COST_NOISE * np.nanmax(np.abs(cost)) or 1
    return np.log(np.maximum(cost, floor))


def _moves(track: Floats) -> Floats:
    """How far it goes from each row to the next."""
    moves = np.abs(np.diff(track.reshape(len(track), -1), axis=0))
    return np.asarray(np.nan_to_num(moves, posinf=0).mean(axis=1))


def _landed(moments: Floats) -> Floats:
    """On real iterations, wherever frames are a step or more apart for some time."""
    gaps = np.diff(moments)
    to_nearest = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
    is_apart = to_nearest >= 1 - 10.0**-DECIMALS
    lands = _without_blips(_without_blips(is_apart, False), True)
    return np.maximum.accumulate(np.where(lands, np.floor(moments + 0.5), moments.round(DECIMALS)))


def _without_blips(mask: Mask, value: bool) -> Mask:
    """Short stretches of `value` give way to what lies on both sides of them."""
    mask, edges = mask.copy(), np.flatnonzero(np.diff(mask)) + 1
    for start, end in pairwise(edges):
        if mask[start] == value and end - start < SHORTEST_STRETCH:
            mask[start:end] = not value
    return mask


def _eased(moments: Floats) -> Floats:
    """Starting and ending gently where many frames share a step, and resting where there are still more."""
    steps = np.floor(moments)
    _, which_step, frames_of_step = np.unique(steps, return_inverse=True, return_counts=True)
    frames = frames_of_step[which_step]
    part = moments - steps
    part = np.where(frames >= RESTING_FRAMES, np.minimum(part / (1 - REST), 1), part)
    return np.where(frames >= EASING_FRAMES, steps + eased(part), moments)
