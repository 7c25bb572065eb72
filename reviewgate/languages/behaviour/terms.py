"""Code as terms: a syntax tree without layout, comments, quoting or the differences between languages."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar
from zlib import crc32

LITERALS = ("string", "number", "constant")
_BARE = ("name", "number", "constant")
_MOST_SPELLED, _LONGEST = 20_000, 6000
T = TypeVar("T")


class Term(NamedTuple):
    """One expression or statement.

    | kind | text | parts |
    |---|---|---|
    | name, string, number | the name or value | |
    | constant | true, false or null | |
    | key | a field's name, as in `{total: 5}` | |
    | template | | the strings and expressions that it joins |
    | member | the attribute | the object |
    | index, slice | | the object, then the key; or the start, stop and step |
    | call | `await` where it is awaited | the callee, then the arguments |
    | keyword | the argument's name | the value |
    | spread | `**` for named values | what is spread |
    | op | the operator: `==`, `and`, `not`, ... | the operands |
    | list, map, block | `set` for a set | the items, pairs or statements |
    | collect | list, set, map or iterator | a comprehension, as a loop that yields |
    | pair | | the key and the value |
    | assign | `declare`, or the operator of `+=` | the target and the value; as a parameter, its default |
    | function, unread | its name | the body, then the parameters; a string that says where it is |
    | class | its name | a list of bases and a block |
    | decorated | | the definition, then its decorators |
    | if | | the condition, the block, perhaps another block |
    | switch, case | | the subject and the cases; a list of labels and a block |
    | try | | the block, then the catches, and blocks whose text is `else` or `finally` |
    | catch | the types that it takes | the block, then perhaps the error's name |
    | with | | the items, which may be assignments, then the block |
    | loop | `each`, `pairs` or `while` | the target and the source, or the condition and the step; then the block |
    | return, raise, assert, yield | | the operands |
    | outer | | the names that a function takes from around it |
    | pass, break, continue | | |
    | other | the grammar's name for it | what it holds |

    Following a test adds `each` (any item of its part), `when` (a condition, and an item that is there only then),
    `caught` (its part raised one of the types in its text) and `error` (what its part raised).
    """

    kind: str
    text: str
    parts: tuple["Term", ...] = ()
    line: int = 0
    end_line: int = 0

    def walk(self) -> Iterator["Term"]:
        """This term and all below it, in source order."""
        stack = [self]
        while stack:
            term = stack.pop()
            yield term
            stack += term.parts[::-1]

    @property
    def dotted(self) -> str:
        """The names of a chain, without arguments: `expect.not.toBe` for `expect(a).not.toBe(b)`."""
        term, rest = self, ""
        while (kind := term.kind) == "member" or kind == "call":
            term, rest = term.parts[0], f".{term.text}{rest}" if kind == "member" else rest
        return term.text + rest if kind == "name" else rest

    @property
    def last_name(self) -> str:
        term = self
        while term.kind == "call":
            term = term.parts[0]
        return term.text.rpartition(".")[2] if term.kind in ("name", "member") else ""

    @property
    def arguments(self) -> tuple["Term", ...]:
        """The positional arguments of a call."""
        return tuple(part for part in self.parts[1:] if part.kind != "keyword") if self.kind == "call" else ()

    def option(self, *names: str) -> "Term | None":
        """The value of a call's keyword argument."""
        return next((part.parts[0] for part in self.parts if part.kind == "keyword" and part.text in names), None)

    @property
    def is_literal(self) -> bool:
        """Whether its value is written out in full."""
        if self.kind == "pair":
            return self.parts[1].is_literal
        return self.kind in LITERALS or (self.kind in ("list", "map") and all(p.is_literal for p in self.parts))

    @property
    def number(self) -> float | None:
        try:
            return float(self.text) if self.kind == "number" else None
        except ValueError:
            return None

    def with_parts(self, parts: tuple["Term", ...]) -> "Term":
        return tuple.__new__(Term, (self.kind, self.text, parts, self.line, self.end_line))  # `_replace` is slow

    def literals(self) -> set[str]:
        return {term.text for term in self.walk() if term.kind in LITERALS}

    def names(self) -> set[str]:
        return {term.text for term in self.walk() if term.kind in ("name", "member", "keyword", "key")}

    def calls(self) -> Iterator["Term"]:
        return (term for term in self.walk() if term.kind == "call")

    def __str__(self) -> str:
        """A spelling that is the same for the same code, however it was formatted."""
        return self.text if self.kind in _BARE else _spelling(self)


