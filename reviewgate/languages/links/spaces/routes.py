"""The paths that a server answers, and the names by which its routes are found."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from reviewgate.languages.comments import is_comment
from reviewgate.languages.formats import templates
from reviewgate.languages.formats.data import format_of
from reviewgate.languages.formats.nodes import every_node, root
from reviewgate.languages.links import code
from reviewgate.languages.links.code import Code
from reviewgate.languages.links.index import Index, describes_an_api
from reviewgate.languages.links.model import HOLE, Closed, Declares, Space, Uses, fits, known
from reviewgate.model.filetypes import is_test, language_of
from reviewgate.model.paths import folder_of, name_of
from reviewgate.model.tree import File, per_file

_NEW_LAYOUT = 3  # new routes
_METHODS = ("get", "post", "put", "patch", "delete")
_VERBS = (*_METHODS, "head", "options", "all", "any")
_HANDLERS = (
    *(spelling for verb in _VERBS for spelling in (verb, verb.title(), verb.upper())),
    *("route", "api_route", "websocket", "add_url_rule", "add_api_route", "add_route", "HandleFunc", "Handle"),
    *("GetMapping", "PostMapping", "PutMapping", "PatchMapping", "DeleteMapping"),
)
_MOUNTS = ("use", "mount", "Mount", "Group", "Route", "PathPrefix", "RequestMapping", "Static")
_PREFIXED = ("APIRouter", "Blueprint", "include_router", "register_blueprint")
_PATTERNS = ("path", "re_path", "url")
_PARAMETER = r"\(\?P<\w+>(?:[^()]|\([^()]*\))*\)|\([^()]*\)|<[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\]+|:\w+\??|\*\w*"
_OWN_HOST = r"(?:(?:https?|wss?)://(?:[\w${}\0-]+|127\.0\.0\.1|0\.0\.0\.0)|localhost)(?::[\w${}:\0-]+)?(?=/)"
_BY_PATH = r"""(?x) (?:^|/) (?:routes(/.*?)/\+(?:page|server)\b.* | app(/.*?)/(?:route|page)\.[jt]sx?
  | pages(/api/.*?)(?:/index)?\.[jt]s | pages(/.*?)(?:/index)?\.(?:vue|astro|[jt]sx)) $"""
_NOT_IN_ADDRESS = r"/(?:\([^/]*\)|@\w+)(?=/)|\(\.+\)"  # a group, a slot, the mark of an intercepting page
_REQUESTS = (*_HANDLERS[: len(_VERBS) * 3], "fetch", "request", "redirect", "Redirect", "goto", "push", "navigate")
_REVERSES = ("reverse", "reverse_lazy", "redirect", "url_for", "url_path_for")
_LINKS = ("href", "action", "formaction", "to", "hx-get", "hx-post", "hx-put", "hx-patch", "hx-delete", "data-url")
_PROBE = r"httpGet|[Hh]ealth|checks|metrics"
_BASES = {"api", "v1", "v2"}
_BASED = "based"  # the scope of an address that code may join to a base
_MOUNT = "mount"  # the scope of a prefix, under which other routes stand


@lru_cache(maxsize=4096)
def _segments(path: str) -> tuple[str, ...]:
    return tuple(filter(None, path.rpartition(" ")[2].split("/")))


def _with_method(path: str, call: Code) -> str:
    """`POST /orders`, where the call that registers or requests the path names one method."""
    given = call.argument(1).get("method").string or call.argument(0).string.partition(" /")[0]
    method = (given if given.lower() in _METHODS else call.name.removesuffix("Mapping")).upper()
    return f"{method} {path}" if path and method.lower() in _METHODS else path


def _route(written: str) -> str:
    """A route as its framework spells it, with a `HOLE` for each parameter."""
    path = re.sub(_PARAMETER, HOLE, re.sub(r"^[A-Z]+ +", "", written)).replace("\\", "").strip("^$?")
    return "/" + "/".join(HOLE if HOLE in part else part for part in _segments(path))


def _spellings(written: str) -> list[str]:
    """With and without the parameters at its end that may be left out or empty."""
    return list(dict.fromkeys((written, re.sub(r"(?<=\w)(?:/:\w+\?|/\*\w+)+$|^(?:/:\w+\?)+$", "", written))))


def _address(text: str) -> str:
    """The path of an address on this server; empty for any other text."""
    match = re.match(rf"(?:{_OWN_HOST}|\0)?(/(?!/)[^\s?#'\"]*)(?:[?#]|$)", text)
    return match[1] if match and match[1].strip("/\0") else ""


def _matched(declared: Declares, use: Uses) -> set[int]:
    """Which of the address's segments the route spells out; none when it does not answer the address.

    A route may stand under a prefix that another file gives, so it need only fit the end. A client may leave out the
    route's own start, which is then in its base address.
    """
    route, path = _segments(declared.name.lower()), _segments(use.name.lower())  # as many routers compare them
    if len({link.name.rpartition(" ")[0] for link in (declared, use)} - {""}) > 1:
        return set()
    if use.scope == _BASED and len(route) > len(path):
        route = route[-len(path) :]
    last = len(path) - len(route)
    for start in range(last + 1) if declared.scope == _MOUNT else [last] if last >= 0 else ():
        pairs = list(enumerate(zip(route, path[start:], strict=False), start))
        if all(wanted in (HOLE, given, given.rstrip(HOLE)) for _, (wanted, given) in pairs):
            return {index for index, (wanted, _) in pairs if wanted != HOLE}
    return set()


@per_file
def _registrations(file: File) -> list[Code]:
    """The calls that register a handler. A client's `get` has the same name, and no handler."""
    found = [call for call in code.calls(file, *_PATTERNS) if b"django" in file.utf8 and len(call.arguments) > 1]
    is_go = language_of(file) == "go"  # there, a method in capitals may take a path without its first slash
    for call in code.calls(file, *_HANDLERS) if is_go or any(f"{mark}/" in file.text for mark in "\"' ") else ():
        start = r"[\w\0/]" if is_go and call.name.isupper() else r"(?:[A-Z]+ +)?\0?/"
        if re.match(start, call.argument(0, "path").string) and _has_handler(file, call):
            found.append(call)
    if b"@Controller(" in file.utf8:
        found += [call for call in code.calls(file, *map(str.title, _VERBS)) if call.parent.type == "decorator"]
    return found


