"""Git's binary patches. They also carry text: any file that `.gitattributes` marks `-diff`, and UTF-16."""

import base64
import zlib
from collections.abc import Iterator

from reviewgate.model.limits import FILE_BYTES


def apply_binary(lines: list[str], old: bytes) -> bytes:
    """The new content. Raises `ValueError` when the patch is damaged or was made for other content."""
    method, size = lines[0].split()
    if int(size) > FILE_BYTES:
        raise ValueError("it is too large")
    packed = b"".join(base64.b85decode(line[1:])[: _length(line[0])] for line in lines[1:])
    try:
        data = zlib.decompressobj().decompress(packed, int(size) + 1)
        if len(data) != int(size):
            raise ValueError("it is cut off")
        return data if method == "literal" else _apply_delta(iter(data), old)
    except (zlib.error, StopIteration) as error:
        raise ValueError("it is damaged") from error


def _length(letter: str) -> int:
    return ord(letter) - ord("A") + 1 if letter.isupper() else ord(letter) - ord("a") + 27


def _apply_delta(delta: Iterator[int], old: bytes) -> bytes:
    old_size, new_size = _number(delta), _number(delta)
    if old_size != len(old) or new_size > FILE_BYTES:
        raise ValueError("it was made for other content")
    new = bytearray()
    for code in delta:
        if code & 0x80:
            offset = sum([next(delta) << 8 * i for i in range(4) if code & 1 << i])
            size = sum([next(delta) << 8 * i for i in range(3) if code & 0x10 << i]) or 0x10000
            new += old[offset : offset + size]
        else:
            new += bytes([next(delta) for _ in range(code)])
        if len(new) > new_size:
            break
    if len(new) != new_size:
        raise ValueError("it is damaged")
    return bytes(new)


def _number(delta: Iterator[int]) -> int:
    value = shift = 0
    while (byte := next(delta)) & 0x80 and shift < 64:
        value |= (byte & 0x7F) << shift
        shift += 7
    return value | byte << shift
