"""Judges the docs of real repositories, as `check --all --only claim` does, and prints every finding for reading.

python bench/claims.py CLONE...
"""

import sys
from pathlib import Path

import reviewgate


def main(clones: list[str]) -> None:
    total = 0
    for clone in map(Path, clones):
        for found in reviewgate.check(reviewgate.Source(root=clone, all=True), only=["claim"]).findings:
            print(f"{clone.name} {found.severity} {found.path}:{found.line} {found.message} || {found.source.strip()}")
            total += found.severity != "note"
    print(f"{total} errors and warnings in {len(clones)} repositories")


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
