"""One vectorised pass over the bytes. Python looks only where a trigger fired, and never far from there."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module

from reviewgate.model.contract.secrets import Pattern
from reviewgate.model.findings import Severity
from reviewgate.scanners.catalog import Rule, catalog
from reviewgate.scanners.secret import UNUSUAL, Secret, SecretKind, Text, is_strong
from reviewgate.scanners.triggers import Spans

Detector = Callable[[Text, Rule, list[int]], Iterable[Secret]]

_CHUNK = 1 << 20  # bounds the list of triggers
_OVERLAP = 512  # longer than any trigger
_VALUE_REACH = 600
_EXAMPLE, _EXAMPLE_REACH = rb"(?i)(?<![\w.@])examples?[ :]", 5000
_COMMENT = rb"(?:^|\s)(?:#|//|/\*)"
_MANUALS = ("example", "documentation", "return")
_LEFT_BLANK = rb"""\b(username|hostname): ["']?\1\b(?!\S\S)"""  # settings that were never filled in
_SHAPELESS = (SecretKind.CONNECTION, SecretKind.AUTH_HEADER, SecretKind.HARDCODED, SecretKind.CREDENTIAL_FILE)
_PRECEDENCE = {kind: rank for rank, kind in enumerate(SecretKind)}


def scan(text: Text, patterns: tuple[Pattern, ...] = ()) -> list[Secret]:
    """Everything found in `text`, in order. Several rules may find the same bytes; see `distinct`."""
    found: set[Secret] = set()
    for rule, ends in _triggered(text):
        found.update(_detector(rule["detector"])(text, rule, ends))
    for pattern in patterns:
        from reviewgate.scanners.linear import custom_secrets

        found.update(custom_secrets(text.data, pattern))
    return sorted(_in_context(text, secret) for secret in found)


def tokens_in(data: bytes) -> list[Secret]:
    """Only what has a provider's shape as it is written. That is all that a file's name or a report can be asked."""
    shapes = ((rule, ends) for rule, ends in _triggered(Text(data)) if rule["detector"] == "providers")
    found = (secret for rule, ends in shapes for secret in _detector("providers")(Text(data), rule, ends))
    return [secret for secret in found if secret.kind is SecretKind.PROVIDER]


def finds_near(text: Text, spans: list[tuple[int, int]]) -> bool:
    """Whether an edit of these rising spans could have made a finding. Far cheaper than `scan` for a small edit.

    The commonest triggers have a `reach`, beyond which an edit does not concern them.
    """
    stops = [stop for _, stop in spans]
    for rule, ends in _triggered(text, _surroundings(text.data, spans)):
        if reach := rule.get("reach"):
            nearest = ((end, bisect_left(stops, end - reach)) for end in ends)
            ends = [end for end, at in nearest if at < len(spans) and end >= spans[at][0] - reach]
        if ends and any(_detector(rule["detector"])(text, rule, ends)):
            return True
    return False


def _surroundings(data: bytes, spans: list[tuple[int, int]]) -> Spans | None:
    """What holds every trigger within reach of a span. None where it saves little to leave the rest."""
    margin = max(rule.get("reach", 0) for rule in catalog().rules) + _OVERLAP
    if not len(spans) * margin * 4 < len(data) <= _CHUNK:
        return None
    found: list[tuple[int, int]] = []
    for start, stop in spans:
        start = data.rfind(b"\n", 0, max(start - margin, 0)) + 1
        if found and start <= found[-1][1]:
            start = found.pop()[0]
        found.append((start, stop + margin))
    return tuple(found)


def _in_context(text: Text, secret: Secret) -> Secret:
    """Manuals show random passwords, paths and whole keys too. In a comment or an example, those are no proof."""
    if secret.kind in _SHAPELESS and secret.level is not Severity.NOTE:
        return secret._replace(level=secret.level.at_most(_most_for_shapeless(text, secret)))
    if secret.kind is SecretKind.PRIVATE_KEY and secret.level is Severity.ERROR:
        announced = re.search(_EXAMPLE, text.data[max(0, secret.start - _EXAMPLE_REACH) : secret.start])
        if announced and text.is_prose_at(secret.start):
            level = Severity.NOTE if _is_in_manual(text, secret.start) else Severity.WARNING
            return secret._replace(level=level, remark="given as an example")
    is_unusual = secret.kind is SecretKind.PROVIDER and secret.remark == UNUSUAL
    is_shown = is_unusual and _is_in_passage(text, secret.start)
    if is_shown or (secret.kind is SecretKind.PRIVATE_PATH and _is_in_manual(text, secret.start)):
        return secret._replace(level=Severity.NOTE)
    return secret


def _most_for_shapeless(text: Text, secret: Secret) -> Severity:
    is_prose = text.is_prose_at(secret.start) and secret.value.count(" ") < 8  # its own words make no prose
    if announced := re.search(_EXAMPLE, text.before(secret.start, 60)):
        is_shown = is_prose or (text.literal_at and b"," not in announced.string[announced.end() :])
        return Severity.NOTE if is_shown or secret.chosen else Severity.WARNING
    if not is_prose:
        return Severity.WARNING if re.search(_LEFT_BLANK, text.around(secret.start, _VALUE_REACH)) else Severity.ERROR
    if _is_in_passage(text, secret.start):
        is_shown = secret.chosen or secret.guessed or _is_in_manual(text, secret.start)
        return Severity.NOTE if is_shown else Severity.WARNING
    is_weak = secret.chosen and not is_strong(secret.value)
    return Severity.NOTE if is_weak or _is_in_manual(text, secret.start) else Severity.WARNING


def _is_in_passage(text: Text, offset: int) -> bool:
    """A docstring or a help text explains. A comment is also where people jot a login down."""
    return text.is_prose_at(offset) and not re.search(_COMMENT, text.before(offset, 200))


def _is_in_manual(text: Text, offset: int) -> bool:
    """Whether the passage is one that the code itself calls documentation, as Ansible's modules do."""
    literal = text.literal_at(offset) if text.literal_at else None
    return (
        literal is not None
        and literal.is_prose
        and any(holder.name.lower().rstrip("s").endswith(_MANUALS) for holder in literal.holders[:2])
    )


def _triggered(text: Text, within: Spans | None = None) -> Iterator[tuple[Rule, list[int]]]:
    rules, _, triggers = catalog()
    for start in range(0, len(text.data), _CHUNK):
        offset = max(0, start - _OVERLAP)
        for index, ends in triggers.ends(text.data[offset : start + _CHUNK], within).items():
            if "files" not in rules[index] or re.search(rules[index]["files"], text.path.lower()):
                yield rules[index], [end + offset for end in ends if end + offset > start] if start else ends


@cache
def _detector(name: str) -> Detector:
    module, _, function = name.partition(".")
    detector: Detector = getattr(import_module(f"reviewgate.scanners.detectors.{module}"), function or "find")
    return detector


def distinct(secrets: Iterable[Secret]) -> list[Secret]:
    """Of findings that overlap, the one that says the most."""
    kept: list[Secret] = []
    for secret in sorted(secrets):
        if not kept or secret.start >= kept[-1].end:
            kept.append(secret)
        elif _rank(secret) < _rank(kept[-1]):
            kept[-1] = secret
    return kept


def _rank(secret: Secret) -> tuple[int, int, int]:
    return _PRECEDENCE[secret.kind], -secret.level.rank, -len(secret.value)
