"""Past commits as changes."""

from pathlib import Path
from typing import NamedTuple

from reviewgate.model.change import Change
from reviewgate.model.contract.load import CONTRACT_FILE
from reviewgate.model.tree import Overlay, Tree
from reviewgate.sources.checkout import commit_change, resolve
from reviewgate.sources.disk import Disk
from reviewgate.sources.git import Repo, fields


class Commit(NamedTuple):
    id: str
    parent: str
    subject: str


def recent_commits(repo: Repo, ref: str, count: int) -> list[Commit]:
    """The newest commits that have one parent. A merge repeats their work, and a root commit is no change."""
    options = ("-z", "--min-parents=1", "--max-parents=1", "--no-show-signature", "--format=%H %P %s")
    listing = repo.run("log", *options, f"--max-count={count}", resolve(repo, ref), "--")
    return [Commit(*item.split(" ", 2)) for item in fields(listing)]


def past_change(root: Path, commit: Commit) -> tuple[Change, Tree]:
    """What `commit` did, and its base side with the contract that is on disk now."""
    change = commit_change(Repo.require(root), commit.id, commit.parent)
    disk = Disk(root)
    return change, Overlay(change.before, {name: disk.file(name) for name in (CONTRACT_FILE, "pyproject.toml")})


def head_at(repo: Repo, timestamp: float) -> str | None:
    """The commit that `HEAD` named at that time, by its reflog; None when the log is missing or begins later."""
    done = repo.attempt("log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd", "HEAD", "--")
    for line in done.stdout.decode().splitlines():
        commit, _, moved = line.partition(" HEAD@{")
        if int(moved.rstrip("}")) <= timestamp:
            return commit
    return None
