"""The changes that a repository holds: working tree, index, branch, or everything."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from reviewgate.model.change import Change, Earlier
from reviewgate.model.disk import StrPath
from reviewgate.model.errors import GateError
from reviewgate.model.tree import FileMode, Files, Overlay, Tree, Unchecked
from reviewgate.sources.compare import Edits, compare
from reviewgate.sources.git import Repo, fields
from reviewgate.sources.messages import messages_of
from reviewgate.sources.worktree import newly_hidden, working_edits, working_files

_DAY = 24 * 60 * 60
_FEW_FILES = 50


def working(repo: Repo, reports: Iterable[StrPath] = ()) -> Change:
    edits = working_edits(repo, repo.head, reports)
    hidden = newly_hidden(repo, head := repo.tree(repo.head), edits)
    return _against_head(
        repo,
        head,
        edits,
        "the working tree against HEAD",
        checkout=repo.root,
        hidden=hidden,
        unchecked=_edited_submodules(repo),
    )


def _edited_submodules(repo: Repo) -> tuple[Unchecked, ...]:
    """Git's other listings pass over work inside a submodule that is not committed there."""
    if not (repo.root / ".gitmodules").is_file():
        return ()
    items = fields(repo.run("diff-files", "--raw", "-z", "--no-abbrev", "--ignore-submodules=none"))
    records = ((record[1:].split(), path) for record, path in zip(items[::2], items[1::2], strict=True))
    # One that stands at another commit is part of the change, and is listed as that.
    paths = (path for (_, mode, old, new, _), path in records if mode == FileMode.SUBMODULE.value and old == new)
    return tuple(Unchecked(path, "submodule with uncommitted edits", text=False) for path in paths)


def staged(repo: Repo) -> Change:
    deltas = repo.diff("diff-index", "--cached", "--ita-invisible-in-index", repo.head or repo.empty_tree)
    edits = {delta.path: delta.new for delta in deltas if not delta.unmerged}
    unmerged = tuple(Unchecked(delta.path, "unmerged in the index") for delta in deltas if delta.unmerged)
    head = repo.tree(repo.head, {delta.path for delta in deltas} if len(deltas) <= _FEW_FILES else None)
    return _against_head(repo, head, edits, "the index against HEAD", unchecked=unmerged)


def _against_head(repo: Repo, head: Tree, edits: Edits, description: str, **details: Any) -> Change:
    before = head
    if repo.head and (others := repo.merging()):
        from reviewgate.sources.merge import merged

        result = Overlay(head, edits)
        before = merged(repo, [repo.head, *others], result)
        edits = {path: result.file(path) for path in (*before.edits, *edits)}
        description += " and MERGE_HEAD"
    if last := repo.head:
        details["earlier"] = cache(lambda: _earlier(repo, last, last))
    return compare(before, edits, description, trusted=head, repository=repo.root, **details)


def _earlier(repo: Repo, base: str, tip: str) -> Earlier:
    """The commits up to `base`, back to the first of late by the author of `tip`. A root holds no edit."""

    def listed(commit: str, *options: str) -> list[list[str]]:
        text = repo.run("rev-list", *options, "--format=%x00%H%x00%at%x00%ae%x00%B%x00", commit, "--")
        items = text.decode(errors="replace").split("\0")
        return [items[at : at + 4] for at in range(1, len(items) - 1, 5)]

    most, span = ("-20", _DAY) if base == tip else ("-50", 3 * _DAY)  # a branch may have waited for its review
    author, last = listed(tip, "-1")[0][2], listed(base, most, "--min-parents=1")
    commits = [commit for commit in last if int(last[0][1]) - int(commit[1]) < span]
    while commits and author != commits[-1][2] and f"<{author}>" not in commits[-1][3]:  # a squash names co-authors
        commits.pop()
    ids = "".join(f"{commit[0]}\n" for commit in commits).encode()
    paths = fields(repo.run("diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-commit-id", stdin=ids))
    return Earlier(set(paths), [commit[3] for commit in commits], base != tip and bool(last))


def branch(repo: Repo, base: str, head: str | None, reports: Iterable[StrPath] = ()) -> Change:
    tip = resolve(repo, head or "HEAD")
    fork = repo.run("merge-base", resolve(repo, base), tip, ok=(0, 1)).decode().strip()
    if not fork:
        cause = (
            "this clone is shallow; run `git fetch --unshallow`" if _shallow(repo) else "their histories are unrelated"
        )
        raise GateError(f"{base} and {head or 'HEAD'} have no merge base: {cause}")
    before = repo.tree(fork)
    details: dict[str, Any] = {"repository": repo.root, "commits": lambda: _commits(repo, fork, tip)}
    details["messages"] = lambda: messages_of(
        repo, set(repo.run("rev-list", f"{fork}..{tip}", "--").decode().split()), head
    )
    if fork != tip:
        details["earlier"] = cache(lambda: _earlier(repo, fork, tip))
    if head is not None:
        return compare(before, _edits(repo, fork, tip), f"{head} against its merge base with {base}", **details)
    edits = working_edits(repo, fork, reports)
    details |= {
        "checkout": repo.root,
        "hidden": newly_hidden(repo, before, edits),
        "unchecked": _edited_submodules(repo),
    }
    return compare(before, edits, f"the working tree against its merge base with {base}", **details)


def commit_change(repo: Repo, commit: str, parent: str | None = None, *merged: str) -> Change:
    """What one commit did to its parent. Of a merge, only the files that it took whole from none of its parents."""
    edits = _edits(repo, parent, commit)
    for other in merged:
        edits = {path: edits[path] for path in _edits(repo, other, commit) if path in edits}
    return compare(repo.tree(parent), edits, f"commit {commit[:12]}", repository=repo.root)


def everything(repo: Repo) -> Change:
    edits: Edits = {file.path: file for file in working_files(repo)}
    trusted = repo.tree(repo.head) if repo.head else Overlay(Files(), edits)
    return compare(Files(), edits, "every file", trusted=trusted, whole=True, checkout=repo.root, repository=repo.root)


def _edits(repo: Repo, old: str | None, new: str) -> Edits:
    return {delta.path: delta.new for delta in repo.diff("diff-tree", old or repo.empty_tree, new)}


def _commits(repo: Repo, fork: str, tip: str) -> Iterator[tuple[str, Change]]:
    listing = repo.run("rev-list", "--reverse", "--topo-order", "--parents", f"{fork}..{tip}", "--")
    for commit, *parents in map(str.split, listing.decode().splitlines()):
        yield commit, commit_change(repo, commit, *parents)


def resolve(repo: Repo, ref: str) -> str:
    if ".." in ref and not ref.startswith(":/"):
        raise GateError(f"'{ref}' is a range; name one commit, as in --base main --head topic")
    if found := repo.commit(ref):
        return found
    remote, _, name = ref.partition("/")
    fetch = "git fetch --unshallow" if _shallow(repo) else "git fetch"
    if name and remote in repo.run("remote").decode().split():
        fetch += f" {remote} +refs/heads/{name}:refs/remotes/{ref}"
    raise GateError(f"'{ref}' names no commit in this repository; if it is on a remote, run `{fetch}`")


def _shallow(repo: Repo) -> bool:
    return repo.run("rev-parse", "--is-shallow-repository").strip() == b"true"
