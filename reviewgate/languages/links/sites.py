"""The places that declare, use or spell a linked name, before anything is edited."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviewgate.languages.links.index import Index
from reviewgate.languages.links.model import Declares, Link, Space, Uses, is_distinctive
from reviewgate.languages.links.spaces import SPACES
from reviewgate.languages.links.words import Role, occurrences
from reviewgate.model.filetypes import is_history, language_of
from reviewgate.model.findings import Place
from reviewgate.model.paths import stem_of
from reviewgate.model.tree import File


class LinkedSite(NamedTuple):
    path: str
    line: int
    role: str  # declaration, use, or mention: a place where no namespace reads the name
    space: Space | None
    name: str


def linked_sites(index: Index, name: str, file: File | None = None, spans: Sequence[range] = ()) -> list[LinkedSite]:
    """Those of `name` anywhere, or of what `file` declares: by that name, on those lines, or else by its path."""
    index.expect({word for space in SPACES for word in (*space.words(name), *space.cues)} if name else ())
    links = [link for space in SPACES for link in _links(index, space, name, file, spans)]
    sites = {link.place[:2]: _site(link) for link in links}
    for holder in index.holding([name]) if is_distinctive(name) or not file else ():
        is_resolved = file is not None and language_of(holder) == language_of(file) is not None
        for at in occurrences(holder, name) if not is_history(holder.path) and holder is not file else ():
            if not is_resolved or at.role is Role.STRING:
                sites.setdefault((holder.path, at.line), LinkedSite(holder.path, at.line, "mention", None, name))
    return sorted(sites.values(), key=lambda site: site[:2])


def _links(index: Index, space: Space, name: str, file: File | None, spans: Sequence[range]) -> Iterator[Link]:
    if file:
        own = index.declared_in(space, file)
        declared = [link for link in own if _is_called(link, name) or any(link.place.line in span for span in spans)]
        declared = declared if name else [link for link in own if link.place.line is None]
    else:
        table, asked = index.declarations(space, [name]), Uses(space, name, Place(""))
        declared = [link for link in table.all if _is_called(link, name)] or index.serving(table, asked)
    uses = index.uses(space, [link.name for link in declared] + ([] if file else [name]))
    found = [use for link in declared for use in index.served(link, uses)]
    if not file:
        found += [use for use in uses.all if use.sure and use.name == name]
    yield from found
    yield from declared if found or not file else ()


def _is_called(link: Declares, name: str) -> bool:
    spelled = link.space.spelled(link.name)
    return name in (spelled, spelled.lstrip("#."), stem_of(spelled) if link.place.line is None else spelled)


def _site(link: Link) -> LinkedSite:
    role = "declaration" if isinstance(link, Declares) else "use"
    return LinkedSite(link.place.path, link.place.line or 1, role, link.space, link.space.spelled(link.name))
