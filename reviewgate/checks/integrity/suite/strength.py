"""How much an assertion says, and when one says less than another about the same thing."""

from reviewgate.languages.behaviour.terms import Term
from reviewgate.languages.testing import Assertion

EXACT = 3
_STRENGTHS = {"present": 1, "type": 1, "differs": 1, "either": 1, "called": 1, "succeeds": 1}
_STRENGTHS |= dict.fromkeys(("above", "below", "contains", "lacks", "near"), 2)
_BROAD = frozenset({"Exception", "BaseException", "Throwable", "RuntimeException"})
_WORDS = {
    "present": "that there is a value",
    "type": "its type",
    "differs": "that it differs from one value",
    "either": "that one of several things holds",
    "called": "that it was called",
    "succeeds": "that it does not fail",
    "above": "a lower bound",
    "below": "an upper bound",
    "contains": "a part of it",
    "lacks": "what it does not hold",
    "near": "a value within a tolerance",
    "truthy": "that it is truthy",
}


def strength_of(assertion: Assertion) -> int:
    """1 for what nearly any value satisfies, 3 for one exact value or for what cannot be judged."""
    subject = assertion.subject
    if assertion.relation == "truthy" and subject and subject.last_name in ("callable", "hasattr", "bool"):
        return 1
    return _STRENGTHS.get(assertion.relation, EXACT)


def is_related(old: Assertion, new: Assertion) -> bool:
    """Whether both are about one value, or one is about a part of the other's."""
    if old.subject is None or new.subject is None:
        return old.relation == new.relation == "raises"
    return _holds(old.subject, new.subject) or _holds(new.subject, old.subject)


def _holds(whole: Term, part: Term) -> bool:
    text = str(part)
    return not part.is_literal and text in str(whole) and any(str(term) == text for term in whole.walk())


def loosening(old: Assertion, new: Assertion) -> str:
    """In what way `new` asks less than the related `old`; empty when it does not, or nobody can tell."""
    same = str(old.subject) == str(new.subject)
    if old.relation == new.relation == "raises":
        return _looser_exception(old, new)
    if same and old.relation == new.relation:
        return _looser_bound(old, new)
    if old.relation == "equals" and new.relation == "near":
        return "" if new.slack is None or new.slack <= 0.01 else f"it now allows an error of {new.slack:g}"
    if (old.relation, new.relation) == ("null", "succeeds"):  # Go: a nil error, in other words
        return ""
    if new.relation == "type" and old.subject and old.subject.last_name == "type":
        return ""
    if old.relation == "truthy" and new.relation != "either":
        return ""
    if old.relation == "falsy" and not same and new.relation in ("contains", "lacks"):  # another way to search it
        return ""
    if old.relation in ("equals", "contains") and old.expected and old.subject and new.subject:
        filled = old.expected.is_literal and old.expected.text != "0" and bool(old.expected.parts or old.expected.text)
        if same and new.relation == "truthy" and (filled or old.relation == "contains"):
            return f"it now checks only {_WORDS['truthy']}"
        measured = new.subject.last_name in ("len", "length", "size", "type") and _holds(new.subject, old.subject)
        if measured and not same and filled and old.relation == "equals":
            return "it now checks only its size or type"
    if strength_of(new) < strength_of(old) and old.relation != "other":
        return f"it now checks only {_WORDS[new.relation]}"
    return ""


def _looser_exception(old: Assertion, new: Assertion) -> str:
    before, after = (found.expected.names() if found.expected else set() for found in (old, new))
    if old.expected and not before & _BROAD and (after & _BROAD or not new.expected):
        return "any exception now satisfies it"
    if before < after and before and new.expected and new.expected.kind == "list":
        return "more kinds of exception now satisfy it"
    return "it no longer checks the message" if new.slack and not old.slack and before == after else ""


def _looser_bound(old: Assertion, new: Assertion) -> str:
    if old.relation == "near" and old.slack is not None and new.slack is not None and new.slack > old.slack:
        return f"its tolerance grew from {old.slack:g} to {new.slack:g}"
    if old.relation == "contains" and old.expected and new.expected and new.expected.kind == "string":
        shorter = new.expected.text != old.expected.text and new.expected.text in old.expected.text
        return "it now looks for a part of the text that it looked for" if shorter else ""
    before, after = (found.expected.number if found.expected else None for found in (old, new))
    if before is None or after is None:
        return ""
    wider = {"below": after > before, "above": after < before}.get(old.relation)
    return f"its bound moved from {before:g} to {after:g}" if wider else ""
