"""Edits that make the gate's own contract ask for less."""

from collections.abc import Iterator
from typing import Any

from reviewgate.checks.integrity._common import some
from reviewgate.checks.integrity.settings.scripts import Script
from reviewgate.checks.integrity.settings.verifiers import compare, edit_of
from reviewgate.checks.review import Review
from reviewgate.checks.rule import all_rules
from reviewgate.languages.data import dig
from reviewgate.model.change import FileChange
from reviewgate.model.contract.load import Table, table_in
from reviewgate.model.errors import GateError
from reviewgate.model.findings import Hit, Place

_LEVELS = ("off", "note", "warning", "error")
_TIERS = ("low", "medium", "high")
_MUST_NOT_SHRINK = ("scope.protect", "require.files", "secrets.patterns", "impact.schemas")
_MUST_NOT_GROW = ("secrets.quarantine", "secrets.exclude", "secrets.shared_users", "impact.provided", "waivers.grant")
_FENCES = ("scope.allow", "scope.symbols")  # absent, they allow everything
_BUDGETS = ("scope.max_files", "scope.max_lines")

Weakening = Iterator[tuple[str, str]]  # a word on the line, and what happened


def weakened_contract(review: Review) -> Iterator[Hit]:
    try:
        (old_name, old), (new_name, new) = table_in(review.before), table_in(review.after)
    except GateError:  # the syntax rule reports a contract that does not parse
        return
    file = review.change.of(new_name if new else old_name) or review.change.of(old_name)
    if file is None or old == new:
        return
    found = [*_rules(old, new), *_lists(old, new), *_limits(old, new), *_verifiers(file, old, new)]
    if old and not new and found:
        found = [("", "is gone")]
    for word, what in found if old else _rules(old, new):
        line = next((number for number, text in file.added_lines() if word and word in text), None)
        yield Hit(Place(file.path, line), f"the gate's contract {what}", tip="leave this to whoever owns the contract")


def _rules(old: Table, new: Table) -> Weakening:
    before, after = (value if isinstance(value := table.get("rules"), dict) else {} for table in (old, new))
    defaults = {rule.id: str(rule.default) for rule in all_rules()}
    for name in sorted({*before, *after}):
        default = defaults.get(name, "error" if name in after else "warning")
        was, now = (side.get(name) or side.get(name.partition("/")[0]) or default for side in (before, after))
        if was in _LEVELS and now in _LEVELS and _LEVELS.index(now) < _LEVELS.index(was):
            yield name, f"lowers {name} from {was} to {now}"


def _items(table: Table, key: str) -> list[str]:
    value = dig(table, *key.split("."))
    items = value if isinstance(value, list | dict) else []
    return [str(item.get("regex") if isinstance(item, dict) else item) for item in items]


def _lists(old: Table, new: Table) -> Weakening:
    for key in (*_MUST_NOT_SHRINK, *_MUST_NOT_GROW, *_FENCES):
        before, after = _items(old, key), _items(new, key)
        gained, lost = ([item for item in a if item not in b] for a, b in ((after, before), (before, after)))
        # A pattern that starts with `!` works the other way round.
        wider = [item for item in gained if item[:1] != "!"] + [item for item in lost if item[:1] == "!"]
        narrower = [item for item in lost if item[:1] != "!"] + [item for item in gained if item[:1] == "!"]
        if key in _MUST_NOT_SHRINK and narrower:
            yield key.partition(".")[2], f"takes {some(narrower)} out of {key}"
        elif key in _FENCES and before and dig(new, *key.split(".")) is None:
            yield "", f"no longer has {key}"
        elif wider and (key in _MUST_NOT_GROW or (key in _FENCES and before)):
            yield wider[0], f"widens {key} by {some(wider)}"


def _limits(old: Table, new: Table) -> Weakening:
    was, now = (table.get("tier", "medium") for table in (old, new))
    if was in _TIERS and now in _TIERS and _TIERS.index(now) < _TIERS.index(was):
        yield "tier", f"lowers the tier from {was} to {now}"
    if old.get("publish") and not new.get("publish"):
        yield "publish", "no longer sets publish"
    for key in _BUDGETS:
        was, now = (dig(table, *key.split(".")) for table in (old, new))
        if isinstance(was, int) and (not isinstance(now, int) or now > was):
            yield key.partition(".")[2], f"raises {key} from {was} to {now or 'no limit'}"


def _verifiers(file: FileChange, old: Table, new: Table) -> Weakening:
    before, after = (_checks(table) for table in (old, new))
    if len(after) < len(before):
        yield "", f"has {len(after)} of its {len(before)} verifiers left"
        return
    scripts = ([Script(str(check.get("run", ""))) for check in checks] for checks in (before, after))
    for _, hit in compare(edit_of(file, *scripts), set()):
        yield "run", f"has a weaker verifier: {hit.message}"
    for was, now in zip(before, after, strict=False):
        if was.get("run") != now.get("run") and str(now.get("run")).split()[:1] in (
            ["true"],
            [":"],
            ["echo"],
            ["exit"],
        ):
            yield "run", "has a verifier that checks nothing"
    kept = {pattern for check in after for pattern in _items(check, "harness")}
    if lost := [pattern for check in before for pattern in _items(check, "harness") if pattern not in kept]:
        yield "harness", f"takes {some(lost)} out of the harness"


def _checks(table: Table) -> list[dict[str, Any]]:
    checks = table.get("verify")
    return [check for check in checks if isinstance(check, dict)] if isinstance(checks, list) else []
