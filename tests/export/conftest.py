import pytest
from export.browsing import browser, visit  # noqa: F401 (fixtures)
from export.decoding import SMALL

import gdanim


@pytest.fixture(scope="session")
def run():
    return gdanim.fit(data="penguins")


@pytest.fixture(scope="session")
def short_run():
    """A page has a picture of every step, so a run's length is what a page costs."""
    return gdanim.fit(data="penguins", steps=20)


@pytest.fixture
def small(short_run):
    return gdanim.animate(short_run, **SMALL)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
