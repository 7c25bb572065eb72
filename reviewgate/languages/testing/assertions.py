"""Every assertion as one kind of statement: a subject, a relation, and what is expected."""

import re
from typing import NamedTuple

from reviewgate.languages.behaviour.folding import folded, is_whole, joined
from reviewgate.languages.behaviour.terms import NULL, Coercing, Term, is_fixed, negation, operation, truth
from reviewgate.languages.testing.marks import ALWAYS_TRUE

# The slack of `near` is its tolerance, and that of `raises` the number of earlier steps that may raise instead.
INCLUSIVE = 1.0  # a bound that its own value satisfies
COERCING = 1.0  # an equality that converts between types
IDENTICAL = 0.0  # true or false itself, and no other truthy or falsy value

_OPPOSITES = {"equals": "differs", "truthy": "falsy", "null": "present", "above": "below", "raises": "succeeds"}
_OPPOSITES |= {b: a for a, b in _OPPOSITES.items()}
_COMPARISONS = {"==": "equals", "!=": "differs", ">": "above", ">=": "above", "<": "below", "<=": "below"}
_PREDICATES = {
    **dict.fromkeys(("equals", "equal", "deepequal", "isdeepstrictequal", "is"), "equals"),
    **dict.fromkeys(("contains", "includes", "startswith", "endswith", "hasprefix", "hassuffix"), "contains"),
    **dict.fromkeys(("isinstance", "issubclass"), "type"),
    "isclose": "near",
}
_ENDLESS = {"above": ("- Infinity", '- float("inf")'), "below": ("Infinity", 'float("inf")', "math.inf")}
_CALL_COUNT = r"\.(?:mock\.callCount|(?:mock\.calls|call_args_list|mock_calls)\.length|callCount|await_count)$"


class Assertion(NamedTuple):
    """The relations are those of `matchers`, and `lacks`, `either` and `other`."""

    term: Term  # the statement or call
    relation: str
    subject: Term
    expected: Term | None = None
    slack: float | None = None
    void: str = ""  # why it cannot fail
    guards: tuple[Term, ...] = ()  # the conditions under which it runs
    trail: tuple[tuple[str, int], ...] = ()  # the path and line of each statement on the way to it
    row: Term | None = None  # the row of a table for which it is made
    steps: tuple[Term, ...] = ()  # what the test did before it
    awaits: int = 0  # how often the test had waited by then
    in_callback: bool = False  # it stands in a function that other code is given

    @property
    def line(self) -> int:
        return self.term.line

    @property
    def sides(self) -> list[Term]:
        return [self.subject, self.expected] if self.expected else [self.subject]

    @property
    def key(self) -> str:
        """The same for two assertions that say the same, in whichever library's words."""
        sides = list(map(str, self.sides))
        return f"{self.relation} {self.slack} {sorted(sides) if self.relation in ('equals', 'differs') else sides}"


def from_condition(whole: Term, condition: Term, holds: bool = True) -> list[Assertion]:
    """What is asserted by requiring `condition` to hold, or not to."""
    if truth(condition) is holds:
        return [Assertion(whole, "truthy", condition, void=ALWAYS_TRUE)]
    if condition.kind == "op" and (found := _from_operator(whole, condition, holds)):
        return found
    if condition.kind == "caught":
        kinds, code = [Term("name", name) for name in condition.text.split()], condition.parts[0]
        expected = Term("list", "", tuple(kinds)) if len(kinds) > 1 else next(iter(kinds), None)
        return raising(whole, code, expected) if holds else [Assertion(whole, "succeeds", code, condition)]
    if condition.kind == "if" and not _is_kept_error(condition) and (decided := _as_operation(condition)):
        return from_condition(whole, decided, holds)
    if not holds and (collected := _collected(condition)):
        return [found for term in collected for found in from_condition(whole, term, holds=False)]
    if condition.kind == "call" and (found := _from_predicate(whole, condition, holds)):
        return found
    if condition.kind == "member" and condition.text == "called":
        return from_mock(whole, condition.parts[0], "called", holds=holds)
    return related(whole, "truthy", (condition,), holds)


