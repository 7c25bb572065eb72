"""Reads the assertions of many test libraries as one kind of statement: a subject, a relation, what is expected."""

import re
from typing import NamedTuple

from reviewgate.languages.behaviour.terms import Term, truth

ALWAYS_TRUE = "is always true"

# By a matcher's name in lower case, without `assert`, `to`, `be`, `is` and underscores.
_MATCHERS = {
    "equals": "equal equals eq equalto be is same sameas strictequal deepequal deepstrictequal strictsame eql exactly "
    "equalvalues arrayequals arrayequal listequal dictequal tupleequal setequal sequenceequal multilineequal "
    "containsexactly iterableequals jsoneq frameequal seriesequal countequal elementsmatch",
    "differs": "ne isnot not",
    "near": "almostequal closeto allclose indelta inepsilon within",
    "above": "greater greaterequal greaterthan greaterthanorequal greaterthanorequalto greaterorequal above least",
    "below": "less lessequal lessthan lessthanorequal lessthanorequalto lessorequal below most",
    "contains": "in contain contains containequal include includes match matches regex regexp matchobject "
    "startswith endswith haveproperty subset errorcontains",
    "type": "instance instanceof type typeof a an",
    "truthy": "true truthy ok that",
    "falsy": "false falsy",
    "null": "none null nil undefined empty zero blank",
    "present": "defined exist exists positive",
    "raises": "raises raisesregex raisesmessage throw throws throwsexactly throwerror rejects panics thrownby warns",
    "succeeds": "noerror iferror doesnotthrow",
    "called": "called calledonce havebeencalled havebeencalledonce",
    "called with": "calledwith calledoncewith havebeencalledwith havebeenlastcalledwith",
}
_RELATIONS = {name: relation for relation, names in _MATCHERS.items() for name in names.split()}
_OPPOSITES = {"equals": "differs", "truthy": "falsy", "null": "present", "above": "below", "raises": "succeeds"}
_OPPOSITES |= {b: a for a, b in _OPPOSITES.items()}
_COMPARISONS = {"==": "equals", "!=": "differs", ">": "above", ">=": "above", "<": "below", "<=": "below"}
_FLUENT = frozenset({"expect", "assertThat", "assert_that", "Expect", "assertWithMessage", "expectTypeOf"})
_LIBRARIES = frozenset({"assert", "require", "Assert", "Assertions", "Require", "should"})
_HELPER = (
    r"_?(?:(?i:check|verify|expect|ensure|must|compare)(?![a-z])|(?i:assert|require_|validate_|run_?test|do_?test))"
)
_FAILURE = r"(?:\w+\.)*(?:t|tb|b|f|T)\.(?:Errorf?|Fatalf?|Fail)|\w+\.FailNow|(?:\w+\.)*fail|panic!|unreachable!"


class Assertion(NamedTuple):
    term: Term  # the statement or call
    relation: str  # a key of _MATCHERS, or: lacks, either, other
    subject: Term | None = None
    expected: Term | None = None
    slack: float | None = None  # the tolerance of `near`; for `raises`, 1 when the message is not checked
    void: str = ""  # why it cannot fail
    guard: Term | None = None  # the condition under which it runs

    @property
    def line(self) -> int:
        return self.term.line

    @property
    def key(self) -> str:
        """The same for two assertions that say the same, in whichever library's words."""
        return f"{self.subject} {self.relation} {self.expected} {self.slack}"


def is_failure(term: Term) -> bool:
    """Whether a statement fails the test outright."""
    if term.kind == "raise":
        return bool(term.parts) and term.parts[0].last_name in ("AssertionError", "Error")
    return term.kind == "call" and re.fullmatch(_FAILURE, term.dotted) is not None


def from_condition(whole: Term, condition: Term, holds: bool = True) -> list[Assertion]:
    """What is asserted by requiring `condition` to hold, or not to."""
    operator, parts = (condition.text, condition.parts) if condition.kind == "op" else ("", ())
    if truth(condition) is holds:
        return [Assertion(whole, "truthy", condition, void=ALWAYS_TRUE)]
    if operator == "not":
        return from_condition(whole, parts[0], not holds)
    if operator == ("and" if holds else "or"):
        return [found for part in parts for found in from_condition(whole, part, holds)]
    if operator in ("and", "or"):
        first = from_condition(whole, parts[0], holds)[0]
        return [Assertion(whole, "either", first.subject, condition)]
    if holds and len(parts) == 3 and all(sign in _COMPARISONS for sign in operator.split()):
        steps = [condition._replace(text=sign, parts=parts[n : n + 2]) for n, sign in enumerate(operator.split())]
        return [found for step in steps for found in from_condition(whole, step)]
    if operator in _COMPARISONS and len(parts) == 2:
        return [_assertion(whole, _COMPARISONS[operator], parts, holds)]
    if operator in ("in", "not in") and len(parts) == 2:
        return [_assertion(whole, "contains", parts[::-1], holds == (operator == "in"))]
    name = condition.last_name.lower() if condition.kind == "call" else ""
    if name in ("equals", "equal", "deepequal", "contains", "includes", "startswith", "endswith", "isinstance"):
        alone = len(condition.arguments) == 1 and condition.parts[0].parts
        operands = (*(condition.parts[0].parts if alone else ()), *condition.arguments)
        return [_assertion(whole, _RELATIONS[name.removeprefix("is")], operands, holds)]
    if name in ("is_some", "is_ok") and condition.parts[0].parts and holds:
        return [Assertion(whole, "present", _unwrapped(condition.parts[0].parts[0]))]
    return [Assertion(whole, "truthy" if holds else "falsy", condition)]


