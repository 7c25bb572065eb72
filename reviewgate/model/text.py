"""Bytes as text, and text as something safe to print."""

import codecs
import re

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 8192
_CONTROLS = bytes([*range(7), *range(14, 27), *range(28, 32)])
_MAGIC = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"PK\x03\x04", b"\x1f\x8b", b"%PDF-", b"\x7fELF")
_UNPRINTABLE = r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def to_utf8(raw: bytes) -> bytes | None:
    """`raw` as UTF-8 with no BOM and `\\n` line ends, or None when it is binary.

    Lines are counted as git counts them, so a stray CR ends none; in a file with no LF at all, CR does.
    """
    data = _transcode(raw)
    if data is None or b"\r" not in data:
        return data
    return data.replace(b"\r\n", b"\n") if b"\n" in data else data.replace(b"\r", b"\n")


def _transcode(raw: bytes) -> bytes | None:
    sample = raw[:_SAMPLE]
    if wide := _wide_encoding(sample):
        raw = raw.decode(wide, "replace").encode()
        sample = raw[:_SAMPLE]
    # A stray NUL does not make a text binary; compressed data is one tenth control bytes.
    if len(sample) - len(sample.translate(None, _CONTROLS)) > max(2, len(sample) // 25):
        return None
    if raw.isascii():
        return raw
    raw = raw.removeprefix(codecs.BOM_UTF8)
    try:
        raw.decode()
    except UnicodeDecodeError:
        if raw.startswith(_MAGIC):
            return None
        return re.sub(r"[\udc80-\udcff]", _as_latin1, raw.decode("utf-8", "surrogateescape")).encode()
    return raw


def _as_latin1(match: re.Match[str]) -> str:
    byte = bytes([ord(match[0]) - 0xDC00])
    return byte.decode("cp1252", "ignore") or "\ufffd"


def _wide_encoding(sample: bytes) -> str | None:
    for bom, name in _BOMS:
        if sample.startswith(bom):
            return name
    if b"\0" not in sample or len(sample) < 8:
        return None
    even, odd, half = sample[::2].count(0), sample[1::2].count(0), len(sample) / 2
    if odd > 0.7 * half and even < 0.05 * half:
        return "utf-16-le"
    if even > 0.7 * half and odd < 0.05 * half:
        return "utf-16-be"
    return None


def split_lines(text: str) -> list[str]:
    """The lines of `text`. Unlike `str.splitlines`, a form feed or U+2028 ends none."""
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def printable(text: str) -> str:
    """`text` on one line, with terminal escapes, direction marks and undecodable bytes spelled out."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, _spell, text)


def encodable(text: str) -> str:
    """`text` with the bytes of a name that is not UTF-8 spelled out, so that any format can hold it."""
    return text if text.isascii() else re.sub(r"[\ud800-\udfff]", _spell, text)


def _spell(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 0xDC80 <= code <= 0xDCFF:
        code -= 0xDC00
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def words_of(text: str) -> list[str]:
    """The words of prose, a path or an identifier in any case style, in lower case."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+", text)]