def _as_operation(choice: Term) -> Term | None:
    condition, then, otherwise = choice.parts
    for holds, known, other in ((condition, then, otherwise), (negation(condition), otherwise, then)):
        if (decided := truth(known)) is not None:
            return joined("or", [holds, other]) if decided else joined("and", [negation(holds), other])
    return None


def _collected(term: Term) -> list[Term]:
    """The conditions under which a list of failures gained an item."""
    term = term.parts[0] if term.kind == "member" and term.text == "length" else term
    if term.kind not in ("list", "map") or not all(part.kind == "when" for part in term.parts):
        return []
    conditions = []
    for item in term.parts:
        while item.parts[1].kind == "when":
            item = item.parts[1]
        conditions.append(item.parts[0])
    return [condition for condition in conditions if condition.kind != "some"]


def _from_operator(whole: Term, condition: Term, holds: bool) -> list[Assertion]:
    operator, parts = condition.text, condition.parts
    if operator == "not":
        return from_condition(whole, parts[0], not holds)
    if operator == ("and" if holds else "or"):
        return [found for part in parts if part.kind != "some" for found in from_condition(whole, part, holds)]
    if operator in ("and", "or"):
        first = next((found.subject for found in from_condition(whole, parts[0], holds)), condition)
        return [Assertion(whole, "either", first, condition)]
    if holds and len(parts) == 3 and all(sign in _COMPARISONS for sign in operator.split()):
        steps = [condition._replace(text=sign, parts=parts[n : n + 2]) for n, sign in enumerate(operator.split())]
        return [found for step in steps for found in from_condition(whole, step)]
    if len(parts) != 2:
        return []
    if operator in _COMPARISONS:
        found = related(whole, _COMPARISONS[operator], parts, holds, inclusive=operator in ("<=", ">="))
        return coerced(found) if isinstance(operator, Coercing) else found
    if operator == "instanceof":
        return related(whole, "type", parts, holds)
    return related(whole, "contains", parts[::-1], holds == (operator == "in")) if operator.endswith("in") else []


def coerced(found: list[Assertion]) -> list[Assertion]:
    """What is left of them when the comparison converts between types."""
    return [part._replace(slack=COERCING if part.relation in ("equals", "null") else None) for part in found]


def _from_predicate(whole: Term, call: Term, holds: bool) -> list[Assertion]:
    name, arguments, receiver = call.last_name.lower(), call.arguments, call.parts[0].parts[:1]
    if name in _PREDICATES and arguments:
        operands = (*(receiver if len(arguments) == 1 else ()), *arguments)
        return related(call if name == "isclose" else whole, _PREDICATES[name], operands, holds)
    if call.dotted == "RegExp.test" and arguments:
        return related(whole, "contains", (arguments[0], receiver[0]), holds)
    if call.dotted in ("re.search", "re.match") and len(arguments) > 1:
        return related(whole, "contains", arguments[1::-1], holds)
    if call.dotted == "re.fullmatch" and len(arguments) == 2 and arguments[0].kind == "string":
        return related(whole, "contains", (arguments[1], Term("string", f"^{arguments[0].text}$")), holds)
    if call.dotted == "Array.isArray" and arguments:
        return related(whole, "type", (arguments[0], Term("name", "Array")), holds)
    if name in ("is_some", "is_ok", "is_none", "is_err") and receiver:
        return related(whole, "present", receiver, holds == (name in ("is_some", "is_ok")))
    return from_condition(whole, arguments[0], holds) if call.dotted in ("bool", "Boolean") and arguments else []


def member(whole: Term, *names: str) -> Term:
    for name in names:
        whole = folded(Term("member", name, (whole,)))
    return whole


