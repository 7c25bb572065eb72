"""The patterns of `rules/answers.toml`, compiled on first use."""

import re
from functools import cache

from reviewgate.model.resources import rule_data


@cache
def phrase(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{_expanded('|'.join(rule_data('answers.toml')['phrases'][name]))})(?!(?<=\w)\w)")


@cache
def label(name: str) -> re.Pattern[str]:
    return re.compile("|".join(rule_data("answers.toml")["labels"][name]))


def _expanded(pattern: str) -> str:
    words = rule_data("answers.toml")["words"]
    return re.sub(r"\{([a-z]+)\}", lambda name: f"(?:{_expanded(words[name[1]])})", pattern)