def _has_handler(file: File, call: Code) -> bool:
    if call.decorated or call.type == "annotation" or call.name.startswith(("add_", "Handle")):
        return not re.search("mock|patch", call.dotted.rpartition(".")[0])
    if call.dotted.rpartition(".")[0].rpartition(".")[2].lower() in known("clients"):
        return False  # its function takes the answer
    is_client = any(word in call.dotted.lower() for word in known("client_words"))
    if call.parent.type == "return_statement" or len(call.target.parts) > 1:
        is_client = is_client or language_of(file) == "go"  # it gives an answer and an error
    is_statement = call.parent.type == "expression_statement" or language_of(file) in ("go", "rust")
    last = call.arguments[-1:] if len(call.arguments) > 1 and language_of(file) != "python" else []
    if last and last[0].type == "object":  # the route's options may follow its handler
        return any(given.type in code.FUNCTIONS for given in call.arguments)
    return any(given.type in code.FUNCTIONS or (is_statement and not is_client and given.dotted) for given in last)


def _owner(file: File, call: Code) -> Code:
    """The call that made the router, blueprint or controller on which this one is made."""
    if call.parent.type == "decorator" and language_of(file) != "python":
        return [Code(), *(made for made in code.calls(file, "Controller") if made.line < call.line)][-1]
    name = call.dotted.partition(".")[0]
    return next((made for made in code.calls(file, *_PREFIXED[:2], "Group") if made.target.text == name), Code())


def _prefix(call: Code) -> str:
    if call.name in _PREFIXED:
        return call.get("prefix", "url_prefix").string
    return call.argument(0).string or call.argument(1).get("prefix").string


def _route_objects(file: File) -> Iterator[Code]:
    """The entries of a browser router's table."""
    may_route = "route" in file.path or b"outer" in file.utf8 or b"routes" in file.utf8
    for value in code.values_of(file, "path") if may_route else ():
        entry = value.parent.parent
        if entry.get("component", "element", "children", "redirect", "Component", "lazy", "loadComponent", "async"):
            yield entry


