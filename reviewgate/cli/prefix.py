"""The option that puts a sandbox around the verifiers."""

import shlex

import click


def _words(_ctx: click.Context, _param: click.Parameter, value: str | None) -> list[str]:
    try:
        return shlex.split(value or "")
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


prefix_option = click.option(
    "--prefix", metavar="COMMAND", callback=_words, help="Run each verifier through this, such as a sandbox."
)
