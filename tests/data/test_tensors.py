"""A table given as PyTorch tensors."""

import numpy as np
import pytest

import gdanim


@pytest.mark.parametrize("kind", ["bfloat16", "float16", "float32", "int64"])
def test_a_tensor_of_any_precision_is_read(kind):
    torch = pytest.importorskip("torch")
    x = torch.tensor([1, 2, 4, 8], dtype=getattr(torch, kind), requires_grad="float" in kind)
    np.testing.assert_array_equal(gdanim.fit(x, 3 * x, steps=0).dataset.y, [3, 6, 12, 24])
