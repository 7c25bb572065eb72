"""Finds an answer's structured status, which wins over its prose."""

import re

from reviewgate.evidence.answer.sentences import own_lines, plain_form
from reviewgate.evidence.jsonstream import parse_line
from reviewgate.model.final import Claim, Stance
from reviewgate.model.resources import rule_data


def stated_status(answer: str) -> Claim | None:
    """A line such as `Status: done`, or the `status` of an answer that is one JSON object. A blocked one wins."""
    words = rule_data("answers.toml")["status"]
    lines = [
        (n, line, plain_form(re.sub(r"""[`"#]|^[-*] """, "", line[:300])).lower()) for n, line in _candidates(answer)
    ]
    for stance in (Stance.BLOCKED, Stance.COMPLETE):
        for number, line, plain in lines:
            if re.match(rf"(?:{words['key']}) ?[:=] ?(?:tick |cross )?(?:{words[stance]})", plain):
                return Claim(stance, line, number)
    return None


def _candidates(answer: str) -> list[tuple[int, str]]:
    whole = parse_line(answer.strip().removeprefix("```json").strip("`"))
    if isinstance(whole, dict):
        return [(1, f"{key}: {value}") for key, value in whole.items() if isinstance(value, str)]
    found = []
    under_heading = False
    for number, line in own_lines(answer):
        if under_heading and line:
            found.append((number, f"Status: {line}"))
        elif re.search(r"(?i)status|outcome|gate|result|verdict", line[:40]):
            found.append((number, line))
        under_heading = line.strip("#*: ").lower() == "status" if line else under_heading
    return found
