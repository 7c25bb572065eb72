"""React, Vue and Svelte components, with their props, events and slots, and the hooks and stores that they use.

A declaration's scope is its component's name. A use's is the name of the component and, after a space, the module
that it was imported from.
"""

import re
from collections.abc import Iterator, Sequence

from reviewgate.languages.facts import Facts, facts_of
from reviewgate.languages.formats.html import Attribute, Element
from reviewgate.languages.links import code
from reviewgate.languages.links.code import Code
from reviewgate.languages.links.index import Index
from reviewgate.languages.links.model import HOLE, Closed, Declares, Space, Uses, is_distinctive, known
from reviewgate.languages.links.words import words_in
from reviewgate.model.filetypes import COMPONENTS
from reviewgate.model.paths import folder_of, join, name_of, stem_of
from reviewgate.model.tree import File, per_file

_JSX = (".jsx", ".tsx", ".js")
_PROP = r"(?:(?::|v-bind:|v-model:|bind:)?(?!v-)([\w-]+)|\{(\w+)\}|v-model)(?:\.\w+)*"
_NATIVE = ("class", "classname", "style", "id", "key", "ref", "children", "slot", "click", "input", "change", "submit")


def _plain(name: str) -> str:
    return name.replace("-", "").lower()


def _camel(name: str) -> str:
    return re.sub(r"-(\w)", lambda dash: dash[1].upper(), name)


def _component(path: str) -> str:
    return _plain(name_of(folder_of(path)) if stem_of(path) == "index" else stem_of(path))


def _registered(path: str) -> str:
    """The name under which Nuxt offers a component to every file: its folders, without the words that it repeats."""
    name = ""
    for part in map(_plain, f"/{path}".rpartition("/components/")[2].partition(".")[0].split("/")):
        name = part if part.startswith(name) else name + part * (part != "index")
    return name


class Components(Space):
    """Vue components that a tag names without importing them."""

    name, noun = "component", "component"
    suffixes = (".vue",)
    by_path = True

    def key(self, name: str) -> None:
        return None

    def words(self, name: str) -> list[str]:
        last = re.findall(r"[A-Z]?[a-z0-9]+", name.removesuffix(".vue").removesuffix("/index"))[-1:]
        return [spelling for word in last for spelling in (word.lower(), word.title())]

    def declared_in(self, file: File) -> Iterator[Declares]:
        if file.path.endswith(".vue") and "/components/" in f"/{file.path}":
            yield self.declares(file, file.path, None)

    def used_in(self, file: File) -> Iterator[Uses]:
        tags = _scopes(file).items() if file.path.endswith(".vue") else ()
        script = _plain(page.text) if tags and (page := code.page_of(file).script) else ""
        free = (tag for tag, scope in tags if " " not in scope and scope not in script)
        return (self.uses(file, tag.name, tag.line) for tag in free)

    def serves(self, declared: Declares, use: Uses, index: Index) -> bool:
        return _plain(use.name).removeprefix("lazy") in (_registered(declared.name), _component(declared.name))


