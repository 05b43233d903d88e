import pytest
from export.browsing import browser, visit  # noqa: F401 (fixtures)
from export.decoding import SMALL

import gdanim


@pytest.fixture(scope="session")
def run():
    return gdanim.fit(data="penguins")


@pytest.fixture
def small(run):
    return gdanim.animate(run, **SMALL)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
