"""The benchmarks' measure of memory, on processes that hold a known amount."""

import runpy
import sys
from pathlib import Path
from subprocess import PIPE

import psutil
import pytest

MEASURE = Path(__file__).parents[1] / "benchmarks" / "measure.py"
FORKING = """
import os, sys
shared = b"s" * 60_000_000
if os.fork():
    os.wait()
else:
    own = b"o" * 40_000_000
    print("ready", flush=True)
    sys.stdin.read()
"""


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux tells a process's share of a page")
def test_pages_shared_after_a_fork_count_once():
    memory_of = runpy.run_path(str(MEASURE))["memory_of"]
    with psutil.Popen([sys.executable, "-S", "-c", FORKING], stdin=PIPE, stdout=PIPE) as process:
        process.stdout.readline()
        assert 100e6 < memory_of(process) < 125e6  # Python itself takes about 10 MB
