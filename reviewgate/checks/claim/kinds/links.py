"""Links, images, anchors and workflow badges."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from reviewgate.checks.claim._claim import Claim, Ruling, not_checkable, suggestion, supported, unsupported
from reviewgate.checks.claim._page import Page, is_ignored
from reviewgate.languages.docs import outline
from reviewgate.languages.docs.model import Document, Link
from reviewgate.languages.formats.data import table
from reviewgate.languages.project.checkouts import repositories
from reviewgate.languages.project.files import Project, squash
from reviewgate.languages.project.lexicon import is_slip
from reviewgate.languages.project.sites import (
    is_anchored,
    may_be_elsewhere,
    may_be_generated,
    shares_targets,
    site_of,
    site_target,
)
from reviewgate.languages.statements.prose import is_file_name, prose, says
from reviewgate.model.filetypes import is_prose
from reviewgate.model.paths import folder_of, join, name_of, stem_of, suffix_of

_EXTERNAL = re.compile(r"[A-Za-z][\w+.-]*:|//")
_TEMPLATED = re.compile(
    r"(?i)[{}<>$*|…`]|^(crate|self|super)(#|$)|\.\.\.|^[@~%]|^(url|link|path|todo|tbd)$|path/to|^[\w.]+@|^(your|link)[-_]"
)
_PROMISED = re.compile(r"(?i)^\[ \]|\b(coming soon|to be written|not yet written|planned\)|(?-i:TODO)\b)")
_FORGE_PAGES = re.compile(r"(\.\./)+(-/)?(issues|pulls?|wiki|releases|actions|discussions|tags|security|blob|tree)\b")
_GITHUB_FILE = re.compile(
    r"https://(?:github\.com/([\w.-]+/[\w.-]+)/(?:blob|tree|raw)|raw\.githubusercontent\.com/([\w.-]+/[\w.-]+))"
    r"/(?:main|master|HEAD)/([^#?]+)"
)
_WORKFLOW_BADGE = re.compile(
    r"https://(?:github\.com/([\w.-]+/[\w.-]+)/actions/workflows"
    r"|img\.shields\.io/github/actions/workflow/status/([\w.-]+/[\w.-]+))/([\w.-]+\.ya?ml)"
)
_NAMED_BADGE = re.compile(r"https://github\.com/([\w.-]+/[\w.-]+)/workflows/([^/]+)/badge\.svg")
_BUILT_IN_ANCHOR = re.compile(r"|_?top|readme|l\d+(c\d+)?(-l\d+(c\d+)?)?|[/!:].*|.*=.*|(user-content-)?fn.*|.*-ov-file")


def claims(page: Page) -> Iterator[Claim]:
    return (claim for link in page.document.links for claim in claims_of(page, link))


def claims_of(page: Page, link: Link) -> Iterator[Claim]:
    target = unquote(link.target)
    bare = target.strip("`") if is_prose(target.strip("`")) else target
    if _TEMPLATED.search(bare) or _PROMISED.search(prose(link.context[:500])):
        return
    if own := _WORKFLOW_BADGE.match(target) or _GITHUB_FILE.match(target):
        path = f".github/workflows/{own[3]}" if own.re is _WORKFLOW_BADGE else own[3]
        yield Claim("dead-link", link.line, own[0], partial(_judge_url, page, own[1] or own[2], path))
    elif named := _NAMED_BADGE.match(target):
        yield Claim("dead-link", link.line, named[0], partial(_judge_workflow, page, named[1], named[2]))
    elif not _EXTERNAL.match(target) and not _FORGE_PAGES.match(target):
        address, _, fragment = target.partition("#")
        if address := address.partition("?")[0]:
            yield Claim("dead-link", link.line, address, partial(_judge_file, page, address, link))
        if not link.image and not _BUILT_IN_ANCHOR.fullmatch(fragment.lower()):
            yield Claim("dead-anchor", link.line, target, partial(_judge_anchor, page, address, fragment))


def _judge_url(page: Page, repository: str, path: str, project: Project) -> Ruling:
    known = repositories(project)
    if repository.lower() not in known and (known or squash(name_of(repository)) not in project.names):
        return not_checkable("it is in another repository")
    if not known and any(manifest.name and manifest.folder in page.folders[:-1] for manifest in project.manifests):
        return not_checkable("the package may be a copy from another repository")
    found = project.locate("", path)
    return unsupported(f"this address is of {path}, which does not exist") if found is None else supported(found)


def _judge_workflow(page: Page, repository: str, name: str, project: Project) -> Ruling:
    """The older form of a badge names its workflow by the `name` inside the file."""
    for path in project.tree.children(".github/workflows"):
        if squash(name) in (squash(str(table(project.tree.file(path)).get("name"))), squash(stem_of(path))):
            return supported(path)
    ruling = _judge_url(page, repository, f".github/workflows/{name}", project)
    return (
        ruling._replace(reason=f"the badge is of a workflow named '{name}', and there is none")
        if ruling.absent
        else ruling
    )


def _resolve(page: Page, address: str, project: Project) -> str | None:
    if page.is_site_page(project):
        return site_target(project, page.path, site_of(project, page.path) or "", address)
    folders = [""] if address.startswith("/") else project.showing(page.path)
    spellings = (unicodedata.normalize(form, address.lstrip("/")) for form in ("NFC", "NFD"))
    return project.first(folders, address.lstrip("/"), *spellings)


def _judge_file(page: Page, address: str, link: Link, project: Project) -> Ruling:
    found, is_source = _resolve(page, address, project), link.source
    if found is not None and not (is_source and is_prose(address) and suffix_of(found) != suffix_of(address)):
        starts = join(page.folder, stem_of(address.partition("/")[0])) or "", page.path.rpartition(".")[0]
        is_from_above = page.is_site_page(project) and address[0] not in "./" and not found.startswith(starts)
        return _by_some_generators(address, found) if is_from_above else supported(found or ".")
    path = join("" if address.startswith("/") else page.folder, address.lstrip("/"))
    if path is None:
        reason = "the link leads out of the repository"
        return unsupported(reason).doubted() if is_file_name(address) or link.image else not_checkable(reason)
    if is_ignored(project, path):
        return unsupported(f"the link leads to {path}, which git ignores").doubted()
    reason = f"the link leads to {path}, which does not exist"
    tip = suggestion(path, [*project.tree.children(folder_of(path)), *project.ending_in(name_of(path))])
    if address.lower() in page.document.references:
        return unsupported(reason, tip=f"did you mean the reference [{address}], in square brackets?")
    if page.is_site_page(project):
        ruling = unsupported(f"the link to {address} leads to no page or file of the site", tip=tip)
        if may_be_generated(project, page.folders, address, link):
            siblings = map(stem_of, project.tree.children(folder_of(path)))
            return ruling.as_guess() if any(is_slip(name_of(path), other) for other in siblings) else ruling.doubted()
        is_copy = project.locate("", address) is not None or may_be_elsewhere(project, page.folders, address, link)
        is_built = address[0] == "/" and is_prose(path) and project.first(page.folders, folder_of(path)) is None
        return ruling.as_guess(is_built or is_copy or not (is_source or suffix_of(address.rstrip("/"))))
    if is_source and not suffix_of(path):
        return unsupported(reason).doubted()  # a page of the site includes this file, and the link starts there
    source = site_target(project, page.path, "", address)  # some other tool may render this file as a site
    if suffix_of(path) in (".html", "") or (address[0] == "/" and (source if link.image else not is_file_name(path))):
        if source:
            return _by_some_generators(address, source)
        is_route = address.startswith("/") and not project.tree.is_folder(path.partition("/")[0])
        return unsupported(reason).doubted() if is_route else unsupported(reason, proven=path.isupper(), tip=tip)
    # A package's README is often a copy of the root's, or is shown beside it.
    return unsupported(reason, proven=project.first(page.folders, address) is None, tip=tip)


def _by_some_generators(address: str, source: str, path: str = "") -> Ruling:
    """It is supported, unless it takes the place of a link that needed no such help."""
    reason = f"only some site generators take {address} for {source}"
    return supported(path or source)._replace(absent=True, reason=reason)


def _judge_anchor(page: Page, address: str, fragment: str, project: Project) -> Ruling:
    path = _resolve(page, address, project) if address else page.path
    if path is not None and project.tree.is_folder(path):
        path = project.first([path], "README.md", "readme.md")
    file = project.tree.file(path) if path else None
    name = fragment.lower().removeprefix("user-content-")
    target = outline(file) if file and file.is_regular and is_prose(file.path) else None
    if not path or not isinstance(target, Document):
        return not_checkable("it is not in a document of this repository")
    if name in target.anchors:
        is_exact = fragment == fragment.lower() or is_anchored(project, path, target.anchors[name], fragment)
        return (
            supported(path, target.anchors[name]) if is_exact else _by_some_generators(f"#{fragment}", f"#{name}", path)
        )
    if says("dated_page", path) and re.search("unreleased|upcoming|next", name):
        return not_checkable("a changelog has that section only between releases")
    on_site, is_rst = page.is_site_page(project), path.endswith(".rst")
    alike = [anchor for anchor in target.anchors if _loosely(anchor) == _loosely(name)]
    # Each generator has its own way to spell an anchor, but none drops a space or makes `_` of it.
    is_joined = not is_rst and "-" not in name and any("-" in anchor.strip("-") for anchor in alike)
    if alike and (on_site or is_rst) and not is_joined:
        return supported(path, target.anchors[alike[0]])
    where = path if address else "this document"
    tip = suggestion("#" + name, ("#" + anchor for anchor in alike or target.anchors))
    ruling = unsupported(
        f"{where} has no heading or anchor #{fragment}", proven=not (on_site or alike or is_rst), tip=tip
    )
    is_adorned = any(anchor.startswith(f"{name}-") for anchor in target.anchors)  # a site may drop a heading's badges
    if ((alike or is_adorned) and on_site) or (address == "/" and page.folder):  # that may be the front page of a site
        return ruling.as_guess()
    is_stub = len(target.blocks) < 3  # its content is made when the site is built
    has_labels = on_site and project.first(page.folders, "conf.py", "myst.yml") is not None
    # In reST, only a name used in the document that should define it can be held against that document.
    is_open = (bool(address) or on_site or target.includes) if is_rst else on_site and (target.includes or is_stub)
    if is_rst and on_site and not (address or target.includes or shares_targets(project, page.folders)):
        return ruling.as_guess()
    if not (has_labels or is_open):
        return ruling
    is_near = any(is_slip(name, anchor) or anchor in (f"{name}s", name.removesuffix("s")) for anchor in target.anchors)
    return ruling.as_guess() if is_near else ruling.doubted()


def _loosely(anchor: str) -> str:
    return squash(unicodedata.normalize("NFKD", anchor))
