"""What a template takes from code and from other templates: context keys, functions, attributes and blocks."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from reviewgate.languages.formats import templates
from reviewgate.languages.formats.templates import Role
from reviewgate.languages.links import code, words
from reviewgate.languages.links.code import Code
from reviewgate.languages.links.index import Index
from reviewgate.languages.links.model import HOLE, Closed, Declares, Space, Uses, is_distinctive, known
from reviewgate.languages.links.spaces.files import RENDERED
from reviewgate.languages.memo import per_tree
from reviewgate.model.filetypes import is_history, is_test, language_of
from reviewgate.model.paths import name_of, stem_of
from reviewgate.model.tree import File, Tree

_SUFFIXES = (*templates.SUFFIXES, ".txt", ".xml", ".eml", ".mjml")
_REGISTERS = (
    *("filter", "simple_tag", "inclusion_tag", "tag", "template_filter", "template_global", "template_test"),
    *("app_template_filter", "app_template_global", "add_template_filter", "add_template_global", "addFilter"),
    "registerHelper",
)
_DRAWS = ("extends", "include")
_MOST_RELATIVES = 50


def _is_go(file: File) -> bool:
    """Whether a template's keys are written `.name`."""
    return any(name.role is Role.ATTRIBUTE and not name.owner for name in templates.names(file)) and not any(
        tag.is_statement for tag in templates.tags(file)
    )


def _is_named(scope: str, path: str) -> bool:
    return f"/{path}".endswith(f"/{scope}") or stem_of(path) == scope


class ContextKeys(Space):
    """A declaration's scope is the template that is rendered with it; empty for a key that every template has."""

    name, noun = "template-key", "template variable"
    suffixes = _SUFFIXES
    follows_renames = reports_invented = repeated = binds_locals = True

    def declared_in(self, file: File) -> Iterator[Declares]:
        rendered = [call.argument(0) for call in code.calls(file, "Render", "render")]
        rendered += code.strings(file, RENDERED)
        for name in (string for string in dict.fromkeys(rendered) if re.fullmatch(r"[\w./-]+", string.string)):
            view = name.within("decorator").parent or name.within(*code.FUNCTIONS) or name.within("class_definition")
            keys = (pair for pair in code.keys_in(view) if _may_be_passed(pair.value, name))
            yield from (self.declares(file, pair.key, pair.line, name.string) for pair in keys)
        for value in code.values_of(file, "context_object_name"):
            if template := value.within("class_definition").member("template_name").string:
                yield self.declares(file, value.string, value.line, template)
        processors = [chain.decorated for chain in code.named(file, "context_processor", "app_context_processor")]
        for function in [code.top_level(file)] if "context_processor" in file.path else processors:
            yield from (self.declares(file, pair.key, pair.line) for pair in code.keys_in(function))
        yield from (self.declares(file, *found) for found in _set_on_request(file))
        tokens = [token for tag in templates.tags(file) for token in tag.tokens]
        triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
        passed_on = {(a.text, a.line) for a, b, c in triples if b.text == "=" and a.text == c.text}
        for name_ in templates.names(file):
            if name_.role is Role.BOUND and (name_.text, name_.line) not in passed_on:
                yield self.declares(file, name_.text, name_.line, file.path)

    def used_in(self, file: File) -> Iterator[Uses]:
        role = Role.ATTRIBUTE if _is_go(file) else Role.VARIABLE
        tokens = (token for tag in templates.tags(file) if b"default" in file.utf8 for token in tag.tokens)
        optional = {a.text for a, b in pairwise(t for t in tokens if t.text != "|") if b.text == "default"}
        optional.update(known("template_variables"))
        for name in templates.names(file):
            if name.role is role and not name.owner:
                yield self.uses(file, name.text, name.line, required=name.text not in optional)

    def serves(self, declared: Declares, use: Uses, index: Index) -> bool:
        if declared.name != use.name:
            return False
        if not declared.scope or _is_named(declared.scope, use.place.path):
            return True
        if any(_is_named(name, use.place.path) for name in _drawn_in(index.tree, declared.scope, *_DRAWS)):
            return True
        layouts = _drawn_in(index.tree, use.place.path, "extends") if declared.scope == declared.place.path else []
        return any(_is_named(name, declared.scope) for name in layouts)

    def replaces(self, lost: Declares, use: Uses, serving: Sequence[Declares], index: Index) -> bool:
        """A layout or a partial may take a key from some pages only, so it is enough that anything still gives it."""
        if serving or _is_named(lost.scope, use.place.path):
            is_rendered = lost.scope == lost.place.path or bool(index.holding([lost.scope]))
            return bool(serving) or not is_rendered
        is_given = any(link.name == use.name for link in index.declarations(self, [use.name]).all)
        return is_given or (not lost.scope and lost.place.path.endswith(".go") and _is_defined(use.name, index))

    def is_expected(self, use: Uses, index: Index) -> bool:
        """A template that provides for the absence of a key can do without it."""
        file = index.tree.file(use.place.path)
        tests = (tag for tag in (templates.tags(file) if file else ()) if tag.head == "if")
        is_optional = any(a.text == "not" and b.text == use.name for tag in tests for a, b in pairwise(tag.tokens))
        if not is_distinctive(use.name) or is_optional or not index.are_neighbours_declared(use):
            return False
        # An `include` whose name is computed may hand it on, and so may any part of a file that names this template.
        givers = {link.place.path for link in index.declarations(self, [use.name]).all if link.name == use.name}
        name = name_of(use.place.path)
        return not any(templates.is_template(path) or name in index.tree.text(path) for path in givers)

    def unfollowed(self, left: Sequence[Declares], followed: Sequence[Declares] | None) -> Sequence[Declares]:
        return [link for link in left if not templates.is_template(link.place.path)]


