"""References by label: Sphinx's `:ref:`, and Markdown's reference links."""

from collections.abc import Iterator
from functools import partial

from reviewgate.checks.claim._claim import NO_CLAIM, Claim, Ruling, suggestion, supported, unsupported
from reviewgate.checks.claim._page import Page
from reviewgate.languages.docs.model import Cited
from reviewgate.languages.project.files import Project, per_project
from reviewgate.languages.project.labels import (
    cited_labels,
    code_defines,
    has_title,
    labels_of,
    page_with,
    site_resolves,
)
from reviewgate.languages.project.lexicon import is_slip
from reviewgate.languages.project.sites import extends_sphinx, sphinx_names

_BUILT_IN = ("genindex", "modindex", "py-modindex", "search")
_MANY = 5


def claims(page: Page) -> Iterator[Claim]:
    for cited in page.document.citations:
        if cited.kind is Cited.LABEL and cited.name not in _BUILT_IN and ":" not in cited.name:
            yield Claim("dead-link", cited.line, cited.name, partial(_judge_label, page, cited.name))
        elif cited.kind is Cited.LINK and not cited.name.strip("-").isdecimal() and "::" not in cited.name:
            yield Claim("dead-link", cited.line, f"[{cited.name}]", partial(_judge_link, page, cited.name))


@per_project
def _cites_other_manuals(project: Project) -> bool:
    """So many labels are undefined that some extension must supply them."""
    return len(cited_labels(project) - labels_of(project).keys() - set(_BUILT_IN)) >= _MANY


def _judge_label(page: Page, label: str, project: Project) -> Ruling:
    if path := page_with(project, label):
        return supported(path)
    labels, settings = labels_of(project), project.first(page.folders, "conf.py")
    ruling = unsupported(f"no page defines the label '{label}'", tip=suggestion(label, labels))
    if settings is None or code_defines(project, label):
        return ruling.disowned()
    if sphinx_names(project, settings, "autosectionlabel") and has_title(project, label):
        return NO_CLAIM
    # With intersphinx, it may be a label of another project's manual.
    if any(is_slip(label, other) for other in labels):
        return ruling
    if sphinx_names(project, settings, "intersphinx_mapping") or _cites_other_manuals(project):
        return ruling.doubted()
    return ruling.as_guess(extends_sphinx(project, settings))


def _judge_link(page: Page, label: str, project: Project) -> Ruling:
    ruling = unsupported(f"the link's reference [{label}] is not defined, so it shows as text")
    if near := next((other for other in sorted(page.document.references) if is_slip(label.lower(), other)), None):
        return ruling._replace(tip=f"did you mean '{near}'?")
    if "/src/" in f"/{page.path}" and project.first(page.folders, "Cargo.toml"):
        return NO_CLAIM  # rustdoc takes the page in, and resolves the label as a name
    if page.is_site_page(project) and site_resolves(
        project, page.path, page.folders, label, includes=page.document.includes
    ):
        return NO_CLAIM
    return ruling
