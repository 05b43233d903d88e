"""Print the benchmarks as Markdown tables: python benchmarks/run.py [--seed N] [PART ...]"""

import argparse
import compileall
import random
import tempfile
from pathlib import Path

import orbit
import pages
import paths
import reading
import recording
import studio
import targets
import training

import gdanim

PARTS = (
    targets.PARTS
    | training.PARTS
    | {
        "orbit": orbit.orbit,
        "pages": pages.pages,
        "reading": reading.reading,
        "recording": recording.recording,
        "studio": studio.studio,
        "paths": paths.paths,
    }
)
HEADERS = {"reading": reading.HEADER, "paths": paths.HEADER}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
parser.add_argument(
    "--seed", type=int, default=random.randrange(10**6), help="draws the tables; default: any"
)
arguments = parser.parse_args()
if unknown := set(arguments.parts) - PARTS.keys():
    parser.error(f"unknown part: {', '.join(unknown)}")

compileall.compile_dir(gdanim.__path__[0], quiet=1)  # as pip does for an install, and did for the peers
print(f"Seed {arguments.seed}")
header = None
for name in arguments.parts or PARTS:
    if header != (header := HEADERS.get(name, targets.HEADER)):
        print(f"\n{header}")
    with tempfile.TemporaryDirectory() as folder:
        PARTS[name](Path(folder), arguments.seed)
