from collections.abc import Iterator

import click

from reviewgate.checks.impact.code.dependents import Dependents, Site, dependents
from reviewgate.cli.options import output_option, root_option
from reviewgate.cli.output import emit
from reviewgate.cli.targets import read_target, working_tree
from reviewgate.gates.redact import Redactor
from reviewgate.model.text import encodable, plural
from reviewgate.model.tree import Tree
from reviewgate.render.json import dumps
from reviewgate.render.terminal import inert

SCHEMA_VERSION = 1
_SOURCE_WIDTH = 160


@click.command("impact")
@click.argument("target", metavar="PATH[::SYMBOL]")
@click.option(
    "--format", type=click.Choice(["text", "json"]), default="text", show_default=True, help="The output format."
)
@root_option
@output_option
def command(target: str, format: str, root: str | None, output: str | None) -> None:
    """List the sites that depend on a definition, before you edit it.

    It reads the working tree. Without a symbol, it lists the imports of the file.

    \b
    Examples:
      reviewgate impact src/dates/parse.py::parse_date
      reviewgate impact src/cache.ts::Cache.put --format json
    """
    change = working_tree(root)
    found = dependents(change.after, *read_target(target, change, root))
    report = Report(change.after, found)
    emit(report.as_json() if format == "json" else "".join(f"{inert(line)}\n" for line in report.lines()), output)


class Report:
    def __init__(self, tree: Tree, found: Dependents) -> None:
        self.tree = tree
        self.found = found
        self.symbol = found.definitions[0].name if found.definitions else ""
        self.redactor = Redactor()

    def _source(self, site: Site) -> str:
        file = self.tree.file(site.path)
        return self.redactor.line(file, site.line).strip()[:_SOURCE_WIDTH] if file else ""

    def _name(self, text: str) -> str:
        return encodable(self.redactor.text(text))

    def as_json(self) -> str:
        found = self.found
        document = {
            "schema_version": SCHEMA_VERSION,
            "path": self._name(found.path),
            "symbol": self._name(self.symbol),
            "definitions": [
                {"kind": item.kind.value, "line": item.line, "end_line": item.end_line} for item in found.definitions
            ],
            "sites": [
                site._asdict()
                | {"path": self._name(site.path), "within": self._name(site.within), "source": self._source(site)}
                for site in found.sites
            ],
            "unchecked": [{"path": self._name(item.path), "reason": item.reason} for item in found.unchecked],
        }
        return dumps(document)

    def lines(self) -> Iterator[str]:
        found = self.found
        certain = [site for site in found.sites if site.certain]
        possible = [site for site in found.sites if not site.certain]
        title = self._name(f"{found.path}::{self.symbol}" if self.symbol else found.path)
        yield f"{title}: {plural(len(certain), 'site')} in {plural(len({site.path for site in certain}), 'file')}"
        yield from map(self._row, certain)
        if possible:
            yield f"and {len(possible)} on a receiver of unknown type:"
            yield from map(self._row, possible)
        yield from (f"not read: {self._name(item.path)} ({item.reason})" for item in found.unchecked)

    def _row(self, site: Site) -> str:
        within = f" in {self._name(site.within)}" if site.within and site.kind not in ("subtype", "override") else ""
        return f"  {self._name(site.path)}:{site.line}: {site.kind}{within}: {self._source(site)}"