class _OfComponents(Space):
    suffixes: tuple[str, ...] = (*COMPONENTS, *_JSX)
    follows_renames = True

    def key(self, name: str) -> str:
        return _plain(name)

    def words(self, name: str) -> list[str]:
        camel = _camel(name)
        dashed = re.sub(r"(?<=[a-z0-9])[A-Z]", lambda capital: "-" + capital[0].lower(), camel)
        return [camel, dashed, *["v-model"] * (camel == "modelValue")]

    def serves(self, declared: Declares, use: Uses, index: Index) -> bool:
        name, _, module = use.scope.partition(" ")
        path = declared.place.path
        is_named = declared.scope == name or (not module and name == _registered(path))
        return is_named and _camel(declared.name) == _camel(use.name) and _may_lead(module, use.place.path, path)

    def may_be_used_in(self, file: File, declared: Sequence[Declares]) -> bool:
        text, owners = _plain(file.text), {(link.scope, link.place.path) for link in declared}
        return any(scope in text or _registered(path) in text for scope, path in owners)

    def passed(self, file: File, name: str, line: int, scope: str) -> Uses:
        """What every element takes falls through to the component's root, so only a rename makes it stale."""
        return self.uses(file, name, line, scope, required=_plain(name) not in _NATIVE)

    def replaces(self, lost: Declares, use: Uses, serving: Sequence[Declares], index: Index) -> bool:
        """When the whole component is gone, its import is the stale site. One that is now wrapped is not read."""
        file = index.tree.file(lost.place.path)
        if serving or file is None:
            return True
        return lost.name in words_in(file) and all(link.scope != lost.scope for link in index.declared_in(self, file))

    def is_understood(self, use: Uses, index: Index) -> bool:
        """What the file passes to libraries' components says little about one of the tree's that it imports."""
        is_its_own = use.place.path.endswith(".svelte") or is_distinctive(self.words(use.name)[0])
        return (" " in use.scope and is_its_own) or super().is_understood(use, index)  # Svelte hands none on

    def is_own(self, use: Uses, index: Index) -> bool:
        return use.required and not use.name.startswith(("data-", "aria-"))


def _may_lead(module: str, importer: str, path: str) -> bool:
    if module.startswith("."):
        return f"{path}/".startswith(join(folder_of(importer), re.sub(r"\.js$|/index.*", "", module)) or "")
    return module[:1] in "$" or ("/" in module and module.partition("/")[2].removesuffix("/index") in path)


@per_file
def _scopes(file: File) -> dict[Element, str]:
    """The tags of components, each with the scope of a use."""
    tags = [tag for tag in code.elements(file) if tag.name[:1].isupper() or "-" in tag.name]
    facts = facts_of(file) if tags and file.path.endswith(_OfComponents.suffixes) else None
    if not isinstance(facts, Facts):
        return {}
    imported = {}
    for item in facts.imports:
        name = _component(item.module) if item.name in ("", "default") else _plain(item.name)
        imported[_plain(item.alias)] = f"{name} {item.module}"
    return {tag: imported.get(_plain(tag.name), _plain(tag.name)) for tag in tags}


def _passed(file: File) -> Iterator[tuple[Attribute, str]]:
    return ((item, scope) for tag, scope in _scopes(file).items() for item in tag.attributes)


def _listed(file: File, given: Code) -> Iterator[tuple[str, int]]:
    """The names in a list of strings, an object, a pattern, or a type that is written out or is in this file."""
    if given.type == "type_identifier":
        named = (chain.parent for chain in code.named(file, given.text) if chain.parent.type.endswith("_declaration"))
        given = next((found.part("value") or found for found in named), Code())
    yield from ((pair.key, pair.line) for pair in given.pairs)
    yield from ((item.string, item.line) for item in given.items if item.string)
    if any(part.type == "rest_pattern" for part in given.parts):
        yield HOLE, given.line


def _options(file: File, macro: str, option: str) -> Iterator[tuple[str, int]]:
    """What a macro such as `defineProps` is given, or the same option of an exported object."""
    for chain in code.named(file, macro):
        call = chain.parent
        for given in (call.argument(0), *call.part("type_arguments").parts, call.target):
            yield from _listed(file, given)
    for value in code.values_of(file, option):
        yield from _listed(file, value)


class Props(_OfComponents):
    name, noun = "prop", "prop"

    def declared_in(self, file: File) -> Iterator[Declares]:
        if file.path.endswith(COMPONENTS):
            found = [*_options(file, "defineProps", "props"), *_options(file, "$props", "")]
            found += [(call.argument(0).string or "modelValue", call.line) for call in code.calls(file, "defineModel")]
            for statement in code.top_level(file).parts:
                if statement.text.startswith("export let"):
                    found += [(part.name, part.line) for part in statement.part("declaration").parts]
            found += [(HOLE, 1)] if b"$$restProps" in file.utf8 or b"$$props" in file.utf8 else []
            yield from (self.declares(file, *item, _component(file.path)) for item in found)
        elif file.path.endswith(_JSX) and code.elements(file):
            for name, found in _react_components(file):
                yield from (self.declares(file, *item, name) for item in found)

    def used_in(self, file: File) -> Iterator[Uses]:
        for attribute, scope in _passed(file):
            if match := re.fullmatch(_PROP, attribute.name):
                yield self.passed(file, match[1] or match[2] or "modelValue", attribute.line, scope)


