"""Documentation sites, whose generators resolve links by rules of their own."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice, product

from reviewgate.languages.docs.model import Link
from reviewgate.languages.formats.nodes import Node, root
from reviewgate.languages.index import index_of
from reviewgate.languages.project.files import Project, per_project
from reviewgate.languages.statements.rewording import addresses_in
from reviewgate.model.filetypes import is_prose
from reviewgate.model.paths import ancestors, folder_of, join, name_of, stem_of, suffix_of

_MKDOCS = re.compile(r"mkdocs[\w.-]*\.ya?ml|zensical\.toml")
_MARKERS = (
    *("conf.py", "book.toml", "_config.yml", "_quarto.yml", "_sidebar.md", "mint.json", "docs.json", "docfx.json"),
    *(".vitepress", ".vuepress", "hugo.toml", "hugo.yaml", "hugo.yml", "archetypes", ".gitbook.yaml", "myst.yml"),
    *(f"{tool}.config.{end}" for tool in ("docusaurus", "astro", "rspress") for end in ("js", "ts", "mjs")),
)
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_WRITES_PAGES = ("apidoc", "autoapi", "autosummary", "gallery", "exhale")  # extensions of Sphinx
_WRITING_PLUGINS = ("gen-files", "api-autonav", "i18n", "monorepo", "multirepo", "coverage")  # of MkDocs
_MOST_PAGES = 50
_NUMBER = re.compile(r"(?<=/)\d+[._-](?=\D)")
_CONTENT = ("docs", "doc", "content", "src", "pages", "site", "website", "www")
_STATIC = ("", "static", "public", "assets", "content", "docs", "src", "src/content/docs", ".vuepress/public")
_PAGE_ENDINGS = (".md", ".mdx", ".rst", ".ipynb", "/index.md", "/index.mdx", "/index.rst", "/_index.md", "/README.md")


@per_project
def _has_marker(project: Project, folder: str) -> bool:
    is_laid_out = all(project.locate(folder, name) for name in ("content", "static"))  # as Hugo and Zola want it
    return bool(project.first([folder], *_MARKERS) or is_laid_out or mkdocs_files(project, [folder]))


def mkdocs_files(project: Project, folders: Iterable[str]) -> list[str]:
    """The settings in the first folder that has any. A site may spread them over several, such as `mkdocs-nav.yml`."""
    listed = (project.tree.children(folder) for folder in folders)
    return next(filter(None, ([path for path in paths if _MKDOCS.fullmatch(name_of(path))] for paths in listed)), [])


def _mkdocs_setting(project: Project, folders: Iterable[str], key: str) -> list[Node]:
    """What each file of settings gives the key. Another generator's site has no such files."""
    return [root(project.tree.file(path)).get(key) for path in mkdocs_files(project, folders)]


def site_of(project: Project, path: str) -> str | None:
    """The folder of the site that the document at `path` is a page of."""
    for folder in ancestors(path):
        if _has_marker(project, folder):
            inside = path[len(folder) :].lstrip("/").partition("/")[0]
            if folder or inside in _CONTENT or (project.first([""], "_config.yml", "conf.py") and "README" not in path):
                return folder
    if built_elsewhere := re.match(r"(site|www|website)/(content|docs)/", path):
        return built_elsewhere[1]
    # Docusaurus and others keep their settings in a folder beside the pages.
    if path.startswith("docs/"):
        return next((name for name in ("website", "site", "www") if _has_marker(project, name)), None)
    return None


def site_target(project: Project, page: str, site: str, target: str) -> str | None:
    """The source of the page or asset at the address `target`."""
    if target.startswith("/"):
        folders = [*ancestors(page), *(f"{site}/{name}".strip("/") for name in _STATIC)]
        folders += [f"{folder}/{name}" for folder in ancestors(page) for name in ("public", "static") if folder]
    else:
        folders = [folder_of(page), f"{folder_of(page)}/{stem_of(page)}".lstrip("/"), *ancestors(page)[1:]]
        is_exact = target.startswith(("./", "../")) or mkdocs_files(project, [site])  # others also start at the root
        folders = folders[: 1 if is_prose(target) else 2] if is_exact and is_prose(page) else folders
        if _has_folders_for_pages(project, site) and not suffix_of(target.rstrip("/")) and is_prose(page):
            # The link is left as it is, and a browser follows it from the page's own folder.
            is_index = stem_of(page).lower() in ("index", "readme")
            folders = folders[:1] if is_index or project.locate(folders[0], target) else folders[1:2]
    address = target.strip("/")
    bare = re.sub(r"(/index)?(\.(html|md|rst))?$", "", address, count=1) or "."
    names = [bare + ending for ending in _PAGE_ENDINGS]
    names.insert(0 if is_prose(address) else len(names), address or ".")
    if name_of(address) in ("index", "index.html", "index.md"):
        names.append(folder_of(address) + "/README.md" if "/" in address else "README.md")
    found = (project.locate(folder, name) for folder, name in product(folders, names))
    places = () if is_prose(address) else product(folders, names)
    numbered = (_by_address(project).get(_NUMBER.sub("", join(*place) or "")) for place in places)
    return next((path for path in chain(found, numbered) if path is not None), None)


