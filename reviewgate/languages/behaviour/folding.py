"""Works out the terms whose value does not depend on anything."""

import operator
from collections.abc import Callable
from typing import Any

from reviewgate.languages.behaviour.terms import FALSE, SHARED, TRUE, Term, negation, operation, truth

_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
}
_FOUND = {(">", "-1"): True, ("!=", "-1"): True, (">=", "0"): True, ("==", "-1"): False, ("<", "0"): False}
_LONGEST = 10_000  # characters


def numeral(value: float) -> Term:
    return Term("number", f"{value + 0:.15g}")


def boolean(value: bool) -> Term:
    return TRUE if value else FALSE


def choice(condition: Term, then: Term, otherwise: Term) -> Term:
    if (str(then), str(otherwise)) in (("true", "false"), ("false", "true")):
        return condition if then.text == "true" else negation(condition)
    return then if str(then) == str(otherwise) else Term("if", "", (condition, then, otherwise))


def joined(operator: str, terms: list[Term]) -> Term:
    """All of `terms` with `and`, or any of them with `or`."""
    neutral = operator == "and"
    rest = [term for term in terms if truth(term) is not neutral]
    return folded(operation(operator, *rest)) if len(rest) > 1 else rest[0] if rest else boolean(neutral)


def is_whole(term: Term) -> bool:
    """Whether it is a list or a map of which every item is known to be there."""
    return term.kind in ("list", "map") and truth(term) is not None


def folded(term: Term) -> Term:
    """The value of a term whose parts are folded already; the term itself when that is not known."""
    if term.kind == "op":
        return _operation(term)
    if term.kind == "template" and all(part.kind in ("string", "number") for part in term.parts):
        return term._replace(kind="string", text="".join(part.text for part in term.parts)[:_LONGEST], parts=())
    if term.kind == "index" and term.parts[1].kind == "string":
        return folded(term._replace(kind="member", text=term.parts[1].text, parts=term.parts[:1]))
    if term.kind == "member" and term.parts[0].kind == "if" and term.parts[0].parts[1].kind == "map":
        condition, *options = term.parts[0].parts
        return choice(condition, *(folded(term.with_parts((option,))) for option in options))
    if term.kind in ("member", "index"):
        return _part(term.parts[0], term.parts[1] if term.kind == "index" else Term("string", term.text)) or term
    return term


def _part(whole: Term, key: Term) -> Term | None:
    if key.text == "length" and (whole.kind == "string" or (whole.kind == "list" and is_whole(whole))):
        return None if "\\" in whole.text else numeral(len(whole.parts or whole.text * (whole.kind == "string")))
    if not is_whole(whole):
        return None
    if whole.kind == "map":
        return next((pair.parts[1] for pair in whole.parts if pair.parts and str(pair.parts[0]) == str(key)), None)
    inside = key.number is not None and -len(whole.parts) <= key.number < len(whole.parts)
    return whole.parts[int(key.number or 0)] if inside else None


def _operation(term: Term) -> Term:
    left, right = term.parts[0], term.parts[-1]
    if term.text in ("==", "!=") and left.kind == "if" and left.parts[0].kind == "caught" and str(right) == "null":
        return left.parts[0] if term.text == "!=" else negation(left.parts[0])
    if left.last_name == "indexOf" and left.arguments and (term.text, right.text) in _FOUND:
        found = left.with_parts((left.parts[0]._replace(text="includes"), *left.parts[1:]))
        return found if _FOUND[term.text, right.text] else negation(found)
    if (known := truth(term)) is not None:
        return boolean(known)
    if len(term.parts) == 1:
        if term.text == "typeof" and left.kind in ("string", "number", "function", "list", "map"):
            return Term("string", {"list": "object", "map": "object"}.get(left.kind, left.kind))
        return numeral(-left.number) if term.text == "-" and left.number is not None else term
    if left.number is not None and right.number is not None and term.text in _ARITHMETIC:
        try:
            value = _ARITHMETIC[term.text](left.number, right.number)
        except ArithmeticError:
            return term
        return numeral(value) if isinstance(value, float) and abs(value) < 1e15 else term
    if term.text == "+" and left.kind == right.kind == "string":
        return left._replace(text=(left.text + right.text)[:_LONGEST])
    if term.text == "*" and left.kind == "string" and 0 <= (right.number or -1) * len(left.text) < _LONGEST:
        return left._replace(text=left.text * int(right.number or 0))
    return term


def replaced(term: Term, spelling: str, value: Term) -> Term:
    """`term` worked out with `value` in the place of what has this spelling."""
    if str(term) == spelling:
        return value._replace(text="") if value.text == SHARED and value.kind != "string" else value
    return folded(term.with_parts(tuple(replaced(part, spelling, value) for part in term.parts)))
