"""Which moment of the record each frame shows. A moment is an iteration, fractional while gliding."""

from collections.abc import Sequence

import numpy as np

from gdanim.dataset import Floats, Indices
from gdanim.descent.race import cost_is_logarithmic, steady
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.settings import MAX_FRAMES, PictureSettings

KNOTS = 80  # iterations at which motion is measured; few enough that noise does not swamp it
EASING_FRAMES = 6  # a step that gets this many frames starts and ends gently


def moments_for(runs: Sequence[Record], settings: PictureSettings) -> Floats:
    last = max(run.steps for run in runs)
    if settings.every:
        if (count := -(-last // settings.every) + 1) > MAX_FRAMES:
            raise InputError(f"--every {settings.every} makes {count:,} frames; the limit is {MAX_FRAMES:,}.")
        return np.append(0.0, np.arange(last, 0, -settings.every)[::-1])
    progress = np.linspace(0, 1, settings.frame_count)
    if settings.thin == "log":
        moments = np.expm1(progress * np.log1p(last))
    elif settings.thin == "even" or last == 0:
        moments = progress * last
    else:
        knots = np.unique(np.geomspace(1, last + 1, KNOTS).round().astype(np.intp) - 1)
        moments = np.interp(progress, _motion(runs, knots, settings), knots)
    moments[-1] = last
    return _settle(moments)


def _travelled(positions: Floats) -> Floats:
    """The distance gone by each row, as a share of the whole."""
    moves = np.nan_to_num(np.diff(positions.reshape(len(positions), -1), axis=0), posinf=0, neginf=0)
    distance = np.append(0.0, np.linalg.norm(moves / (np.abs(moves).max() or 1), axis=1).cumsum())
    return distance / (distance[-1] or 1)


def _positions(run: Record, knots: Indices) -> Floats:
    if run.has_predictions:
        positions = np.array([run.probe_at(knot) for knot in knots])
    elif run.theta is not None:
        positions = np.array([run.theta_at(knot) for knot in knots])
    else:
        return np.zeros(len(knots))
    if run.status == "diverged":  # what has left the picture is not motion
        reach = 4 * np.abs(positions[:2] - positions[0]).max()
        return np.asarray(positions.clip(positions[0] - reach, positions[0] + reach))
    return positions


def _motion(runs: Sequence[Record], knots: Indices, settings: PictureSettings) -> Floats:
    """The share of the clip that has passed at each knot."""
    logarithmic = cost_is_logarithmic(runs, settings.log_cost)
    motion = np.zeros(len(knots))
    for run in runs:
        motion += 2 * _travelled(_positions(run, knots))
    for run in steady(runs):
        cost = run.cost[[run.row_at(knot) for knot in knots]]
        motion += _travelled(
            np.log(np.maximum(cost, 1e-12 * np.nanmax(np.abs(cost)) or 1)) if logarithmic else cost
        )
    # Some of the clip follows the clock, so that the dot never leaps; with few steps, each gets its turn.
    clock_share = np.clip(settings.frame_count / (8 * knots[-1]), 0.25, 1) if motion[-1] else 1.0
    return np.asarray((1 - clock_share) * motion / (motion[-1] or 1) + clock_share * knots / knots[-1])


def _settle(moments: Floats) -> Floats:
    """Land on real iterations where frames are a step or more apart; ease where many share a step."""
    gaps = np.diff(moments)
    nearest = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
    moments = np.where(nearest >= 1 - 1e-9, np.floor(moments + 0.5), moments.round(9))
    whole = np.floor(moments)
    _, step, frames = np.unique(whole, return_inverse=True, return_counts=True)
    part = moments - whole
    eased = part * part * (3 - 2 * part)
    eased[eased > 0.98] = 1  # what looks arrived must read as arrived
    return np.where(frames[step] >= EASING_FRAMES, whole + eased, moments)
