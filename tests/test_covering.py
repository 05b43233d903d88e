"""The selection that stands for a cross product leaves out no value and no pair."""

import math
from itertools import combinations, compress, product

import pytest
from covering import covering


@pytest.mark.parametrize("lengths", [(2, 2), (14, 4), (3, 7), (29, 4, 6), (5, 3, 3), (2, 5, 2)])
def test_all_that_fewer_lists_can_make_is_kept(lengths):
    kept = list(compress(product(*map(range, lengths)), covering(lengths)))
    assert len(kept) == math.prod(lengths) // min(lengths)
    for lists in combinations(range(len(lengths)), len(lengths) - 1):
        met = {tuple(case[place] for place in lists) for case in kept}
        assert len(met) == math.prod(lengths[place] for place in lists)