class Routes(Space):
    name, noun = "route", "route"
    by_path = follows_renames = reports_invented = True

    def key(self, name: str) -> None:
        return None

    def words(self, name: str) -> list[str]:
        parts = reversed(_segments(name))
        return [max(parts, key=lambda part: (HOLE not in part, len(part) > 3), default="").strip(HOLE)]

    def declarer_words(self, name: str) -> list[str]:
        return [part for part in _segments(name) if HOLE not in part]

    def declared_in(self, file: File) -> Iterator[Declares]:
        if by_path := re.search(_BY_PATH, re.sub(_NOT_IN_ADDRESS, "", file.path)):
            written = by_path[by_path.lastindex or 0]
            nested = re.sub(r"(?<=[\w\]])\.", "/", written)  # to some routers, a dot in the name is a slash
            for spelling in dict.fromkeys((written, nested)):
                is_mount = "[..." in spelling or spelling.endswith("]+")
                yield self.declares(file, _route(spelling.removesuffix("+")), None, _MOUNT * is_mount)
        for call in _registrations(file):
            is_mount = call.argument(1).name == "include" or call.argument(1).name == "urls"
            given = call.argument(0, "path")
            for spelling in _spellings(given.string.removeprefix(HOLE)):  # a computed base is a prefix like any other
                path = _route(f"{_prefix(_owner(file, call))}/{_route(spelling)}")
                yield self.declares(file, _with_method(path, call), given.line, _MOUNT * is_mount)
        for call in code.calls(file, *_MOUNTS, *_PREFIXED, "register"):
            if _prefix(call).startswith("/") or (call.dotted.endswith("router.register") and _prefix(call)):
                yield self.declares(file, _route(_prefix(call)), call.line, _MOUNT)
        for written, line in code.first_strings(file, *known("file_routes")):  # `_` opens a layout, and `$` a parameter
            yield from self._in_browser(file, re.sub(r"/_[^/]*|/\(\w+\)|_(?=/)", "", written).replace("$", ":"), line)
        for entry in _route_objects(file):
            value = entry.get("path")
            yield from self._in_browser(file, value.string, value.line, _MOUNT * bool(entry.get("children")))
        for element in code.elements(file) if b"<Route" in file.utf8 else ():
            if element.name == "Route" and (written := element.get("path")):
                yield from self._in_browser(file, written.text, written.line)

    def _in_browser(self, file: File, written: str, line: int, scope: str = "") -> Iterator[Declares]:
        return (self.declares(file, _route(path), line, scope) for path in _spellings(written))

    def used_in(self, file: File) -> Iterator[Uses]:
        taken = cache(lambda: {link.place.line for link in self.declared_in(file)})
        for text, line, sure, call in _addresses(file):
            if (path := _address(text)) and line not in taken():
                is_based = text[0] == HOLE or (sure and text[0] == "/" and bool(language_of(file)))
                is_based = is_based or describes_an_api(file.path)
                # A test that makes up a request for a handler may give it any path.
                is_needed = sure or not is_test(file.path)
                yield self.uses(file, _with_method(path, call), line, _BASED * is_based, sure=sure, required=is_needed)

    def serves(self, declared: Declares, use: Uses, index: Index) -> bool:
        return bool(_matched(declared, use))

    def replaces(self, lost: Declares, use: Uses, serving: Sequence[Declares], index: Index) -> bool:
        """One route spells out the whole address, or routes and prefixes together spell what the lost one did."""
        if not set(_segments(lost.name)[: -len(_segments(use.name))]) <= _BASES:
            return True
        spelled = [other for other in index.used_in(self, index.tree.file(lost.place.path)) if not other.sure]
        if any(other.name == lost.name.rpartition(" ")[2] and other.place.line == lost.place.line for other in spelled):
            return True  # it is registered where it was, by a call that is not known
        new = {other.name for other in spelled} - index.used_before(self, lost.place.path)
        if lost.scope == _MOUNT and any(_segments(name)[:1] == _segments(lost.name)[:1] for name in new):
            return True  # such a call may now serve all that is below the prefix
        above = _segments(use.name)[: min(_matched(lost, use), default=0)]
        if lost.place.line is None and set(above) - {HOLE}:
            return True  # a file's path is the whole of its route
        is_inside = lost.scope == _MOUNT and not set(above) <= {*_BASES, HOLE}
        if sum((not use.sure, is_inside, set(_segments(lost.name)) <= {*_BASES, HOLE})) >= 2:
            return True  # a word in the middle of some path, or a start that any server's may have
        whole = any(link.scope != _MOUNT and len(_segments(link.name)) >= len(_segments(use.name)) for link in serving)
        return whole or _matched(lost, use) <= {index for link in serving for index in _matched(link, use)}

    def is_relied_on(self, declared: Declares, index: Index) -> bool:
        """A slot's catch-all only fills a part of pages that have routes of their own."""
        return not (declared.place.line is None and declared.scope == _MOUNT and "/@" in declared.place.path)

    def is_rebuilt_by(self, gained: Sequence[Declares], lost: Declares) -> bool:
        """Paths are put together from prefixes, folders and parameters, so in a new layout few are followed."""
        parameters = (HOLE,) * len(_segments(lost.name))
        return len(gained) >= _NEW_LAYOUT or any(_segments(link.name) == parameters for link in gained)

    def is_own(self, use: Uses, index: Index) -> bool:
        """A path that goes to an unknown function may be put under a base there."""
        return use.sure

    def is_expected(self, use: Uses, index: Index) -> bool:
        """Whether it is a request, beside others to the same first segment that the tree answers."""
        start = _segments(use.name)[:1]
        others = index.used_in(self, index.tree.file(use.place.path))
        is_near = any(other.name != use.name and _segments(other.name)[:1] == start for other in others)
        if not (use.scope == _BASED and "." not in use.name and is_near and index.are_neighbours_declared(use)):
            return False
        if ".gitmodules" in index.tree:
            return False  # code that is not read may answer it
        # Code that only spells the path, or its end under some prefix, may answer it, as by `if (path === "/orders")`.
        spelled = (other for other in index.uses(self, [use.name]).all if not (other.sure or is_test(other.place.path)))
        return not any(_segments(use.name)[-len(end) :] == end for end in (_segments(other.name) for other in spelled))


