"""The patterns of `rules/answers.toml`, compiled on first use."""

import re
from functools import cache

from reviewgate.model.resources import rule_data


@cache
def phrase(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{_expanded('|'.join(rule_data('answers.toml')['phrases'][name]))})(?!(?<=\w)\w)")


def says(name: str, text: str) -> bool:
    return phrase(name).search(text) is not None


def affirms(name: str, text: str) -> bool:
    """Whether `text` holds such a phrase that is not denied."""
    return any(not says("denial", text[: found.start()]) for found in phrase(name).finditer(text))


@cache
def grammar(name: str) -> re.Pattern[str]:
    return re.compile(_expanded(rule_data("answers.toml")["grammar"][name]))


@cache
def label(name: str) -> re.Pattern[str]:
    return re.compile("|".join(rule_data("answers.toml")["labels"][name]))


def _expanded(pattern: str) -> str:
    words = rule_data("answers.toml")["words"]
    return re.sub(r"\{([a-z]+)\}", lambda name: f"(?:{_expanded(words[name[1]])})", pattern)
