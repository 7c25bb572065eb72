"""Inputs far past real use. Each must end quickly, with a verdict or a clear message, and never a traceback.

python bench/bad_input.py
"""

import subprocess
from itertools import repeat
from pathlib import Path

from common import REVIEWGATE, commit_all, scratch, time_once

DEEP = 50_000
START = {"README.md": "# Title\n", "a.py": "def f():\n    return 1\n", "a.ts": "export const a = 1;\n"}
INPUTS = {
    "nested Python": ("a.py", "def f():\n    return " + "(" * DEEP + "1" + ")" * DEEP + "\n"),
    "a chain of operators in a test": ("test_a.py", "def test_a():\n    assert 1" + " + 1" * DEEP + "\n"),
    "nested TypeScript": ("a.ts", "export const b = " + "[" * DEEP + "]" * DEEP + ";\n"),
    "nested Go": ("a.go", "package a\nfunc f() " + "{" * DEEP + "}" * DEEP + "\n"),
    "nested JSON": ("package.json", "[" * DEEP + "]" * DEEP),
    "nested YAML": (".github/workflows/ci.yml", "a: " + "[" * DEEP + "]" * DEEP),
    "YAML aliases that multiply": (
        ".github/workflows/ci.yml",
        "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60)) + "jobs: *a59\n",
    ),
    "nested Markdown": ("README.md", "> " * DEEP + "[" * DEEP + "\n"),
    "20,000 dead links": ("README.md", "".join(f"[a](docs/{n}.md)\n\n" for n in range(20_000))),
    "unbalanced shell": ("verify.sh", "#!/bin/sh\n" + '$( "' * DEEP + "\n"),
    "3 MB of functions": ("a.py", (f"def f{n}(x):\n    return x + {n}\n" for n in range(90_000))),
    "a 50 MB line of code": ("a.js", repeat("var a=1;" * 1000, 6250)),
    "5 million lines": ("data.csv", repeat("1,2,3\n" * 1000, 5000)),
    "a file past the limit": ("data.txt", repeat("x" * 10_000, 11_000)),
}


def main() -> None:
    for name, (path, text) in INPUTS.items():
        with scratch() as root:
            for start, content in START.items():
                (root / start).write_text(content)
            target = commit_all(root) / path
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("w") as handle:
                handle.writelines(text)  # in pieces, since a child's peak memory starts at this process's
            print(f"{name:32}{judge(root)}", flush=True)


def judge(root: Path) -> str:
    verdict = root / ".git" / "verdict"
    timing = time_once(["timeout", "120", *REVIEWGATE, "check", "-o", verdict], root, ok=(0, 1, 2, 124))
    if verdict.exists():
        outcome = verdict.read_text().splitlines()[-1].partition(" (")[0]
    else:
        outcome = subprocess.run(
            ["timeout", "5", *REVIEWGATE, "check"], cwd=root, capture_output=True, text=True
        ).stderr
    return f"{timing.wall:6.1f} s {timing.cpu:6.1f} s cpu {timing.megabytes:5.0f} MB  {outcome.strip() or 'no answer'}"


if __name__ == "__main__":
    main()
