"""Reads an agent's final answer: whether it claims completion, and what else it says that can be checked."""

from reviewgate.evidence.answer.reading import Reading
from reviewgate.model.final import Claim

__all__ = ["Reading", "read_claim"]


def read_claim(answer: str | None) -> Claim:
    """The stance of an answer whose work is not verified."""
    return Reading(answer or "", fell_short=True).claim