def _react_components(file: File) -> Iterator[tuple[str, list[tuple[str, int]]]]:
    """The name and the props of each function or class at the top level that is named like a component."""
    for statement in code.top_level(file).parts:
        declared = statement.part("declaration") or statement
        declared = declared.parts[0] if declared.type == "lexical_declaration" else declared
        function = declared.part("value") or declared
        while function.type in code.CALLS:  # `memo`, `forwardRef`
            function = function.argument(0)
        given = next(iter(function.part("parameters").parts), Code())
        if declared.name[:1].isupper() and (given or function.type == "class_declaration"):
            pattern = given.part("pattern") or given
            shapes = (pattern, given.part("type"), *declared.part("type").part("type_arguments").parts)
            props = [item for shape in shapes for item in _listed(file, shape)]
            taken = code.entries_of(file, pattern.text or "props") if not props else ()
            props += [(key, at.line) for key, _, at in taken if function.line <= at.line and at.text in function.text]
            is_default = statement.text.startswith("export default") or f"export default {declared.name}" in file.text
            yield from ((name, props) for name in {_plain(declared.name), *[_component(file.path)] * is_default})


class Events(_OfComponents):
    name, noun = "event", "event"
    suffixes = COMPONENTS

    def declared_in(self, file: File) -> Iterator[Declares]:
        if file.path.endswith(COMPONENTS):
            emitters = (call.target.text for call in code.calls(file, "defineEmits", "createEventDispatcher"))
            found = [*code.first_strings(file, "emit", "$emit", "emits", *emitters)]
            forwarded = (item for item in code.attributes(file) if item.name[:3] == "on:" and not item.text)
            found += [(item.name[3:], item.line) for item in forwarded]
            yield from (self.declares(file, *item, _component(file.path)) for item in found)

    def used_in(self, file: File) -> Iterator[Uses]:
        for attribute, scope in _passed(file):
            if match := re.match(r"(?:@|v-on:|on:)([\w:-]+)", attribute.name):
                yield self.passed(file, match[1], attribute.line, scope)


class Slots(_OfComponents):
    name, noun = "slot", "slot"
    suffixes = COMPONENTS

    def declared_in(self, file: File) -> Iterator[Declares]:
        for element in code.elements(file) if file.path.endswith(COMPONENTS) else ():
            if element.name == "slot" and (given := element.get("name") or element.get(":name")):
                yield self.declares(file, given.text, given.line, _component(file.path))

    def used_in(self, file: File) -> Iterator[Uses]:
        elements = code.elements(file) if file.path.endswith(COMPONENTS) else ()
        for element in elements:
            for item in element.attributes if element.outer is not None else ():
                written = f"#{item.text}" if item.name == "slot" else item.name
                match = re.fullmatch(r"(?:#|v-slot:)([\w-]+)", written)
                if match and (scope := _scopes(file).get(elements[element.outer or 0])):
                    yield self.uses(file, match[1], item.line, scope)


