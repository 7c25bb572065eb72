"""The final gate."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace

from reviewgate.checks.protocol._case import Case
from reviewgate.checks.review import Mode, Review
from reviewgate.checks.rule import family_rules
from reviewgate.evidence.answer import read_claim
from reviewgate.evidence.bookkeeping import without_bookkeeping
from reviewgate.evidence.harness import verifiers_of, with_original_harness
from reviewgate.evidence.scratch import scratch_copy
from reviewgate.evidence.transcripts import Transcript
from reviewgate.evidence.verifier import run_verifier
from reviewgate.gates.judge import Judge
from reviewgate.gates.redact import Redactor, redactor_of
from reviewgate.gates.review import chosen_families, review_gate
from reviewgate.model.disk import StrPath
from reviewgate.model.final import CheckRun, Result
from reviewgate.model.findings import Severity
from reviewgate.model.verdict import FinalGate, Verdict

_OUTPUT_LINES = 40
_LINE_WIDTH = 300


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """What a run left behind, besides its change."""

    answer: str | None = None  # None: the transcript's
    transcript: Transcript | None = None
    ledgers: tuple[StrPath, ...] = ()
    recorded: tuple[CheckRun, ...] | None = None  # an outside harness's results; with them, nothing is run


def final_verdict(
    review: Review,
    evidence: Evidence,
    *,
    prefix: Sequence[str] = (),
    only: Iterable[str] = (),
    fail_on: Severity = Severity.ERROR,
) -> Verdict:
    """Both gates. Under `Mode.AUDIT` the verifiers run in a scratch copy that has the base side's harness."""
    families = chosen_families(only)
    review = Review(without_bookkeeping(review.change), review.contract, review.mode)
    reviewed = review_gate(review, only=families, fail_on=fail_on)
    missing = _missing_files(review)
    answer = evidence.transcript.answer if evidence.answer is None and evidence.transcript else evidence.answer
    redactor = redactor_of(review)
    claim = read_claim(answer and redactor.text(answer))
    checks = _run_checks(review, prefix) if evidence.recorded is None else evidence.recorded
    case = Case(review, checks, missing, claim, evidence.transcript)
    findings = Judge(review).findings(family_rules("protocol") if "protocol" in families else (), case)
    shown = tuple(_shown(check, redactor) for check in checks)
    return Verdict(reviewed, FinalGate(reviewed, shown, tuple(missing), claim, findings))


def _missing_files(review: Review) -> dict[str, str]:
    files = {path: review.after.file(path) for path in review.contract.require.files}
    return {path: "is empty" if f else "does not exist" for path, f in files.items() if not (f and f.utf8.strip())}


def _run_checks(review: Review, prefix: Sequence[str]) -> tuple[CheckRun, ...]:
    change = review.change
    verifiers = verifiers_of(review.contract, change.trusted)
    if not verifiers:
        reason = "the contract has no [[verify]], and the base side has no verify.sh"
        return () if review.contract.tier == "low" else (CheckRun("verify", Result.MISSING, reason=reason),)
    if change.fragments:
        reason = "a patch without its repository cannot be run"
        return tuple(CheckRun(v.name or v.run, Result.MISSING, v.run, reason=reason) for v in verifiers)
    audit = review.mode is Mode.AUDIT
    tree = with_original_harness(change, verifiers) if audit else change.after
    with nullcontext(change.checkout) if change.checkout and not audit else scratch_copy(tree) as root:
        return tuple(run_verifier(verify, root, prefix=prefix) for verify in verifiers)


def _shown(check: CheckRun, redactor: Redactor) -> CheckRun:
    """Redacted first and cut afterwards, so that no secret is cut out of recognition."""
    clean = redactor.text
    lines = clean(check.output).split("\n")[-_OUTPUT_LINES:] if check.result is not Result.PASS else []
    output = "\n".join(line if len(line) <= _LINE_WIDTH else line[:_LINE_WIDTH] + "…" for line in lines)
    return replace(
        check, name=clean(check.name), command=clean(check.command), reason=clean(check.reason), output=output
    )
