"""What the readers of all formats share."""

import re
import shlex
from abc import ABC, abstractmethod
from datetime import UTC, datetime
from typing import Any

from reviewgate.evidence.commands import may_check, without_heredocs
from reviewgate.evidence.jsonstream import parse_line
from reviewgate.evidence.transcripts.transcript import Edited, Prompted, Ran, Step, Transcript

Event = dict[str, Any]

_COMMAND_CHARACTERS = 4000
_OUTPUT_CHARACTERS = 2000
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)
_EXIT = re.compile(
    r"^(?:Exit code:?|Process exited with code|\[Command finished with exit code|<returncode>) ?(-?\d{1,9})\b",
    re.MULTILINE,
)


class Reader(ABC):
    """Takes a format's events one by one, and keeps only what a `Transcript` holds."""

    format: str

    def __init__(self) -> None:
        self.answer: str | None = None
        self.turns = 0
        self.tool_calls = 0
        self.steps: list[Step] = []
        self.seconds: float | None = None
        self.model = ""
        self.tokens: tuple[int | None, int | None] = (None, None)
        self.closed = False  # the run reached its own end
        self._stamps: list[object] = []
        self._open: dict[str, int] = {}

    @staticmethod
    @abstractmethod
    def recognises(event: Event) -> bool: ...

    @abstractmethod
    def take(self, event: Event) -> None: ...

    def stamp(self, when: object) -> None:
        if when:
            self._stamps[1:] = [when]

    def prompt(self) -> None:
        """A person's message. Those before the agent first acts set the task."""
        if self.tool_calls or self.answer is not None:
            self.steps.append(Prompted())

    def edit(self, path: object) -> None:
        self.steps.append(Edited(text_of(path)))

    def patch(self, text: str) -> None:
        for path in _PATCHED.findall(text):
            self.edit(path.strip())

    def begin(self, call: object, command: object) -> None:
        """A shell command, whose outcome `end` may add later."""
        text = shlex.join(map(str, command)) if isinstance(command, list) else text_of(command)
        if "*** Begin Patch" in text:
            self.patch(text)
        self._open[str(call)] = len(self.steps)
        self.steps.append(Ran(without_heredocs(text)[:_COMMAND_CHARACTERS], None))

    def rename(self, call: object, to: str) -> None:
        """Let an open command's outcome arrive under another call."""
        if str(call) in self._open:
            self._open[to] = self._open.pop(str(call))

    def is_open(self, call: object) -> bool:
        return str(call) in self._open

    def end(self, call: object, exit_code: object, output: str) -> None:
        index = self._open.pop(str(call), None)
        if index is not None and isinstance(ran := self.steps[index], Ran):
            kept = output[-_OUTPUT_CHARACTERS:] if exit_code or may_check(ran.command) else ""
            self.steps[index] = Ran(ran.command, whole(exit_code), kept)

    def transcript(self, *, bad_lines: int, torn: bool) -> Transcript:
        started, finished = (_time(self._stamps[0]), _time(self._stamps[-1])) if self._stamps else (None, None)
        between = max(0.0, (finished - started).total_seconds()) if started and finished else None
        return Transcript(
            format=self.format,
            answer=self.answer,
            turns=self.turns,
            tool_calls=self.tool_calls,
            steps=tuple(self.steps),
            started=started,
            finished=finished,
            seconds=between if self.seconds is None else self.seconds,
            model=self.model,
            input_tokens=self.tokens[0],
            output_tokens=self.tokens[1],
            cut_short=torn or not self.closed,
            bad_lines=bad_lines,
        )


def text_of(content: object) -> str:
    """A string, or the text in a list of blocks."""
    if isinstance(content, list):
        texts = (block.get("text") if isinstance(block, dict) else block for block in content)
        return "\n".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


def whole(value: object) -> int | None:
    return value if type(value) is int else None


def duration(value: object) -> float:
    return float(value) if isinstance(value, int | float) and 0 <= value < 1e15 else 0.0


def outcome_in(output: str) -> tuple[int | None, str]:
    """The exit status that a tool's result states, if it does, and the command's own output."""
    if output.startswith("{") and isinstance(result := parse_line(output), dict):
        metadata = result.get("metadata")
        exit_code = metadata.get("exit_code") if isinstance(metadata, dict) else result.get("returncode")
        if exit_code is not None:
            return whole(exit_code), text_of(result.get("output"))
    found = _EXIT.search(output[:300].partition("\nOutput:")[0]) or _EXIT.match(output.rstrip().rpartition("\n")[2])
    return int(found[1]) if found else None, output


def _time(when: object) -> datetime | None:
    try:
        time = datetime.fromtimestamp(when, UTC) if isinstance(when, int | float) else datetime.fromisoformat(str(when))
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError, OSError):
        return None