def from_mock(call: Term, mock: Term, name: str, *, holds: bool) -> list[Assertion]:
    """`name` is that of the matcher, in lower case."""
    count = member(mock, "call_count")
    if name.endswith("times"):
        return related(call, "equals", (count, *call.arguments[:1]), holds)
    found = [Assertion(call, "equals", count, Term("number", "1"))] if "once" in name else []
    if name.endswith(("with", "anycall")):
        return [*found, Assertion(call, "called with" if holds else "lacks", mock, Term("list", "", call.parts[1:]))]
    never = Assertion(call, "equals", count, Term("number", "0"))
    return found or [Assertion(call, "called", mock) if holds else never]


def raising(whole: Term, code: Term, expected: Term | None = None, message: Term | None = None) -> list[Assertion]:
    """That code raises, and what is asked of the error, each as an assertion of its own."""
    error, others = Term("error", "", (last_act(code),)), len(code.parts[1:]) if code.kind == "function" else 0
    found, text = [Assertion(whole, "raises", error.parts[0], slack=others or None)], member(error, "message")
    if expected is None or expected.kind == "function" or str(expected) == "null":
        pass
    elif expected.kind == "map":
        for key, value in (pair.parts for pair in expected.parts if pair.kind == "pair"):
            relation = "contains" if value.dotted == "RegExp" else "equals"
            found += related(whole, relation, (member(error, key.text), value), True)
    elif expected.kind in ("string", "template") or expected.dotted == "RegExp":
        message = expected
    else:
        found.append(Assertion(whole, "type", error, expected.parts[0] if expected.kind == "call" else expected))
        found += related(whole, "equals", (text, *expected.arguments[:1]), True) if expected.arguments else []
    return found + (related(whole, "contains", (text, message), True) if message and str(message) != "null" else [])


def last_act(given: Term) -> Term:
    """What a function that is handed to an assertion does last."""
    return (given.parts[0] if given.parts else NULL) if given.kind == "function" else given


def related(
    whole: Term, relation: str, operands: tuple[Term, ...], holds: bool, inclusive: bool = False
) -> list[Assertion]:
    """The assertions that `operands` stand in a relation, or do not."""
    if not holds:
        relation, inclusive = _OPPOSITES.get(relation, "lacks"), not inclusive
    kept = next((term for operand in operands[:2] for term in operand.walk() if _is_kept_error(term)), None)
    if kept is None:
        return _plain(whole, relation, operands, inclusive)
    caught = kept.parts[0] if kept.parts[0].kind == "caught" else negation(kept.parts[0])
    found = _plain(whole, relation, tuple(map(_with_errors, operands)), inclusive)
    unset = kept.parts[2 if kept.parts[0].kind == "caught" else 1]  # what the variable holds when nothing is raised
    is_unset = relation == "equals" and {str(kept), str(unset)} == set(map(str, operands[:2]))
    if is_unset or (found[0].relation in ("null", "falsy") and found[0].subject.kind == "error"):
        return from_condition(whole, caught, holds=False)
    return [*from_condition(whole, caught), *(other for other in found if other.relation not in ("present", "truthy"))]


def _is_kept_error(term: Term) -> bool:
    """A variable that a handler set."""
    if term.kind != "if":
        return False
    condition, then, otherwise = term.parts
    handled = otherwise if negation(condition).kind == "caught" else then if condition.kind == "caught" else NULL
    return any(inner.kind == "error" for inner in handled.walk())


def _with_errors(term: Term) -> Term:
    if _is_kept_error(term):
        return term.parts[1 if term.parts[0].kind == "caught" else 2]
    return term.with_parts(tuple(map(_with_errors, term.parts)))