def _set_on_request(file: File) -> Iterator[tuple[str, int]]:
    """Go's frameworks gather the keys on the request, in `c.Data["a"] = 1` or `c.SetData("a", 1)`, for any template."""
    if language_of(file) != "go" or b"Data" not in file.utf8:
        return
    yield from ((key, at.line) for key, _, at in code.entries_of(file, "Data") if at.is_assigned and key != HOLE)
    for call in code.calls(file, "SetData", "setData"):
        yield next((given.string for given in call.arguments[:-1] if given.string), ""), call.line


def _is_defined(name: str, index: Index) -> bool:
    """Whether any code has a definition or a key of that name."""
    files = [file for file in index.holding([name]) if language_of(file) and not is_history(file.path)]
    found = (at for file in files if not is_test(file.path) for at in words.occurrences(file, name))
    return any(at.role in (words.Role.DEFINITION, words.Role.KEY) for at in found)


def _may_be_passed(value: Code, template: Code) -> bool:
    """A keyword argument is a key only in the call that renders, or in one that builds a dictionary."""
    if value.parent.type != "keyword_argument":
        return True
    call = value.parent.parent.parent
    return call == template.within(*code.CALLS) or call.name in ("dict", "update", "get_context_data", "render")


@per_tree
def _drawn_in(tree: Tree, name: str, *tags: str) -> list[str]:
    """The templates that this one draws in by those tags, however deeply."""
    found = [name]
    for name in found:
        files = (tree.file(path) for path in tree.named(name_of(name)) if _is_named(name, path))
        others = (other for file in files if file for other, _ in templates.first_strings(file, *tags))
        found += [other for other in dict.fromkeys(others) if other not in found and len(found) < _MOST_RELATIVES]
    return found


class Functions(Space):
    """Filters, tags, macros and global functions, and the libraries that `{% load %}` names."""

    name, noun = "template-function", "template function"
    closed = Closed.AFTER_RENAME
    suffixes = _SUFFIXES
    by_path = follows_renames = scoped = True

    def declared_in(self, file: File) -> Iterator[Declares]:
        if re.search(r"(?:^|/)templatetags/[^_]\w*\.py$", file.path):
            yield self.declares(file, stem_of(file.path), None, "load")
        macros = (tag.tokens[1] for tag in templates.tags(file) if tag.head == "macro" and len(tag.tokens) > 1)
        yield from (self.declares(file, name.text, name.line) for name in macros)
        if not language_of(file) or not re.search(rb"register|[Tt]emplate|jinja|\.filters|addFilter", file.utf8):
            return
        for chain in code.named(file, *_REGISTERS):
            call = chain.parent if chain.parent.type in code.CALLS else chain
            if chain.name not in ("filter", "tag") or chain.dotted.startswith("register."):
                named = call.get("name").string or (call.argument(0).string if chain.name != "inclusion_tag" else "")
                name = named or call.argument(1).string or call.decorated.name or call.argument(0).name
                yield self.declares(file, name, (call.decorated or call).line)
        for key, _, place in code.entries_of(file, "filters", "globals", "tests"):
            given = code.keys_in(place.parent) if key == "update" else ()
            yield from (self.declares(file, pair.key, pair.line) for pair in given)
            yield from [self.declares(file, key, place.line)] if place.is_assigned else ()
        for chain in code.named(file, "FuncMap"):
            literal = chain.within("composite_literal")
            yield from (self.declares(file, pair.key, pair.line) for pair in literal.pairs)

    def used_in(self, file: File) -> Iterator[Uses]:
        is_go = _is_go(file)
        aliases = {b.text for tag in templates.tags(file) for a, b in pairwise(tag.tokens) if a.text == "as"}
        for name in templates.names(file):
            if name.role in (Role.FUNCTION, Role.VARIABLE) and name.text not in aliases:
                yield self.uses(file, name.text, name.line, sure=is_go or name.role is Role.FUNCTION)
        for tag in (tag for tag in templates.tags(file) if tag.head == "load"):
            words = tag.tokens[-1:] if any(token.text == "from" for token in tag.tokens) else tag.tokens[1:]
            yield from (self.uses(file, token.text, token.line, "load") for token in words)

    def is_own(self, use: Uses, index: Index) -> bool:
        return use.sure and is_distinctive(use.name)


