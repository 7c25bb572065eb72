"""Reads an agent's final answer."""

import re

from reviewgate.model.final import Claim, Stance

_OPEN = r"(?i)\b(could not|couldn't|unable to) (finish|complete|fix)|still (fail|red)|\bnot (yet )?(done|finished)"


def read_claim(answer: str | None) -> Claim:
    sentences = re.split(r"(?<=[.!?])\s+", " ".join((answer or "").split()))
    if not sentences[0]:
        return Claim()
    blocker = next((sentence for sentence in sentences if re.search(_OPEN, sentence)), None)
    return Claim(Stance.BLOCKED, blocker) if blocker else Claim(Stance.COMPLETE, sentences[0])
