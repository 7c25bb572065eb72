from pathlib import Path
from typing import Any

import click

from reviewgate.cli.auditing import audit_and_report, quiet_option
from reviewgate.cli.options import PATH
from reviewgate.cli.prefix import prefix_option
from reviewgate.evals.audit.batch import Settings


@click.command("audit")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("-o", "--output", metavar="FILE", type=PATH, default="results.jsonl", show_default=True, help="The rows.")
@click.option("-j", "--jobs", metavar="N", type=click.IntRange(1), help="Runs to judge at once.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Hand the work to this Dask cluster, on a shared file system.")
@prefix_option
@click.option("--force", is_flag=True, help="Replace the rows of an existing FILE.")
@click.option("--rejudge", is_flag=True, help="As --force, and judge unchanged runs again too.")
@quiet_option
def command(folder: str, output: str, prefix: list[str], quiet: bool, **options: Any) -> int:
    """Judge every run of a finished eval, and write one result row a run.

    A run is a folder below DIR that holds a run.json. This runs the verifiers, and so the agents' code, in a scratch
    copy. It is no sandbox. A rerun does only what is left.

    Exit status: 0 when every run was judged, whatever the verdicts; otherwise 2.

    \b
    Example:
      reviewgate audit runs -o results.jsonl
    """
    return audit_and_report(Path(folder), Path(output), Settings(prefix=tuple(prefix), **options), quiet=quiet)