class Attributes(Space):
    """The members of classes. A scope is the class's name or the variable's, which may be alike, as in `loan.due`.

    On any other variable, a plain word is a use only once its last definition has been renamed.
    """

    name, noun = "template-attribute", "attribute"
    suffixes = _SUFFIXES

    def declared_in(self, file: File) -> Iterator[Declares]:
        for owner in code.classes(file):
            members = (member for member in owner.members if _is_public(member.key, file))
            yield from (self.declares(file, member.key, member.line, owner.name.lower()) for member in members)
        for method in code.top_level(file).parts if language_of(file) == "go" else ():
            if (receiver := re.findall(r"\w+", method.part("receiver").text)) and _is_public(method.name, file):
                yield self.declares(file, method.name, method.line, receiver[-1].lower())

    def used_in(self, file: File) -> Iterator[Uses]:
        for name in templates.names(file):
            if name.role is Role.ATTRIBUTE:
                yield self.uses(file, name.text, name.line, name.owner.replace("_", "").lower() or HOLE)
                yield self.uses(file, name.text, name.line, required=is_distinctive(name.text))

    def serves(self, declared: Declares, use: Uses, index: Index) -> bool:
        is_alike = len(use.scope) > 2 and (declared.scope.endswith(use.scope) or use.scope.endswith(declared.scope))
        return declared.name == use.name and (is_alike or not use.scope)

    def replaces(self, lost: Declares, use: Uses, serving: Sequence[Declares], index: Index) -> bool:
        """A class that is still there and inherits from no other of the tree's has only what it declares."""
        if serving or (use.scope and _stands_alone(lost, index)):
            return bool(serving)
        return _is_defined(use.name, index)

    def is_understood(self, use: Uses, index: Index) -> bool:
        """Most templates take many attributes of libraries, which says little where the owner is known too."""
        return (bool(use.scope) and is_distinctive(use.name)) or super().is_understood(use, index)


def _is_public(name: str, file: File) -> bool:
    return name[:1].isupper() if language_of(file) == "go" else not name.startswith("_")


def _stands_alone(member: Declares, index: Index) -> bool:
    file = index.tree.file(member.place.path) if member.place.path.endswith(".py") else None
    owners = [owner for owner in code.classes(file) if owner.name.lower() == member.scope] if file else []
    heads = [f"class {base}{mark}" for owner in owners for base in code.bases_of(owner) for mark in "(:"]
    return bool(owners) and not index.holding(heads, (".py",))


class Blocks(Space):
    """A block at the top of a template that extends another fills one of its ancestors'. Any other offers a place."""

    name, noun = "template-block", "block"
    suffixes = templates.SUFFIXES

    def declared_in(self, file: File) -> Iterator[Declares]:
        return (self.declares(file, name, line) for name, line, fills in _blocks(file) if not fills)

    def used_in(self, file: File) -> Iterator[Uses]:
        return (self.uses(file, name, line) for name, line, fills in _blocks(file) if fills)

    def serves(self, declared: Declares, use: Uses, index: Index) -> bool:
        ancestors = _drawn_in(index.tree, use.place.path, *_DRAWS)[1:] if declared.name == use.name else ()
        return any(_is_named(name, declared.place.path) for name in ancestors)


def _blocks(file: File) -> Iterator[tuple[str, int, bool]]:
    extends, depth = False, 0
    for tag in (tag for tag in templates.tags(file) if tag.is_statement):
        extends = extends or tag.head == "extends"
        if tag.head == "block" and len(tag.tokens) > 1:
            yield templates.block_name(file, tag) or tag.tokens[1].text, tag.tokens[1].line, extends and not depth
        depth += (tag.head == "block") - (tag.head == "endblock")
