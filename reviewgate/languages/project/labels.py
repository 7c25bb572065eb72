"""The labels, titles and link definitions that the pages of a project offer to each other."""

import re
from collections.abc import Iterable

from reviewgate.languages.docs import document
from reviewgate.languages.docs.model import Cited, Document, slug
from reviewgate.languages.project.files import Project, per_project, squash
from reviewgate.languages.project.sites import mkdocs_files
from reviewgate.languages.statements.reading import Reading
from reviewgate.languages.statements.rewording import Rewording
from reviewgate.model.paths import folder_of, stem_of, suffix_of

_SOURCES = (".rst", ".md", ".txt", ".inc")
_DEFINING = (".. _", ")=", ":name:", ":label:", "{#")
_MOST_FILES = 2000


@per_project
def _holding(project: Project, *words: str) -> dict[str, Document]:
    """The pages that have one of the words."""
    files = map(project.tree.file, project.tree.grep(words, _SOURCES)[:_MOST_FILES])
    return {file.path: parsed for file in files if file and isinstance(parsed := document(file), Document)}


def has_title(project: Project, title: str) -> bool:
    """Whether a page has a heading or an anchor of this name."""
    pages = _holding(project, max(re.findall(r"\w+", title), key=len, default="")[1:]).values()
    return any(slug(title) in parsed.anchors for parsed in pages)


@per_project
def labels_of(project: Project) -> dict[str, str]:
    """Each with the page that defines it."""
    pages = _holding(project, *_DEFINING).items()
    return {label: path for path, parsed in pages for label in parsed.labels}


def page_with(project: Project, label: str) -> str | None:
    found = next((path for path, parsed in _holding(project, label).items() if label in parsed.labels), None)
    return found or labels_of(project).get(label)


def cited_labels(project: Project) -> set[str]:
    pages = _holding(project, *_DEFINING).values()
    return {item.name for parsed in pages for item in parsed.citations if item.kind is Cited.LABEL}


def code_defines(project: Project, label: str) -> bool:
    """Whether a docstring may define the label."""
    return project.mention(f"_{label}:", among=bool) is not None


@per_project
def is_described(project: Project, name: str) -> bool:
    """Sphinx lets a page describe an object that the code does not have under that name."""
    return any(f":: {name}" in project.tree.text(path) for path in project.tree.grep([f":: {name}"], (".rst",)))


def site_resolves(project: Project, path: str, folders: Iterable[str], label: str, *, includes: bool) -> bool:
    """Whether the generator of a site may take a link's definition from another file, or as an anchor or a name."""
    settings = "\n".join(map(project.tree.text, mkdocs_files(project, folders)))
    is_automatic = "mkdocstrings" in settings or "autorefs" in settings or includes
    if is_automatic and "-" in label and "inventor" not in settings and "import:" not in settings:
        return has_title(project, label)  # no object has a dash in its name
    if is_automatic or (settings and "auto_append" not in settings):
        return is_automatic
    return any(other != path for other in project.tree.grep([f"[{label}]:"], _SOURCES))


def lost_address(page: Reading, swap: Rewording, project: Project) -> str | None:
    """A link stops being one, or leaves the heading or the page that its text names for another."""
    if not swap.before.endswith("]("):
        return None
    if swap.was[1:] in page.document.anchors and re.fullmatch(r"#[\w-]+(?: [\w-]+)+", swap.now):
        return "an address with a space in it makes no link"

    def target(address: str) -> str:
        if address.startswith("#"):  # a number tells headings of one name apart
            return squash(re.sub(r"-\d+$", "", address)) if address[1:] in page.document.anchors else ""
        found = None if "#" in address else project.first([page.folder], address, address + suffix_of(page.path))
        return squash(stem_of(found)) if found and folder_of(found) == page.folder else ""

    text, was, now = squash(swap.before[:-2].rpartition("[")[2]), target(swap.was), target(swap.now)
    is_astray = now and text and text == was != now and swap.was.startswith("#") == swap.now.startswith("#")
    return f"the link's text names {swap.was}, and it leads to {swap.now}" if is_astray else None
