"""Reads the calls of many assertion libraries. They share their words across languages, so one table serves."""

import re

from reviewgate.languages.behaviour.terms import Term
from reviewgate.languages.testing.assertions import (
    Assertion,
    coerced,
    from_condition,
    from_mock,
    last_act,
    member,
    raising,
    related,
)

LEGACY = "legacy"  # what a language puts before a library whose `equal` converts between types

# By a matcher's name in lower case, without `assert`, `to`, `be`, `is` and underscores.
_MATCHERS = {
    "equals": "equal equals eq equalto be is same sameas strictequal deepequal deepstrictequal strictsame eql exactly "
    "equalvalues arrayequals arrayequal listequal dictequal tupleequal setequal sequenceequal multilineequal "
    "containsexactly iterableequals jsoneq frameequal seriesequal",
    "holds the same": "countequal elementsmatch members containsexactlyinanyorder",
    "differs": "ne isnot not",
    "near": "almostequal closeto allclose indelta inepsilon within",
    "above": "greater greaterequal greaterthan greaterthanorequal greaterthanorequalto greaterorequal above least",
    "below": "less lessequal lessthan lessthanorequal lessthanorequalto lessorequal below most",
    "contains": "in contain contains containequal include includes match matches regex regexp matchobject "
    "startswith endswith subset errorcontains partialdeepstrictequal haveproperty",
    "type": "instance instanceof type typeof a an",
    "truthy": "true truthy ok that",
    "falsy": "false falsy",
    "null": "none null nil undefined empty zero blank",
    "present": "defined exist exists positive error",
    "sized": "len havelength hassize haslength lengthof",
    "raises": "raises raisesregex raisesmessage throw throws throwsexactly throwerror rejects panics thrownby warns",
    "succeeds": "noerror iferror doesnotthrow doesnotreject",
}
_RELATIONS = {name: relation for relation, names in _MATCHERS.items() for name in names.split()}
_FLUENT = frozenset({"expect", "assertThat", "assert_that", "Expect", "assertWithMessage"})
_LIBRARIES = frozenset({"assert", "require", "Assert", "Assertions", "Require", "should"})
_SUBJECT_SECOND = ("In", "IsType", "IsNotType", "Regexp", "assertInstanceOf")
_HELPER = (
    r"_?(?:(?:(?i:check|verify|expect|ensure|must|compare)|Validate)(?![a-z])"
    r"|(?i:assert|require_|validate_|run_?test|do_?test))"
)


def from_call(call: Term) -> list[Assertion]:
    """What a call, or a chain such as `expect(a).to.be.true`, asserts; empty when it is no assertion."""
    names = call.dotted.split(".")
    if names[0] == "expectTypeOf":  # what it demands stands in type arguments, which are not read
        return [Assertion(call, "other", call)] if names[1:] else []
    if not _FLUENT.isdisjoint(names[:2]) and (start := _fluent_start(call)) and not _unwraps(start):
        return [] if start is call else _from_chain(call, start, names)
    if names[0] in ("expect", "console") or call.kind != "call":  # expect.assertions(1), expect.any(Number)
        return [Assertion(call, "other", call)] if "should" in names else []
    name, arguments = names[-1].rstrip("!"), call.arguments
    if (
        name in ("assert", "debug_assert", "prop_assert", "assert_") or names[-2:] == ["assert", "strict"]
    ) and arguments:
        return from_condition(call, arguments[0])
    if name.startswith(("assert_called", "assert_not_called", "assert_awaited", "assert_any_call")) and names[1:]:
        return from_mock(call, call.parts[0].parts[0], name.replace("_", ""), holds="_not_" not in name)
    if names[-2:] == ["info", "match"] and arguments:  # of what `pytest.raises` caught
        return related(call, "contains", (member(call.parts[0].parts[0].parts[0], "message"), arguments[0]), True)
    on_runner = len(names) == 2 and names[0] in ("t", "s", "suite", "pytest") and _relation(name)[0] != "other"
    if not (on_runner or not _LIBRARIES.isdisjoint(names[:-1]) or name.lower().startswith(("assert", "prop_assert"))):
        return []
    if arguments and str(arguments[0]) in ("t", "tb", "s.T()", "suite.T()") and name[0].isupper():
        arguments = arguments[1:]
    found = _from_matcher(call, *_relation(name), arguments[1::-1] if name.endswith(_SUBJECT_SECOND) else arguments)
    coerces = names[0] == LEGACY and name in ("equal", "deepEqual") and "strict" not in names
    return coerced(found) if coerces else found


