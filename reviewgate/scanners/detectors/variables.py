"""Random text in a variable with a neutral name, which a later line hands to a credential's name."""

import re
from collections.abc import Iterator
from itertools import islice

from reviewgate.model.findings import Severity
from reviewgate.scanners.catalog import Rule
from reviewgate.scanners.names import Holds, describes, meaning_of
from reviewgate.scanners.secret import Kind, Secret, Text, decoded
from reviewgate.scanners.values import Look, look

_REACH = 3000
_MOST_USES = 8
_DEFINITION = re.compile(rb"""(?<![\w.-])(\w{1,40}+)(?:: ?&?\w{1,12})? ?:?= ?b?["']([\w+/=-]{10,300})["']""")
# A name, and then only what joins the variable to other text: `X = A + `, `"X": f"Bearer {`, `X="$A$`.
_HANDED_TO = (
    rb"(?<![\w-])([\w-]{3,}+)\W{0,2}(?:: ?\w{1,12})? ?(?::?=|:)"
    rb"""(?:[\w"'`${} +]++|\. |\.join\([(\[]|, \Z)*+\Z"""
)


def find(text: Text, rule: Rule, ends: list[int]) -> Iterator[Secret]:
    done = 0
    for end in ends:
        if end <= done:
            continue
        for definition in _DEFINITION.finditer(text.data, max(done, end - 100), end + 310):
            done = definition.end()
            variable, value = decoded(definition[1]), decoded(definition[2])
            if look(value) not in (Look.RANDOM, Look.LIKELY) or describes(variable):
                continue
            if name := _credential_made_of(text, definition):
                what = f"credential that reaches '{name}' through '{variable}'"
                yield Secret(*definition.span(2), Kind.HARDCODED, what, value, Severity.WARNING)


def _credential_made_of(text: Text, definition: re.Match[bytes]) -> str | None:
    for word in islice(_uses(text.data, definition[1], definition.end()), _MOST_USES):
        if handed := re.search(_HANDED_TO, text.before(word, 120)):
            name = decoded(handed[1])
            if (meaning := meaning_of(name)) and meaning.plain and meaning.holds is not Holds.KEY:
                return name
    return None


def _uses(data: bytes, variable: bytes, start: int) -> Iterator[int]:
    stop = start + _REACH
    while (at := data.find(variable, start, stop)) >= 0:
        start = at + len(variable)
        if not re.match(rb"\w", data[at - 1 : at]) and not re.match(rb"[\w(\[]", data[start : start + 1]):
            yield at
