"""The `[secrets]` table."""

from dataclasses import dataclass

from reviewgate.model.contract.keys import key
from reviewgate.model.patterns import Patterns


@dataclass(frozen=True)
class Secrets:
    quarantine: Patterns = key(Patterns(), "Where placeholders may live. Real-looking credentials may not.")
