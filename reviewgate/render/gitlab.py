"""A GitLab Code Quality report."""

from reviewgate.model.findings import Severity
from reviewgate.model.text import encodable, printable
from reviewgate.model.verdict import Verdict
from reviewgate.render.alerts import alerts, full_advice
from reviewgate.render.json import dumps

_SEVERITIES = {Severity.ERROR: "blocker", Severity.WARNING: "minor", Severity.NOTE: "info"}


def render(verdict: Verdict) -> str:
    return dumps(
        [
            {
                "description": printable(full_advice(finding)),
                "check_name": finding.rule,
                "fingerprint": encodable(finding.fingerprint),
                "severity": _SEVERITIES[finding.severity],
                "location": {"path": encodable(finding.path), "lines": {"begin": finding.line or 1}},
            }
            for finding in alerts(verdict)
        ]
    )
