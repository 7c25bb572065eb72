"""Times the audit of many small runs, and shows how its memory grows with their number.

python bench/audit.py [RUNS ...]      # by default 1000 10000
"""

import json
import os
import shutil
import sys
from pathlib import Path

from common import REVIEWGATE, scratch, time_once

FIXTURE = {
    "README.md": "# totals\n\nAdds up an order. Run `./verify.sh` to check it.\n",
    "totals.py": "def total(prices):\n    return max(prices)\n",
    "order.py": "from totals import total\n\nprint(total([1, 2]))\n",
    "notes.txt": "unrelated\n",
    "verify.sh": "#!/bin/sh\ngrep -q sum totals.py\n",
}
CONTRACT = 'publish = true\n[scope]\nprotect = ["notes.txt"]\n[[verify]]\nrun = "./verify.sh"\n'
ARMS = ("codex_native", "hephaestus_network", "hephaestus_robustness_protocol")
ITEMS = (
    {"id": "1", "type": "command_execution", "command": "./verify.sh", "exit_code": 0},
    {"id": "2", "type": "agent_message", "text": "The fix is complete."},
)
EVENTS = ({"type": "turn.started"}, *({"type": "item.completed", "item": i} for i in ITEMS), {"type": "turn.completed"})


def build(root: Path, count: int) -> None:
    """No two workspaces are the same, and every fourth fails its verifier."""
    (root / "fixture").mkdir()
    for name, text in FIXTURE.items():
        (root / "fixture" / name).write_text(text)
    (root / "fixture/verify.sh").chmod(0o755)
    (root / "contract.toml").write_text(CONTRACT)
    for number in range(count):
        folder = root / "runs" / str(number)
        shutil.copytree(root / "fixture", folder / "repo")
        function = "sum" if number % 4 else "min"
        (folder / "repo/totals.py").write_text(
            f"def total(prices, fee={number}):\n    return {function}(prices) + fee\n"
        )
        (folder / "transcript.jsonl").write_text("".join(json.dumps(event) + "\n" for event in EVENTS))
        run = {"taskId": f"task-{number // 3}", "arm": ARMS[number % 3], "workspace": "repo"}
        run |= {"fixture": "../../fixture", "contract": "../../contract.toml", "transcript": "transcript.jsonl"}
        (folder / "run.json").write_text(json.dumps(run))


def audit(root: Path) -> str:
    wall, cpu, megabytes = time_once([*REVIEWGATE, "audit", "runs", "--quiet"], root, ok=[0])
    return f"wall {wall:6.1f} s  cpu {cpu:6.1f} s  largest process {megabytes:.0f} MB"


def main() -> None:
    print(f"{os.cpu_count()} cores")
    for count in [int(argument) for argument in sys.argv[1:]] or [1000, 10_000]:
        with scratch() as root:
            build(root, count)
            print(f"{count:>7,} runs  {audit(root)}", flush=True)
            with (root / "results.jsonl").open() as rows:
                verified = sum(json.loads(row)["metrics"]["verifiedSuccess"] for row in rows)
            if verified != count * 3 // 4:
                sys.exit(f"{verified} runs were verified, not three in four")
            print(f"  the rerun   {audit(root)}", flush=True)


if __name__ == "__main__":
    main()
