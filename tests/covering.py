"""Choosing few cases from the cross product of several lists."""

from itertools import product


def covering(lengths):
    """For each case, in the order of the product, whether it is kept.

    The shortest list takes its values in turn, where it would multiply the cases. Of two lists, every
    value is still tried. Of three, every value still meets every value of the other lists.
    """
    assert len(lengths) > 1, "one list is not a cross product"
    shortest = min(lengths)
    return [sum(places) % shortest == 0 for places in product(*map(range, lengths))]
