"""Files on disk. No symlink is followed, and nothing but a regular file is opened."""

import os
import stat
from collections.abc import Callable

from reviewgate.model.limits import FILE_BYTES, MIB
from reviewgate.model.paths import folder_of
from reviewgate.model.tree import File, FileMode, UnreadableError

_OPEN = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Disk:
    def __init__(self, root: os.PathLike[str]) -> None:
        self.root = os.path.abspath(root)
        self._real_folders = {"": True}

    def file(self, path: str) -> File | None:
        """What stands at `path`; None for nothing, a folder, or a path that leads through a symlink."""
        if not self.is_folder(folder_of(path)):
            return None
        full = f"{self.root}/{path}"
        try:
            mode = os.lstat(full).st_mode
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            return unreadable(path, f"cannot be read: {error.strerror}")
        if stat.S_ISREG(mode):
            return File(path, FileMode.EXECUTABLE if mode & stat.S_IXUSR else FileMode.FILE, _reader(full))
        if stat.S_ISLNK(mode):
            return File.of(path, os.fsencode(os.readlink(full)), FileMode.SYMLINK)
        if stat.S_ISDIR(mode):
            return None
        return unreadable(path, "not a regular file", FileMode.SPECIAL)

    def peek(self, path: str, limit: int) -> bytes:
        """The bytes of a regular file of at most that size, for a caller that checks them. Empty for anything else."""
        full = f"{self.root}/{path}"
        try:
            status = os.lstat(full)
            if not (stat.S_ISREG(status.st_mode) and status.st_size <= limit and self.is_folder(folder_of(path))):
                return b""
            handle = os.open(full, _OPEN)
            try:
                return os.read(handle, status.st_size)
            finally:
                os.close(handle)
        except OSError:
            return b""

    def is_folder(self, folder: str) -> bool:
        if folder not in self._real_folders:
            full = f"{self.root}/{folder}"
            inside = self.is_folder(folder_of(folder))
            self._real_folders[folder] = inside and not os.path.islink(full) and os.path.isdir(full)
        return self._real_folders[folder]


def unreadable(path: str, reason: str, kind: FileMode = FileMode.FILE, *, text: bool = True) -> File:
    def load() -> bytes:
        raise UnreadableError(reason, text=text)

    return File(path, kind, load)


def too_large() -> UnreadableError:
    return UnreadableError(f"larger than {FILE_BYTES // MIB} MiB")


def _reader(full: str) -> Callable[[], bytes]:
    def load() -> bytes:
        try:
            with open(os.open(full, _OPEN), "rb", buffering=0) as handle:
                if os.fstat(handle.fileno()).st_size > FILE_BYTES:
                    raise too_large()
                return handle.readall()
        except OSError as error:
            raise UnreadableError(f"cannot be read: {error.strerror}") from error

    return load