def _addresses(file: File) -> Iterator[tuple[str, int, bool, Code]]:
    """Each text that may be one, with its line, whether it is surely requested, and the call that is given it."""
    for string in code.strings(file, rb"""["'`}]/[\w$]|___/\w|://"""):
        call = string.parent.parent
        is_request = call.name in _REQUESTS or string.parent.parts[0].text in ("url", "href")
        is_request = is_request or (call.argument(0) == string and call.argument(1).get("method").is_string)
        yield string.string, string.line, is_request, call
    yield from ((item.text, item.line, True, Code()) for item in code.attributes(file) if item.name in _LINKS)
    for keys, node in every_node(file) if format_of(file.path) and re.search(_PROBE, file.text) else ():
        if node.key.lower().endswith("path") and re.search(_PROBE, str(keys[-3:])):
            yield node.text, node.line, True, Code()
    for path, node in root(file).get("paths").pairs.items() if describes_an_api(file.path) else ():
        yield _route(path), node.key_line, True, Code()
    if not code.regions(file) and not templates.is_template(file.path):
        for number, line in enumerate(file.lines, 1) if "://" in file.text or "localhost" in file.text else ():
            for match in re.finditer(_OWN_HOST + r"[^\s'\"|;&)\]]*", line):
                if not is_comment(file, number, match.start()):
                    yield re.sub(r"\$\{?\w+\}?", HOLE, match[0]), number, True, Code()


