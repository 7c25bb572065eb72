"""The working tree as edits to a commit: what `git add --all` would record."""

import os
from collections.abc import Callable, Iterable, Iterator
from operator import call
from typing import Any

from reviewgate.model.disk import StrPath
from reviewgate.model.parallel import shared_out
from reviewgate.model.paths import name_of
from reviewgate.model.tree import File, FileMode, Overlay, Tree
from reviewgate.sources.compare import Edits
from reviewgate.sources.disk import Disk
from reviewgate.sources.git import Repo, blob_id, encode_path, fields, submodule
from reviewgate.sources.ignore import IgnoreRules

# A runner loads these wherever they lie, so a new ignore file must not hide them, or itself.
_STEERING = (".gitignore", "conftest.py", "pytest.ini", "sitecustomize.py")
_NEVER_HIDDEN = tuple(f"--exclude=!{name}" for name in _STEERING)


def working_edits(repo: Repo, commit: str | None, reports: Iterable[StrPath] = ()) -> Edits:
    """Every path at which the working tree may differ from `commit`, untracked files included.

    An untracked file among `reports` is left out: it is an earlier run's output, and is about to be replaced.
    """
    disk = Disk(repo.root)
    edits: Edits = {}
    suspects: dict[str, FileMode | None] = {}  # tracked paths to read from disk, with the mode that git gives them
    for delta in repo.diff("diff-index", commit or repo.empty_tree):
        if delta.new and delta.new.kind is FileMode.SUBMODULE:
            edits[delta.path] = delta.new
        elif delta.new and delta.new.oid.strip("0") and not delta.unmerged:
            edits[delta.path] = delta.new  # staged, and the same on disk
        else:
            suspects[delta.path] = delta.new.kind if delta.new else None
    listing = fields(repo.run("ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard", *_NEVER_HIDDEN))
    untracked = {item[2:] for item in listing if item[0] == "?" and _counts(repo, commit, listing, item[2:])}
    for path in (item[2:] for item in listing if item[0] == "S" or item[0].islower()):
        # Git takes these on trust (assume-unchanged, skip-worktree). Absent, they are outside a sparse checkout.
        if file := disk.file(path):
            suspects.setdefault(path, file.kind)
    for path, kind in suspects.items():
        file = disk.file(path) if kind or path in untracked else None
        edits[path] = file.at(path, kind) if file and kind and file.is_regular else file
    own = {os.path.relpath(os.path.realpath(path), repo.root).replace(os.sep, "/") for path in reports}
    edits |= {path.rstrip("/"): _untracked(disk, path) for path in untracked - own if path not in suspects}
    return edits | _as_stored(repo, [file for path in suspects if (file := edits[path]) and file.is_regular])


def _counts(repo: Repo, commit: str | None, listing: list[str], path: str) -> bool:
    """Only the base side's rules may ignore what steers a test run. A tool's own folder, as a cache, ignores itself."""
    if name_of(path) not in _STEERING:
        return True
    file = Disk(repo.root).file(path)
    lines = file.lines if file and name_of(path) == ".gitignore" else ()
    if not {"*", "**", ".gitignore"}.isdisjoint(lines) and "!.gitignore" not in lines:
        folder = path.removesuffix(".gitignore")
        is_package = any(Disk(repo.root).file(folder + name) for name in ("__init__.py", "index.js", "index.ts"))
        holds_tracked = any(item.startswith(folder, 2) and item[0] != "?" for item in listing)
        return holds_tracked or (is_package and "/." not in f"/{folder}")
    return not IgnoreRules(repo.tree(commit).text).ignores(path)


def _untracked(disk: Disk, path: str) -> File | None:
    return submodule(path[:-1], "") if path.endswith("/") else disk.file(path)


def _as_stored(repo: Repo, files: list[File]) -> Edits:
    """`files` under the ids that git would store them by, after `core.autocrlf`, LFS and other filters."""
    files = [file for file in files if file.read_raw() is not None]
    return {file.path: _stored(file, oid) for file, oid in zip(files, stored_id(repo, files), strict=True)}


def stored_id(repo: Repo, files: list[File], *, write: bool = False) -> list[str]:
    """Git's id for each file on disk. With `write`, the exact bytes are also stored under it."""
    names = b"".join(_quoted(file.path) + b"\n" for file in files)
    options = ("-w", "--no-filters") if write else ()
    return repo.run("hash-object", *options, "--stdin-paths", stdin=names).decode().split() if files else []


def _stored(file: File, oid: str) -> File:
    data = file.read_raw() or b""
    if b"\r\n" in data and blob_id(unix := data.replace(b"\r\n", b"\n"), len(oid)) == oid:
        file = File.of(file.path, unix, file.kind)
    file.oid = oid
    return file


def _quoted(path: str) -> bytes:
    raw = encode_path(path)
    return b'"' + b"".join(b"\\%03o" % byte if byte < 32 or byte in b'"\\' else bytes([byte]) for byte in raw) + b'"'


def working_files(repo: Repo) -> list[File]:
    """Every tracked or unignored file. Git walks the folders for the untracked ones while the others are looked up."""
    disk = Disk(repo.root)
    jobs: list[Callable[[], Any]] = [
        lambda: list(_tracked(repo, disk)),
        lambda: fields(repo.run("ls-files", "-z", "--others", "--exclude-standard")),
    ]
    tracked, others = shared_out(call, jobs).values()
    return [*filter(None, (_untracked(disk, path) for path in others)), *tracked]


def _tracked(repo: Repo, disk: Disk) -> Iterator[File]:
    """One outside a sparse checkout is read from the index."""
    for item in fields(repo.run("ls-files", "-z", "-t", "--stage")):
        record, _, path = item.partition("\t")
        tag, mode, oid, _ = record.split()
        is_held = tag == "S" or mode == FileMode.SUBMODULE.value
        if file := disk.file(path) or (repo.file(path, mode, oid) if is_held else None):
            yield file


def newly_hidden(repo: Repo, before: Tree, edits: Edits) -> tuple[str, ...]:
    """Untracked paths that only the change's own `.gitignore` edits keep out of sight."""
    if not any(name_of(path) == ".gitignore" for path in edits):
        return ()
    old, new = IgnoreRules(before.text), IgnoreRules(Overlay(before, edits).text)
    ignored = fields(repo.run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"))
    return tuple(sorted(path for path in ignored if new.ignores(path) and not old.ignores(path)))
