"""Runs the claim rules over clones of real repositories, and prints every finding for reading.

python bench/claims.py CLONE...                 each whole tree, as `check --all --only claim`
python bench/claims.py --commits 100 CLONE...   the last commits of each, one at a time
"""

import argparse
import subprocess
import time
from collections import Counter
from pathlib import Path

import reviewgate


def sources(clone: Path, commits: int) -> list[tuple[str, reviewgate.Source]]:
    if not commits:
        return [(clone.name, reviewgate.Source(root=clone, all=True))]
    command = ["git", "rev-list", "--first-parent", "--min-parents=1", f"--max-count={commits}", "HEAD"]
    names = subprocess.check_output(command, cwd=clone, text=True).split()
    return [(f"{clone.name}@{name[:9]}", reviewgate.Source(root=clone, base=name + "^", head=name)) for name in names]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=0)
    options = parser.parse_args()
    totals: Counter[str] = Counter()
    for clone in options.clones:
        for label, source in sources(clone, options.commits):
            try:
                verdict = reviewgate.check(source, only=["claim"])
            except reviewgate.GateError as error:
                print(f"{label}: could not judge: {error}")
                totals["not judged"] += 1
                continue
            totals["blocked" if verdict.blocked else "warned" if verdict.findings else "clean"] += 1
            totals["findings"] += len(verdict.findings)
            for found in verdict.findings:
                print(f"{label} {found.severity} {found.path}:{found.line} {found.message} || {found.source.strip()}")
    print(
        ", ".join(f"{count} {name}" for name, count in sorted(totals.items())), f"in {time.process_time():.0f} s of CPU"
    )


if __name__ == "__main__":
    main()
