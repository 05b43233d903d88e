"""The selection that stands for a cross product leaves out no value."""

from itertools import compress, product

import pytest
from covering import covering


@pytest.mark.parametrize("lengths", [(2, 2), (14, 4), (3, 7), (29, 4, 6), (5, 3, 3), (2, 5, 2)])
def test_every_value_is_kept_in_as_few_cases_as_can_hold_them(lengths):
    kept = list(compress(product(*map(range, lengths)), covering(lengths)))
    assert len(kept) == max(lengths)
    assert [set(values) for values in zip(*kept, strict=True)] == [set(range(each)) for each in lengths]
