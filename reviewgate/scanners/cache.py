"""Keeps compiled rules between runs, in the user's cache folder.

An entry is named by a digest of everything it was made from, and opens with a checksum of its own content. One that
is absent, torn or damaged is made again, so the cache changes the time of a run and never its result.
"""

import contextlib
import os
import zlib

_CHECKSUM_BYTES = 4


def load(name: str) -> bytes | None:
    try:
        with open(_path(name), "rb") as handle:
            checksum, content = handle.read(_CHECKSUM_BYTES), handle.read()
    except OSError:
        return None
    return content if content and _checksum(content) == checksum else None


def store(name: str, content: bytes) -> None:
    with contextlib.suppress(OSError):
        path = _path(name)
        draft = f"{path}.{os.urandom(6).hex()}.tmp"
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        try:
            with open(draft, "xb") as handle:
                handle.write(_checksum(content) + content)
            os.replace(draft, path)
        finally:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(draft)


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)


def _path(name: str) -> str:
    """A relative folder is refused: it would lie inside the repository under review."""
    root = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    if not os.path.isabs(root):
        raise FileNotFoundError(root)
    return os.path.join(root, "reviewgate", name)