def from_call(call: Term) -> list[Assertion]:
    """What a call, or a chain such as `expect(a).to.be.true`, asserts; empty when it is no assertion."""
    names = call.dotted.split(".")
    if not _FLUENT.isdisjoint(names[:2]) and (start := _fluent_start(call)) and not _unwraps(start):
        return _from_chain(call, start, names)
    if is_failure(call):
        return [Assertion(call, "other", call._replace(parts=call.parts[:1]))]
    if names[0] == "expect":  # expect.assertions(1), expect.any(Number)
        return []
    name, arguments = names[-1].rstrip("!"), call.arguments
    library = not _LIBRARIES.isdisjoint(names[:-1])
    if name in ("assert", "debug_assert", "prop_assert", "assert_") and arguments:
        return from_condition(call, arguments[0])
    relation, holds = _relation(name)
    on_runner = len(names) == 2 and names[0] in ("t", "s", "suite", "pytest") and relation != "other"
    if library or on_runner or name.lower().startswith(("assert", "prop_assert")) or name == "raises":
        if arguments and str(arguments[0]) in ("t", "tb", "s.T()", "suite.T()") and name[0].isupper():
            arguments = arguments[1:]
        if relation.startswith("called"):
            arguments = (*call.parts[0].parts, call._replace(kind="list", parts=call.parts[1:]))
        return _from_matcher(call, relation, arguments[1::-1] if name.endswith("In") else arguments, holds)
    handed_runner = bool(arguments) and str(arguments[0]) == "t"
    if handed_runner or re.match(_HELPER, names[0] if names[0] == "verify" else name) or "should" in names:
        return [] if _unwraps(call) else [Assertion(call, "other", call)]
    return []


def _unwraps(call: Term) -> bool:
    """Rust's `result.expect("why")`, which only has the name of an assertion."""
    told = len(call.arguments) == 1 and call.arguments[0].kind == "string"
    return told and call.parts[0].kind == "member" and call.last_name in ("expect", "expect_err")


def _relation(matcher: str) -> tuple[str, bool]:
    """The relation that a matcher's name stands for, and whether it must hold."""
    name = re.sub(r"^(?:prop|debug)?assert", "", matcher.lower().replace("_", ""))
    if name not in _RELATIONS:
        name = re.sub(r"^(?:tobe(?=.)|to|is)", "", name)
    if name not in _RELATIONS and (found := re.match(r"(?:doesnot|not)(?:is)?(.+)", name)):
        return _RELATIONS.get(found[1], "other"), False
    return _RELATIONS.get(name, "other"), True


def _fluent_start(chain: Term) -> Term | None:
    """The `expect(subject)` call that a chain starts with."""
    while chain.kind in ("call", "member"):
        if chain.kind == "call" and (
            chain.last_name in _FLUENT or chain.last_name in ("that", "soft", "poll", "element")
        ):
            return chain if chain.arguments else None
        chain = chain.parts[0]
    return None


def _from_chain(chain: Term, start: Term, names: list[str]) -> list[Assertion]:
    subject = start.arguments[0]
    if chain is start:
        unfinished = len(start.arguments) == 1 and names[-1] in ("expect", "assertThat") and len(names) == 1
        return [Assertion(chain, "other", chain, void="has no matcher" if unfinished else "")]
    relation, holds = _relation(names[-1])
    if chain.kind == "member" and re.fullmatch(r"to[A-Z]\w+", names[-1]):
        return [Assertion(chain, relation, subject, void="never calls its matcher")]
    if relation == "raises":
        expected = chain.arguments[0] if chain.arguments else None
        return [
            Assertion(chain, "succeeds" if "not" in names else "raises", subject, expected, None if expected else 1.0)
        ]
    if names[-1] in ("toHaveLength", "hasSize", "hasLength", "lengthOf") and "not" not in names:
        size = subject._replace(kind="member", text="length", parts=(subject,))
        return _from_matcher(chain, "equals", (size, *chain.arguments), True)
    if relation == "other":
        return [Assertion(chain, "other", subject, chain._replace(kind="list", parts=(_word(chain), *chain.arguments)))]
    return _from_matcher(chain, relation, (subject, *chain.arguments), holds != ("not" in names))


def _word(chain: Term) -> Term:
    return chain._replace(kind="name", text=chain.last_name, parts=())


