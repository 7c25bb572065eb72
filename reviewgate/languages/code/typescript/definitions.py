"""The definitions of a TypeScript or JavaScript file."""

import re
from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from reviewgate.languages.code.nodes import field, first, head, openness, parts, type_of
from reviewgate.languages.code.typescript.scopes import NAMESPACES, class_name, is_local
from reviewgate.languages.code.typescript.syntax import (
    CLASSES,
    DECLARATIONS,
    FUNCTION_DECLARATIONS,
    FUNCTION_VALUES,
    Lookup,
    annotated,
    expression,
    has_token,
    key_of,
    parameter_nodes,
    promised,
    signature_of,
)
from reviewgate.languages.definitions import Duty, Form, Holder, Members, Override, Reach
from reviewgate.languages.expressions import UNKNOWN, Expr, Op, name, own
from reviewgate.languages.facts import Definition, Kind
from reviewgate.languages.occurrences import occurrences
from reviewgate.languages.parsing import end_line_of, line_of, text_of
from reviewgate.languages.signatures import Parameter, Signature

if TYPE_CHECKING:
    from tree_sitter import Node

_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_FIELDS = ("public_field_definition", "field_definition", "property_signature")
_DYNAMIC_CLASS = rb"Object\.(?:assign|definePropert\w+)\(\s*this\b|\bthis\[[^\]\n]+\] *=[^=]|new Proxy\("


class Context(NamedTuple):
    scope: str = ""
    depth: int = 0
    namespace: str = ""
    local: bool = False
    generics: tuple[tuple[str, Expr], ...] = ()  # the type parameters in sight, nearest first, with their bounds

    def qualify(self, short_name: str) -> str:
        return f"{self.scope}.{short_name}" if self.scope else short_name

    def inside(self, found: Definition) -> "Context":
        return self._replace(scope=found.name, depth=self.depth + 1)

    def with_generics(self, node: "Node") -> "Context":
        context = self
        for item in parts(field(node, "type_parameters")):
            title = text_of(field(item, "name"))
            unbounded = context._replace(generics=((title, UNKNOWN), *context.generics))
            bound = annotated(first(field(item, "constraint")), unbounded.lookup).then(Op.PARTIAL)
            context = context._replace(generics=((title, bound), *context.generics))
        return context

    @property
    def lookup(self) -> Lookup:
        def look_up(node: "Node") -> Expr:
            word = text_of(node)
            if word in ("this", "super"):
                return UNKNOWN
            return next((bound for title, bound in self.generics if title == word), None) or name(word, self.namespace)

        return look_up


