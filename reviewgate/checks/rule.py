"""Declares rules and finds them.

Every public module directly inside a family's package is imported on each run of that family, and searched for
rules. Code that only some changes need goes in a subpackage or a `_private` module, imported on use.
"""

import os
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from inspect import cleandoc
from typing import Any, NamedTuple

from reviewgate.checks.plugins import plugin_objects
from reviewgate.checks.review import Review
from reviewgate.model.errors import GateError, nearest
from reviewgate.model.findings import FAMILIES, Hit, Severity


class Rule(NamedTuple):
    id: str
    default: Severity
    run: Callable[[Any], Iterable[Hit]]
    strict: Severity | None = None
    publish: Severity | None = None
    fragments: bool = False
    last: bool = False

    @property
    def family(self) -> str:
        return self.id.partition("/")[0]

    @property
    def text(self) -> str:
        """The reference text: a sentence that says what was found, then why it matters and what to do."""
        return cleandoc(self.run.__doc__ or "")

    @property
    def summary(self) -> str:
        return " ".join(self.text.partition("\n\n")[0].split())

    def severity(self, review: Review) -> Severity | None:
        """The severity in this review; None when the contract turns the rule off."""
        settings = review.contract.rules
        if chosen := settings.get(self.id) or settings.get(self.family):
            return None if chosen == "off" else Severity(chosen)
        raised = (self.publish if review.contract.publish else None) or (self.strict if review.strict else None)
        return raised or self.default


def rule(
    id: str,
    default: Severity,
    *,
    strict: Severity | None = None,
    publish: Severity | None = None,
    fragments: bool = False,
    last: bool = False,
) -> Callable[[Callable[[Any], Iterable[Hit]]], Rule]:
    """Make a rule of a function that reads a review and yields hits. Its docstring is its reference text.

    `strict` and `publish` replace the default severity in those settings. A rule with `fragments` is sound on
    a bare patch, where only the hunks are known. One with `last` runs after all the others.
    """
    family, _, name = id.partition("/")
    if family not in FAMILIES or not name:
        raise ValueError(f"the rule id '{id}' must be FAMILY/NAME, with a family among {', '.join(FAMILIES)}")
    return lambda run: Rule(id, default, run, strict, publish, fragments, last)


@cache
def family_rules(family: str) -> tuple[Rule, ...]:
    package = import_module(f"reviewgate.checks.{family}")
    names = [name[:-3] for name in os.listdir(package.__path__[0]) if name.endswith(".py") and name[0] != "_"]
    modules = [import_module(f"{package.__name__}.{name}") for name in sorted(names)]
    found = {value.id: value for module in modules for value in vars(module).values() if isinstance(value, Rule)}
    for added in plugin_objects():
        if isinstance(added, Rule) and added.family == family and found.setdefault(added.id, added) is not added:
            raise GateError(f"a rule plugin defines {added.id}, which already exists")
    return tuple(found[id] for id in sorted(found))


def find_rule(id: str) -> Rule:
    family = id.partition("/")[0]
    for found in family_rules(family) if family in FAMILIES else ():
        if found.id == id:
            return found
    raise GateError(f"unknown rule '{id}'{nearest(id, (known.id for known in all_rules()))}")


def all_rules() -> list[Rule]:
    return [found for family in FAMILIES for found in family_rules(family)]