def from_unknown(call: Term) -> list[Assertion]:
    """A statement that could not be followed, and is named like an assertion, or is handed one or the runner."""
    handed = call.with_parts(call.parts[1:])  # as in `addCleanup(self.assertEqual, a, b)`
    if handed.arguments and handed.parts[0].kind == "member" and (later := from_call(handed)):
        return later
    names = call.dotted.split(".")
    handed_runner = bool(call.arguments) and str(call.arguments[0]) == "t"
    named = re.match(_HELPER, names[0] if names[0] == "verify" else names[-1])
    is_check = (handed_runner or named) and names[0] != "expect" and not _unwraps(call)
    return [Assertion(call, "other", call)] if is_check else []


def unfinished(statement: Term) -> list[Assertion]:
    """An `expect(a)` that is a whole statement."""
    if statement.dotted in ("expect", "assertThat") and len(statement.arguments) == 1:
        return [Assertion(statement, "other", statement.arguments[0], void="has no matcher")]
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
        if chain.kind == "call" and chain.last_name in (*_FLUENT, "that", "soft", "poll", "element"):
            return chain if chain.arguments else None
        chain = chain.parts[0]
    return None


def _from_chain(chain: Term, start: Term, names: list[str]) -> list[Assertion]:
    subject, arguments, name = start.arguments[0], chain.arguments, names[-1]
    (relation, holds), negated = _relation(name), "not" in names
    if chain.kind == "member" and re.fullmatch(r"to[A-Z]\w+", name):
        return [Assertion(chain, relation, subject, void="never calls its matcher")]
    if relation == "raises":
        return [Assertion(chain, "succeeds", last_act(subject))] if negated else raising(chain, subject, *arguments[:1])
    if "rejects" in names:
        error = Term("error", "", (last_act(subject),))
        return [*raising(chain, subject), *_from_matcher(chain, relation, holds != negated, (error, *arguments))]
    subject = last_act(subject) if "poll" in names else subject
    if name.startswith(("toBeCalled", "toHaveBeenCalled", "toHaveBeenLastCalled")):
        return from_mock(chain, subject, name.lower(), holds=not negated)
    if name == "toHaveProperty" and arguments and arguments[0].kind == "string" and not negated:
        part = member(subject, *arguments[0].text.split("."))
        return related(chain, "equals" if arguments[1:] else "present", (part, *arguments[1:]), True)
    if relation == "other":
        matcher = Term("name", "not " * negated + name)
        return [Assertion(chain, "other", subject, Term("list", "", (matcher, *arguments)))]
    return _from_matcher(chain, relation, holds != negated, (subject, *arguments))


def _from_matcher(call: Term, relation: str, holds: bool, operands: tuple[Term, ...]) -> list[Assertion]:
    if holds and call.last_name in ("true", "false") and operands:  # AVA and Chai take no other value for these
        return related(call, "equals", (operands[0], Term("constant", call.last_name)), True)
    kinds = [_is_text(operand) for operand in operands]
    if kinds == [True, False] and relation in ("truthy", "falsy", "null") and call.last_name.startswith("assert"):
        operands = operands[1:]  # JUnit 4 takes the message first
    elif len(operands) == 3 and kinds[0] and call.last_name == "assertEquals":
        operands = operands[:2] if kinds[2] else operands[1:]
    if relation == "other" or not operands:
        return [Assertion(call, "other", call)]
    if relation == "sized":
        return related(call, "equals", (member(operands[0], "length"), *operands[1:]), holds)
    if relation in ("truthy", "falsy"):
        return from_condition(call, operands[0], holds == (relation == "truthy"))
    if relation == "raises" and holds:
        return _from_raises(call, operands)
    inclusive = re.search(r"(?i)equal|least|most", call.last_name) is not None
    return related(call, relation, (last_act(operands[0]),) if relation == "succeeds" else operands, holds, inclusive)


def _from_raises(call: Term, operands: tuple[Term, ...]) -> list[Assertion]:
    """Nothing, for one that only opens a `with` block: its language adds the code, and asks again."""
    if call.last_name in ("throws", "rejects", "Panics", "assertThatThrownBy"):  # these take the code first
        return raising(call, operands[0], *(given for given in operands[1:2] if given.kind != "string"))
    worded = call.last_name.endswith(("Regex", "Message"))
    rest = operands[1 + worded :]
    if not rest:
        return []
    code = rest[0] if rest[0].kind == "function" else Term("call", "", (*rest, *call.parts[1 + len(operands) :]))
    return raising(call, code, operands[0], operands[1] if worded else call.option("match"))


def _is_text(term: Term) -> bool:
    return term.kind == "string" or (term.kind == "op" and term.text == "+" and _is_text(term.parts[0]))