class Definer:
    def __init__(self, source: bytes, *, typed: bool) -> None:
        self.source = source
        self.typed = typed
        self.found: list[Definition] = []

    def start(self, outer: "Node", title: str, kind: Kind, context: Context, at: "Node | None" = None) -> Definition:
        first = outer
        while (previous := first.prev_named_sibling) and previous.type == "decorator":
            first = previous
        span = (line_of(first), end_line_of(outer), line_of(at or outer), context.depth)
        return Definition(context.qualify(title), kind, *span, reach=Reach.LOCAL if context.local else Reach.PUBLIC)

    def declare(self, node: "Node", outer: "Node", context: Context) -> list[str]:
        """Record what a statement declares, and return its names. `outer` includes any `export` or `declare`."""
        kind, title = node.type, field(node, "name")
        if kind in ("ambient_declaration", "expression_statement"):
            return [
                found
                for inner in parts(node)[:1]
                if inner.type != "class"
                for found in self.declare(inner, outer, context)
            ]
        if kind in DECLARATIONS:
            return [found for item in parts(node) for found in self._variable(item, outer, context)]
        if kind == "import_alias" and (alias := first(node)):  # `import Link = router.Link`
            self.found.append(self.start(outer, text_of(alias), Kind.VARIABLE, context, alias))
            return [text_of(alias)]
        if title is None or title.type == "string":
            return []
        found = self.start(outer, text_of(title), Kind.FUNCTION, context, title)
        if kind in FUNCTION_DECLARATIONS or kind in CLASSES:
            self.value(found, node, context)
        elif kind in ("interface_declaration", "type_alias_declaration"):
            self._type(found, node, context.with_generics(node))
        elif kind == "enum_declaration":
            self._enum(found, node, context)
        elif kind in NAMESPACES:
            self._namespace(found, node, context)
        else:
            return []
        return [text_of(title).partition(".")[0]]

    def _variable(self, node: "Node", outer: "Node", context: Context) -> list[str]:
        target, value, annotation = field(node, "name"), field(node, "value"), field(node, "type")
        if target is None:
            return []
        if target.type != "identifier":
            names = pattern_names(target)
            self.found += [self.start(outer, item, Kind.VARIABLE, context, target) for item in names]
            return names
        found = self.start(outer, text_of(target), Kind.VARIABLE, context, target)
        is_constant = node.parent is not None and text_of(head(node.parent)) == "const"
        if annotation is not None:
            self._annotated(found, annotation, value, context)
        elif not is_constant and outer.type == "export_statement" and type_of(value) in FUNCTION_VALUES:
            self.found.append(found)  # a default for whoever sets it, as with a Svelte prop
        elif is_constant or self.typed or self._assignments[target.text or b""] < 2:
            self.value(found, value, context)
        else:
            self.found.append(found)
        return [text_of(target)]

    @cached_property
    def _assignments(self) -> Counter[bytes]:
        return Counter(re.findall(rb"(?<![\w$\x80-\xff])([\w$\x80-\xff]++) *+=[^=>]", self.source))

    def reactive(self, statement: "Node") -> None:
        """Svelte's `$: total = ...` declares what it assigns."""
        assignment = first(field(statement, "body"))
        assignment = first(assignment) if type_of(assignment) == "parenthesized_expression" else assignment
        target = field(assignment, "left") if type_of(assignment) == "assignment_expression" else None
        known = {found.name for found in self.found}
        for title in pattern_names(target) if target and target.type.endswith(("identifier", "pattern")) else ():
            if title not in known and not title.startswith("$"):
                self.found.append(self.start(statement, title, Kind.VARIABLE, Context()))

    def _annotated(self, found: Definition, annotation: "Node", value: "Node | None", context: Context) -> None:
        type = next(iter(parts(annotation)), annotation)
        kind = Kind.METHOD if found.kind is Kind.FIELD else Kind.FUNCTION
        if type.type == "function_type":
            self._function(found._replace(kind=kind), type, context)
        elif text_of(field(type, "name")).rpartition(".")[2] in ("FC", "FunctionComponent"):
            self._component(found._replace(kind=kind), type, context)
        else:
            self.found.append(found._replace(value=annotated(annotation, context.lookup)))

    def _component(self, found: Definition, type: "Node", context: Context) -> None:
        props = annotated(next(iter(parts(field(type, "type_arguments"))), None), context.lookup)
        self.found.append(found._replace(signature=Signature((Parameter("props", type=props),))))

    def value(self, found: Definition, node: "Node | None", context: Context) -> None:
        """Record a definition by what it is set to: a function, a class, an object or any other value."""
        while node is not None and node.type in ("as_expression", "parenthesized_expression") and len(parts(node)) == 1:
            node = parts(node)[0]  # `as const`
        kind = node.type if node is not None else ""
        if node is not None and (kind in FUNCTION_VALUES or kind in FUNCTION_DECLARATIONS or kind in _METHODS):
            self._function(
                found._replace(kind=Kind.METHOD if found.kind is Kind.FIELD else Kind.FUNCTION), node, context
            )
        elif node is not None and kind in CLASSES:
            self._class(found, node, context.with_generics(node))
        elif node is not None and kind == "object" and found.kind is Kind.VARIABLE and not context.depth:
            self._object(found, node, context)
        else:
            self.found.append(found._replace(value=expression(node, context.lookup)))

    def _function(self, found: Definition, node: "Node", context: Context) -> None:
        context = context.with_generics(node)
        returns = field(node, "return_type")
        awaited = promised(returns)
        signature = signature_of(node, context.lookup, typed=self.typed)
        inline = []
        parameters = list(signature.parameters)
        for index, item in enumerate(parameter_nodes(node)):
            if (type := next(iter(parts(field(item, "type"))), None)) and type.type == "object_type":
                inner = context.inside(found)._replace(local=True)
                inline.append((self.start(item, parameters[index].name, Kind.INTERFACE, inner), type, inner))
                parameters[index] = parameters[index]._replace(type=own(inline[-1][0].name).instance())
        result = annotated(awaited or returns, context.lookup)
        is_async = awaited is not None or (has_token(node, "async") and not has_token(node, "*"))
        is_fluent = text_of(returns).strip(": ") == "this"
        self.found.append(
            found._replace(
                signature=signature._replace(parameters=tuple(parameters)),
                value=own(context.scope).instance() if is_fluent else result,
                form=Form.COROUTINE if is_async else Form.PLAIN,
            )
        )
        for shape, type, inner in inline:
            self._members(shape, [type], inner)

    def _object(self, found: Definition, node: "Node", context: Context) -> None:
        spreads = tuple(expression(first(item), context.lookup) for item in parts(node, "spread_element"))
        entries = (item for item in parts(node) if item.type != "spread_element")
        keys = [(key_of(field(item, "key") or field(item, "name") or item), item) for item in entries]
        is_filled = re.search(
            rb"(?:assign\(\s*%s\b|\b%s\[[^\]\n]+\] *=[^=])" % ((re.escape(found.name.encode()),) * 2), self.source
        )
        self.found.append(
            found._replace(
                kind=Kind.MODULE, bases=spreads, members=openness(is_filled or not all(key for key, _ in keys))
            )
        )
        for key, item in keys:
            if key:
                self.entry(key, item, context.inside(found))

    def entry(self, key: str, item: "Node", context: Context) -> None:
        """One entry of an object literal."""
        is_accessor = has_token(item, "get") or has_token(item, "set")
        value = None if is_accessor else field(item, "value") if item.type == "pair" else item
        self.value(self.start(item, key, Kind.VARIABLE, context), value, context)

    def _class(self, found: Definition, node: "Node", context: Context) -> None:
        bases, implemented = [], 0
        for clause in parts(next((child for child in node.children if child.type == "class_heritage"), None)):
            listed = parts(clause) if clause.type.endswith("_clause") else [clause]
            bases += [expression(base, context.lookup) for base in listed if base.type != "type_arguments"]
            implemented += len(listed) if clause.type == "implements_clause" else 0
        is_open = re.search(_DYNAMIC_CLASS, node.text or b"") is not None and not self.typed
        found = found._replace(
            kind=Kind.CLASS,
            bases=tuple(bases),
            promised=implemented,
            duty=Duty.ABSTRACT if node.type.startswith("abstract") else Duty.NONE,
            members=openness(is_open),
        )
        self._members(found, list(filter(None, [field(node, "body")])), context)

    def _type(self, found: Definition, node: "Node", context: Context) -> None:
        options = [item for item in _joined(field(node, "value"), "union_type") if item.type != "literal_type"]
        if len(options) > 1 and all(item.type in ("type_identifier", "generic_type") for item in options):
            named = tuple(expression(item, context.lookup) for item in options)
            self.found.append(found._replace(kind=Kind.INTERFACE, bases=named, form=Form.UNION))
            return
        shapes = _joined(field(node, "body") or field(node, "value"), "intersection_type")
        bodies = [shape for shape in shapes if shape.type in ("object_type", "interface_body")]
        extended = parts(next((child for child in node.children if child.type == "extends_type_clause"), None))
        bases = tuple(expression(base, context.lookup) for base in (*extended, *shapes) if base not in bodies)
        if bodies or len(bases) > 1:
            self._members(found._replace(kind=Kind.INTERFACE, bases=bases), bodies, context)
        elif shapes and shapes[0].type == "function_type":
            self._function(found._replace(kind=Kind.ALIAS), shapes[0], context)
        else:
            # A collection or a reshaped type has no definition to stand for, so the alias holds a value of it.
            held = annotated(field(node, "value"), context.lookup)
            self.found.append(
                found._replace(kind=Kind.ALIAS, value=held.of if held.op is Op.INSTANCE and held.of else held)
            )

    def _members(self, type: Definition, bodies: list["Node"], context: Context) -> None:
        items = [item for body in bodies for item in parts(body)]
        kinds = {item.type for item in items}
        members = Members.GROWING if "call_signature" in kinds else type.members  # it has those of a function too
        self.found.append(type._replace(members=Members.ANY if "index_signature" in kinds else members))
        inner = context.inside(type)
        overloaded = {key_of(field(item, "name")) for item in items if item.type == "method_signature"}
        for item in items:
            title = field(item, "name") or field(item, "property")
            if (item.type in _METHODS or item.type in _FIELDS) and (key := key_of(title)):
                found = _with_modifiers(self.start(item, key, Kind.FIELD, inner, title), item, type)
                self._member(found, item, inner)
                if item.type == "method_definition" and key in overloaded:
                    hide_implementation(self.found, found.name)

    def _member(self, found: Definition, item: "Node", context: Context) -> None:
        if item.type in _FIELDS and (annotation := field(item, "type")):
            self._annotated(found, annotation, field(item, "value"), context)
        elif item.type in _FIELDS:
            self.value(found, field(item, "value"), context)
        elif has_token(item, "get") or has_token(item, "set"):
            value = annotated(field(item, "return_type"), context.lookup)
            self.found.append(found._replace(value=value, form=Form.ACCESSOR))
        elif found.short_name != "constructor":
            self._function(found._replace(kind=Kind.METHOD), item, context)
        else:
            self._function(found._replace(kind=Kind.CONSTRUCTOR), item, context)
            for node in parameter_nodes(item):
                if any(child.type in ("accessibility_modifier", "readonly") for child in node.children):
                    made = self.start(node, text_of(field(node, "pattern")), Kind.FIELD, context)
                    value = (
                        annotated(field(node, "type"), context.lookup)
                        if field(node, "type")
                        else expression(field(node, "value"), context.lookup)
                    )
                    self.found.append(made._replace(value=value))

    def _enum(self, found: Definition, node: "Node", context: Context) -> None:
        self.found.append(found._replace(kind=Kind.ENUM))
        for item in parts(field(node, "body")):
            self.found.append(
                self.start(item, key_of(field(item, "name") or item), Kind.VARIANT, context.inside(found))
            )

    def _namespace(self, found: Definition, node: "Node", context: Context) -> None:
        statements = parts(field(node, "body"))
        is_open = any(item.type == "export_statement" and not field(item, "declaration") for item in statements)
        self.found.append(found._replace(kind=Kind.MODULE, members=openness(is_open)))
        inner = context.inside(found)._replace(namespace=found.name)
        for statement in statements:
            self.declare(field(statement, "declaration") or statement, statement, inner)

    def local_classes(self, root: "Node") -> None:
        """Classes inside functions, such as a test's fakes, where the name is the only one of its kind."""
        nodes = [node.parent for _, _, node in occurrences(self.source, root, ["class"]) if node.parent]
        named = [(class_name(node), node) for node in nodes if node.type in CLASSES[:2] and is_local(node)]
        taken = [found.name for found in self.found] + [title for title, _ in named]
        for title, node in named:
            if taken.count(title) == 1:
                context = Context(depth=1, local=True)
                self._class(self.start(node, title, Kind.CLASS, context), node, context.with_generics(node))