def _plain(whole: Term, relation: str, operands: tuple[Term, ...], inclusive: bool) -> list[Assertion]:
    subject = operands[0] if operands else NULL
    if len(operands) < 2 or relation in ("null", "present", "succeeds", "called", "truthy", "falsy"):
        always = {"present": truth(operation("!=", subject, NULL)), "null": str(subject) == "null"}.get(relation)
        return [Assertion(whole, relation, _bare(subject), void=ALWAYS_TRUE if always else "")]
    expected = operands[1]
    if (
        subject.last_name == "indexOf"
        and subject.arguments
        and str(expected) == "-1"
        and relation in ("equals", "differs")
    ):
        return from_condition(whole, folded(operation("!=", subject, expected)), relation == "differs")
    if relation == "contains" and subject.kind == "list" and is_fixed(subject) and not is_fixed(expected):
        one = _plain(whole, "equals", (expected, *subject.parts), False) if len(subject.parts) == 1 else []
        return one or [Assertion(whole, "either", expected, subject)]
    if relation not in ("contains", "lacks", "type") and _is_expectation(subject) and not _is_expectation(expected):
        subject, expected = expected, subject
        relation = _OPPOSITES[relation] if relation in ("above", "below") else relation
    slack = INCLUSIVE if inclusive and relation in ("above", "below") else None
    found = Assertion(whole, relation, _bare(subject), _bare(expected), slack)
    if _cannot_fail(found, expected):
        return [found._replace(void=ALWAYS_TRUE)]
    if relation in ("equals", "differs") and expected.kind == "constant":
        return _with_constant(found, expected.text)
    if relation == "equals" and str(expected) in ("[]", "0") and _collected(subject):
        return from_condition(whole, subject, holds=False)
    if relation == "equals" and (pairs := _entry_by_entry(subject, expected)):
        return [part for pair in pairs for part in _plain(whole, relation, pair, False)]
    return [_refined(found, _bare(expected), operands[2:])]


def _with_constant(found: Assertion, constant: str) -> list[Assertion]:
    holds = found.relation == "equals"
    if constant == "null":
        return [Assertion(found.term, "null" if holds else "present", found.subject)]
    parts = from_condition(found.term, found.subject, (constant == "true") == holds)
    is_plain = holds and len(parts) == 1 and parts[0].subject == found.subject and found.term.last_name != "assertEqual"
    return [parts[0]._replace(slack=IDENTICAL)] if is_plain else parts


def _entry_by_entry(subject: Term, expected: Term) -> list[tuple[Term, ...]]:
    """Two lists or maps that are both written out, as in `(a.x, a.y) == (1, 2)`."""
    if subject.kind != expected.kind or not is_whole(subject) or not is_whole(expected._replace(text="")):
        return []
    if len(subject.parts) != len(expected.parts) or "set" in (subject.text, expected.text):
        return []
    pairs = list(zip(subject.parts, expected.parts, strict=True))
    if subject.kind == "list":
        return list(pairs)
    same_keys = all(str(a.parts[:1]) == str(b.parts[:1]) for a, b in pairs)
    return [(a.parts[-1], b.parts[-1]) for a, b in pairs] if same_keys else []


def _refined(found: Assertion, expected: Term, extra: tuple[Term, ...]) -> Assertion:
    """Tell apart the comparisons that are weaker than their operator: of a type, of a part, within a tolerance."""
    whole, relation, subject = found[:3]
    gap = subject.arguments[0] if subject.last_name.lower() == "abs" and subject.arguments else None
    if relation == "below" and gap and gap.kind == "op" and gap.text == "-" and len(gap.parts) == 2:
        got, wanted = sorted(gap.parts, key=_is_expectation)
        return Assertion(whole, "near", got, wanted, expected.number)
    if relation == "near":
        return found._replace(slack=_tolerance(whole, extra, expected))
    if relation != "equals":
        return found
    if subject.kind == "op" and subject.text == "-" and len(subject.parts) == 2 and expected.number == 0:
        got, wanted = sorted(subject.parts, key=_is_expectation)
        return Assertion(whole, relation, got, wanted)
    if expected.last_name in ("approx", "closeTo") and expected.arguments:
        wanted, *given = expected.arguments
        return Assertion(whole, "near", subject, wanted, _tolerance(expected, tuple(given), wanted))
    if subject.text == "typeof" and expected.text == "undefined":
        return Assertion(whole, "null", subject.parts[-1])
    if subject.text == "typeof" or (subject.dotted == "type" and subject.arguments):
        return Assertion(whole, "type", subject.parts[-1], expected)
    if subject.dotted == "type.__name__" or (
        subject.text == "name" and subject.parts[:1] and subject.parts[0].kind == "error"
    ):
        typed = subject.parts[0].parts[-1] if subject.parts[0].kind == "call" else subject.parts[0]
        return Assertion(whole, "type", typed, Term("name", expected.text))
    if re.fullmatch(r"expect\.\w+(?:Containing|Matching)", expected.dotted) and expected.arguments:
        return found._replace(relation="contains", expected=_bare(expected.arguments[0]))
    if is_wildcard(expected):
        return Assertion(whole, "present", subject)
    delta = whole.last_name == "assertEquals" and extra and extra[0].number
    return found._replace(relation="near", slack=delta) if delta else found