def distinct_parts(terms: Iterable[Term]) -> list[Term]:
    """These terms and all below them. One that several share is listed once."""
    found: dict[int, Term] = {}
    stack = list(terms)
    while stack:
        if id(term := stack.pop()) not in found:
            found[id(term)] = term
            stack += term.parts
    return list(found.values())


def per_term(spell: Callable[[Term], T]) -> Callable[[Term], T]:
    """Tests are compared by spelling, and their terms share most parts. To hash a term would visit all of them."""
    spelled: dict[int, tuple[Term, T]] = {}

    def cached(term: Term) -> T:
        if (known := spelled.get(id(term))) is None:
            if len(spelled) > _MOST_SPELLED:
                spelled.clear()
            known = spelled[id(term)] = term, spell(term)
        return known[1]

    return cached


@per_term
def _spelling(term: Term) -> str:
    """Branches share their parts, so a loop can double a term's text at each turn. A digest stands for a long one."""
    text = _in_full(term)
    return f"{text[: _LONGEST // 2]}#{crc32(text.encode(errors='replace')):x}" if len(text) > _LONGEST else text


def _in_full(term: Term) -> str:
    parts = [part.text if part.kind in _BARE else _spelling(part) for part in term.parts]
    match term.kind:
        case "string" | "key":
            return f'"{term.text}"'
        case "member":
            return f"{parts[0]}.{term.text}"
        case "index":
            return f"{parts[0]}[{parts[1]}]"
        case "call":
            return f"{parts[0]}({', '.join(parts[1:])})"
        case "keyword":
            return f"{term.text}={parts[0]}"
        case "op":
            return f"{term.text} {parts[0]}" if len(parts) == 1 else f" {term.text} ".join(parts)
        case "list" | "map":
            return f"[{', '.join(parts)}]"
        case "pair":
            return ": ".join(parts)
        case "assign":
            return f" {term.text.removeprefix('declare')}= ".join(parts)
    return f"{term.text or term.kind}({'; '.join(parts)})"


TRUE, FALSE, NULL = (Term("constant", text) for text in ("true", "false", "null"))
# The text of a list or map that other code may have altered since it was written out.
SHARED = "shared"
ITERATOR = "iterator"  # the text of a list that can be gone through only once


class Coercing(str):
    """The text of an `==` that converts between types. It is spelled, and mostly read, as any other."""

    __slots__ = ()


def operation(operator: str, *operands: Term) -> Term:
    return Term("op", operator, operands, operands[0].line, operands[-1].end_line)


def negation(term: Term) -> Term:
    return term.parts[0] if term.kind == "op" and term.text == "not" else operation("not", term)


def is_fixed(term: Term) -> bool:
    """Whether it is written out in full, and nothing can have altered it."""
    return term.is_literal and not any(part.text == SHARED and part.kind != "string" for part in term.walk())


def truth(term: Term) -> bool | None:
    """Whether a condition holds, where it does not depend on anything."""
    if term.kind in LITERALS:
        return term.text not in ("false", "null", "0") if term.kind != "string" else bool(term.text)
    if term.kind in ("list", "map"):
        unsure = term.text == SHARED or any(part.kind in ("spread", "when", "other") for part in term.parts)
        return None if unsure else bool(term.parts)
    if term.kind != "op":
        return True if term.kind in ("function", "error") else None
    if term.text == "not":
        return None if (value := truth(term.parts[0])) is None else not value
    if term.text in ("and", "or"):
        values, decisive = [truth(part) for part in term.parts], term.text == "or"
        return decisive if decisive in values else None if None in values else not decisive
    return _compared(term.text, *term.parts) if len(term.parts) == 2 else None


def _compared(operator: str, left: Term, right: Term) -> bool | None:
    if left.number is not None and right.number is not None:
        a, b = left.number, right.number
        return {"==": a == b, "!=": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}.get(operator)
    if operator in ("==", "!="):
        if is_fixed(left) and is_fixed(right):
            return (str(left) == str(right)) == (operator == "==")
        built = (left.kind in ("list", "map", "function", "template", "error") and str(right) == "null") or None
        return built and operator == "!="
    if operator in ("in", "not in") and (held := _holds(right, left)) is not None:
        return held == (operator == "in")
    if right.number == 0 and left.last_name in ("len", "length", "size"):
        return {">=": True, "<": False}.get(operator)
    return None


def _holds(whole: Term, part: Term) -> bool | None:
    if whole.kind == part.kind == "string":
        return part.text in whole.text
    if whole.kind not in ("list", "map") or whole.text == SHARED:
        return None
    items = [item.parts[0] if item.kind == "pair" else item for item in whole.parts]
    if str(part) in map(str, items):
        return True
    return False if all(map(is_fixed, (part, *items))) else None
