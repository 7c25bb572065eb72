"""The output of `reviewgate claims`."""

from itertools import groupby
from typing import Any

from reviewgate.gates.claims import VERDICTS, Listed, Listing
from reviewgate.model.findings import Place
from reviewgate.model.text import encodable, plural
from reviewgate.render.alerts import where
from reviewgate.render.json import dumps
from reviewgate.render.terminal import Paint, inert

_STYLES = {"supported": "good", "unsupported": "error", "not checkable": "frame"}


def _shown(listing: Listing, only_unsupported: bool) -> list[Listed]:
    return [claim for claim in listing.claims if claim.verdict == "unsupported" or not only_unsupported]


def as_text(listing: Listing, *, only_unsupported: bool, colour: bool) -> str:
    paint = Paint(colour)
    lines = []
    for path, claims in groupby(_shown(listing, only_unsupported), key=lambda claim: claim.place.path):
        lines.append(f"in {paint('bold', inert(path))}")
        for claim in claims:
            verdict = paint(_STYLES[claim.verdict], f"{claim.verdict:<13}")
            why = claim.reason or (f"by {where(claim.evidence)}" if claim.evidence else "")
            lines.append(f"{claim.place.line:>5}  {verdict}  {inert(claim.subject):<32}  {inert(why)}")
        lines.append("")
    lines += [f"unchecked: {inert(item.path)}: {item.reason}" for item in listing.unchecked]
    counts = ", ".join(f"{listing.tally(verdict):,} {verdict}" for verdict in VERDICTS)
    return "\n".join((*lines, f"{plural(len(listing.claims), 'claim')}: {counts}", ""))


def as_json(listing: Listing, *, only_unsupported: bool) -> str:
    claims = [
        {
            **_place(claim.place),
            "rule": claim.rule,
            "claim": encodable(claim.subject),
            "verdict": claim.verdict.replace(" ", "_"),
            "reason": encodable(claim.reason),
            "evidence": claim.evidence and _place(claim.evidence),
        }
        for claim in _shown(listing, only_unsupported)
    ]
    unchecked = [{"path": encodable(item.path), "reason": item.reason} for item in listing.unchecked]
    return dumps({"schema_version": 1, "claims": claims, "unchecked": unchecked})


def _place(place: Place) -> dict[str, Any]:
    return {"path": encodable(place.path), **({"line": place.line} if place.line else {})}
