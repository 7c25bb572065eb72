"""Hands jobs to a Dask cluster whose workers see the runs under the same paths."""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from itertools import islice
from typing import Any

from reviewgate.evals.audit.judge import Job, judge, not_judged
from reviewgate.evals.audit.workers import Done
from reviewgate.evals.progress import Progress
from reviewgate.evals.records import Record
from reviewgate.model.errors import GateError

_IN_FLIGHT = 512
_ONE_AT_A_TIME = threading.Lock()


def judge_on_cluster(jobs: Iterator[Job], address: str, progress: Progress) -> Done:
    """The scheduler gives a lost worker's jobs to the others. Only this process writes the results."""
    with _connect(address) as client:
        try:
            if not client.nthreads():
                progress.say("the cluster has no worker yet; waiting for one")
            yield from _as_done(client, jobs)
        except Exception as error:
            lost = client.status != "running" or isinstance(error, CancelledError)
            cause = "was lost" if lost else f"failed: {type(error).__name__}: {error}"
            raise GateError(f"the Dask cluster at {address} {cause}\na rerun does what is left") from error


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import resolve_address
    except ImportError as error:
        raise GateError("--scheduler needs Dask; install it with `pip install 'reviewgate[cluster]'`") from error
    for name in ("distributed.client", "distributed.batched"):  # they log tracebacks of what is reported here
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        resolve_address(address)  # a client that is given a malformed address hangs when the process ends
        return Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GateError(f"cannot reach the Dask scheduler at {address}: {error}") from error


def _as_done(client: Any, jobs: Iterator[Job]) -> Done:
    from distributed import KilledWorker, as_completed

    running: dict[Any, Job] = {}
    finished = as_completed(loop=client.loop)

    def submit(count: int) -> None:
        for job in islice(jobs, count):
            future = client.submit(_judge_alone, job, pure=False)
            running[future] = job
            finished.add(future)

    submit(_IN_FLIGHT)
    for future in finished:
        job = running.pop(future)
        try:
            record = future.result()
        except KilledWorker:
            record = not_judged(job, "every worker that was given it died", read_account=False)
        future.release()
        submit(1)
        yield job, record


def _judge_alone(job: Job) -> Record | None:
    """A Dask worker may have several threads, and the parsers and scanners are not shared safely between them."""
    with _ONE_AT_A_TIME:
        return judge(job)
