from typing import Any

import click

from reviewgate import api
from reviewgate.cli.options import gate_options, source_options, take_source
from reviewgate.cli.output import report


@click.command("check")
@source_options
@gate_options
def command(format: str, output: str | None, **options: Any) -> int:
    """Run the review gate. It only reads, and never runs the code under review.

    With no source, the change is the working tree against HEAD, untracked files included.

    \b
    Examples:
      reviewgate check --staged
      reviewgate check --base origin/main --format json
      git diff main | reviewgate check --patch - --only secret
    """
    return report(api.check(take_source(options), **options), format, output)
