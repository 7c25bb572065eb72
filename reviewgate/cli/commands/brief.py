from typing import Any

import click

from reviewgate.cli.options import contract_option, output_option, source_options, take_source
from reviewgate.cli.output import emit
from reviewgate.sources import load_change


@click.command("brief")
@source_options
@contract_option
@output_option
def command(contract: str | None, output: str | None, **options: Any) -> None:
    """Print the criteria and the redacted diff, for an independent reviewer.

    It holds nothing that the agent said. A verifier with `brief = true` gets it on standard input.
    """
    from reviewgate.gates.brief import brief_of
    from reviewgate.gates.final import the_work
    from reviewgate.gates.review import begin

    emit(brief_of(begin(the_work(load_change(take_source(options))), contract)), output)