def is_wildcard(term: Term) -> bool:
    return term.dotted in ("ANY", "mock.ANY", "mock.Anything", "expect.anything", "expect.any")


def _cannot_fail(found: Assertion, expected: Term) -> bool:
    subject, relation = found.subject, found.relation
    if sign := {"equals": "==", "differs": "!=", "above": ">", "below": "<", "near": "=="}.get(relation):
        holds = truth(operation(sign + "=" * bool(found.slack), subject, expected))
        return bool(holds) or str(expected) in _ENDLESS.get(relation, ())
    if relation == "type":
        return str(expected) in ("object", "Object") or is_fixed(subject) or subject.kind == "function"
    trivial = str(found.expected) in ('""', '".*"', '"(?:)"') or truth(operation("in", expected, subject))
    is_pattern = subject.kind == expected.kind == "string" and "reg" in found.term.last_name.lower()
    return relation == "contains" and bool(trivial or is_pattern)


def _tolerance(call: Term, extra: tuple[Term, ...], expected: Term) -> float | None:
    """The error that is allowed, as a distance. None when it is not written out."""
    name, first = call.last_name, next(iter(extra), None)
    relative = call.option("rel", "rel_tol", "rtol") or (first if name == "approx" else None)
    scaled = ((relative, abs(expected.number or 1)), (call.option("abs", "abs_tol", "delta", "atol"), 1))
    if given := [term.number and term.number * scale for term, scale in scaled if term and str(term) != "null"]:
        return None if None in given else max(number or 0 for number in given)
    digits = call.option("places", "decimal") or first
    default = {"assertAlmostEqual": 7.0, "toBeCloseTo": 2.0, "closeTo": None if extra[1:] else 2.0}.get(name)
    if default is None:
        return digits.number if digits else {"approx": 1e-6, "isclose": 1e-9}.get(name)
    count = digits.number if digits and digits.kind != "string" else default
    return None if count is None or abs(count) > 300 else float(10.0**-count) / 2


def _is_expectation(term: Term) -> bool:
    if term.kind == "if":
        return all(map(_is_expectation, term.parts[1:]))
    return is_fixed(term) or re.match(r"(?i)want|expected|approx$", term.last_name) is not None


def _bare(term: Term) -> Term:
    """One spelling for an error's message, a mock's count, a pattern's text, and what a result wraps."""
    name, arguments = term.dotted, term.arguments
    if name in ("str", "String") and arguments and arguments[0].kind == "error":
        return member(arguments[0], "message")
    if name in ("RegExp", "re.compile", "re.escape", "Ok", "Some") and len(term.parts) == 2:
        return _bare(term.parts[1])
    if name == "RegExp" and len(arguments) == 2 and arguments[1].text in ("u", "v"):  # these widen no pattern
        return _bare(arguments[0])
    if counted := re.search(_CALL_COUNT, name):
        for _ in range(counted[0].count(".")):
            term = (term.parts[0] if term.kind == "call" else term).parts[0]
        return member(term, "call_count")
    return term.parts[0].parts[0] if term.kind == "call" and name.endswith(".unwrap") and term.parts[0].parts else term
