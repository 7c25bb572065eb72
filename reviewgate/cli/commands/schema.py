import click

from reviewgate.cli.output import emit
from reviewgate.model.resources import resource

_SUFFIX = ".schema.json"
_NAMES = sorted(path.name.removesuffix(_SUFFIX) for path in resource("schemas").glob(f"*{_SUFFIX}"))


@click.command("schema")
@click.argument("name", type=click.Choice(_NAMES))
def command(name: str) -> None:
    """Print the JSON Schema of one of reviewgate's formats.

    \b
    Example:
      reviewgate schema contract > contract.schema.json
    """
    emit(resource(f"schemas/{name}{_SUFFIX}").read_text(encoding="utf-8"))
