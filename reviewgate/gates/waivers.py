"""Decides what a waiver does to a finding."""

import re
from collections.abc import Callable
from dataclasses import replace

from reviewgate.checks.review import Review
from reviewgate.model.findings import Finding, Hit, Place, Severity, Waiver

_INLINE = r"reviewgate:\s*allow\[([^\]]+)\]:?\s*(.*?)\s*(?:\*/|-->)?\s*$"
_COMMENT_ALONE = r"\s*(?:#|//|/\*|\*|--|;|<!--|\.\.|(?i:rem)\b)"
_HEAD_LINES = 10  # a finding about a whole file is waived near its top


class Waivers:
    def __init__(self, review: Review) -> None:
        self.review = review

    def apply(self, finding: Finding, hit: Hit, clean: Callable[[str], str]) -> Finding | None:
        """The finding as it should be reported; None when a waiver from the base side covers it."""
        waivers = [waiver for waiver in (hit.waiver, self._inline(finding, hit.place)) if waiver]
        if not waivers:
            return finding
        if not all(waiver.new for waiver in waivers):
            return None
        if self.review.guarded and not self._granted(finding):
            return replace(finding, message=f"{finding.message} (the waiver that this change adds is not obeyed)")
        reason = f": {clean(waivers[0].reason)}" if waivers[0].reason else ""
        message = f"{finding.message} (waived by this change{reason})"
        return replace(finding, severity=finding.severity.at_most(Severity.WARNING), message=message, tip="")

    def _granted(self, finding: Finding) -> bool:
        caller = self.review.contract.caller
        return caller is not None and not {finding.rule, finding.family}.isdisjoint(caller.waivers.grant)

    def _inline(self, finding: Finding, place: Place) -> Waiver | None:
        file = self.review.after.file(place.path)
        if file is None or b"reviewgate:" not in file.utf8:
            return None
        if place.line is None:
            numbers = list(range(1, _HEAD_LINES + 1))
        else:
            numbers = list(range(place.line, (place.end_line or place.line) + 1))
            numbers += [place.line - 1] if re.match(_COMMENT_ALONE, file.line(place.line - 1)) else []
        for number in numbers:
            found = re.search(_INLINE, file.line(number))
            if found and not {finding.rule, finding.family}.isdisjoint(re.split(r"[\s,]+", found[1])):
                return Waiver(Place(place.path, number), found[2], self.review.is_new_line(place.path, number))
        return None
