"""A literal that is bound to a credential's name.

Most bindings are plain from the text, in any language. In source code, a random literal near such a name that the
text does not explain is put to the syntax tree.
"""

import re
from collections.abc import Iterator

from reviewgate.model.findings import Severity
from reviewgate.scanners.catalog import Rule, catalog
from reviewgate.scanners.forms import Bound, bound_value
from reviewgate.scanners.names import Holds, Meaning, meaning_of
from reviewgate.scanners.secret import Kind, Secret, Text, decoded
from reviewgate.scanners.shapes import UUID, expand
from reviewgate.scanners.values import Look, is_chosen, level_of, look

_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_LONGEST_NAME = 80
_NEAR = 240
_REST_OF_NAME = re.compile(rb"[\w.-]{0,%d}" % _LONGEST_NAME)
_LITERAL = re.compile(rb"""["'`]([^\s"'`\\]{12,1000})["'`]""")


def find(text: Text, rule: Rule, ends: list[int]) -> Iterator[Secret]:
    data = text.data
    done = searched = 0
    for end in ends:
        inside = end - 2  # a trigger may take in one byte after the word
        if inside < done or not (rest := _REST_OF_NAME.match(data, inside)):
            continue
        done = rest.end()
        head = data[max(0, inside - _LONGEST_NAME) : inside]
        start = inside - len(head) + len(head.rstrip(_NAME_BYTES))
        start += data[start - 1 : start + 1] in (b"\\n", b"\\t")
        name = data[start:done].decode()
        if not (meaning := meaning_of(name)):
            continue
        if (bound := bound_value(text, start, done)) and (secret := _judged(text, name, meaning, bound)):
            yield secret._replace(lead=secret.start - start)
        elif text.names_at and meaning.holds is not Holds.KEY:
            for literal in _LITERAL.finditer(data, max(done, searched), done + _NEAR + 200):
                searched = literal.end()
                if literal.start() < done + _NEAR:
                    yield from _by_syntax(text, literal)


def _by_syntax(text: Text, literal: re.Match[bytes]) -> Iterator[Secret]:
    value = decoded(literal[1])
    if text.names_at and (look(value) is not Look.NOTHING):
        for name in text.names_at(literal.start(1)) or ():
            bound = Bound(literal.start(1), literal.end(1), value, quoted=True, firm=True)
            if (meaning := meaning_of(name)) and (secret := _judged(text, name, meaning, bound)):
                yield secret
                return


def _judged(text: Text, name: str, meaning: Meaning, bound: Bound) -> Secret | None:
    level = _level(meaning, bound)
    if level is None or (text.names_at and not bound.quoted and text.names_at(bound.start) is None):
        return None
    what = f"{meaning.holds.value} bound to '{name.strip('-.')}'"
    if meaning.vendor and level is not Severity.NOTE:
        product, shape = catalog().words["vendors"][meaning.vendor]
        if re.fullmatch(expand(shape), bound.value):
            return Secret(bound.start, bound.end, Kind.HARDCODED, product, bound.value, issued=meaning.plain)
    return Secret(bound.start, bound.end, Kind.HARDCODED, what, bound.value, level, chosen=is_chosen(bound.value))


def _level(meaning: Meaning, bound: Bound) -> Severity | None:
    value = bound.value
    password = meaning.holds is Holds.PASSWORD and meaning.plain and bound.firm
    level = level_of(value, password=password)
    if level is None:
        # A signing secret is also made up by people, but so are the names of stored secrets: ask for a sign in it.
        made_up = meaning.plain and meaning.qualified and bound.firm and look(value) is Look.CHOSEN
        return Severity.WARNING if made_up and re.search(r"[!@#$%^&*]", value) else None
    if password:
        return level
    is_id = re.fullmatch(f"{UUID}|[0-9a-fA-F]+", value) is not None
    if meaning.holds is Holds.KEY:
        key_sized = level is Severity.ERROR and bound.firm and not is_id and len(value) >= 24
        return Severity.NOTE if key_sized else None
    if not (meaning.plain and bound.firm):
        return Severity.WARNING if level is Severity.ERROR and not (is_id and not bound.firm) else None
    if re.fullmatch(UUID, value):
        return Severity.WARNING if meaning.qualified else Severity.NOTE
    return level if meaning.qualified else level.at_most(Severity.WARNING)
