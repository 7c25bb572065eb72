"""The review gate over a repository's recent history."""

import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from reviewgate.gates.redact import redactor_of
from reviewgate.gates.review import begin, review_gate
from reviewgate.model.disk import StrPath
from reviewgate.model.errors import GateError
from reviewgate.model.verdict import ReviewGate
from reviewgate.sources.history import Commit, past_change

_WORTH_A_POOL = 8


class Replayed(NamedTuple):
    commit: str
    subject: str
    gate: ReviewGate | None
    problem: str = ""  # why there is no gate


def replay(root: Path, commits: Sequence[Commit], contract: StrPath | None, only: Sequence[str]) -> Iterator[Replayed]:
    """Judge each commit against its parent, in the order given, by today's contract."""
    judge = partial(_judge, root, contract, only)
    if len(commits) < _WORTH_A_POOL or os.cpu_count() == 1:
        yield from map(judge, commits)
        return
    pool = ProcessPoolExecutor(None, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN))  # we stop it
    try:
        yield from pool.map(judge, commits)
    finally:
        pool.shutdown(cancel_futures=True)


def _judge(root: Path, contract: StrPath | None, only: Sequence[str], commit: Commit) -> Replayed:
    try:
        change, settings = past_change(root, commit)
        review = begin(replace(change, trusted=settings), contract)
        return Replayed(commit.id, redactor_of(review).text(commit.subject), review_gate(review, only=only))
    except GateError as error:
        return Replayed(commit.id, "", None, str(error))