def _from_matcher(call: Term, relation: str, operands: tuple[Term, ...], holds: bool) -> list[Assertion]:
    if len(operands) > 1 and operands[0].kind == "string" and relation in ("truthy", "falsy", "null"):
        operands = operands[1:]  # JUnit 4 takes the message first
    elif len(operands) == 3 and operands[0].kind == "string" and call.last_name == "assertEquals":
        operands = operands[:2] if operands[2].kind == "string" else operands[1:]
    if relation == "other" or not operands:
        return [Assertion(call, "other", call)]
    if relation in ("truthy", "falsy"):
        return from_condition(call, operands[0], holds == (relation == "truthy"))
    if relation == "raises" and holds:
        return [_raises(call, operands)]
    return [_assertion(call, relation, operands, holds)]


def _raises(call: Term, operands: tuple[Term, ...]) -> Assertion:
    kinds = [operand for operand in operands if operand.kind != "function"]
    worded = call.option("match") or call.last_name.endswith(("Regex", "Message"))
    if call.last_name in ("throws", "rejects"):  # node:assert takes the code first, then what is expected
        kinds = list(operands[1:])
        worded = bool(kinds)
    return Assertion(call, "raises", None, kinds[0] if kinds else None, None if worded else 1.0)


def _assertion(whole: Term, relation: str, operands: tuple[Term, ...], holds: bool) -> Assertion:
    if not holds:
        relation = _OPPOSITES.get(relation, "lacks")
    if len(operands) < 2 or relation in ("null", "present", "succeeds", "called"):
        subject = operands[0] if operands else None
        constant = relation == "present" and subject is not None and subject.is_literal and subject.text != "null"
        return Assertion(whole, relation, subject, void=ALWAYS_TRUE if constant else "")
    subject, expected = operands[:2]
    if relation == "contains" and subject.kind == "list" and subject.is_literal and not expected.is_literal:
        return Assertion(whole, "either", expected, subject)
    if relation not in ("contains", "lacks", "type") and _is_expectation(subject) and not _is_expectation(expected):
        subject, expected = expected, subject
        relation = _OPPOSITES[relation] if relation in ("above", "below") else relation
    return _refined(Assertion(whole, relation, _unwrapped(subject), expected), operands[2:])


def _refined(found: Assertion, extra: tuple[Term, ...]) -> Assertion:
    """Tell apart the comparisons that are weaker than their operator: with null, within a tolerance, or empty."""
    whole, relation, subject, expected = found[:4]
    if subject is None or expected is None:
        return found
    if _cannot_fail(relation, subject, expected, whole):
        return found._replace(void=ALWAYS_TRUE)
    if relation in ("equals", "differs") and expected.kind == "constant":
        plain = {"null": "null", "true": "truthy", "false": "falsy"}[expected.text]
        return Assertion(whole, plain if relation == "equals" else _OPPOSITES[plain], subject)
    if relation == "equals" and expected.last_name == "approx" and expected.arguments:
        given = expected.option("abs", "rel") or next(iter(expected.arguments[1:]), None)
        return Assertion(whole, "near", subject, expected.arguments[0], given.number if given else 1e-6)
    gap = subject.arguments[0] if subject.last_name.lower() == "abs" and subject.arguments else None
    if relation == "below" and gap and gap.kind == "op" and gap.text == "-" and len(gap.parts) == 2:
        return Assertion(whole, "near", gap.parts[0], gap.parts[1], expected.number)
    if relation == "equals" and re.fullmatch(r"expect\.\w+(?:Containing|Matching)", expected.dotted):
        return found._replace(relation="contains")
    if relation == "equals" and expected.last_name in ("ANY", "anything", "any"):
        return Assertion(whole, "present", subject)
    delta = relation == "equals" and whole.last_name == "assertEquals" and extra and extra[0].number
    return found._replace(relation="near", slack=_tolerance(whole, extra)) if relation == "near" or delta else found


def _cannot_fail(relation: str, subject: Term, expected: Term, whole: Term) -> bool:
    if relation == "equals":
        return subject.is_literal and str(subject) == str(expected)
    if relation == "above":
        inclusive = re.search(r"(?i)equal|least", whole.last_name) is not None
        return inclusive and expected.number == 0 and subject.last_name in ("len", "length", "size")
    return (relation, str(expected)) in (("type", "object"), ("contains", '""'))


def _tolerance(call: Term, extra: tuple[Term, ...]) -> float | None:
    if given := call.option("delta", "atol", "rtol"):
        return given.number
    given = call.option("places", "decimal") or (extra[0] if extra else None)
    default = {"assertAlmostEqual": 7.0, "toBeCloseTo": 2.0}.get(call.last_name)
    if default is None:
        return given.number if given else None
    digits = given.number if given else default
    return None if digits is None or abs(digits) > 300 else float(10.0**-digits)


def _is_expectation(term: Term) -> bool:
    return term.is_literal or re.match(r"(?i)want|expected|approx$", term.last_name) is not None


def _unwrapped(term: Term) -> Term:
    return (
        term.parts[0].parts[0]
        if term.kind == "call" and term.dotted.endswith(".unwrap") and term.parts[0].parts
        else term
    )
