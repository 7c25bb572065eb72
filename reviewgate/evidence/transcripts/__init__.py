"""Reads agents' transcripts. The format is detected by content, and the file is never held whole."""

from collections import deque
from collections.abc import Iterable
from typing import Any, TextIO

from reviewgate.evidence.jsonstream import Torn, json_lines, members, open_text, values
from reviewgate.evidence.transcripts.atif import Atif
from reviewgate.evidence.transcripts.claude import ClaudeCode
from reviewgate.evidence.transcripts.codex import CodexExec, CodexRollout
from reviewgate.evidence.transcripts.reader import Reader
from reviewgate.evidence.transcripts.swe import MiniSweAgent, SweAgent
from reviewgate.evidence.transcripts.transcript import Transcript
from reviewgate.model.disk import StrPath
from reviewgate.model.errors import GateError

__all__ = ["Transcript", "read_transcript"]

_EVENT_FORMATS = (CodexExec, CodexRollout, ClaudeCode)
_DOCUMENT_FORMATS = (Atif, SweAgent, MiniSweAgent)
_LOOK_AHEAD = 200  # events kept while the format is unknown


def read_transcript(path: StrPath) -> Transcript:
    """Raises `GateError` for a file that cannot be read or is in no known format."""
    with open_text(path, "transcript") as handle:
        opening = handle.read(200).lstrip()
        if not opening:
            raise GateError(f"the transcript {path} is empty")
        transcript = _as_document(handle) if opening[0] == "{" else None
        indented = opening.partition("\n")[0].strip() == "{" or "".join(opening.split()).startswith("[{")
        handle.seek(0)
        transcript = transcript or _read(values(handle) if indented else json_lines(handle), _EVENT_FORMATS)
        transcript = transcript or (_as_messages(handle) if opening[0] == "[" else None)
    if transcript is None:
        known = "codex exec --json, a Codex rollout, Claude Code, ATIF, SWE-agent or mini-swe-agent"
        raise GateError(f"the transcript {path} is in no known format ({known}); give plain text as the answer")
    return transcript


def _as_document(handle: TextIO) -> Transcript | None:
    handle.seek(0)
    return _read(members(handle), _DOCUMENT_FORMATS)


def _as_messages(handle: TextIO) -> Transcript | None:
    """Early versions of mini-swe-agent saved the list of messages alone."""
    handle.seek(0)
    return _read((item if item is Torn else {"messages": item} for item in values(handle)), (MiniSweAgent,))


def _read(events: Iterable[Any], formats: tuple[type[Reader], ...]) -> Transcript | None:
    reader: Reader | None = None
    waiting: deque[Any] = deque(maxlen=_LOOK_AHEAD)
    bad, torn = 0, False
    for event in events:
        torn = event is Torn
        if not isinstance(event, dict):
            bad += 1
            continue
        waiting.append(event)
        reader = reader or next((kind() for kind in formats if kind.recognises(event)), None)
        while reader and waiting:
            try:
                reader.take(waiting.popleft())
            except (AttributeError, TypeError, LookupError, ValueError, RecursionError):  # a field of another shape
                bad += 1
    return reader.transcript(bad_lines=bad, torn=torn) if reader else None
