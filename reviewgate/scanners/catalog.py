"""The rules in `rules/secrets/`."""

import hashlib
import json
import re
from functools import cache
from typing import Any, NamedTuple

from reviewgate.model import cache as disk_cache
from reviewgate.model.resources import resource, rule_data
from reviewgate.scanners.shapes import MIXED, expand
from reviewgate.scanners.triggers import Triggers

Rule = dict[str, Any]

_FORMAT = 3  # of the cache entry; raise it with any change to what `_tables` makes
_FILES = ("providers", "contexts", "detectors", "words")
_AFTER_PREFIX = "[A-Za-z0-9_+/=.~:$%-]{8}"


class Catalog(NamedTuple):
    rules: list[Rule]
    words: dict[str, dict[str, Any]]
    triggers: Triggers


@cache
def catalog() -> Catalog:
    sources = [resource(f"rules/secrets/{name}.toml").read_bytes() for name in _FILES]
    entry = f"secrets-{_FORMAT}-{hashlib.sha256(b''.join(sources)).hexdigest()[:24]}"
    if not (tables := disk_cache.load(entry)):
        disk_cache.store(entry, tables := json.dumps(_tables()).encode())
    rules, vocabulary, shapes = json.loads(tables)
    local = {index for index, rule in enumerate(rules) if "reach" in rule}
    return Catalog(rules, vocabulary, Triggers(shapes, entry, local))


@cache
def words(table: str, name: str) -> frozenset[str]:
    return frozenset(catalog().words[table][name].split())


def loose_length(provider: Rule) -> int:
    """How long a body must be to count although it has not the known shape; 0 when the prefix says too little."""
    telling = provider.get("prefix", "").rstrip(")?").endswith(("_", "-")) and "level" not in provider
    return int(provider.get("loose", 20 if telling else 0))


def _tables() -> tuple[list[Rule], dict[str, Any], list[tuple[int, str]]]:
    providers, contexts, detectors, vocabulary = (rule_data(f"secrets/{name}.toml") for name in _FILES)
    rules = [
        *({"id": id, "detector": "providers", **rule} for id, rule in providers.items()),
        *({"id": id, "detector": "contexts", **rule} for id, rule in contexts.items()),
        *({"id": id, "detector": id, **rule} for id, rule in detectors.items()),
    ]
    lists = {
        "mixed": [MIXED],
        "prefixes": [rule["prefix"] for rule in providers.values() if loose_length(rule)],
        "programs": [program.replace("+", " ") for program in vocabulary["operands"]["programs"].split()],
        "endings": [name.replace("_", "[_.-]?") for name in vocabulary["names"]["endings"].split()],
    }
    shapes = [
        (index, expand(re.sub(r"<(\w+)>", lambda slot: _choice(lists, slot), shape)))
        for index, rule in enumerate(rules)
        for shape in _triggers(rule)
    ]
    return rules, vocabulary, shapes


def _triggers(rule: Rule) -> list[str]:
    """Hyperscan is much faster with unlike choices as expressions of their own."""
    trigger = rule.get("trigger") or rule["prefix"] + _AFTER_PREFIX
    return trigger if isinstance(trigger, list) else [trigger]


def _choice(lists: dict[str, list[str]], slot: re.Match[str]) -> str:
    return f"(?:{'|'.join(lists[slot[1]])})" if slot[1] in lists else slot[0]
