"""Which moment of the record each frame shows. A moment is an iteration, fractional while gliding."""

import math
from collections.abc import Sequence

import numpy as np

from gdanim.arrays import Floats, Indices, log_spaced
from gdanim.descent.race import cost_is_logarithmic, steady
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.settings import MAX_FRAMES, PictureSettings

KNOTS = 80  # iterations at which motion is measured; few enough that noise does not swamp it
MODEL_WEIGHT = 2  # the eye follows the model more than its cost
VISIBLE_STEPS = 4  # a diverging run has left the picture once it is this many first steps from its start
COST_NOISE = 1e-12  # as a share of the largest cost; changes below it are rounding
LEAST_CLOCK_SHARE = 0.25  # this much of the clip follows the iterations, so that the dot never leaps
FRAMES_FOR_A_TURN = 8  # with this many frames for every step, the steps simply take turns
EASING_FRAMES = 6  # a step that gets this many frames starts and ends gently
LOOKS_ARRIVED = 0.98  # of a step; what looks arrived must read as arrived
DECIMALS = 9  # any smaller part of a step is rounding


def moments_for(runs: Sequence[Record], settings: PictureSettings) -> Floats:
    last = max(run.steps for run in runs)
    if settings.every:
        return _every_nth(settings.every, last)
    progress = np.linspace(0, 1, settings.frame_count)
    if settings.thin == "log":
        moments = np.expm1(progress * np.log1p(last))
    elif settings.thin == "even" or last == 0:
        moments = progress * last
    else:
        knots = log_spaced(last + 1, KNOTS)
        moments = np.interp(progress, _progress_at(knots, runs, settings), knots)
    moments[-1] = last
    return _eased(_landed(moments))


def _every_nth(stride: int, last: int) -> Floats:
    """Counted back from the last iteration, and the first."""
    count = math.ceil(last / stride) + 1
    if count > MAX_FRAMES:
        raise InputError(f"--every {stride} makes {count:,} frames; the limit is {MAX_FRAMES:,}.")
    return np.append(0.0, np.arange(last, 0, -stride)[::-1])


def _progress_at(knots: Indices, runs: Sequence[Record], settings: PictureSettings) -> Floats:
    """The share of the clip that has passed at each knot."""
    logarithmic = cost_is_logarithmic(runs, settings.log_cost)
    motion = np.zeros(len(knots))
    for run in runs:
        motion += MODEL_WEIGHT * _travelled(_model_positions(run, knots))
    for run in steady(runs):
        motion += _travelled(_cost_heights(run, knots, logarithmic))
    if not motion[-1]:
        return knots / knots[-1]
    frames_per_step = settings.frame_count / knots[-1]
    clock_share = np.clip(frames_per_step / FRAMES_FOR_A_TURN, LEAST_CLOCK_SHARE, 1)
    return (1 - clock_share) * motion / motion[-1] + clock_share * knots / knots[-1]


def _model_positions(run: Record, knots: Indices) -> Floats:
    if run.has_predictions:
        positions = np.array([run.probe_at(knot) for knot in knots])
    elif run.theta is not None:
        positions = np.array([run.theta_at(knot) for knot in knots])
    else:
        return np.zeros(len(knots))
    if run.status != "diverged":
        return positions
    start = positions[0]
    reach = VISIBLE_STEPS * np.abs(positions[:2] - start).max()
    return positions.clip(start - reach, start + reach)  # what has left the picture is not motion


def _cost_heights(run: Record, knots: Indices, logarithmic: bool) -> Floats:
    cost = run.cost[[run.row_at(knot) for knot in knots]]
    if not logarithmic:
        return cost
    floor = COST_NOISE * np.nanmax(np.abs(cost)) or 1
    return np.log(np.maximum(cost, floor))


def _travelled(positions: Floats) -> Floats:
    """The distance gone by each row, as a share of the whole."""
    moves = np.diff(positions.reshape(len(positions), -1), axis=0)
    moves = np.nan_to_num(moves, posinf=0, neginf=0)
    moves /= np.abs(moves).max() or 1  # so that their squares cannot overflow
    distance = np.append(0.0, np.linalg.norm(moves, axis=1).cumsum())
    return distance / (distance[-1] or 1)


def _landed(moments: Floats) -> Floats:
    """On real iterations, wherever frames are a step or more apart."""
    gaps = np.diff(moments)
    to_nearest = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
    is_apart = to_nearest >= 1 - 10.0**-DECIMALS
    return np.where(is_apart, np.floor(moments + 0.5), moments.round(DECIMALS))


def _eased(moments: Floats) -> Floats:
    """Starting and ending gently, wherever many frames share a step."""
    steps = np.floor(moments)
    _, which_step, frames_of_step = np.unique(steps, return_inverse=True, return_counts=True)
    part = moments - steps
    smoothstep = part * part * (3 - 2 * part)
    smoothstep[smoothstep > LOOKS_ARRIVED] = 1
    return np.where(frames_of_step[which_step] >= EASING_FRAMES, steps + smoothstep, moments)