@per_project
def _has_folders_for_pages(project: Project, site: str) -> bool:
    """Whether it is built by MkDocs, which serves `a/b.md` as `a/b/` unless it is told otherwise."""
    given = _mkdocs_setting(project, [site], "use_directory_urls")
    return bool(given) and all(node.text.lower() != "false" for node in given)


@per_project
def _by_address(project: Project) -> dict[str, str]:
    """The pages with a number in their path that orders them, and that generators leave out of the address."""
    return {_NUMBER.sub("", path): path for path in project.tree.paths() if is_prose(path) and _NUMBER.search(path)}


def extends_sphinx(project: Project, settings: str, *extensions: str) -> bool:
    """Whether a `conf.py` is an extension itself, or names one of these."""
    file = project.tree.file(settings)
    return file is not None and ("setup" in index_of(file).definitions or sphinx_names(project, settings, *extensions))


def sphinx_names(project: Project, settings: str, *names: str) -> bool:
    """Whether a `conf.py` names one of these extensions or settings."""
    return any(name in project.tree.text(settings) for name in names)


def shares_targets(project: Project, folders: Iterable[str]) -> bool:
    """Whether Sphinx is told to add a text to every page, which may define the targets of links."""
    file = project.tree.file(project.first(folders, "conf.py") or "")
    return file is None or not {"rst_prolog", "rst_epilog"}.isdisjoint(index_of(file).definitions)


def is_anchored(project: Project, path: str, line: int, fragment: str) -> bool:
    """Whether the line names an anchor in just this case. A heading's own anchor is in lower case."""
    file = project.tree.file(path)
    return re.search(rf"""[#="'(]{re.escape(fragment)}\b""", file.line(line) if file else "") is not None


def may_be_generated(project: Project, folders: Sequence[str], address: str, link: Link) -> bool:
    """Whether a site's generator can make this address, by a slug, a redirect, a label or a build step."""
    name = name_of(address.rstrip("/"))
    plugins = _mkdocs_setting(project, folders, "plugins")
    is_named_after_source = plugins and not suffix_of(name) and not address.startswith("/")  # MkDocs has no slugs
    if address.startswith(("_images/", "_downloads/")):
        return True  # Sphinx copies files there
    if (link.source and not suffix_of(name)) or (link.page and not is_prose(name)):  # `api/kiln.fire` has no suffix
        settings = project.first(folders, "conf.py")
        if not settings or extends_sphinx(project, settings, *_WRITES_PAGES):
            return True
    elif not (link.source or is_prose(name) or suffix_of(name) in _IMAGES or is_named_after_source):
        return True
    for keys, node in (item for listed in plugins for item in listed.walk()):
        if (
            node.text in _WRITING_PLUGINS
            or node.key in _WRITING_PLUGINS
            or (len(keys) > 2 and stem_of(node.text) == stem_of(name))
        ):
            return True
    return project.mention(name, among=lambda path: not _MKDOCS.fullmatch(name_of(path))) is not None


def may_be_elsewhere(project: Project, folders: Sequence[str], address: str, link: Link) -> bool:
    """Whether it may be of an asset that the site serves from another folder, or of a page in another Sphinx manual."""
    if link.page:
        return "/" in address and sphinx_names(project, project.first(folders, "conf.py") or "", "intersphinx")
    return not (link.source or is_prose(address)) and bool(project.ending_in(address.lstrip("./")))


def form_of(address: str) -> tuple[str, str]:
    """How a reference starts, and what it names. A generator treats all those of one form alike."""
    start, path = re.match(r"https?:|[/#\[]|", address), address.partition("#")[0].rstrip("/")
    named = "page" if is_prose(path) else "built" if suffix_of(path) in ("", ".html") else "file"
    return start[0] if start else "", named


def is_against_custom(project: Project, page: str, was: str, now: str, added: Collection[int]) -> bool:
    """A site serves `a/b.md` as `a/b` or as `a/b/`, and a link without a suffix is right for only one of these.

    The links of the pages around show which. This tells whether the old address agrees with them, and the new does not.
    """

    def is_from_page(path: str, address: str) -> bool | None:
        bare = address.partition("#")[0].rstrip("/")
        if form_of(address) != ("", "built") or stem_of(path).lower() in ("index", "_index", "readme"):
            return None
        names = [bare + ending for ending in _PAGE_ENDINGS]
        beside, below = (bool(project.first([at], *names)) for at in (folder_of(path), path.rpartition(".")[0]))
        return None if beside == below else below

    if {custom := is_from_page(page, was), is_from_page(page, now)} != {True, False}:
        return False
    files = filter(None, map(project.tree.file, filter(is_prose, project.tree.children(folder_of(page)))))
    lines = ((file.path, *line) for file in islice(files, _MOST_PAGES) for line in enumerate(file.lines, 1))
    kept = ((path, text) for path, number, text in lines if path != page or number not in added)
    votes = Counter(is_from_page(path, address) for path, text in kept for address in addresses_in(text))
    return votes[custom] > votes[not custom]
