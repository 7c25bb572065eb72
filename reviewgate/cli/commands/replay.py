import click

from reviewgate.cli.options import contract_option, only_option, output_option, root_option
from reviewgate.cli.output import emit
from reviewgate.cli.progress import tracked
from reviewgate.gates.replay import replay
from reviewgate.gates.review import chosen_families
from reviewgate.render.replay import as_json, as_text
from reviewgate.sources.git import Repo
from reviewgate.sources.history import recent_commits


@click.command("replay")
@click.argument("ref", default="HEAD")
@click.option("-n", "count", type=click.IntRange(1), default=200, show_default=True, help="How many commits.")
@click.option("--format", type=click.Choice(["text", "json"]), default="text", help="The output format.")
@only_option
@contract_option
@output_option
@root_option
def command(
    ref: str, count: int, format: str, only: list[str], contract: str | None, output: str | None, root: str | None
) -> int:
    """Show what would have been blocked in recent history, by rule.

    Each commit is judged against its parent, by the contract that is on disk now. Merges are passed over.
    Exits 0 when every commit could be judged, whatever the verdicts.

    \b
    Examples:
      reviewgate replay -n 200
      reviewgate replay origin/main --only secret --format json
    """
    repo = Repo.require(root)
    commits = recent_commits(repo, ref, count)
    results = list(tracked(replay(repo.root, commits, contract, chosen_families(only)), "Replaying", len(commits)))
    emit(as_json(results) if format == "json" else as_text(results), output)
    return 0 if all(result.gate for result in results) else 2
