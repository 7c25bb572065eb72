"""Short spellings of a test's steps and subjects, to compare them by and to quote."""

from collections.abc import Sequence, Set

from reviewgate.languages.behaviour.terms import LITERALS, NULL, Term, distinct_parts, per_term
from reviewgate.languages.testing.assertions import Assertion

_AS_WRITTEN = (*LITERALS, "name", "member", "index", "call", "keyword", "op", "list", "assign")
_COMPUTED = ("call", "op", "member", "index", "slice", "each")


def values_in(term: Term) -> list[str]:
    """The literals that it is given, without the names of fields."""
    if term.kind in ("pair", "index"):
        return values_in(term.parts[term.kind == "pair"])
    return [term.text] if term.kind in LITERALS else [value for part in term.parts for value in values_in(part)]


@per_term
def gist(step: Term) -> str:
    """What a step does, the same whether its arguments go by position or by name."""
    name = step.parts[0].text if step.kind == "assign" else step.last_name
    return f"{name} {sorted(value for part in step.parts[1:] for value in values_in(part))}"


def shape_of(found: Assertion) -> str:
    """Its subject without the values."""

    def blank(term: Term) -> Term:
        return Term("name", "_") if term.kind in LITERALS else term.with_parts(tuple(map(blank, term.parts)))

    return str(blank(found.subject))


def shown(steps: Sequence[Term], wanted: str) -> str:
    step = next(step for step in steps if gist(step) == wanted)
    return _quoted(step) or f"`{wanted.partition(' ')[0]}`"


def unknowns(now: Sequence[Term], was: Sequence[Term], project: Set[str]) -> tuple[bool, bool]:
    """Whether the same code of the project is now given rows that are not known, and is reached through a library."""
    old, new = map(distinct_parts, (was, now))
    own = [[t for t in side if t.kind == "call" and t.dotted.partition(".")[0] in project] for side in (old, new)]
    if not {call.last_name for call in own[0]} <= {term.text for term in new}:
        return False, False
    known, given = set(map(str, old)), set(map(str, distinct_parts(part for call in own[1] for part in call.parts[1:])))
    callees = {term.dotted.partition(".")[0] for term in new if term.kind == "call"} - {""}
    named = (term for term in new if term.kind in ("name", "member", "each") and str(term) not in known)
    unknown = [term for term in named if project.isdisjoint(term.names())]
    rows = [term for term in unknown if str(term) in given and term.kind != "member" and term.text not in callees]
    written = [term for term in rows if any(part.kind == "list" for part in term.walk())]
    # A library that gets a written table and a count or a condition, as `islice` does, takes only some of its rows.
    is_cut = any(a.kind in ("number", "function") for term in written for call in term.calls() for a in call.arguments)
    return rows != written, not is_cut and (bool(written) or any(str(term) not in given for term in unknown))


def is_computed(old: Term, new: Term, project: Set[str]) -> bool:
    """Whether two terms may be equal for all that is known: wherever they differ, a library works out one of them."""
    if old.kind == new.kind == "call" and [*map(str, old.parts), str(NULL)] == [*map(str, new.parts)]:
        return True  # an argument that is left out is passed as nothing
    if old.kind == new.kind == "member" and old.text == new.text and old.text[:1].isupper():
        packages = {term.parts[0].text for term in (old, new) if term.parts[0].kind == "name"}
        if len(packages) == 2 and project.isdisjoint(packages):
            return True  # the function of that name in another library
    if {old.kind, new.kind} == {"function", "call"}:
        return project.isdisjoint(old.names() | new.names())  # two kinds of stand-in for a callback
    if (old.kind, old.text, len(old.parts)) == (new.kind, new.text, len(new.parts)) and old.parts:
        pairs = [(a, b) for a, b in zip(old.parts, new.parts, strict=True) if str(a) != str(b)]
        is_other_call = old.kind == "call" and str(old.parts[0]) != str(new.parts[0])
        if not (is_other_call and old.last_name != new.last_name):
            return bool(pairs) and all(is_computed(a, b, project) for a, b in pairs)
    wraps = any(str(inner) in map(str, outer.walk()) for inner, outer in ((old, new), (new, old)))
    is_same_call = old.kind == new.kind == "call" and old.last_name == new.last_name
    made = [term for term in (old, new) if term.kind in _COMPUTED and term.literals()]
    return (
        bool(made) and not wraps and not is_same_call and all(project.isdisjoint(term.names()) for term in (old, new))
    )


def difference(old: Term, new: Term) -> str:
    """The smallest calls or values in which two terms differ; empty when neither can be quoted."""
    around = [(old, new)]
    while (old.kind, old.text, len(old.parts)) == (new.kind, new.text, len(new.parts)) and str(old) != str(new):
        old, new = next((a, b) for a, b in zip(old.parts, new.parts, strict=True) if str(a) != str(b))
        around = [(old, new)] if old.kind == "call" else around
    quoted = ((_quoted(before), _quoted(after)) for before, after in (*around, (old, new)))
    return next((f"{a} became {b}" for a, b in quoted if a and b and a != b), "")


def _quoted(term: Term) -> str:
    """Its spelling without the receiver, if that is short and reads as code does."""
    if term.kind in ("call", "assign"):
        term = term.with_parts((Term("name", term.parts[0].text), *term.parts[1:]))
    text = " ".join(str(term).split())
    return f"`{text}`" if len(text) <= 70 and all(part.kind in _AS_WRITTEN for part in term.walk()) else ""
