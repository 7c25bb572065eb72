"""Digests, by which two results are known to rest on the same inputs."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from reviewgate.model.tree import Tree


def digest(parts: Iterable[str | bytes]) -> str:
    whole = hashlib.sha256()
    for part in parts:
        data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        whole.update(b"%d:" % len(data))
        whole.update(data)
    return f"sha256:{whole.hexdigest()}"


def tree_digest(tree: Tree, paths: Iterable[str]) -> str:
    """Of the names, modes and bytes of `paths`, and of which of them are absent."""
    return digest(part for path in paths for part in _described(tree, path))


def _described(tree: Tree, path: str) -> tuple[str, str, bytes]:
    file = tree.file(path)
    return (path, file.kind.value, file.read_raw() or b"") if file else (path, "absent", b"")


def file_digest(path: Path | None) -> str:
    """Empty when there is no file to read."""
    try:
        if path is None or not path.is_file():
            return ""
        with path.open("rb") as handle:
            return f"sha256:{hashlib.file_digest(handle, 'sha256').hexdigest()}"
    except OSError:
        return ""
