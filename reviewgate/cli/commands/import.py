import shlex
from pathlib import Path
from typing import Any

import click

from reviewgate.cli.output import emit
from reviewgate.evals.importers import harbor, swebench
from reviewgate.evals.importers.folders import Imported, write_runs
from reviewgate.model.text import plural
from reviewgate.render.terminal import inert

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

output_option = click.option(
    "-o", "--output", metavar="DIR", type=click.Path(path_type=Path), required=True, help="Write the run folders here."
)
contract_option = click.option("--contract", type=FILE, help="Judge every run under this contract.")


@click.group("import")
def command() -> None:
    """Turn another harness's output into run folders for `audit`."""


@command.command("swe-bench")
@click.argument("predictions", type=FILE)
@output_option
@click.option("--arm", metavar="NAME", help="The arm's name.  [default: each model_name_or_path]")
@click.option("--attempt", metavar="N", type=click.IntRange(1), default=1, help="Which attempt this file holds.")
@click.option("--dataset", type=FILE, help="JSON or JSON Lines with each instance_id, repo and base_commit.")
@click.option("--clones", type=FOLDER, help="A git clone, or a folder of them named OWNER__NAME, OWNER/NAME or NAME.")
@click.option("--report", type=FILE, help="The harness's report. Its outcomes stand in for the verifier.")
@click.option("--transcripts", type=FOLDER, help="Transcripts, named by instance.")
@contract_option
def swe_bench(predictions: Path, output: Path, **options: Any) -> None:
    """Import SWE-bench style predictions.

    With --dataset and --clones, each patch is judged against its base commit. Without them it is a bare patch, and
    only its own lines are read.
    """
    runs, replaced = swebench.import_predictions(predictions, swebench.Options(**options))
    bare = sum("fixture" not in run.values for run in runs)
    remarks = [f"Bare patches, with no clone or base commit: {bare:,}"] if bare else []
    if replaced:
        remarks.append(f"Predictions replaced by a later one for the same instance: {replaced:,}")
    if not options["report"]:
        remarks.append("There is no --report, so only a run whose verifier can be run will count as verified")
    _write(runs, output, remarks)


@command.command("harbor")
@click.argument("jobs", type=FOLDER)
@output_option
@click.option("--arm", metavar="NAME", help="The arm's name.  [default: AGENT@MODEL]")
@click.option("--reward", metavar="NAME", help="The reward that decides.  [default: 'reward', or else all of them]")
@click.option("--pass-at", metavar="NUMBER", type=float, default=1.0, show_default=True, help="The least that passes.")
@contract_option
def harbor_trials(jobs: Path, output: Path, **options: Any) -> None:
    """Import every Harbor trial below JOBS. Each reward stands in for the verifier."""
    runs = harbor.import_trials(jobs, harbor.Options(**options))
    unread = sum(run.values["patch"] is None for run in runs)
    _write(runs, output, [f"Trials with no saved patch, so no change to review: {unread:,}"] if unread else [])


def _write(runs: list[Imported], output: Path, remarks: list[str]) -> None:
    new = write_runs(runs, output)
    there = f" ({len(runs) - new:,} were there already)" if new < len(runs) else ""
    lines = [f"Imported {plural(new, 'run')} into {output}{there}", *remarks]
    lines.append(f"Next: reviewgate audit {shlex.quote(str(output))} -o results.jsonl")
    emit("".join(f"{inert(line)}\n" for line in lines))
