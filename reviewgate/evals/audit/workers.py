"""Spreads jobs over this machine's cores. Only as many jobs are held as there are workers."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection

from reviewgate.evals.audit.judge import Job, judge, not_judged
from reviewgate.evals.records import Record

Done = Generator[tuple[Job, Record | None], None, None]

_UNWIND_SECONDS = 3


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def judge_here(jobs: Iterator[Job]) -> Done:
    for job in jobs:
        yield job, judge(job)


def judge_in_processes(jobs: Iterator[Job], workers: int) -> Done:
    """Each worker is a pool of its own, so that one that dies takes only its own job with it."""
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    running: dict[Future[Record | None], tuple[Job, ProcessPoolExecutor]] = {}

    def submit(job: Job, pool: ProcessPoolExecutor | None = None) -> None:
        if pool:
            with suppress(BrokenProcessPool):
                running[pool.submit(judge, job)] = job, pool
                return
            pool.shutdown()
        pool = ProcessPoolExecutor(1, context, _follow, (lifeline,))
        running[pool.submit(judge, job)] = job, pool

    try:
        for job in islice(jobs, workers):
            submit(job)
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job, pool = running.pop(future)
                record = _result(job, future)
                if following := next(jobs, None):
                    submit(following, pool)
                else:
                    pool.shutdown()
                yield job, record
    finally:
        held.close()
        for _, pool in running.values():
            pool.shutdown(cancel_futures=True)
        lifeline.close()


def _result(job: Job, future: "Future[Record | None]") -> Record | None:
    if isinstance(future.exception(), BrokenProcessPool | KeyboardInterrupt):
        return not_judged(job, "the process that was judging it died", read_account=False)
    return future.result()


def _follow(lifeline: Connection) -> None:
    """Make a worker, and the verifier that it runs, end with the audit: on Ctrl-C as on `kill -9`."""

    def watch() -> None:
        lifeline.poll(None)  # nothing is ever sent: this returns when the other end closes
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(_UNWIND_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, lambda *_: None)  # unlike SIG_IGN, a handler does not pass to verifiers
    threading.Thread(target=watch, daemon=True).start()
