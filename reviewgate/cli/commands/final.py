import shlex
from typing import Any

import click

from reviewgate import api
from reviewgate.cli.options import PATH, gate_options, source_options, take_source
from reviewgate.cli.output import report
from reviewgate.model.disk import read_input_text


def _words(_ctx: click.Context, _param: click.Parameter, value: str | None) -> list[str]:
    try:
        return shlex.split(value or "")
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


@click.command("final")
@click.option("--answer", metavar="FILE", type=PATH, help="The agent's last message.")
@click.option("--transcript", metavar="FILE", type=PATH, help="The agent's transcript; also gives the answer.")
@click.option("--ledger", "ledgers", metavar="FILE", type=PATH, multiple=True, help="A ledger or run journal.")
@click.option("--prefix", metavar="COMMAND", callback=_words, help="Run each verifier through this, such as a sandbox.")
@source_options
@gate_options
def command(answer: str | None, format: str, output: str | None, **options: Any) -> int:
    """Run both gates, and hold "done" against the evidence.

    This runs the contract's verifiers, and so the code under review. It is no sandbox.

    \b
    Examples:
      reviewgate final --answer answer.md
      reviewgate final --base origin/main --transcript run.jsonl --format json
    """
    text = None if answer is None else read_input_text(answer, "answer")
    return report(api.final(take_source(options), answer=text, **options), format, output)