def _with_modifiers(member: Definition, item: "Node", type: Definition) -> Definition:
    tokens = {child.type for child in item.children}
    if "?" in tokens:
        member = member._replace(duty=Duty.OPTIONAL)
    elif type.kind is Kind.INTERFACE or "abstract" in tokens:
        member = member._replace(duty=Duty.ABSTRACT)
    if "override_modifier" in tokens:
        member = member._replace(override=Override.MARKED)
    elif b"super." + member.short_name.encode() in (item.text or b""):
        member = member._replace(override=Override.CALLS_BASE)
    if text_of(first(item, "accessibility_modifier")) == "private" and not member.local:
        member = member._replace(reach=Reach.PRIVATE)
    return member._replace(holder=Holder.TYPE) if "static" in tokens else member


def hide_implementation(found: list[Definition], qualified_name: str) -> None:
    """Callers see only the overloads, so the last definition of the name takes the signature of the first."""
    indexes = [index for index in range(max(0, len(found) - 200), len(found)) if found[index].name == qualified_name]
    if len(indexes) > 1:
        first = found[indexes[0]]
        found[indexes[-1]] = found[indexes[-1]]._replace(signature=first.signature, value=first.value)


def _joined(node: "Node | None", joint: str) -> list["Node"]:
    """The types that a union or an intersection is made of; any other type alone."""
    found, pending = [], [node] if node else []
    while pending:
        item = pending.pop()
        if item.type == joint:
            pending += reversed(parts(item))
        else:
            found.append(item)
    return found


def pattern_names(node: "Node") -> list[str]:
    if node.type in ("identifier", "shorthand_property_identifier_pattern"):
        return [text_of(node)]
    inner = field(node, "value") or field(node, "left")
    return [found for child in ([inner] if inner else parts(node)) for found in pattern_names(child)]
