"""Finds an answer's structured status, which wins over its prose."""

import re

from reviewgate.evidence.answer.sentences import own_lines, plain_form
from reviewgate.evidence.jsonstream import parse_line
from reviewgate.model.final import Claim, Stance
from reviewgate.model.resources import rule_data


def stated_status(answer: str) -> Claim | None:
    """The last line such as `Status: blocked`, or the `status` of an answer that is one JSON object."""
    words = rule_data("answers.toml")["status"]
    value = rf"(?:tick |cross )?(?:(?P<complete>{words['complete']})|{words['blocked']})(?: tick| cross)?"
    pattern = rf"(?:{words['key']}) ?[:=] ?{value}(?:$|[.!;]| [-(]|,(?! (?:but|except|apart)))"
    claim = None
    for number, line in _candidates(answer):
        if found := re.match(pattern, plain_form(re.sub(r"""[`"#]|^[-*] """, "", line[:300])).lower()):
            claim = Claim(Stance.COMPLETE if found["complete"] else Stance.BLOCKED, line, number)
    return claim


def _candidates(answer: str) -> list[tuple[int, str]]:
    whole = parse_line(answer.strip().removeprefix("```json").strip("`"))
    if isinstance(whole, dict):
        return [(1, f"{key}: {value}") for key, value in whole.items() if isinstance(value, str)]
    found = []
    under_heading = False
    for number, line in own_lines(answer):
        if under_heading and line:
            found.append((number, f"Status: {line}"))
        elif re.search(r"(?i)status|outcome|gate", line[:40]):
            found.append((number, line))
        under_heading = line.strip("#*: ").lower() == "status" if line else under_heading
    return found
