"""Code as terms: a syntax tree without layout, comments, quoting or the differences between languages."""

from collections.abc import Iterator
from typing import NamedTuple

LITERALS = ("string", "number", "constant")


class Term(NamedTuple):
    """One expression or statement.

    | kind | text | parts |
    |---|---|---|
    | name, string, number | the name or value | |
    | constant | true, false or null | |
    | member | the attribute | the object |
    | call | | the callee, then the arguments |
    | keyword | the argument's name | the value |
    | op | the operator: `==`, `and`, `not`, ... | the operands |
    | list, map, block | | the items, pairs or statements |
    | pair, assign | | the key or target, and the value |
    | function | | the body |
    | if | | the condition, the block, perhaps another block |
    | switch, case | | the subject and the cases; a list of labels and a block |
    | try, catch | what a catch takes | the block, then the catches and other blocks; the block |
    | with, loop | | the header, then the block |
    | return, raise, assert, pass | | the operands |
    | other | the grammar's name for it | what it holds |
    """

    kind: str
    text: str
    parts: tuple["Term", ...]
    line: int
    end_line: int

    def walk(self) -> Iterator["Term"]:
        """This term and all below it, in source order."""
        stack = [self]
        while stack:
            term = stack.pop()
            yield term
            stack.extend(reversed(term.parts))

    @property
    def dotted(self) -> str:
        """The names of a chain, without arguments: `expect.not.toBe` for `expect(a).not.toBe(b)`."""
        if self.kind == "call":
            return self.parts[0].dotted
        if self.kind == "member":
            return f"{self.parts[0].dotted}.{self.text}"
        return self.text if self.kind == "name" else ""

    @property
    def last_name(self) -> str:
        return self.dotted.rpartition(".")[2]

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

    def literals(self) -> set[str]:
        return {term.text for term in self.walk() if term.kind in LITERALS}

    def names(self) -> set[str]:
        return {term.text for term in self.walk() if term.kind in ("name", "member", "keyword")}

    def calls(self) -> Iterator["Term"]:
        return (term for term in self.walk() if term.kind == "call")

    def __str__(self) -> str:
        """A spelling that is the same for the same code, however it was formatted."""
        parts = [str(part) for part in self.parts]
        match self.kind:
            case "name" | "number" | "constant":
                return self.text
            case "string":
                return f'"{self.text}"'
            case "member":
                return f"{parts[0]}.{self.text}"
            case "call":
                return f"{parts[0]}({', '.join(parts[1:])})"
            case "keyword":
                return f"{self.text}={parts[0]}"
            case "op":
                return f"{self.text} {parts[0]}" if len(parts) == 1 else f" {self.text} ".join(parts)
            case "list" | "map":
                return f"[{', '.join(parts)}]"
            case "pair":
                return ": ".join(parts)
        return f"{self.text or self.kind}({'; '.join(parts)})"


def truth(term: Term) -> bool | None:
    """Whether a condition holds, where it does not depend on anything."""
    if term.kind in LITERALS:
        return term.text not in ("", "false", "null", "0") if term.kind != "string" else bool(term.text)
    if term.kind == "list":
        return bool(term.parts) if all(part.kind != "other" for part in term.parts) else None
    if term.kind != "op":
        return None
    values = [truth(part) for part in term.parts]
    if term.text == "not":
        return None if values[0] is None else not values[0]
    if term.text in ("and", "or"):
        decisive = term.text == "or"
        return decisive if decisive in values else None if None in values else not decisive
    return _compared(term.text, *term.parts) if len(term.parts) == 2 else None


def _compared(operator: str, left: Term, right: Term) -> bool | None:
    if left.number is not None and right.number is not None:
        a, b = left.number, right.number
        return {"==": a == b, "!=": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}.get(operator)
    if left.kind == right.kind and left.kind in LITERALS and operator in ("==", "!="):
        return (left.text == right.text) == (operator == "==")
    if right.number == 0 and left.last_name in ("len", "length", "size"):
        return {">=": True, "<": False}.get(operator)
    return None
