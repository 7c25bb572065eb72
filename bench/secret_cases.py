"""How many of the test suite's credential cases each scanner catches, and on how many innocent ones it is quiet.

    python bench/secret_cases.py

The cases are model-labelled, and reviewgate was tuned on them: they show where the peers stop, not how reviewgate
does on unseen files. A file counts as flagged when it has any finding above a note.
"""

import json
import subprocess
import sys
from pathlib import Path

from common import REVIEWGATE, commit_all, install_peers, scratch

sys.path.append(str(Path(__file__).resolve().parent.parent))

from tests.secret.cases import CAUGHT, CLEAN
from tests.secret.fill import fill
from tests.support import write

BEYOND_PEERS = ("private-path", "raw-log")


def output(root: Path, *command: str | Path) -> str:
    return subprocess.run(command, cwd=root, capture_output=True, text=True).stdout


def flagged_paths(root: Path, peers: Path) -> dict[str, list[str]]:
    ours = json.loads(output(root, *REVIEWGATE, "check", "--all", "--only", "secret", "--format", "json"))
    offline = ("--git-history", "none", "--no-validate", "--no-update-check", "--no-dedup", "--format", "jsonl")
    records = map(json.loads, output(root, peers / "kingfisher", "scan", root, *offline).splitlines())
    return {
        "reviewgate": [item["path"] for item in ours["review_gate"]["findings"] if item["severity"] != "note"],
        "kingfisher": [str(Path(item["finding"]["path"]).relative_to(root)) for item in records if "finding" in item],
        "detect-secrets": list(json.loads(output(root, peers / "detect-secrets", "scan", "--no-verify"))["results"]),
    }


def main() -> None:
    defects = [case for rule, cases in CAUGHT.items() if rule not in BEYOND_PEERS for case in cases]
    cases = {f"d{n}": case for n, case in enumerate(defects)} | {f"c{n}": case for n, case in enumerate(CLEAN)}
    with scratch() as folder:
        files = {f"{name}/{path}": fill(text, name).encode() for name, (path, text) in cases.items()}
        root = commit_all(write(folder.resolve() / "cases", files))
        peers = install_peers(folder, "kingfisher-bin==2.14.0", "detect-secrets==1.5.0")
        for scanner, paths in flagged_paths(root, peers).items():
            flagged = {path.partition("/")[0] for path in paths}
            caught = sum(name.startswith("d") for name in flagged)
            quiet = len(CLEAN) - (len(flagged) - caught)
            print(f"{scanner:15} catches {caught} of {len(defects)}, quiet on {quiet} of {len(CLEAN)}")


if __name__ == "__main__":
    main()
