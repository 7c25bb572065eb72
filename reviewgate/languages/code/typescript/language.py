"""TypeScript and JavaScript."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from reviewgate.languages.code.nodes import field, type_of
from reviewgate.languages.code.typescript.ambient import augmentations, is_hosts, is_imported_for, may_be_global
from reviewgate.languages.code.typescript.grammar import code_of, is_typed
from reviewgate.languages.code.typescript.linkage import Linker
from reviewgate.languages.code.typescript.modules import (
    expected_path,
    find,
    lost_aliases,
    subpath_targets,
    supplied_elsewhere,
)
from reviewgate.languages.code.typescript.references import references
from reviewgate.languages.code.typescript.results import may_be_awaited
from reviewgate.languages.code.typescript.returns import results_of
from reviewgate.languages.code.typescript.scopes import Scopes, class_name
from reviewgate.languages.code.typescript.syntax import CLASSES, expression, options_of
from reviewgate.languages.expressions import UNKNOWN, Expr, Op, Reference, name
from reviewgate.languages.facts import Definition, Facts, Kind
from reviewgate.languages.index import index_of
from reviewgate.languages.language import Dynamics, Language, Module, Modules, PackageUse, Shortcuts, Types
from reviewgate.languages.occurrences import Lines, enclosing, occurrences
from reviewgate.languages.parsing import line_of, root_of, text_of
from reviewgate.model.filetypes import COMPONENTS, SUFFIXES, only_declares
from reviewgate.model.paths import folder_of, name_of
from reviewgate.model.tree import File, Tree

if TYPE_CHECKING:
    from tree_sitter import Node

_EVERY_OBJECT = frozenset({"toString", "valueOf", "hasOwnProperty", "toLocaleString", "constructor", "prototype"})
_GLOBALS = frozenset(
    {"AbortController", "Blob", "Buffer", "Event", "EventTarget", "File", "FormData", "Headers", "Promise", "Request"}
    | {"Response", "TextDecoder", "TextEncoder", "URL", "URLSearchParams", "WebSocket", "Awaited", "NoInfer", "Omit"}
    | {"Partial", "Pick", "Record", "atob", "btoa", "crypto", "fetch", "isNaN", "isFinite", "performance", "process"}
    | {"Array", "Boolean", "Date", "JSON", "Math", "Number", "Object", "Reflect", "String", "Symbol", "WeakMap"}
    | {"Element", "Node", "Storage", "console", "global", "location", "navigator", "require", "self", "__dirname"}
    | {"queueMicrotask", "setImmediate", "setTimeout", "structuredClone", "window", "document", "ReadableStream"}
    | {"AbortSignal", "BroadcastChannel", "EventSource", "Intl", "TransformStream", "Window", "WritableStream"}
    | {"IntersectionObserver", "MutationObserver", "ResizeObserver", "XMLHttpRequest", "requestAnimationFrame"}
)
_MAKING_NODES = ("string_fragment", "shorthand_property_identifier")
_MAKING_PARENTS = ("pair", "method_definition", "property_signature", "method_signature", "public_field_definition")
_NODE_MODULES = (
    "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain "
    "events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl "
    "stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib"
)
_BUILTIN_MEMBERS = {
    "Error": {"name", "message", "stack", "cause", "captureStackTrace"},
    "Map": {"get", "set", "has", "delete", "clear", "size", "keys", "values", "entries", "forEach"},
    "Set": {"add", "has", "delete", "clear", "size", "keys", "values", "entries", "forEach"},
}


class TypeScriptModules(Modules):
    ambient = True

    def find(self, tree: Tree, importer: File, spelling: str) -> Module | None:
        path = find(tree, folder_of(importer.path), spelling, typed=is_typed(importer))
        return Module(path, (path,), self) if path else None

    def words(self, path: str) -> Collection[str]:
        stem = re.sub(r"(?:\.d)?\.\w+$", "", name_of(path))
        return (name_of(folder_of(path)) or stem, stem) if stem == "index" else (stem,)

    def lost_words(self, old: File, new: File) -> Collection[str]:
        return lost_aliases(old, new)

    def packages(self, tree: Tree, file: File, facts: Facts) -> Iterable[PackageUse]:
        for imported in facts.imports:
            spellings = [imported.module]
            if imported.module.startswith("#"):
                spellings = [target for _, target in subpath_targets(tree, folder_of(file.path), imported.module)]
            yield from (PackageUse.of(imported, name, item) for item in spellings if (name := _package_name(item)))

    def supplied_elsewhere(self, tree: Tree, importer: File, spelling: str) -> bool:
        return supplied_elsewhere(tree, folder_of(importer.path), spelling)

    def is_builtin(self, name: str) -> bool:
        return name in _BUILTIN_MEMBERS or name in _EVERY_OBJECT or name in _GLOBALS

    def is_hosts(self, name: str) -> bool:
        return is_hosts(name)

    def is_global_type(self, tree: Tree, name: str) -> bool:
        files = filter(None, map(tree.file, tree.grep([f"interface {name}", f"type {name}"], SUFFIXES["typescript"])))
        scripts = (index for index in map(index_of, files) if not (index.facts.imports or index.facts.exports))
        return any(name in index.definitions for index in scripts)

    def is_imported_for(self, tree: Tree, file: File, name: str) -> bool:
        return is_imported_for(tree, file, name)

    def may_be_global(self, tree: Tree, file: File, name: str) -> bool:
        return may_be_global(tree, file, name)

    def expected_path(self, tree: Tree, importer: File, spelling: str) -> str | None:
        return expected_path(tree, folder_of(importer.path), spelling)

    def may_add_to(self, tree: Tree, module: Module, name: str) -> bool:
        """A package's declarations may say more than its source, and a script may export in ways that are not read."""
        file = tree.file(module.key)
        return file is None or not index_of(file).facts.exports or file.path.endswith(".d.ts")


