"""Which change a git hook is about."""

import os
from collections.abc import Iterator

from reviewgate.sources import Source
from reviewgate.sources.git import Repo


def pre_commit_source() -> Source:
    """The index, unless pre-commit was given `--from-ref` and `--to-ref`."""
    return _range_from_pre_commit() or Source(staged=True)


def pre_push_sources(pushed: str) -> Iterator[Source]:
    """The new commits of each ref. `pushed` is what git gave the hook on standard input; pre-commit keeps that."""
    if os.environ.get("PRE_COMMIT"):
        yield _range_from_pre_commit() or Source(all=True)  # it names no range when a root commit is pushed
        return
    repo = Repo.require(None)
    for line in pushed.splitlines():
        _, local, _, remote = line.rsplit(" ", 3)
        if not local.strip("0") or not repo.commit(local):
            continue  # a deleted ref, or a tag of something else
        known = [remote] if remote.strip("0") and repo.commit(remote) else []
        listing = repo.run("rev-list", "--boundary", local, "--not", "--remotes", *known, "--").decode().split()
        if bases := [commit[1:] for commit in listing if commit.startswith("-")]:
            yield Source(base=bases[0], head=local)
        elif listing:
            yield Source(all=True)


def _range_from_pre_commit() -> Source | None:
    base, head = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    return Source(base=base, head=head) if base and head else None
