"""One class, however its rows spell it."""

import pytest

import gdanim

CLASSES = ["Adélie", "king penguin", "gentoo"]


def dataset_of(labels, **options):
    return gdanim.fit(range(len(labels)), labels, steps=0, **options).dataset


@pytest.mark.parametrize(
    ("other", "code"), [("Ade\u0301lie", 0), ("king  penguin", 2), ("gentoo.", 1), ("\uff47entoo", 1)]
)
def test_another_spelling_is_not_another_class(other, code):
    dataset = dataset_of([*CLASSES * 2, other])
    assert (dataset.target.labels, dataset.y[-1]) == (("Adélie", "gentoo", "king penguin"), code)


def test_two_classes_stay_two():
    assert dataset_of([">50K", "<=50K", ">50K.", "<=50K."], positive=">50K.").y.tolist() == [1, 0, 1, 0]


def test_signs_tell_classes_apart():
    assert dataset_of(["A", "A+", "A-", "A*"] * 2).target.labels == ("A", "A*", "A+", "A-")


def test_a_class_of_one_row_is_pointed_out():
    assert "only one row is 'mael'" in dataset_of(["male", "female"] * 3 + ["mael"]).notes[-1]
    assert not dataset_of(CLASSES * 2).notes
