"""Replays the recent history of real repositories, and counts blocks, warnings and crashes.

    python bench/history.py [-n 150] [--findings FILE] CLONE[@COMMIT]...

Whether a block is false takes a reader: `--findings` writes every error and warning, one a line.
"""

import argparse
import json
import subprocess
from collections import Counter
from pathlib import Path

from common import REVIEWGATE

COLUMNS = ("commits", "blocked", "warned", "warnings", "crashed")


def replay(clone: str, count: int) -> list[dict]:
    folder, _, tip = clone.partition("@")
    command = [*REVIEWGATE, "replay", tip or "HEAD", "-C", folder, "-n", str(count), "--format", "json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)["commits"]


def findings(commit: dict, severity: str) -> list[dict]:
    return [item for item in commit.get("review_gate", {}).get("findings", []) if item["severity"] == severity]


def tally(commits: list[dict]) -> Counter:
    return Counter(
        commits=len(commits),
        blocked=sum(bool(findings(commit, "error")) for commit in commits),
        warned=sum(bool(findings(commit, "warning")) for commit in commits),
        warnings=sum(len(findings(commit, "warning")) for commit in commits),
        crashed=sum("problem" in commit for commit in commits),
    )


def listing(name: str, commit: dict) -> list[str]:
    lines = [f"crash {commit['problem']}"] if "problem" in commit else []
    for item in findings(commit, "error") + findings(commit, "warning"):
        place = f"{item['path']}:{item.get('line', '')}"
        lines.append(f"{item['severity']} {item['rule']} {place} {item['message']} | {item['source'].strip()}")
    return [f"{name} {commit['commit'][:10]} {line}\n" for line in lines]


def row(name: str, values: object, tip: str = "") -> None:
    print(f"{name:24}{tip:12}" + "".join(f"{value:>10}" for value in values), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+")
    parser.add_argument("-n", type=int, default=150)
    parser.add_argument("--findings", type=Path)
    arguments = parser.parse_args()
    total: Counter = Counter()
    lines = []
    row("repository", COLUMNS, "from")
    for clone in arguments.clones:
        name = Path(clone.partition("@")[0]).name
        commits = replay(clone, arguments.n)
        counts = tally(commits)
        total += counts
        lines += [line for commit in commits for line in listing(name, commit)]
        row(name, (counts[column] for column in COLUMNS), commits[0]["commit"][:10] if commits else "")
        if arguments.findings:
            arguments.findings.write_text("".join(lines))
    row("all", (total[column] for column in COLUMNS))


if __name__ == "__main__":
    main()
