"""Templates and static files, which a loader finds by the end of their path."""

import re
from collections.abc import Iterator, Sequence

from reviewgate.languages.formats import css, templates
from reviewgate.languages.formats.data import format_of
from reviewgate.languages.formats.nodes import every_node
from reviewgate.languages.links import code
from reviewgate.languages.links.index import Index
from reviewgate.languages.links.model import HOLE, Closed, Declares, Space, Uses, is_distinctive, known
from reviewgate.model.filetypes import is_test, language_of
from reviewgate.model.paths import ancestors, folder_of, join, name_of, stem_of, suffix_of
from reviewgate.model.tree import MEDIA, File

RENDERED = rb"""\.(?:html?|jinja2?|j2|txt|xml|tmpl|gohtml|njk|twig)["'`]"""  # the end of a string that names a template
_LOADERS = (
    *("render", "render_template", "render_to_string", "render_to_response", "get_template", "TemplateResponse"),
    *("inclusion_tag", "stream_template", "ExecuteTemplate", "HTML"),
)
_WITH_SUFFIX = (".html", ".txt", ".xml", ".jinja", ".jinja2", ".j2")  # Express leaves the others out
_BY_NAME = "name"  # the scope of a Go template's use, which finds a file in any folder
_LISTED = "listed"  # the scope of a value in a list of a data file
_UNREAD = (".pug", ".jade", ".mustache", ".eta")  # templates that are known only by their path
_ASSETS = (*MEDIA, *css.SUFFIXES, ".js", ".mjs", ".svg", ".webmanifest")


def names_path(name: str, path: str) -> bool:
    return f"/{path}".endswith(f"/{name}")


class Templates(Space):
    name, noun = "template", "template"
    closed = Closed.AFTER_RENAME
    by_path = reports_invented = True

    def key(self, name: str) -> str:
        return name_of(name).partition(".")[0]

    def words(self, name: str) -> list[str]:
        return [name_of(name) if name.endswith(_WITH_SUFFIX) else self.key(name)]

    def declared_in(self, file: File) -> Iterator[Declares]:
        if templates.is_template(file.path) or "templates/" in file.path or file.path.endswith(_UNREAD):
            yield self.declares(file, file.path, None)
        yield from (self.declares(file, *found) for found in templates.first_strings(file, "define", "block"))

    def used_in(self, file: File) -> Iterator[Uses]:
        yield from (self.uses(file, *found, _BY_NAME) for found in templates.first_strings(file, "template"))
        for found in templates.first_strings(file, "extends", "include", "import", "from", "theme"):
            yield self.uses(file, *found, required="ignore missing" not in file.line(found[1]))
        yield from (self.uses(file, *found) for found in templates.partials(file))
        for call in code.calls(file, "render") if b"res.render" in file.utf8 else ():
            yield self.uses(file, call.argument(0).string, call.line)
        for string in code.strings(file, RENDERED):
            is_loaded = string.parent.parent.name in _LOADERS or "template" in string.target.text
            is_loaded = is_loaded or (string.parent.type == "keyword_argument" and "template" in string.parent.name)
            if re.fullmatch(r"\w[\w./-]*", string.string) and (is_loaded or "/" in string.string):
                yield self.uses(file, string.string, string.line, sure=is_loaded)

    def serves(self, declared: Declares, use: Uses, index: Index) -> bool:
        is_whole = declared.name == use.name and not use.sure  # a path from the root is `impact/stale-path`'s
        name = declared.name if suffix_of(use.name) else declared.name.removesuffix(suffix_of(declared.name))
        return names_path(use.name, name) and not is_whole

    def replaces(self, lost: Declares, use: Uses, serving: Sequence[Declares], index: Index) -> bool:
        """A template that moved into a subfolder of its loader's root still ends the same, and is no longer found."""
        root = name_of(lost.name.removesuffix(use.name).rstrip("/")) if use.scope != _BY_NAME else ""
        found = (
            link
            for link in serving
            if root != "templates" or names_path(f"templates/{use.name}", link.name) or "templates/" not in link.name
        )
        return any(found) or use.name.startswith(tuple(known("templates")))

    def is_own(self, use: Uses, index: Index) -> bool:
        folder = f"templates/{use.name.partition('/')[0]}" if "/" in use.name else "templates"
        is_known = use.name.startswith(tuple(known("templates"))) or not suffix_of(use.name)
        return not is_known and any(names_path(folder, path) for path in index.tree.folders)


