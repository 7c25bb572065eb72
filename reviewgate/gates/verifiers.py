"""Runs a review's verifiers on the tree that is being judged."""

import tempfile
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from reviewgate.checks.review import Mode, Review
from reviewgate.evidence.harness import base_with_new_tests, verifiers_of, with_original_harness, without_links_out
from reviewgate.evidence.scratch import scratch_copy
from reviewgate.evidence.verifier import run_verifier
from reviewgate.evidence.written import remember_written
from reviewgate.gates.brief import brief_of
from reviewgate.gates.redact import Redactor
from reviewgate.model.change import Change
from reviewgate.model.contract.completion import Verify
from reviewgate.model.final import CheckRun, Result
from reviewgate.model.paths import join
from reviewgate.model.tree import Tree
from reviewgate.sources import Source, load_change

_OUTPUT_LINES = 40
_LINE_WIDTH = 300


def run_checks(review: Review, prefix: Sequence[str], authored: set[str]) -> tuple[CheckRun, ...]:
    """`authored` are the paths that stood changed beforehand, and that no verifier can have written."""
    change = review.change
    verifiers = verifiers_of(review.contract, change.trusted)
    if not verifiers:
        reason = "the contract has no [[verify]], and the base side has no verify.sh"
        return () if review.contract.tier == "low" else (CheckRun("verify", Result.MISSING, reason=reason),)
    if change.fragments:
        reason = "a patch without its repository cannot be run"
        return tuple(CheckRun(verify.title, Result.MISSING, verify.run, reason=reason) for verify in verifiers)
    runner = _Runner(review, prefix or review.contract.runner.prefix, any(verify.brief for verify in verifiers))
    on_base = [runner.on_base(verify) if verify.reproduction else None for verify in verifiers]
    if change.checkout and review.mode is not Mode.AUDIT:
        _read_ahead(change)
        runs = [runner.run(verify, change.checkout) for verify in verifiers]
        if change.repository:
            remember_written(load_change(Source(root=change.checkout)), authored)
    else:
        audited = without_links_out(change, with_original_harness(change, verifiers))
        with runner.scratch(audited if review.mode is Mode.AUDIT else change.after) as root:
            runs = [runner.run(verify, root) for verify in verifiers]
    return tuple(_reproduced(run, base) if base else run for run, base in zip(runs, on_base, strict=True))


class _Runner:
    def __init__(self, review: Review, prefix: Sequence[str], briefed: bool) -> None:
        self.review = review
        self.prefix = prefix
        self.brief = brief_of(review).encode("utf-8", "backslashreplace") if briefed else b""

    def scratch(self, tree: Tree) -> AbstractContextManager[Path]:
        root = self.review.change.repository
        borrowed = (join("", path) for path in self.review.contract.runner.borrow)
        return scratch_copy(tree, {path: root / path for path in borrowed if path and root})

    def run(self, verify: Verify, root: Path) -> CheckRun:
        if not verify.brief:
            return run_verifier(verify, root, prefix=self.prefix)
        with tempfile.TemporaryFile() as stdin:
            stdin.write(self.brief)
            stdin.seek(0)
            return run_verifier(verify, root, prefix=self.prefix, stdin=stdin)

    def on_base(self, verify: Verify) -> CheckRun:
        with self.scratch(base_with_new_tests(self.review.change, verify)) as root:
            return self.run(verify, root)


def _read_ahead(change: Change) -> None:
    """Files are read on first use, and a verifier may overwrite them."""
    for file in change:
        if file.new and not file.new.problem:
            _ = file.new.utf8


def _reproduced(run: CheckRun, base: CheckRun) -> CheckRun:
    if run.result is not Result.PASS or base.result is Result.BROKEN:
        return run
    there = (
        "passes on the base side too" if base.result is Result.PASS else f"did not run on the base side ({base.reason})"
    )
    return replace(
        run, result=Result.MISSING, reason=f"this reproduction proves nothing: it {there}", output=base.output
    )


def shown(check: CheckRun, redactor: Redactor) -> CheckRun:
    """Redacted first and cut afterwards, so that no secret is cut out of recognition."""
    clean = redactor.text
    lines = clean(check.output).split("\n")[-_OUTPUT_LINES:] if check.result is not Result.PASS else []
    output = "\n".join(line if len(line) <= _LINE_WIDTH else line[:_LINE_WIDTH] + "…" for line in lines)
    return replace(
        check, name=clean(check.name), command=clean(check.command), reason=clean(check.reason), output=output
    )