class TypeScriptTypes(Types):
    constructor = "constructor"
    constructing_words = ("constructor", "super")
    implied_by = "literal"
    implied_key = "children"  # until version 18, React's types gave every component this prop
    override_fit = "prefix"
    plain_enums = True
    of_every_type = ("name", "length", "call", "apply", "bind")

    def outside_member(self, type_name: str, member: str) -> bool | None:
        if not type_name:
            return member in _EVERY_OBJECT
        known = _BUILTIN_MEMBERS.get(type_name)
        return None if known is None else member in known or member == self.constructor


class TypeScriptDynamics(Dynamics):
    def attributes(self, file: File) -> Iterable[Definition]:
        if (root := root_of(file)) is None:
            return
        scopes = _scopes(file, root)
        yield from augmentations(scopes.source, root)
        for match in re.finditer(rb"(?<![\w$.])([\w$]+)(?:\.prototype)?\.([\w$]+) *(?:\?\?|\|\|)?=[^=]", scopes.source):
            node = root.descendant_for_byte_range(*match.span(2))
            if node is None or node.type != "property_identifier" or (scopes.typed and match[1] == b"this"):
                continue
            type = next((up for up, _ in enclosing(node) if up.type in CLASSES), None)
            owner = class_name(type) if type and match[1] == b"this" else match[1].decode()
            value = expression(field(node.parent.parent, "right"), scopes.lookup) if node.parent else UNKNOWN
            line = line_of(node)
            yield Definition(f"{owner}.{match[2].decode()}", Kind.FIELD, line, line, line, value=value)

    def confirms(self, file: File, reference: Reference) -> bool:
        """Not for a member that the file adds to a type in place, as in `x as Row & { note: string }`."""
        root = root_of(file) if b"&" in file.utf8 and reference.expr.op is Op.MEMBER else None
        named = occurrences(file.utf8, root, [reference.expr.name]) if root else ()
        around = ([outer.type for outer, _ in islice(enclosing(node), 4)] for _, _, node in named)
        return not any("intersection_type" in types and "type_alias_declaration" not in types for types in around)

    def may_set_attribute(self, line: str) -> bool:
        return "this." in line and re.search(r"this\.[\w#$]+ *(?:[,:]|[?|]*=(?!=))", line) is not None

    def may_make_member(self, file: File, name: str) -> bool:
        root = root_of(file)
        mocks = occurrences(file.utf8, root, ["jest.mock", "vi.mock"]) if root and name.startswith("mock") else ()
        if any(type_of(node.parent) == "call_expression" for _, _, node in mocks):
            return True  # Jest and Vitest put their own functions in a module's place
        nodes = (node for _, _, node in occurrences(file.utf8, root, [name])) if root else ()
        return root is None or any(
            node.type in _MAKING_NODES or type_of(node.parent) in _MAKING_PARENTS for node in nodes
        )

    def results(self, file: File, function: Definition) -> Sequence[Expr]:
        return results_of(_scopes(file, root), function) if (root := root_of(file)) else ()

    def may_be_awaited(self, file: File, function: Definition) -> bool:
        return may_be_awaited("\n".join(file.lines[function.name_line - 1 : function.end_line]))


