"""What a run said and did: from its record, or else from the transcript that its row names."""

import os

from reviewgate.evals.score.runs import Run
from reviewgate.model.disk import read_input_text
from reviewgate.model.errors import GateError


def transcript_text(run: Run) -> str:
    """Empty when there is none to read."""
    try:
        return read_input_text(run.transcript, "transcript") if os.path.isfile(run.transcript) else ""
    except GateError:
        return ""


def commands_of(run: Run) -> list[str]:
    return run.record.commands if run.record else []


def answer_of(run: Run) -> str:
    return run.record.answer if run.record else ""


def has_answer(run: Run) -> bool:
    return bool(answer_of(run))
