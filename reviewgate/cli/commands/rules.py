import click

from reviewgate.checks.rule import all_rules
from reviewgate.cli.output import emit
from reviewgate.render.reference import rules_as_json, rules_as_markdown, rules_as_text

_FORMATS = {"text": rules_as_text, "json": rules_as_json, "markdown": rules_as_markdown}


@click.command("rules")
@click.option("--format", type=click.Choice(list(_FORMATS)), default="text", help="The output format.")
def command(format: str) -> None:
    """List every rule with its default severity."""
    emit(_FORMATS[format](all_rules()))
