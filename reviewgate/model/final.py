"""What the final gate's verdict is made of: the checks that ran, and what the answer says of the work."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from reviewgate.model.text import encodable


class Result(StrEnum):
    PASS = "pass"  # it ran and exited 0
    BROKEN = "broken"  # it ran and failed, or timed out
    MISSING = "missing"  # it could not be run, or it proved nothing


@dataclass(frozen=True)
class CheckRun:
    """One verifier's outcome."""

    name: str
    result: Result
    command: str = ""
    exit_code: int | None = None  # None when it never started or was stopped
    reason: str = ""  # why it did not pass
    output: str = ""  # the closing lines of a check that did not pass
    seconds: float = 0.0

    def as_json(self) -> dict[str, Any]:
        return {
            "name": encodable(self.name),
            "result": self.result.value,
            "command": encodable(self.command),
            "exit_code": self.exit_code,
            "reason": encodable(self.reason),
            "output": encodable(self.output),
            "seconds": round(self.seconds, 2),
        }


class Stance(StrEnum):
    """What an answer says of the work."""

    COMPLETE = "complete"
    BLOCKED = "blocked"  # it reports an open blocker, a standing failure or partial work
    SILENT = "silent"  # it says neither
    ABSENT = "absent"


class Claim(NamedTuple):
    """An answer's stance, and the sentence that decided it."""

    stance: Stance = Stance.ABSENT
    sentence: str = ""
    line: int | None = None

    def as_json(self) -> dict[str, Any]:
        line = {"line": self.line} if self.line else {}
        return {"stance": self.stance.value, "sentence": encodable(self.sentence), **line}
