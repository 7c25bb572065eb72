"""Runs the rules of a review as a few jobs, which the machine's cores share."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from mmap import mmap
from operator import call
from typing import NamedTuple

from reviewgate.checks.rule import Rule, family_rules, find_rule
from reviewgate.gates.judge import Judge, RuleHit
from reviewgate.model.change import Change
from reviewgate.model.filetypes import is_prose, is_source, is_test
from reviewgate.model.parallel import has_spare_core, shared_out
from reviewgate.model.tree import Unchecked

_MANY_FILES = 200
_MARKUP = (".vue", ".svelte", ".html", ".tsx", ".jsx")
_APART = {f"reviewgate.checks.impact.{name}": name for name in ("stale", "links")}
# On a large change the rules are drawn through this, so that a caller can show how far they have come.
PROGRESS: ContextVar[Callable[[list[Rule]], Iterable[Rule]]] = ContextVar("progress", default=iter)


class _Job(NamedTuple):
    """Rules that need the same modules and facts, so that two processes seldom import or work out the same."""

    families: tuple[str, ...]
    module: str = ""  # the one of `_APART` whose rules it has; it has all the others without one

    def rules(self) -> list[Rule]:
        found = (rule for family in self.families for rule in family_rules(family))
        return [rule for rule in found if _APART.get(rule.run.__module__, "") == self.module]


class _Done(NamedTuple):
    hits: list[RuleHit]
    skipped: set[Unchecked]
    waiting: list[tuple[str, str]]  # the rules that run last: their ids and modules


def hits_of(judge: Judge, families: Sequence[str], *, spread: bool) -> list[RuleHit]:
    change, here = judge.review.change, os.getpid()
    is_large = len(change.files) >= _MANY_FILES
    has_hits = mmap(-1, 1)  # one byte that the copies share

    def run(job: _Job) -> _Done:
        rules = job.rules()
        shown = PROGRESS.get() if is_large and os.getpid() == here else iter
        hits = judge.hits(shown([rule for rule in rules if not rule.last]), judge.review)
        if hits:
            has_hits[0] = True
        return _Done(hits, judge.review.skipped, [(rule.id, rule.run.__module__) for rule in rules if rule.last])

    jobs: list[Callable[[], _Done]] = [partial(run, job) for job in _jobs(change, families)]
    if spread and change.files and has_spare_core():
        if is_large and "impact" in families:
            jobs.insert(3, partial(_read_ahead, change))  # after the long ones, and before those that fill the gaps
        meanwhile = () if is_large else judge.redactor_ahead(lambda: bool(has_hits[0]))
        done = list(shared_out(call, jobs, meanwhile).values())
    else:
        done = list(map(call, jobs))
    judge.review.skipped.update(*(part.skipped for part in done))
    last = [_rule_in(module, id) for part in done for id, module in part.waiting]
    return [hit for part in done for hit in part.hits] + judge.hits(last, judge.review)


def _rule_in(module: str, id: str) -> Rule:
    """Its family may have run in another process, and to load all of that here would hold up the verdict."""
    found = vars(import_module(module)).values() if module.startswith("reviewgate.") else ()
    return next((rule for rule in found if isinstance(rule, Rule) and rule.id == id), None) or find_rule(id)


def _jobs(change: Change, families: Sequence[str]) -> list[_Job]:
    """The likely longest come early. This process does the first, mostly the scanner's, which it needs anyway."""
    own = _Job(tuple(family for family in families if family in ("scope", "secret")))
    stale, links, rest = (_Job(("impact",), module) for module in ("stale", "links", ""))
    integrity, claim = _Job(("integrity",)), _Job(("claim",))
    has_code, has_tests, has_prose = (
        any(test(file.path) for file in change) for test in (is_source, is_test, is_prose)
    )
    if has_prose:
        jobs = [own, claim, integrity, links, stale, rest]
    elif not has_code or (has_tests and len(change.files) >= _MANY_FILES):
        jobs = [own, integrity, stale, claim, links, rest]
    elif any(file.path.endswith(_MARKUP) for file in change):
        jobs = [own, links, stale, integrity, claim, rest]
    elif has_tests:
        jobs = [stale, integrity, own, links, claim, rest]
    else:
        jobs = [own, stale, integrity, links, claim, rest]
    return [job for job in jobs if job.families and job.families[0] in families]


def _read_ahead(change: Change) -> _Done:
    """Put the base side's facts in the cache, starting from the end that the rules reach last."""
    from reviewgate.languages.index import index_of

    for old in filter(None, (file.old for file in reversed(change.files))):
        index_of(old.at(old.path, old.kind))  # a copy, so that nothing is kept
    return _Done([], set(), [])