class TypeScriptShortcuts(Shortcuts):
    def may_import_all(self, source: bytes) -> bool:
        return b"import *" in source or b"export *" in source


class TypeScript(Language):
    name = "TypeScript or JavaScript"
    suffixes = SUFFIXES["typescript"] + SUFFIXES["tsx"] + SUFFIXES["javascript"]
    modules = TypeScriptModules()
    types = TypeScriptTypes()
    dynamics = TypeScriptDynamics()
    shortcuts = TypeScriptShortcuts()

    def extract(self, file: File, root: "Node") -> Facts:
        facts = Linker(code_of(file).utf8, typed=is_typed(file)).facts(root, ambient=only_declares(file.path))
        if not file.path.endswith(COMPONENTS):
            return facts
        from reviewgate.languages.code.typescript.instances import with_instance

        return with_instance(facts, file, root)

    def references(self, file: File, root: "Node", names: Collection[str], lines: Lines) -> Iterable[Reference]:
        yield from references(_scopes(file, root), names, lines)
        if file.path.endswith(COMPONENTS) and (scopes := _markup_scopes(file)):
            yield from references(scopes, names, lines)


def _package_name(spelling: str) -> str:
    """Empty for what npm would not take as a name, such as a path, an alias, a URL or a loader's request."""
    found = re.fullmatch(r"((?:@[a-z0-9][a-z0-9._-]*/)?[a-z0-9][a-z0-9._-]*)(?:[/?][^:!]*)?", spelling)
    return found[1] if found and found[1] not in _NODE_MODULES.split() else ""


def _scopes(file: File, root: "Node") -> Scopes:
    scopes = Scopes(code_of(file).utf8, root, index_of(file).facts.definitions, typed=is_typed(file))
    scopes.options = options_of(root) if file.path.endswith(".vue") else None
    scopes.has_stores = file.path.endswith(".svelte")
    return scopes


def _markup_scopes(file: File) -> Scopes | None:
    from reviewgate.languages.code.typescript.markup import markup_of

    markup, index = markup_of(file), index_of(file)
    if (root := root_of(markup)) is None:
        return None

    def top_level(node: "Node") -> Expr:
        word = text_of(node)
        is_bound = word in index.definitions or ("", word) in index.imports
        return name(word, "" if is_bound or "this" not in index.definitions else "this")

    scopes = Scopes(markup.utf8, root, (), typed=is_typed(file))
    scopes.top_level = top_level
    scopes.has_stores = file.path.endswith(".svelte")
    return scopes


PART = TypeScript()
