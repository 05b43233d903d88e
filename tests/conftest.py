import compileall
import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parents[1]
COLLECT_AFTER = 50_000  # new objects; a scene makes far more than Python's usual 700

# Each core has a worker of its own. Libraries read these as they load, so numpy is not imported above.
for library in ("OPENBLAS", "OMP", "MKL"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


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


@pytest.fixture(scope="session")
def public_data():
    """The folder of published files with known answers, which is kept beside the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public test files (../shared/data) are absent")
    return folder
