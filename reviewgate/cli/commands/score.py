import click

from reviewgate.cli.options import PATH, output_option
from reviewgate.cli.output import emit, wants_colour
from reviewgate.evals.score.report import score
from reviewgate.render.json import dumps
from reviewgate.render.score.blocks import as_markdown, as_text
from reviewgate.render.score.data import score_json
from reviewgate.render.score.document import score_blocks


@click.command("score")
@click.argument("results", nargs=-1, required=True, type=PATH)
@click.option(
    "--format",
    type=click.Choice(["text", "markdown", "json"]),
    default="text",
    show_default=True,
    help="The output format.",
)
@output_option
@click.option("--baseline", metavar="ARM", help="Compare each arm with ARM alone, not with every other.")
@click.option(
    "--top",
    metavar="N",
    type=click.IntRange(0),
    default=3,
    show_default=True,
    help="Leads to list of each kind; 0 is all.",
)
def command(results: tuple[str, ...], format: str, output: str | None, baseline: str | None, top: int) -> None:
    """Score an eval: metrics per arm, paired comparisons, and the runs worth reading."""
    found = score(results, baseline=baseline)
    if format == "json":
        emit(dumps(score_json(found)), output)
    elif format == "markdown":
        emit(as_markdown(score_blocks(found, top)), output)
    else:
        emit(as_text(score_blocks(found, top), wants_colour(output)), output)
