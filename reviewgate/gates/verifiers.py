"""Runs a review's verifiers on the tree that is being judged."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from reviewgate.checks.review import Review
from reviewgate.evidence.harness import base_with_new_tests, verifiers_of
from reviewgate.evidence.process import why_nothing_runs
from reviewgate.evidence.runs.outcomes import Comparison
from reviewgate.evidence.runs.steering import is_test_side
from reviewgate.evidence.verifier import Observed
from reviewgate.evidence.written import left_by_a_failure, remember_written
from reviewgate.gates.redact import Redactor
from reviewgate.gates.runs.runner import Runner
from reviewgate.gates.runs.sides import Sides
from reviewgate.model.contract import Contract
from reviewgate.model.contract.completion import Verify
from reviewgate.model.final import CheckRun, Result
from reviewgate.model.tree import File, Overlay, Tree
from reviewgate.sources import Source, load_change

_OUTPUT_LINES = 40
_LINE_WIDTH = 300
_MOST_RUNS = 6  # the check, a reproduction's base, and two each to clear the probes and what an earlier run left
_MOST_COMPARING_RUNS = 14  # five to fill and confirm the table, one to try a copy, and eight to repeat it
_RUNS_A_MUTANT = 4


def longest_run(contract: Contract, trusted: Tree) -> float:
    """The seconds that the verifiers can take in all, if each run that may be made lasts until its timeout."""
    runs = _MOST_RUNS + (
        _MOST_COMPARING_RUNS + _RUNS_A_MUTANT * contract.runner.mutants if contract.runner.compare else 0
    )
    return runs * sum(verify.timeout for verify in verifiers_of(contract, trusted))


def run_checks(
    review: Review, authored: set[str], left: Mapping[str, File | None]
) -> tuple[tuple[CheckRun, ...], tuple[Comparison, ...]]:
    """`authored` are the paths that stood changed beforehand, and `left` the files that earlier verifiers wrote."""
    change = review.change
    verifiers = verifiers_of(review.contract, change.trusted)
    if not verifiers:
        reason = "the contract has no [[verify]], and the base side has no verify.sh"
        return () if review.contract.tier == "low" else (CheckRun("verify", Result.MISSING, reason=reason),), ()
    if reason := "a patch without its repository cannot be run" if change.fragments else why_nothing_runs():
        return tuple(CheckRun(verify.title, Result.MISSING, verify.run, reason=reason) for verify in verifiers), ()
    runner = Runner(review, verifiers)
    sides = Sides(change, runner.judged, verifiers)
    steered = review.contract.runner.compare and sides.steer_the_runner()
    compared = [verify for verify in verifiers if steered and not (verify.brief or verify.reproduction)]
    on_base = {v: runner.in_copy(v, base_with_new_tests(change, v)).check for v in verifiers if v.reproduction}
    with runner.root() as root:
        observed = [(verify, *_observe(runner, verify, root, verify in compared)) for verify in verifiers]
    checks = [_reproduced(seen.check, on_base[v]) if v in on_base else seen.check for v, seen, _ in observed]
    if runner.checkout and change.repository:
        if left and (left_by_a_failure(runner.checkout) or any(map(is_test_side, left))):
            checks = [_without_leftovers(runner, v, check, left) for v, check in zip(verifiers, checks, strict=True)]
        failed = any(check.result is not Result.PASS for check in checks)
        remember_written(load_change(Source(root=runner.checkout)), authored, failed=failed)
    if not compared:
        return tuple(checks), ()
    from reviewgate.gates.runs.compare import compare

    comparisons = [
        compare(runner, sides, verify, seen, listed)
        for (verify, seen, listed), check in zip(observed, checks, strict=True)
        if verify in compared and check.result is Result.PASS
    ]
    return tuple(checks), tuple(filter(None, comparisons))


def _observe(runner: Runner, verify: Verify, root: Path, listed: bool) -> tuple[Observed, bool]:
    """The check, and whether its runners can be asked for lists. Asking for them must never be what fails it."""
    seen = runner.at(verify, root, listed=listed)
    if not listed and seen.check.result is Result.PASS and seen.only_expected_failures:
        again = runner.in_copy(verify, runner.judged, listed=True)
        return again if again.check.reason == "no test ran" else seen, False
    if listed and seen.check.exit_code:
        plain = runner.in_copy(verify, runner.judged)
        if plain.check.result is Result.PASS and runner.in_copy(verify, runner.judged, listed=True).check.exit_code:
            return plain, False
    return seen, listed


def _without_leftovers(runner: Runner, verify: Verify, check: CheckRun, left: Mapping[str, File | None]) -> CheckRun:
    """A pass stands unless a copy passes with the files that an earlier run left, and does not without them."""
    if check.result is not Result.PASS or verify.brief:
        return check
    clean = runner.in_copy(verify, runner.judged).check
    if clean.result is Result.PASS or runner.in_copy(verify, Overlay(runner.judged, left)).check.reason:
        return check
    names = ", ".join(sorted(left)[:3]) + (", ..." if len(left) > 3 else "")
    return replace(clean, reason=f"{clean.reason} without the files that an earlier run left ({names})")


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
