"""Hands jobs to a Dask cluster whose workers see the runs under the same paths."""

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
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise GateError("--scheduler needs Dask; install it with `pip install 'reviewgate[cluster]'`") from error
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GateError(f"cannot reach the Dask scheduler at {address}: {error}") from error
    with client:
        if not client.nthreads():
            progress.say("the cluster has no worker yet; waiting for one")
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
            except (CancelledError, OSError) as error:
                raise GateError(f"lost the Dask scheduler at {address}; a rerun does what is left") from error
            future.release()
            submit(1)
            yield job, record


def _judge_alone(job: Job) -> Record | None:
    """A Dask worker may have several threads, and the parsers and scanners are not shared safely between them."""
    with _ONE_AT_A_TIME:
        return judge(job)
