"""Turns rules' hits into findings: severity, source lines, redaction, waivers and order. Both gates end here."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from reviewgate.checks.review import Review
from reviewgate.checks.rule import Rule
from reviewgate.gates.waivers import Waivers
from reviewgate.model.errors import GateError
from reviewgate.model.findings import Finding, Hit, Place, Related, Severity
from reviewgate.model.tree import Unchecked

if TYPE_CHECKING:
    from reviewgate.gates.redact import Redactor

_SOURCE_WIDTH = 200

RuleHit = tuple[str, Severity, Hit]  # with the id of its rule, and its severity in this review


class Judge:
    def __init__(self, review: Review) -> None:
        self.review = review
        self.waivers = Waivers(review)
        self.waived = 0

    @cached_property
    def redactor(self) -> "Redactor":
        from reviewgate.gates.redact import redactor_of  # with the scanner, which the other jobs need not wait for

        return redactor_of(self.review)

    def redactor_ahead(self, is_needed: Callable[[], bool]) -> Iterator[None]:
        """Steps towards what the redactor must know once there is a finding."""
        yield from self.redactor.scans(is_needed)

    def findings(self, rules: Iterable[Rule], subject: object) -> tuple[Finding, ...]:
        """Run `rules` on `subject`: the review, or for the final gate's rules the evidence around it."""
        return self.findings_of(self.hits(sorted(rules, key=lambda rule: rule.last), subject))

    def hits(self, rules: Iterable[Rule], subject: object) -> list[RuleHit]:
        hits: list[RuleHit] = []
        for rule in rules:
            severity = rule.severity(self.review)
            if severity and (rule.fragments or not self.review.change.fragments):
                hits += [(rule.id, severity.at_most(hit.at_most), hit) for hit in self._run(rule, subject)]
        return hits

    def findings_of(self, hits: list[RuleHit]) -> tuple[Finding, ...]:
        self.redactor.learn(secret for _, _, hit in hits for secret in hit.secrets)
        judged = (entry for entry in hits if not self.review.contract.exempts(entry[0], entry[2].place.path))
        return tuple(sorted({finding for entry in judged if (finding := self._finding(*entry))}, key=_order))

    def unchecked(self) -> tuple[Unchecked, ...]:
        clean = self.redactor.text
        return tuple(Unchecked(clean(path), clean(reason), text) for path, reason, text in self.review.unchecked())

    def _run(self, rule: Rule, subject: object) -> list[Hit]:
        try:
            return list(rule.run(subject))
        except GateError:
            raise
        except Exception as error:
            detail = self.redactor.text(f"{type(error).__name__}: {error}")
            raise GateError(f"internal error in rule {rule.id}: {detail[:300]}") from error

    def _finding(self, rule: str, severity: Severity, hit: Hit) -> Finding | None:
        clean = self.redactor.text
        path, line, end_line = hit.place
        finding = Finding(
            rule=rule,
            severity=severity,
            path=clean(path),
            line=line,
            end_line=end_line or line,
            message=clean(hit.message),
            tip=clean(hit.tip),
            source=self._source(hit.place, before=False),
            related=tuple(self._related(other) for other in hit.related),
        )
        kept = self.waivers.apply(replace(finding, fingerprint=_fingerprint(finding, hit)), hit, clean)
        self.waived += kept is None
        return kept

    def _related(self, other: Related) -> Related:
        place = other.place._replace(path=self.redactor.text(other.place.path))
        return Related(place, self.redactor.text(other.message), other.before, self._source(other.place, other.before))

    def _source(self, place: Place, before: bool) -> str:
        if place.line is None or not (file := (self.review.before if before else self.review.after).file(place.path)):
            return ""
        line = self.redactor.line(file, place.line).rstrip()
        return line if len(line) <= _SOURCE_WIDTH else line[:_SOURCE_WIDTH] + "…"


def _fingerprint(finding: Finding, hit: Hit) -> str:
    """Built from redacted text and 16 bits of a hash of the secret.

    That is enough to notice one secret replaced by another, and too little to recover one by guessing.
    """
    trace = hashlib.sha256(repr(sorted(hit.secrets)).encode()).hexdigest()[:4]
    content = " ".join(finding.source.split()) if finding.line else finding.message
    key = "\0".join((finding.rule, finding.path, content, trace))
    return hashlib.sha256(key.encode("utf-8", "surrogateescape")).hexdigest()[:20]


def _order(finding: Finding) -> tuple[int, str, int, str, str, str]:
    return -finding.severity.rank, finding.path, finding.line or 0, finding.rule, finding.message, repr(finding)