class Offers(Space):
    """The members of the object that a hook, a composable or a store returns, which has no type for the resolver."""

    name, noun = "offer", "member"
    suffixes = (*_OfComponents.suffixes, ".ts", ".mjs")
    closed, trusted = Closed.ALWAYS, True  # no use is sure, since a plugin may add to a store

    def declared_in(self, file: File) -> Iterator[Declares]:
        has_hooks = file.path.endswith(self.suffixes) and (b"const use" in file.utf8 or b"function use" in file.utf8)
        for statement in code.top_level(file).parts if has_hooks else ():
            declared = statement.part("declaration") or statement
            declared = declared.parts[0] if declared.type == "lexical_declaration" else declared
            if _is_a_hook(hook := declared.part("name").text):
                yield from (self.declares(file, *item, hook) for item in _offered(declared.part("value") or declared))

    def used_in(self, file: File) -> Iterator[Uses]:
        calls = list(code.calls(file, like=_is_a_hook)) if file.path.endswith(self.suffixes) else []
        facts = facts_of(file) if calls else None
        modules = {item.alias: item.module for item in facts.imports} if isinstance(facts, Facts) else {}
        for call in calls:
            scope = f"{call.name} {modules.get(call.name, '')}"
            yield from (self.uses(file, *item, scope, sure=False) for item in _taken(file, call))

    def serves(self, declared: Declares, use: Uses, index: Index) -> bool:
        hook, _, module = use.scope.partition(" ")
        is_same = (declared.name, declared.scope) == (use.name, hook)
        return is_same and _may_lead(module, use.place.path, declared.place.path)

    def may_be_used_in(self, file: File, declared: Sequence[Declares]) -> bool:
        return any(link.scope in file.text for link in declared)

    def replaces(self, lost: Declares, use: Uses, serving: Sequence[Declares], index: Index) -> bool:
        """When the whole hook is gone, its import is the stale site."""
        left = [link for link in index.declared_in(self, index.tree.file(lost.place.path)) if link.scope == lost.scope]
        return bool(serving) or not left or any(link.name == HOLE for link in left)


def _is_a_hook(name: str) -> bool:
    return name.startswith("use") and name[3:4].isupper()


def _offered(given: Code, *, in_options: bool = False) -> Iterator[tuple[str, int]]:
    """The keys of the object that a function returns or a store is made of, with a `HOLE` where there may be more."""
    if given.type in code.FUNCTIONS and not given.part("return_type"):
        returns = (item for item in given.inside("return_statement") if item.within(*code.FUNCTIONS) == given)
        body = given.part("body")
        for result in (part for item in returns for part in item.parts) if body.type == "statement_block" else [body]:
            yield from _offered(result)
    elif given.type in code.CALLS and given.name in known("store_makers"):
        yield from _offered(next((item for item in given.arguments if not item.string), Code()), in_options=True)
    elif given.type == "object":
        for part in given.parts:
            key = part if part.type == "shorthand_property_identifier" else part.part("key", "name")
            if key and in_options:
                yield from _offered(part.part("value") or part) if key.text in known("store_parts") else ()
            else:
                yield key.text if key.type.endswith("identifier") else key.string or HOLE, part.line
    else:
        yield HOLE, given.line


def _taken(file: File, call: Code) -> Iterator[tuple[str, int]]:
    """What is taken from a hook's result: by a selector, at once, or from the variable that holds it."""
    selector, holders = call.argument(0), [call]
    if state := selector.part("parameter").text or "".join(item.text for item in selector.part("parameters").parts):
        members = (item.parts for item in selector.inside(*code.MEMBERS))
        yield from ((parts[-1].text, parts[-1].line) for parts in members if parts[0].text == state)
        return
    if (target := call.target).type in ("identifier", *code.MEMBERS):
        function = call.within(*code.FUNCTIONS) if call.parent.type == "variable_declarator" else Code()
        lines = range(function.line, function.line + function.text.count("\n") + 1)
        named = (chain for chain in code.named(file, target.name) if chain.text == target.text)
        holders = [chain for chain in named if not function or chain.line in lines]
    for holder in holders:
        holder = holder.parent.parent if holder.parent.parent.callee in known("store_views") else holder
        if holder.parent.type in code.MEMBERS and holder.parent.parts[0] == holder:
            yield holder.parent.parts[-1].text, holder.parent.parts[-1].line
        yield from ((pair.key, pair.line) for pair in holder.target.pairs)
