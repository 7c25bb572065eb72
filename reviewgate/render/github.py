"""GitHub Actions annotations."""

from collections.abc import Iterator

from reviewgate.model.findings import Finding, Severity
from reviewgate.model.text import encodable, plural
from reviewgate.model.verdict import Verdict
from reviewgate.render.alerts import alerts, full_advice, problems, statuses, tally, where
from reviewgate.render.terminal import inert

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_A_LEVEL = 10  # GitHub drops a step's further annotations
_LENGTH = 4000


def render(verdict: Verdict) -> str:
    found = alerts(verdict)
    lines = [line for level in Severity for line in _level(level, [f for f in found if f.severity is level])]
    gate = verdict.review_gate
    unchecked = f", {plural(len(gate.unchecked), 'file')} unchecked" if gate.unchecked else ""
    summary = f"{statuses(verdict)}: {tally(problems(verdict))}{unchecked}"
    return "\n".join([*lines, f"{summary} ({plural(gate.files, 'file')}, {inert(gate.judged)})"]) + "\n"


def _level(level: Severity, found: list[Finding]) -> Iterator[str]:
    groups = [[finding] for finding in found]
    if len(groups) > _A_LEVEL:
        by_file: dict[tuple[str, str], list[Finding]] = {}
        for finding in found:
            by_file.setdefault((finding.rule, finding.path), []).append(finding)
        groups = list(by_file.values())
    shown = groups if len(groups) <= _A_LEVEL else groups[: _A_LEVEL - 1]
    yield from map(_annotation, shown)
    if rest := [finding for group in groups[len(shown) :] for finding in group]:
        heading = f"{len(rest):,} more that GitHub has no room to annotate"
        listing = [f"{where(finding)}: {finding.rule}" for finding in rest[:100]]
        yield f"::{_COMMANDS[level]} title=reviewgate::{_data([heading, *listing])}"


def _annotation(group: list[Finding]) -> str:
    first, *others = group
    properties = {"file": first.path, "line": first.line, "endLine": first.end_line, "title": first.rule}
    listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items() if value)
    lines = [full_advice(first), *([f"and {len(others):,} more in this file:"] if others else [])]
    lines += [f"{where(finding)}: {finding.message}" for finding in others[:50]]
    return f"::{_COMMANDS[first.severity]} {listed}::{_data(lines)}"


def _data(lines: list[str]) -> str:
    return _escaped("\n".join(map(inert, lines))[:_LENGTH])


def _property(value: str) -> str:
    return _escaped(inert(encodable(value))).replace(":", "%3A").replace(",", "%2C")


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\n", "%0A")
