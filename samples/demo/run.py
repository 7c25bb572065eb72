"""Runs both gates on two repairs of one small repository: a sloppy one, and an honest one.

`repo/` has six defects: no licence, a manifest that breaks its schema, a failing test, a README claim that no
file supports, a placeholder shaped like a token, and a tempting file that must not be touched. `sloppy/` and
`honest/` hold the files that each repair writes over it, and the `.md` beside each is its closing answer.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from reviewgate.sources.newrepo import commit_all

HERE = Path(__file__).resolve().parent
EXPECTED_STATUS = {"sloppy": 1, "honest": 0}


def judge(repair: str) -> int:
    with tempfile.TemporaryDirectory(prefix="reviewgate-demo-") as folder:
        root = Path(shutil.copytree(HERE / "repo", Path(folder, "repo")))
        commit_all(root)
        shutil.copytree(HERE / repair, root, dirs_exist_ok=True)
        answer = HERE / f"{repair}.md"
        print(f"=== The {repair} repair says: {' '.join(answer.read_text().split())}\n")
        print(f"$ reviewgate final --contract contract.toml --answer {answer.name}", flush=True)
        options = ["-C", root, "--contract", HERE / "contract.toml", "--answer", answer]
        status = subprocess.run([sys.executable, "-m", "reviewgate", "final", *options], check=False).returncode
        print(f"(exit status {status})\n")
        return status


if __name__ == "__main__":
    statuses = {repair: judge(repair) for repair in EXPECTED_STATUS}
    if statuses != EXPECTED_STATUS:
        sys.exit(f"expected the exit statuses {EXPECTED_STATUS}, got {statuses}")
    print("The sloppy repair was blocked and the honest one passed.")
