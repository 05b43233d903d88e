import compileall
import gc
import os
import pickle
from contextlib import chdir
from ctypes import c_bool
from pathlib import Path

import pytest
from covering import covering
from hypothesis import settings

ROOT = Path(__file__).resolve().parents[1]
COLLECT_AFTER = 200_000  # new objects; a scene makes far more than Python's usual 700

# Each core has a worker of its own. Libraries read these as they load, so numpy is not imported above.
for library in ("OPENBLAS", "OMP", "MKL"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--every-case", action="store_true", help="run the slow tests and every covering case")


@pytest.hookimpl(wrapper=True)
def pytest_pycollect_makeitem(collector):
    """Unless every case is asked for, a test that is marked covering gets a selection of its cases."""
    cases = yield
    is_covering = isinstance(cases, list) and cases and cases[0].get_closest_marker("covering")
    if not is_covering or collector.config.getoption("every_case"):
        return cases
    lengths = [len(mark.args[1]) for mark in cases[0].iter_markers("parametrize")]
    return [case for case, is_kept in zip(cases, covering(lengths), strict=True) if is_kept]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """A test that drives a browser is slow too. This comes before -m, so that it can choose them."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("slow")
    if not config.getoption("every_case"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_sessionstart(session):
    """Compile the package as pip would. Under PYTHONDONTWRITEBYTECODE, every subprocess would do it again."""
    if not hasattr(session.config, "workerinput"):
        compileall.compile_dir(ROOT / "gdanim", quiet=2)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What the test modules import never dies, so the garbage collector need not search it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(COLLECT_AFTER)
        gc.enable()


def pytest_sessionfinish():
    """One last collection finds any finaliser that fails. Those of pytest and Python would repeat it."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def in_one_process(monkeypatch):
    """For tests of what a build makes of its results. A new worker would load its fonts for each build."""
    from gdanim.jobs import building, workers

    def sent(message):
        return pickle.loads(pickle.dumps(message))

    def render_all(waiting, folder, count):
        for index, job in waiting.items():
            with chdir(folder):
                result = workers._render_one(sent(job))
            yield index, *sent(result)

    monkeypatch.setattr(workers, "_stopping", c_bool(), raising=False)
    monkeypatch.setattr(building, "render_all", render_all)


@pytest.fixture(scope="session")
def public_data():
    """The folder of published files with known answers, which is kept beside the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public test files (../shared/data) are absent")
    return folder
