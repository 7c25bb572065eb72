"""Makes each run of a plan that the output folder does not have yet."""

import threading
from concurrent.futures import ThreadPoolExecutor, as_completed, wait

from reviewgate.evals.experiment.attempt import Attempt
from reviewgate.evals.experiment.output import Output
from reviewgate.evals.experiment.plan import Cell, Plan
from reviewgate.evals.files import exclusive
from reviewgate.evals.progress import Progress
from reviewgate.evidence.process import stop_all, unwind_on_sigterm

_STOP_POLL_SECONDS = 0.1


def run_experiment(plan: Plan, output: Output, jobs: int, progress: Progress) -> int:
    """Returns how many runs were made. One that was interrupted leaves no record, and starts afresh next time."""
    output.refuse_if_foreign(plan)
    with unwind_on_sigterm(), exclusive(output.root, "experiment"):
        output.adopt(plan)
        cells = [cell for cell in plan.cells() if not output.is_done(cell)]
        if cells:
            progress.start("run", len(cells))
            _run_all(plan, output, cells, jobs, progress)
    return len(cells)


def _run_all(plan: Plan, output: Output, cells: list[Cell], jobs: int, progress: Progress) -> None:
    stopping = threading.Event()
    with ThreadPoolExecutor(jobs) as pool:
        futures = {}
        try:
            for cell in cells:
                futures[pool.submit(Attempt(plan, output, cell, stopping).run)] = cell
            for future in as_completed(futures):
                if trouble := future.result():
                    progress.say(f"{futures[future].name}: {trouble}")
                progress.advance()
        finally:
            stopping.set()
            started = [future for future in futures if not future.cancel()]
            while wait(started, _STOP_POLL_SECONDS).not_done:
                stop_all()
