from pathlib import Path
from typing import Any

import click

from reviewgate.cli.auditing import audit_and_report, quiet_option
from reviewgate.cli.options import PATH
from reviewgate.cli.output import emit
from reviewgate.cli.prefix import prefix_option
from reviewgate.cli.progress import ShownProgress
from reviewgate.evals.audit.batch import Settings
from reviewgate.evals.experiment.output import Output
from reviewgate.evals.experiment.plan import load_plan
from reviewgate.evals.experiment.runner import run_experiment
from reviewgate.model.text import plural
from reviewgate.render.terminal import inert


@click.command("run")
@click.argument("experiment", type=PATH)
@click.option("-o", "--output", metavar="DIR", type=PATH, help="Keep the runs here.  [default: EXPERIMENT's name-runs]")
@click.option("-j", "--jobs", metavar="N", type=click.IntRange(1), default=1, show_default=True, help="Agents at once.")
@click.option("--attempts", metavar="N", type=click.IntRange(1), help="In place of the file's attempts.")
@click.option("--tasks", metavar="PATH", multiple=True, help="In place of the file's tasks: a folder or a tasks file.")
@click.option("--only", metavar="TASK", multiple=True, help="Run only the tasks that match this glob.")
@click.option("--dry-run", is_flag=True, help="Check the files, list the runs that are left, and start nothing.")
@prefix_option
@click.option("--force", is_flag=True, help="Let the audit replace rows that no longer hold. No agent runs again.")
@quiet_option
def command(experiment: str, output: str | None, jobs: int, dry_run: bool, quiet: bool, **options: Any) -> int:
    """Run each arm of an experiment on each task, then audit the runs.

    The agents' commands run with your rights. A rerun does only what is left.

    \b
    Example:
      reviewgate run samples/offline/experiment.toml -o build/offline
    """
    settings = Settings(prefix=tuple(options.pop("prefix")), force=options.pop("force"))
    plan = load_plan(Path(experiment), **options)
    folder = Output(Path(output or f"{Path(experiment).stem}-runs"))
    if plan.file.notice:
        emit(f"Notice: {inert(plan.file.notice)}\n")
    if dry_run:
        left = [cell.name for cell in plan.cells() if not folder.is_done(cell)]
        emit("".join(f"{name}\n" for name in left) + f"{plural(len(left), 'run')} to make\n")
        return 0
    with ShownProgress(quiet=quiet) as progress:
        made = run_experiment(plan, folder, jobs, progress)
    emit(f"Made {plural(made, 'run')} in {inert(str(folder.runs))}\n")
    return audit_and_report(folder.runs, folder.results, settings, quiet=quiet)
