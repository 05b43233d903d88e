"""An optimizer of your own is a plain function. Here two of them race Adam down a ravine."""

import numpy as np

import gdanim


def sign_descent(theta, gradient, lr, state):
    return theta - lr * np.sign(gradient), state


def lion(theta, gradient, lr, state):
    memory = 0 if state is None else state  # the state is None at first
    direction = np.sign(0.9 * memory + 0.1 * gradient)
    return theta - lr * direction, 0.99 * memory + 0.01 * gradient


runs = gdanim.race(landscape="ravine", optimizer=[sign_descent, lion, "adam"], lr=0.15, steps=60)
gdanim.animate(runs, title="Two rules of our own, against Adam").save("own-optimizer.gif")
