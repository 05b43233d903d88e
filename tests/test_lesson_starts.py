"""A lesson's own start gives way to options that it does not suit."""

import pytest

from gdanim.jobs.lessons import adapted, load_lesson


@pytest.mark.parametrize(
    ("name", "typed", "is_kept"),
    [
        ("three-rates", {"sweep": ["degree=1:3"]}, False),
        ("softmax", {"sweep": ["hidden=2,3"]}, False),
        ("what-is-cost", {"run": ["degree=2", "no-intercept"]}, False),
        ("early-stopping", {"hidden": "3"}, False),
        ("early-stopping", {"degree": 3}, True),
        ("three-rates", {"sweep": ["l2=0.1,1"]}, True),
    ],
)
def test_start(name, typed, is_kept):
    assert ("init" in adapted(load_lesson(name), typed).training) == is_kept
