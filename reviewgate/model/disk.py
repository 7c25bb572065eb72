"""Reads the files that a caller names, and writes files whole or not at all."""

import os
import stat
from pathlib import Path

from reviewgate.model.errors import GateError
from reviewgate.model.limits import FILE_BYTES, MIB
from reviewgate.model.text import to_utf8

StrPath = str | os.PathLike[str]


def read_input(path: StrPath, what: str, limit: int = FILE_BYTES) -> bytes:
    """The bytes of an input file; `what` names it in an error."""
    try:
        with open(path, "rb") as handle:
            data = handle.read(limit + 1)
    except OSError as error:
        raise GateError(f"cannot read the {what} {path}: {error.strerror}") from error
    if len(data) > limit:
        raise GateError(f"the {what} {path} is over the limit of {limit // MIB} MiB")
    return data


def read_input_text(path: StrPath, what: str) -> str:
    """The text of an input file, however it was saved: a BOM, CRLF, UTF-16 or Latin-1."""
    data = to_utf8(read_input(path, what))
    if data is None:
        raise GateError(f"the {what} {path} is not a text file")
    return data.decode()


def write_atomically(path: StrPath, text: str) -> None:
    """Replace `path` with `text`. After any failure the old content is still there."""
    try:
        mode = os.stat(path).st_mode if os.path.exists(path) else None
        if mode is not None and not stat.S_ISREG(mode):  # a device or a pipe cannot be replaced
            Path(path).write_bytes(text.encode())
        else:
            _replace(Path(os.path.realpath(path)), text.encode(), mode)
    except OSError as error:
        raise GateError(f"cannot write {path}: {error.strerror}") from error


def _replace(target: Path, data: bytes, mode: int | None) -> None:
    draft = target.with_name(f".reviewgate-{os.urandom(6).hex()}.tmp")
    try:
        draft.write_bytes(data)
        if mode is not None:
            draft.chmod(stat.S_IMODE(mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
