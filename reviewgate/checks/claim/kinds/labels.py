"""References by label: Sphinx's `:ref:`, and Markdown's reference links."""

import re
from collections.abc import Iterator
from functools import partial

from reviewgate.checks.claim._claim import NO_CLAIM, Claim, Ruling, suggestion, supported, unsupported
from reviewgate.checks.claim._page import Page
from reviewgate.languages.docs import document
from reviewgate.languages.docs.model import Cited, Document, slug
from reviewgate.languages.project.files import Project, per_project
from reviewgate.languages.project.lexicon import is_slip
from reviewgate.languages.project.sites import extends_sphinx

_BUILT_IN = ("genindex", "modindex", "py-modindex", "search")
_SOURCES = (".rst", ".md", ".txt", ".inc")
_DEFINING = (".. _", ")=", ":name:", ":label:", "{#")
_MOST_FILES = 2000
_MANY = 5


def claims(page: Page) -> Iterator[Claim]:
    for cited in page.document.citations:
        if cited.kind is Cited.LABEL and cited.name not in _BUILT_IN and ":" not in cited.name:
            yield Claim("dead-link", cited.line, cited.name, partial(_judge_label, page, cited.name))
        elif cited.kind is Cited.LINK and not cited.name.strip("-").isdecimal() and "::" not in cited.name:
            yield Claim("dead-link", cited.line, f"[{cited.name}]", partial(_judge_link, page, cited.name))


@per_project
def _holding(project: Project, *words: str) -> dict[str, Document]:
    """The pages that have one of the words."""
    files = map(project.tree.file, project.tree.grep(words, _SOURCES)[:_MOST_FILES])
    return {file.path: parsed for file in files if file and isinstance(parsed := document(file), Document)}


def _titled(project: Project, title: str) -> bool:
    """Whether a page has a heading or an anchor of this name."""
    pages = _holding(project, max(re.findall(r"\w+", title), key=len, default="")[1:]).values()
    return any(slug(title) in parsed.anchors for parsed in pages)


@per_project
def _labels(project: Project) -> dict[str, str]:
    """Each with the page that defines it."""
    pages = _holding(project, *_DEFINING).items()
    return {label: path for path, parsed in pages for label in parsed.labels}


@per_project
def _cites_other_manuals(project: Project) -> bool:
    """So many labels are undefined that some extension must supply them."""
    cited = {
        item.name
        for parsed in _holding(project, *_DEFINING).values()
        for item in parsed.citations
        if item.kind is Cited.LABEL
    }
    return len(cited - _labels(project).keys() - set(_BUILT_IN)) >= _MANY


def _judge_label(page: Page, label: str, project: Project) -> Ruling:
    if path := next((path for path, parsed in _holding(project, label).items() if label in parsed.labels), None):
        return supported(path)
    labels = _labels(project)
    if label in labels:
        return supported(labels[label])
    settings = project.first(page.folders, "conf.py")
    ruling = unsupported(f"no page defines the label '{label}'", tip=suggestion(label, labels))
    if settings is None or project.mention(f"_{label}:", among=bool):  # a docstring may define it
        return ruling.disowned()
    text = project.tree.text(settings)
    if "autosectionlabel" in text and _titled(project, label):
        return NO_CLAIM
    # With intersphinx, it may be a label of another project's manual.
    if any(is_slip(label, other) for other in labels):
        return ruling
    if "intersphinx_mapping" in text or _cites_other_manuals(project):
        return ruling.doubted()
    return ruling.as_guess(extends_sphinx(project, settings))


def _judge_link(page: Page, label: str, project: Project) -> Ruling:
    ruling = unsupported(f"the link's reference [{label}] is not defined, so it shows as text")
    if "/src/" in f"/{page.path}" and project.first(page.folders, "Cargo.toml"):
        return NO_CLAIM  # rustdoc takes the page in, and resolves the label as a name
    # A site's generator may take the definition from another file, or resolve the label as an anchor or a name.
    return NO_CLAIM if page.is_site_page(project) and _site_resolves(page, label, project) else ruling


def _site_resolves(page: Page, label: str, project: Project) -> bool:
    settings = project.tree.text(project.first(page.folders, "mkdocs.yml", "mkdocs.yaml") or "")
    is_automatic = "mkdocstrings" in settings or "autorefs" in settings or page.document.includes
    if is_automatic and "-" in label and "inventor" not in settings and "import:" not in settings:
        return _titled(project, label)  # no object has a dash in its name
    if is_automatic or (settings and "auto_append" not in settings):
        return is_automatic
    return any(path != page.path for path in project.tree.grep([f"[{label}]:"], _SOURCES))
