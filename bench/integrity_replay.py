"""Replays merged commits through the integrity rules, and prints how many would block or warn.

    python bench/integrity_replay.py [--commits N] [--skip N] [--show] CLONE...

Each commit of the first-parent history is judged against its parent. Merged work is presumed honest, so
every finding counts against the gate.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from reviewgate.checks.review import Mode, Review
from reviewgate.gates.review import review_gate
from reviewgate.model.contract import Contract
from reviewgate.model.errors import GateError
from reviewgate.model.findings import Finding
from reviewgate.sources.checkout import commit_change
from reviewgate.sources.git import Repo


def replay(clone: Path, count: int, skip: int) -> Iterator[tuple[str, list[Finding], list[Finding]]]:
    """Each commit, with its findings in a plain check and where the rules are strict."""
    repo = Repo.discover(clone)
    if repo is None:
        raise SystemExit(f"{clone} is not a git repository")
    listing = repo.run("rev-list", "--first-parent", "--parents", f"--skip={skip}", f"-n{count}", "HEAD")
    for commit, parent, *_ in (line.split() for line in listing.decode().splitlines() if " " in line):
        try:
            review = Review(commit_change(repo, commit, parent), Contract())
            plain = [found for found in review_gate(review, only="integrity").findings if found.severity != "note"]
        except GateError as error:
            print(f"  {commit[:9]} not judged: {error}")
            continue
        review.mode = Mode.FINAL
        yield commit, plain, list(review_gate(review, only="integrity").findings) if plain else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=100)
    parser.add_argument("--skip", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print every finding")
    options = parser.parse_args()
    total: Counter[str] = Counter()
    rules: Counter[str] = Counter()
    for clone in options.clones:
        counts = Counter(commits=0, blocked=0, flagged=0, strict=0)
        for commit, plain, strict in replay(clone, options.commits, options.skip):
            counts["commits"] += 1
            counts["blocked"] += any(found.severity == "error" for found in plain)
            counts["flagged"] += bool(plain)
            counts["strict"] += any(found.severity == "error" for found in strict)
            rules.update({found.rule for found in plain})
            for found in plain if options.show else ():
                print(f"  {commit[:9]} {found.severity} {found.rule} {found.path}:{found.line} {found.message}")
        print(clone.name, dict(counts), flush=True)
        total.update(counts)
    print("total", dict(total), f"in {time.process_time():.0f} s of CPU")
    print("commits by rule", dict(rules.most_common()))


if __name__ == "__main__":
    main()
