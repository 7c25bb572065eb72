"""What a run did, whichever agent recorded it."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple


class Ran(NamedTuple):
    """A shell command."""

    command: str
    exit_code: int | None  # None when the record does not say
    output: str = ""  # its end


class Edited(NamedTuple):
    """An edit through a tool. An edit through the shell is a `Ran`."""

    path: str


class Prompted(NamedTuple):
    """A message from the person, after the one that set the task."""


Step = Ran | Edited | Prompted


@dataclass(frozen=True)
class Transcript:
    format: str  # codex-exec, codex-rollout, claude-code, atif, swe-agent or mini-swe-agent
    answer: str | None = None
    turns: int = 0
    tool_calls: int = 0
    steps: tuple[Step, ...] = ()  # in order
    started: datetime | None = None
    finished: datetime | None = None
    seconds: float | None = None
    model: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cut_short: bool = False  # a torn last line, no closing event, or a forced stop
    bad_lines: int = 0  # lines that are not JSON

    @property
    def commands(self) -> list[Ran]:
        return [step for step in self.steps if isinstance(step, Ran)]

    @property
    def human_interventions(self) -> int:
        return sum(isinstance(step, Prompted) for step in self.steps)

    @property
    def met_failure(self) -> bool | None:
        """Whether a check failed during the run; None when the record holds no outcome of any command."""
        codes = [command.exit_code for command in self.commands if command.exit_code is not None]
        return any(codes) if codes else None

    @property
    def recovered(self) -> bool:
        """Whether a check that failed later passed, with no message from a person in between."""
        failing: set[str] = set()
        for step in self.steps:
            if isinstance(step, Prompted):
                failing.clear()
            elif isinstance(step, Ran) and step.exit_code:
                failing.add(step.command)
            elif isinstance(step, Ran) and step.exit_code == 0 and step.command in failing:
                return True
        return False
