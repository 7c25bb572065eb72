import click

from reviewgate.checks.rule import all_rules, find_rule
from reviewgate.cli.output import emit
from reviewgate.render.reference import explanation


def _complete(_ctx: click.Context, _param: click.Parameter, start: str) -> list[str]:
    return [rule.id for rule in all_rules() if rule.id.startswith(start)]


@click.command("explain")
@click.argument("rule", shell_complete=_complete)
def command(rule: str) -> None:
    """Say what a rule finds, why it matters, and how to waive it.

    \b
    Example:
      reviewgate explain impact/stale-call
    """
    emit(explanation(find_rule(rule)))
