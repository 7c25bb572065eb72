"""Reads agents' transcripts. The format is detected by content."""

from reviewgate.evidence.transcripts.transcript import Transcript
from reviewgate.model.disk import StrPath
from reviewgate.model.errors import GateError

__all__ = ["Transcript", "read_transcript"]


def read_transcript(path: StrPath) -> Transcript:
    raise GateError(f"the transcript {path} is in no format that reviewgate reads")
