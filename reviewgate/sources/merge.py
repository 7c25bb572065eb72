"""The base side while a merge is in progress: `HEAD` with the other parent's work already in it."""

import tempfile
from pathlib import Path

from reviewgate.model.tree import File, Overlay, Tree
from reviewgate.sources.compare import Edits, same
from reviewgate.sources.git import Repo


def merged_base(repo: Repo, ours: Tree, result: Tree) -> Overlay:
    """What merging gives by itself, so that the change is only what the person merging did on top."""
    edits: Edits = {}
    for other in (repo.git_dir / "MERGE_HEAD").read_text(encoding="ascii").split():
        fork = repo.run("merge-base", "HEAD", other, ok=(0, 1)).decode().strip()
        for path, base, theirs, _ in repo.diff("diff-tree", fork or repo.empty_tree, other):
            mine, final = edits.get(path, ours.file(path)), result.file(path)
            if same(mine, base) or same(theirs, final):
                edits[path] = theirs
            elif mine and theirs and not same(mine, final):
                edits[path] = _union(repo, base, mine, theirs)
    return Overlay(ours, edits)


def _union(repo: Repo, base: File | None, mine: File, theirs: File) -> File:
    """Both sides' edits to one file; where they conflict, the lines of both."""
    with tempfile.TemporaryDirectory(prefix="reviewgate-") as folder:
        names = [f"{folder}/{name}" for name in ("mine", "base", "theirs")]
        for name, file in zip(names, (mine, base, theirs), strict=True):
            Path(name).write_bytes((file.read_raw() if file else None) or b"")
        done = repo.attempt("merge-file", "--stdout", "--union", *names)
    return File.of(mine.path, done.stdout, mine.kind) if done.returncode == 0 else mine  # binaries do not merge