class Assets(Space):
    """A use's scope is the path that it means if it is relative to its own file."""

    name, noun = "asset", "static file"
    by_path = True

    def key(self, name: str) -> str:
        return name_of(name)

    def declared_in(self, file: File) -> Iterator[Declares]:
        if file.path.endswith(_ASSETS):
            yield self.declares(file, file.path, None)

    def used_in(self, file: File) -> Iterator[Uses]:
        helpers = (tag for tag in templates.tags(file) if tag.head not in ("include", "extends"))
        given = ((token.string, token.line) for tag in helpers for token in tag.tokens if token.string)
        for (text, line), sure in (dict.fromkeys(given, False) | dict.fromkeys(_assets_in(file), True)).items():
            address = re.sub(r"[?#].*", "", text)
            tail = re.sub(r"^(?:.*\0|[A-Z_]{4,}|\.\.?|[@~]|\$\w+)?(?:/\.\.)*/", "", address)
            if tail.endswith(_ASSETS) and HOLE not in tail and not re.match(r"\w+:|//", address):
                yield self.uses(file, tail, line, join(folder_of(file.path), address) or "", sure=sure)

    def serves(self, declared: Declares, use: Uses, index: Index) -> bool:
        """The folder that is served may have another name in the address."""
        inside = use.name
        while (start := inside.partition("/"))[0] in known("asset_folders"):
            inside = start[2]
        return use.scope == declared.name or names_path(inside, declared.name)

    def replaces(self, lost: Declares, use: Uses, serving: Sequence[Declares], index: Index) -> bool:
        """A script or a stylesheet may be built now, from a source of the same name."""
        is_built = use.name.endswith((".css", ".js")) and any(
            stem_of(path) == stem_of(use.name) and path.endswith((*css.SUFFIXES[1:], ".ts"))
            for path in index.tree.paths()
        )
        return bool(serving) or is_built or is_test(use.place.path)

    def is_understood(self, use: Uses, index: Index) -> bool:
        """A page that takes many files from packages hardly finds one of this very name there."""
        return is_distinctive(stem_of(use.name)) or super().is_understood(use, index)


class Stems(Space):
    """Files that are named without their suffix: a template by its folder and stem, any other by an index below it."""

    name, noun = "stem", "file"
    by_path = in_history = True

    def key(self, name: str) -> str:
        return name_of(name)

    def declared_in(self, file: File) -> Iterator[Declares]:
        is_data = not (language_of(file) or file.path.endswith(_ASSETS))
        if templates.is_template(file.path) or (is_data and is_distinctive(stem_of(file.path))):
            yield self.declares(file, file.path.removesuffix(suffix_of(file.path)), None)

    def used_in(self, file: File) -> Iterator[Uses]:
        for string in code.strings(file, rb"""["'][\w-]++(?:/[\w-]++)++(?=["'])"""):
            if string.parent.parent.name not in _LOADERS:  # those are templates' own uses
                yield self.uses(file, string.string, string.line)
        for keys, node in every_node(file) if format_of(file.path) else ():
            if int in map(type, keys) and is_distinctive(node.text):
                yield self.uses(file, node.text, node.line, _LISTED)

    def serves(self, declared: Declares, use: Uses, index: Index) -> bool:
        path = declared.place.path
        if use.scope == _LISTED:
            return (
                name_of(declared.name) == use.name and folder_of(path) in ancestors(use.place.path)[:2] and "/" in path
            )
        return templates.is_template(path) and any(
            names_path(f"{top}/{use.name}", declared.name) for top in known("template_folders")
        )

    def is_understood(self, use: Uses, index: Index) -> bool:
        return True


def _assets_in(file: File) -> Iterator[tuple[str, int]]:
    for tag in templates.tags(file):
        if any("static" in token.text for token in tag.tokens):
            yield from ((token.string, token.line) for token in tag.tokens if token.string)
    yield from ((item.text, item.line) for item in code.attributes(file) if item.name in ("src", "href", "poster"))
    yield from code.first_strings(file, "static")
    for statement in code.top_level(file).parts if re.search(rb"""["'](?:[@~]|\$\w+)/""", file.utf8) else ():
        source = statement.part("source").string.partition("?")[0]  # under an alias; the resolver follows scripts
        if source.endswith((*MEDIA, *css.SUFFIXES, ".svg")) and re.match(r"(?:[@~]|\$\w+)/", source):
            yield source, statement.line
    if sheet := file if file.path.endswith(css.SUFFIXES) else code.page_of(file).style:
        yield from css.addresses(sheet)
