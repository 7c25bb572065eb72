"""The shortcut that passes over an edit must never pass over one that matters."""

import random

from reviewgate.checks.impact.code.inward import _is_inward, shape_of
from reviewgate.languages.facts import facts_of
from reviewgate.model.change import FileChange
from reviewgate.model.tree import File

SOURCE = '''\
import os
LIMIT = 3
try:
    import fast
except ImportError:
    fast = None
@register(
    "shelf",
)
@dataclass
class Shelf(Base):
    size: int

    @property
    def full(self):
        """Text.

def margin(): ...
"""
        return self.size > LIMIT

    def put(
        self,
        book,
    ):
        from os import sep
        def check(item):
            return item
        return check(book)

def empty(shelf):
    size = shelf.size
    return not size
'''


def file_of(lines):
    return File.of("shelf.py", "".join(lines).encode())


def declared(file):
    facts = facts_of(file)
    definitions = [(found.name, shape_of(found)) for found in facts.definitions]
    return definitions, [found._replace(line=0) for found in facts.imports], facts.error_line


def test_an_edited_body_or_constant_is_passed_over():
    for old, new in (("not size", "size == 0"), ("LIMIT = 3", "LIMIT = 4")):
        assert _is_inward(FileChange(file_of(SOURCE), file_of(SOURCE.replace(old, new))))


def test_whatever_is_passed_over_declares_the_same():
    rng, lines, passed = random.Random(4), SOURCE.splitlines(keepends=True), 0
    for _ in range(600):
        edited, at = list(lines), rng.randrange(len(lines))
        edited[at : at + rng.randrange(3)] = rng.sample(lines, rng.randrange(2))
        old, new = file_of(lines), file_of(edited)
        if _is_inward(FileChange(old, new)):
            passed += 1
            assert declared(old) == declared(new), "".join(edited)
    assert passed > 50
