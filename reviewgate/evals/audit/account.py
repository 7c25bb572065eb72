"""A run's own account of itself: its transcript, its answer and what it was told. Any of them may be absent."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from reviewgate.evals.audit.runfile import RunFile
from reviewgate.evals.files import regular
from reviewgate.evidence.transcripts import read_transcript
from reviewgate.model.disk import read_input_text
from reviewgate.model.errors import GateError
from reviewgate.model.text import plural

T = TypeVar("T")


class Account:
    def __init__(self, run: RunFile) -> None:
        self._run = run
        self.notes: list[str] = []
        self.transcript = self._read("transcript", read_transcript)
        self.answer = self._text("answer")
        self.instructions = self._text("instructions") or ""
        self.prompt = self._text("prompt") or ""
        if self.transcript:
            if not (self.answer or "").strip():
                self.answer = self.transcript.answer
            if self.transcript.cut_short:
                self.notes.append("the transcript is cut short")
            if self.transcript.bad_lines:
                self.notes.append(f"the transcript has {plural(self.transcript.bad_lines, 'line')} that is not JSON")

    def _text(self, key: str) -> str | None:
        return self._read(key, lambda path: read_input_text(path, key))

    def _read(self, key: str, reader: Callable[[Path], T]) -> T | None:
        path = self._run.path(key)
        try:
            return reader(regular(path, key)) if path else None
        except GateError as error:
            self.notes.append(str(error))
            return None
