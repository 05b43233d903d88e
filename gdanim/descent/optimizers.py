"""Update rules, with PyTorch's equations and defaults.

A rule is a pure function from the gradient g and its state to a direction d; the loop then takes
θ ← θ − α·d. It also gives its gain, the size of d per unit of a steady g, which scales the L1 step.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdanim.dataset import Floats
from gdanim.settings import OPTIMIZERS_USING, DescentSettings


class State(NamedTuple):
    steps: int = 0
    velocity: Floats | float = 0.0
    squares: Floats | float = 0.0


Move = tuple[Floats, Floats | float, State]  # direction, gain, new state
Rule = Callable[[Floats, Floats, State, DescentSettings], Move]


def momentum_of(settings: DescentSettings) -> float:
    if settings.optimizer not in OPTIMIZERS_USING["momentum"]:
        return 0.0
    default = 0.0 if settings.optimizer == "rmsprop" else 0.9
    return default if settings.momentum is None else settings.momentum


def gd(g: Floats, theta: Floats, state: State, settings: DescentSettings) -> Move:
    """d = g"""
    return g, 1.0, state


def momentum(g: Floats, theta: Floats, state: State, settings: DescentSettings) -> Move:
    """v ← βv + g;  d = v"""
    beta = momentum_of(settings)
    velocity = beta * state.velocity + g
    return velocity, 1 / (1 - beta), State(velocity=velocity)


def nesterov(g: Floats, theta: Floats, state: State, settings: DescentSettings) -> Move:
    """v ← βv + g;  d = g + βv"""
    velocity, gain, state = momentum(g, theta, state, settings)
    return g + momentum_of(settings) * velocity, gain, state


def adagrad(g: Floats, theta: Floats, state: State, settings: DescentSettings) -> Move:
    """s ← s + g²;  d = g/(√s + ε)"""
    squares = state.squares + g * g
    gain = 1 / (np.sqrt(squares) + (settings.eps or 1e-10))
    return g * gain, gain, State(squares=squares)


def rmsprop(g: Floats, theta: Floats, state: State, settings: DescentSettings) -> Move:
    """s ← β₂s + (1 − β₂)g²;  v ← βv + g/(√s + ε);  d = v"""
    beta, beta2 = momentum_of(settings), 0.99 if settings.beta2 is None else settings.beta2
    squares = beta2 * state.squares + (1 - beta2) * g * g
    gain = 1 / (np.sqrt(squares) + (settings.eps or 1e-8))
    velocity = beta * state.velocity + g * gain
    return velocity, gain / (1 - beta), State(velocity=velocity, squares=squares)


def adam(g: Floats, theta: Floats, state: State, settings: DescentSettings) -> Move:
    """v ← β₁v + (1 − β₁)g;  s ← β₂s + (1 − β₂)g²;  d = v̂/(√ŝ + ε), where ^ divides by 1 − βᵗ"""
    beta1, beta2 = settings.beta1, 0.999 if settings.beta2 is None else settings.beta2
    steps = state.steps + 1
    velocity = beta1 * state.velocity + (1 - beta1) * g
    squares = beta2 * state.squares + (1 - beta2) * g * g
    gain = 1 / (np.sqrt(squares / (1 - beta2**steps)) + (settings.eps or 1e-8))
    return velocity / (1 - beta1**steps) * gain, gain, State(steps, velocity, squares)


def adamw(g: Floats, theta: Floats, state: State, settings: DescentSettings) -> Move:
    """d = Adam's d + λθ"""
    direction, gain, state = adam(g, theta, state, settings)
    return direction + settings.weight_decay * theta, gain, state


@dataclass(frozen=True)
class Optimizer:
    rule: Rule
    direction: str  # d, as the update panel writes it
    # For a rule that normalises the gradient, α is a distance: its default is this share of the way to go.
    stride: float | None = None


OPTIMIZERS = {
    "gd": Optimizer(gd, "∇J"),
    "momentum": Optimizer(momentum, "v"),
    "nesterov": Optimizer(nesterov, "(∇J + βv)"),
    "adagrad": Optimizer(adagrad, "∇J/√s", stride=0.3),
    "rmsprop": Optimizer(rmsprop, "∇J/√s", stride=0.01),
    "adam": Optimizer(adam, "v/√s", stride=0.05),
    "adamw": Optimizer(adamw, "(v/√s + λθ)", stride=0.05),
}