class UrlNames(Space):
    """A use's scope is the Django namespace or the Flask blueprint that it gives."""

    name, noun = "url-name", "URL name"
    closed = Closed.AFTER_RENAME
    cues = ("urlpatterns", ".register(", "add_url_rule", "as_view(")
    reports_invented = follows_renames = True

    def declared_in(self, file: File) -> Iterator[Declares]:
        app = next((value.string for value in code.values_of(file, "app_name")), "")
        for call in _registrations(file):
            given = call.get("name", "endpoint") or call.get("view_func").argument(0)
            if call.name == "add_url_rule" and not given:
                given = call.argument(1)
            if given or call.decorated:
                name = (given.string or HOLE) if given else call.decorated.name
                scope = app or _owner(file, call).argument(0).string
                yield self.declares(file, name, (given or call.decorated).line, scope)
        for call in code.calls(file, "register", "as_view", "Name"):
            if call.dotted.endswith("router.register"):
                base = call.argument(2, "basename").string
                yield self.declares(file, f"{base}-{HOLE}" if base else HOLE, call.line)
            elif call.name == "as_view" or "Handle" in call.dotted:
                yield self.declares(file, call.argument(0).string, call.argument(0).line)
        for entry in _route_objects(file):
            yield self.declares(file, entry.get("name").string, entry.get("name").line)

    def used_in(self, file: File) -> Iterator[Uses]:
        found = [*templates.first_strings(file, "url", "url_for", "route")]
        if language_of(file) == "python":
            found += code.first_strings(file, *_REVERSES)
            given = code.values_of(file, "view_name", "pattern_name", "login_view", "LOGIN_URL", "LOGIN_REDIRECT_URL")
            found += [(value.string, value.line) for value in given]
        for call in code.calls(file, "Path", "push", "replace", "resolve") if b"route" in file.utf8 else ():
            if re.search(r"(?i)router?\.\w+$", call.dotted):
                name = call.argument(1) if call.name == "Path" else call.argument(0).get("name")
                found.append((name.string, name.line))
        for element in code.elements(file) if b":to=" in file.utf8 else ():
            if (to := element.get(":to")) and (match := re.search(r"""\bname:\s*['"]([\w.-]+)""", to.written)):
                found.append((match[1], to.line))
        for text, line in found:
            is_scoped = language_of(file) == "python" or templates.is_template(file.path)
            *scopes, last = text.split(":" if ":" in text else ".") if is_scoped else [text]
            if re.fullmatch(r"[\w.:-]+", text):
                yield self.uses(file, last, line, "".join(scopes[-1:]))

    def serves(self, declared: Declares, use: Uses, index: Index) -> bool:
        return fits(declared.name, use.name) and (declared.scope == use.scope or not declared.scope or not use.scope)

    def replaces(self, lost: Declares, use: Uses, serving: Sequence[Declares], index: Index) -> bool:
        """A namespace that only `include` gives is mostly called after its folder, and no other folder fills it."""
        if use.scope and not lost.scope and use.scope == name_of(folder_of(lost.place.path)):
            return any(link.scope or use.scope in link.place.path or HOLE in link.name for link in serving)
        return bool(serving)

    def is_own(self, use: Uses, index: Index) -> bool:
        """In a namespace that the tree declares, or in none where no library's URLs are included."""
        if use.name.startswith(tuple(known("url_names"))):
            return False
        files = index.holding([use.scope] if use.scope else ["urlpatterns", ".route("], (".py",))
        scopes = {link.scope for file in files for link in index.declared_in(self, file)}
        included = (name for file in files for name, _ in code.first_strings(file, "include"))
        ends = (name.replace(".", "/") + ".py" for name in included)
        are_own = (any(path.endswith(end) for path in index.tree.paths()) for end in ends)
        return use.scope in scopes and (bool(use.scope) or all(are_own))


class UrlParameters(Space):
    """The parameters of a named route, which its users give by keyword. A scope is the route's name."""

    name, noun = "url-parameter", "URL parameter"
    scoped = True

    def declared_in(self, file: File) -> Iterator[Declares]:
        for call in _registrations(file) if language_of(file) == "python" else ():
            path, route = call.argument(0, "path"), call.get("name", "endpoint").string or call.decorated.name
            names = re.findall(r"[<{](?:\w+:(?=\w+>))?(\w+)[:>}]", path.string) if route else ()
            yield from (self.declares(file, name, path.line, route) for name in names)

    def used_in(self, file: File) -> Iterator[Uses]:
        """A keyword that the route lacks may be meant for the query, so only a rename makes it stale."""
        given = [*templates.keywords(file, "url", "url_for")]
        for call in code.calls(file, *_REVERSES) if language_of(file) == "python" else ():
            keywords = (pair for pair in code.keys_in(call) if call.argument(0).string)
            given += [(call.argument(0).string, pair.key, pair.line) for pair in keywords]
        for route, name, line in given:
            yield self.uses(file, name, line, re.split("[:.]", route)[-1], required=False)
