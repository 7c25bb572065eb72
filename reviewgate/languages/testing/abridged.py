"""Two versions of a large test file without the bodies of the tests that they share, which spares parsing those."""

import re
from collections import Counter
from typing import NamedTuple

from reviewgate.languages.behaviour.outline import dialect_of
from reviewgate.languages.parsing import syntax_tree
from reviewgate.model.tree import File, Unchecked

_WORTH_IT = 4_000  # bytes
_HEADINGS = {
    "python": rb"(?:async )?def test\w*\(.*:",
    "go": rb"func Test\w*\(.*\{",
    "javascript": rb"(?:it|test)\(.*\{",
    "rust": rb"fn test\w*\(\) \{",
    "java": rb"(?:public )?void (?:test|should)\w*\(\).*\{",
}
# A heading, then the lines that are empty or indented further.
_TEST = rb"\n([ \t]*+)(%s)((?:\n++\1[ \t].*+)++)"
_PAIRS = ((b"(", b")"), (b"[", b"]"), (b"{", b"}"))
_LEFT_OUT = b"__left_out__"


class Abridged(NamedTuple):
    """Every line keeps its number."""

    old: File
    new: File


def abridge(old: File, new: File) -> Abridged | None:
    """None where the whole files must be read."""
    heading = _HEADINGS.get(dialect_of(new) or "")
    if heading is None or old.path != new.path or min(len(old.utf8), len(new.utf8)) < _WORTH_IT:
        return None
    pattern = re.compile(_TEST % heading)
    before, after = (Counter(found[0] for found in pattern.finditer(file.utf8)) for file in (old, new))
    shared = {text for text, count in before.items() if count == after[text] and _is_self_contained(text)}
    if not shared:
        return None

    def shortened(found: re.Match[bytes]) -> bytes:
        if found[0] not in shared:
            return found[0]
        return b"\n%s%s %s%s" % (found[1], found[2], _LEFT_OUT, b"\n" * found[3].count(b"\n"))

    files = Abridged(*(File.of(file.path, pattern.sub(shortened, file.utf8), file.kind) for file in (old, new)))
    roots = map(syntax_tree, files)
    return None if any(isinstance(root, Unchecked) or root.has_error for root in roots) else files


def lacks_a_body(source: bytes) -> bool:
    """Whether a part of an abridged file holds a test whose body was left out."""
    return _LEFT_OUT in source


def _is_self_contained(test: bytes) -> bool:
    """Whether no bracket or long string runs on past the body."""
    body = test.split(b"\n", 2)[2]
    closed = all(body.count(opener) == body.count(closer) for opener, closer in _PAIRS)
    return closed and not any(body.count(quote) % 2 for quote in (b'"""', b"'''", b"`")) and not body.endswith(b"\\")
