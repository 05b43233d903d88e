"""Choosing few cases from the cross product of several lists."""

from itertools import product


def covering(lengths):
    """For each case, in the order of the product, whether it is kept. Every value is still tried.

    The longest list is gone through once, and the others take their values in turn.
    """
    assert len(lengths) > 1, "one list is not a cross product"
    kept = {tuple(turn % length for length in lengths) for turn in range(max(lengths))}
    return [places in kept for places in product(*map(range, lengths))]
