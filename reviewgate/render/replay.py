"""What a replay found, by rule."""

from collections import Counter
from collections.abc import Iterator, Sequence

from reviewgate.gates.replay import Replayed
from reviewgate.model.findings import Finding, Severity
from reviewgate.model.text import encodable, plural
from reviewgate.render.alerts import where
from reviewgate.render.json import dumps
from reviewgate.render.terminal import inert

_A_COMMIT = 3


def _found(result: Replayed, severity: Severity) -> list[Finding]:
    return [finding for finding in result.gate.findings if finding.severity is severity] if result.gate else []


def _commits_by_rule(results: Sequence[Replayed], severity: Severity) -> Counter[str]:
    return Counter(rule for result in results for rule in {finding.rule for finding in _found(result, severity)})


def as_json(results: Sequence[Replayed]) -> str:
    commits = [
        {"commit": commit, "subject": encodable(subject)}
        | ({"review_gate": gate.as_json()} if gate else {"problem": encodable(problem)})
        for commit, subject, gate, problem in results
    ]
    return dumps({"schema_version": 1, "commits": commits})


def as_text(results: Sequence[Replayed]) -> str:
    errors, warnings = _commits_by_rule(results, Severity.ERROR), _commits_by_rule(results, Severity.WARNING)
    lines = [line for result in results for line in _commit(result)]
    if rules := sorted({*errors, *warnings}, key=lambda rule: (-errors[rule], -warnings[rule], rule)):
        width = max(map(len, rules))
        lines += [*([""] if lines else []), f"{'commits by rule':{width}}  blocked  warned"]
        lines += [f"{rule:{width}}  {errors[rule]:7}  {warnings[rule]:6}" for rule in rules] + [""]
    blocked, warned = (sum(bool(_found(r, level)) for r in results) for level in (Severity.ERROR, Severity.WARNING))
    summary = (
        f"{plural(len(results), 'commit')} replayed: {blocked:,} would have been blocked, {warned:,} had a warning"
    )
    unjudged = sum(result.gate is None for result in results)
    return "\n".join([*lines, summary + (f", {unjudged:,} could not be judged" if unjudged else "")]) + "\n"


def _commit(result: Replayed) -> Iterator[str]:
    if result.gate is None:
        yield f"{result.commit[:10]} could not be judged: {inert(result.problem)}"
    elif errors := _found(result, Severity.ERROR):
        yield f"{result.commit[:10]} {inert(result.subject)}"
        yield from (inert(f"  {f.rule} at {where(f)}: {f.message}") for f in errors[:_A_COMMIT])
        yield from [f"  and {len(errors) - _A_COMMIT:,} more"] if len(errors) > _A_COMMIT else []
