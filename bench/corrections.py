"""Undoes real corrections to documents, and asks whether the gate flags the false text.

    python bench/corrections.py find CLONE... > candidates.txt
    python bench/corrections.py judge FOLDER kept.txt

`find` lists small commits that say they fix something and change only a name, a value or a link in documents. Whether
the old text was a false statement that the repository could refute takes a reader: keep those lines. `judge` takes the
folder that holds the clones. It asks twice: with the correction undone, and with the false lines written where there
were none, so that the right text gives no hint. It writes commits into the clones, so use scratch ones.
"""

import re
import subprocess
import sys
from difflib import SequenceMatcher
from pathlib import Path

from common import git

import reviewgate

SAYS_FIX = r"fix|typo|correct|wrong|broken|mistake|outdated|stale|update"
DOCUMENTS = (".md", ".rst", ".mdx")
MOST_LINES = 6


def replaced(old: str, new: str) -> list[str]:
    """The words that changed, where they stand in code, a link or a role."""
    before, after = old.split(), new.split()
    spans = [span for span in SequenceMatcher(None, before, after).get_opcodes() if span[0] == "replace"]
    pairs = [(" ".join(before[a:b]), " ".join(after[c:d])) for _, a, b, c, d in spans if b - a <= 3]
    is_code = re.compile(r"`|\w[_.(/=]\w|\]\(|\]\[|(?<!\w)--?\w|[a-z][A-Z]")
    return [f"{was} -> {now}" for was, now in pairs if is_code.search(was) and "http" not in was and len(was) < 90]


def find(clone: Path) -> None:
    log = ["log", "--no-merges", "--since=2016-01-01", "-i", "-E", f"--grep={SAYS_FIX}", "--format=%x00%H %s"]
    for entry in git(clone, *log, "--name-only", "--no-renames").split("\0")[1:]:
        head, *paths = filter(None, entry.splitlines())
        if not 0 < len(paths) <= 2 or not all(
            path.endswith(DOCUMENTS) and "change" not in path.lower() for path in paths
        ):
            continue
        show = subprocess.run(["git", "show", "-U0", "--format=", head[:40]], cwd=clone, capture_output=True)
        lines = show.stdout.decode(errors="replace").splitlines()
        old, new = ([line[1:] for line in lines if line[:1] == sign and line[:3] != sign * 3] for sign in "-+")
        words = [found for pair in zip(old, new, strict=False) for found in replaced(*pair)]
        if words and len(old) == len(new) <= MOST_LINES:
            print(clone.name, head[:10], Path(paths[0]).name, "|", " ; ".join(dict.fromkeys(words))[:200], flush=True)


def faults(clone: Path, base: str, head: str) -> list[str]:
    try:
        verdict = reviewgate.check(reviewgate.Source(root=clone, base=base, head=head), only=["claim"])
    except reviewgate.GateError as error:  # as in a clone that lacks a blob; it counts as missed
        print(f"{clone.name}: {error}", file=sys.stderr)
        return []
    return [finding.message for finding in verdict.findings if finding.severity != "note"]


def without_the_lines(clone: Path, commit: str) -> str:
    """A commit like the one before `commit`, but without the lines that `commit` corrects."""
    git(clone, "read-tree", f"{commit}^")
    for path in git(clone, "diff", "--name-only", "--diff-filter=M", f"{commit}^", commit).splitlines():
        old, new = (git(clone, "show", f"{side}:{path}").splitlines(keepends=True) for side in (f"{commit}^", commit))
        kept = "".join(
            line
            for a, _, size in SequenceMatcher(None, old, new, False).get_matching_blocks()
            for line in old[a : a + size]
        )
        blob = subprocess.check_output(["git", "hash-object", "-w", "--stdin"], cwd=clone, input=kept, text=True)
        git(clone, "update-index", "--cacheinfo", f"100644,{blob.strip()},{path}")
    tree = git(clone, "write-tree", "--missing-ok").strip()
    git(clone, "read-tree", "HEAD")
    return git(clone, "commit-tree", tree, "-m", "unwritten").strip()


def judge(folder: Path, kept: list[str]) -> None:
    undone = written = 0
    for line in kept:
        name, commit = line.split()[:2]
        clone, found = folder / name, []
        for base in (commit, without_the_lines(clone, commit)):
            head = git(clone, "commit-tree", f"{commit}^^{{tree}}", "-p", base, "-m", "false text").strip()
            found.append(faults(clone, base, head))
        undone, written = undone + bool(found[0]), written + bool(found[1])
        print(*("flagged" if some else "missed " for some in found), line, *found[0][:1], flush=True)
    print(f"of {len(kept)}: {undone} flagged when undone, {written} when the false lines are written anew")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["find", *clones] if clones:
            for clone in clones:
                find(Path(clone))
        case ["judge", folder, kept]:
            judge(Path(folder), Path(kept).read_text().splitlines())
        case _:
            sys.exit(__doc__)
