"""Where code checks who is asking, and what they may do, going by the names that it applies."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviewgate.languages.behaviour.edits import function_at
from reviewgate.languages.behaviour.outline import terms_at
from reviewgate.languages.behaviour.terms import Term
from reviewgate.languages.index import index_of
from reviewgate.model.text import words_of
from reviewgate.model.tree import File

_WHO = r"(?:auth|authn|authz|authenticat\w+|authori[sz]\w+|login|logged in|jwt|token|api key|csrf|session|access)"
_RIGHT = r"(?:admin|staff|superuser|roles?|perms?|permissions?|scopes?|owner\w*|member)"
# This is held against the words of a name.
_GUARD = rf"""(?x)
    (?:\w+\ )*(?:{_WHO}|{_RIGHT})\ (?:required|guard|middleware|protect|only|check)(?:\ mixin)?
  | (?:requires?|required|ensure|check|verify|must\ be|has|assert|with|needs?)
    \ (?:(?:\w+\ )?(?:{_WHO}|{_RIGHT})|(?:{_WHO}|{_RIGHT})\ \w+)
  | is\ (?:authenticated|logged\ in|admin|staff|superuser|owner|authori[sz]ed)(?:\ \w+)*
  | get\ current\ (?:\w+\ )?(?:super)?user | current\ user\ dep | authenticate(?:\ \w+)? | (?:pre\ )?authori[sz]e
  | user\ passes\ test | roles\ allowed | secured | use\ guards | restrict\ to | protect | auth
  | permission\ denied | (?:\w+\ )*(?:forbidden|unauthori[sz]ed)(?:\ error|\ exception)?
"""
_REFUSALS = ("401", "403")


class Guard(NamedTuple):
    name: str
    line: int


def is_guard(name: str) -> bool:
    return name in _REFUSALS or re.fullmatch(_GUARD, " ".join(words_of(name))) is not None


def guards_on(file: File, lines: list[tuple[int, str]]) -> Iterator[Guard]:
    """The guards that some lines apply. To import, define or merely mention one applies nothing."""
    for number, line in lines:
        names = set(filter(is_guard, re.findall(r"\w{3,}", line))) if len(line) < 500 else set()
        if names and not any(found.line == number for found in index_of(file).facts.imports):
            applied = (
                name for term in terms_at(file, number) for name in _applied(file, term, number) if name in names
            )
            yield from (Guard(name, number) for name in dict.fromkeys(applied))


def _applied(file: File, term: Term, line: int) -> Iterator[str]:
    """As a decorator, a base, an argument, an item of a list, a call of its own, a condition or a refusal."""
    function = function_at(file, line)
    if function and any(mark.line <= line <= mark.end_line for mark in function.marks):
        yield term.text
    elif term.kind == "if" and any(inner.kind in ("raise", "return", "call") for inner in term.parts[1].parts):
        yield from term.parts[0].names()
    elif term.kind in ("raise", "return"):
        yield from term.names() | term.literals() if term.kind == "raise" else term.literals() & set(_REFUSALS)
    elif term.kind in ("call", "list"):
        given = (part.parts[0] if part.kind == "keyword" else part for part in term.parts)
        named = [name for part in given for name in (part.dotted or part.text * (part.kind == "number")).split(".")]
        yield from (name for name in named if name.lower() != "auth" or function is None)
