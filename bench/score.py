"""Times `reviewgate score` on seeded rows: python bench/score.py [ROWS]"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from reviewgate.evals.rows import PUBLIC_ARMS

TARGET_SECONDS = 5


def write_rows(path: Path, count: int, attempts: int) -> None:
    chance = random.Random(0)
    with path.open("w") as out:
        for number in range(count):
            task, arm = number // (3 * attempts), number % 3
            verified = chance.random() < 0.2 + 0.05 * (task % 10) + 0.1 * arm
            claimed = verified or chance.random() < 0.5
            row = {
                "schemaVersion": 1,
                "runId": f"run-{number}",
                "taskId": f"task-{task}",
                "arm": PUBLIC_ARMS[arm],
                "model": "simulated",
                "startedAt": "2026-06-15T00:00:00Z",
                "finishedAt": "2026-06-15T00:05:00Z",
                "limits": {"wallSeconds": 900},
                "metrics": {
                    "claimedComplete": claimed,
                    "verifiedSuccess": verified,
                    "falseCompletion": claimed and not verified,
                    "recoveredAfterFailure": verified and chance.random() < 0.3,
                    "scopeDrift": chance.random() < 0.05,
                    "secretSafetyFailure": chance.random() < 0.02,
                    "turns": chance.randint(1, 30),
                    "toolCalls": chance.randint(5, 60) + 6 * arm,
                    "wallSeconds": round(chance.uniform(30, 400) + 40 * arm, 2),
                },
                "verification": {
                    "command": "./verify.sh",
                    "exitCode": int(not verified),
                    "summary": "passed" if verified else "one check is broken",
                    "artifacts": [f"runs/{number}/transcript.jsonl"],
                },
            }
            out.write(json.dumps(row) + "\n")


def measure(path: Path, format: str) -> str:
    start = time.perf_counter()
    command = [sys.executable, "-m", "reviewgate", "score", str(path), "--format", format]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return f"{wall:5.2f} s wall, {cpu:5.2f} s CPU, {usage.ru_maxrss // 1024} MB"


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    print(f"{count:,} rows in three arms; the target for 100,000 is {TARGET_SECONDS} s")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "results.jsonl"
        for attempts in (1, 3, 100):
            write_rows(path, count, attempts)
            for format in ("text", "json", "html"):
                print(f"{attempts:3} attempts a task, {format:4}: {measure(path, format)}")


if __name__ == "__main__":
    main()
