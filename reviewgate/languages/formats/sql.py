"""What the statements of SQL do to tables and columns. They are read as tokens, as a file does not name its dialect."""

import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

_TOKEN = (
    r"""(?s)--[^\n]*|/\*.*?(?:\*/|\Z)|(?P<text>'[^'\n]*')"""
    r"""|(?:["`\[]?\w+["`\]]?\.)*["`\[]?(?P<word>\w+)["`\]]?|(?P<sign>\S)"""
)
_OPTIONAL = frozenset({"if", "not", "exists", "only", "temp", "temporary", "unlogged", "virtual"})
_NO_COLUMNS = frozenset(
    {"constraint", "index", "key", "primary", "foreign", "unique", "default", "null", "check", "identity", "expression"}
    | {"partition", "to"}
)


class Act(StrEnum):
    """The values are the words in which findings quote them."""

    DROP_TABLE = "drops the table"
    DROP_SCHEMA = "drops the database or schema"
    DROP_COLUMN = "drops the column"
    TRUNCATE = "empties the table"
    DELETE = "deletes every row of"
    BLANK = "blanks the column"
    CREATE = "creates the table"
    ADD = "adds the column"
    COPY = "copies from"  # a table or a column


class Effect(NamedTuple):
    act: Act
    name: str
    line: int
    if_exists: bool = False


class _Token(NamedTuple):
    text: str
    line: int


def effects_of(sql: str, line: int = 1) -> Iterator[Effect]:
    """In order. `line` is the one on which the text starts."""
    return (effect for statement in _statements(sql, line) for effect in _effects(statement))


def statements_in(sql: str) -> Iterator[tuple[int, list[str]]]:
    """Each with its line, as tokens in lower case, less such words as `if exists`."""
    for statement in _statements(sql, 1):
        yield statement[0].line, [word for token in statement if (word := token.text.lower()) not in _OPTIONAL]


def words_in(sql: str) -> list[str]:
    """Its names, keywords and values in lower case, apart from layout, quoting and comments."""
    return [token.text.lower() for token in _tokens(sql, 1) if token.text[0].isalnum() or token.text[1:]]


def _statements(sql: str, line: int) -> Iterator[list[_Token]]:
    return (list(run) for is_end, run in groupby(_tokens(sql, line), lambda token: token.text == ";") if not is_end)


def _tokens(sql: str, line: int) -> Iterator[_Token]:
    """A name comes without its quotes and its schema. A string that is executed is read as SQL too."""
    counted, previous = 0, ""
    for found in re.finditer(_TOKEN, sql):
        if kind := found.lastgroup:
            line, counted = line + sql.count("\n", counted, found.start(kind)), found.start(kind)
            is_run = kind == "text" and previous.lower() in ("execute", "immediate")
            yield from _tokens(found[kind][1:-1], line) if is_run else [_Token(found[kind], line)]
            previous = found[kind]


def _effects(statement: list[_Token]) -> Iterator[Effect]:
    tokens = [token for token in statement if token.text.lower() not in _OPTIONAL]
    words = [token.text.lower() for token in tokens]
    alters, copies = "alter" in words, not {"insert", "update", "create"}.isdisjoint(words)
    if_exists = any(token.text.lower() == "exists" for token in statement)
    reads = False  # whether the words from here on are those of the values that the statement writes
    for at, word in enumerate(words):
        found = _act(words[at : at + 8], alters=alters, starts=at == 0 or words[at - 1] in ("begin", "then", "execute"))
        if found and words[at + found[1]].isidentifier():
            yield Effect(found[0], *tokens[at + found[1]], if_exists)
        if reads and word.isidentifier():
            yield Effect(Act.COPY, *tokens[at])
        reads = reads or (copies and word in ("=", "select"))


def _act(words: list[str], *, alters: bool, starts: bool) -> tuple[Act, int] | None:
    """What the clause that starts with these words does, and which of them names its object."""
    match words:
        case ["drop" | "create" as verb, "table", _, *_]:
            return Act.DROP_TABLE if verb == "drop" else Act.CREATE, 2
        case ["drop", "database" | "schema", _, *_]:
            return Act.DROP_SCHEMA, 2
        case ["drop" | "add" as verb, name, *rest] if alters and name not in _NO_COLUMNS:
            return Act.DROP_COLUMN if verb == "drop" else Act.ADD, 2 if name == "column" and rest else 1
        case ["truncate", name, *rest] if starts:
            return Act.TRUNCATE, 2 if name == "table" and rest else 1
        case ["delete", "from", _, *rest] if rest in ([], ["where", "true"], ["where", "1", "=", "1"]):
            return Act.DELETE, 2
        case ["update", _, "set", _, "=", "null" | "''"]:
            return Act.BLANK, 3
    return None
