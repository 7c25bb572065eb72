"""The functions of JavaScript and TypeScript as terms. A test case counts as a function, and a suite as a scope."""

import re
from typing import TYPE_CHECKING

from reviewgate.languages.behaviour import lowering as read
from reviewgate.languages.behaviour.bodies import Bodies
from reviewgate.languages.behaviour.lowering import Lowering, children, field
from reviewgate.languages.behaviour.outline import Outline, Scope
from reviewgate.languages.behaviour.terms import Coercing, Term
from reviewgate.languages.parsing import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_LAMBDAS = frozenset({"arrow_function", "function_expression"})
_BINDINGS = frozenset({"variable_declarator", "assignment_expression", "pair", "public_field_definition"})
_MODIFIERS = (
    r"(?:\.(?:only|skip|todo|each|for|concurrent|sequential|serial|parallel|failing|fails|fail|fixme|skipIf|runIf"
    r"|ignore))*"
)
TAGGED = "tagged"
CASE = r"(?:Deno\.|t\.)?[xf]?(?:it|test|specify)\b" + _MODIFIERS
SUITE = r"(?:test\.)?[xf]?(?:describe|context|suite)\b" + _MODIFIERS


def _subscript(to: Lowering, node: "Node") -> Term:
    parts = to.terms([field(node, "object"), field(node, "index")])
    return to.make(node, "index", "", parts) if len(parts) == 2 else read.other(to, node)


def _object(to: Lowering, node: "Node") -> Term:
    """A literal or a pattern. Methods, and names that have a default, become pairs too."""
    parts = to.terms(children(node))
    for index, part in enumerate(parts):
        if part.kind in ("function", "unread", "assign"):
            key = part._replace(kind="key", text=part.text or part.parts[0].parts[0].text, parts=())
            value = part.with_parts((part.parts[0].parts[1], part.parts[1])) if part.kind == "assign" else part
            parts[index] = part._replace(kind="pair", text="", parts=(key, value))
    return to.make(node, "map", "", parts)


def _default(to: Lowering, node: "Node") -> Term:
    return to.make(node, "assign", "", to.terms([field(node, "left"), field(node, "right")]))


def _computed(to: Lowering, node: "Node") -> Term:
    return to.make(node, "template", "", [read.wrapper(to, node)])


def _array_pattern(to: Lowering, node: "Node") -> Term:
    """A hole, as in `[, second]`, is a name that nothing uses."""
    parts, filled = [], False
    for child in node.children:
        if child.type == "," and not filled:
            parts.append(to.make(child, "name", "_"))
        elif child.is_named and not child.is_extra:
            parts.append(to.term(child))
        filled = child.is_named
    return to.make(node, "list", "", parts)


def _for_in(to: Lowering, node: "Node") -> Term:
    loop = read.each(to, node)
    if loop.kind != "loop" or text_of(field(node, "operator")) != "in":
        return loop
    keys = to.make(node, "call", "", [Term("member", "keys", (Term("name", "Object"),)), loop.parts[1]])
    return loop.with_parts((loop.parts[0], keys, loop.parts[2]))


def _call(to: Lowering, node: "Node") -> Term:
    """A tag gets the pieces of its template as a list."""
    term = read.call(to, node)
    given = field(node, "arguments")
    if given is None or given.type != "template_string" or term.parts[-1].kind != "template":
        return term
    return term.with_parts((term.parts[0], term.parts[1]._replace(kind="list", text=TAGGED)))


def _operator(to: Lowering, node: "Node") -> Term:
    term = read.operator(to, node)
    return term._replace(text=Coercing("==")) if text_of(field(node, "operator")) == "==" else term


def _regex(to: Lowering, node: "Node") -> Term:
    parts = [to.make(child, "string", text_of(child)) for child in children(node)]
    return to.make(node, "call", "", [to.make(node, "name", "RegExp"), *parts])


def _class(to: Lowering, node: "Node") -> Term:
    heritage = next((child for child in children(node) if child.type == "class_heritage"), None)
    bases = to.make(node, "list", "", to.terms(children(heritage)[:1]))
    return to.make(node, "class", text_of(field(node, "name")), [bases, to.block(field(node, "body"), node)])


def _debugger(to: Lowering, node: "Node") -> Term:
    return to.make(node, "call", "", [to.make(node, "name", "debugger")])


class JavaScript(Bodies):
    name = "javascript"
    handlers = read.table(
        {
            read.name: "identifier property_identifier type_identifier",
            read.string: "string",
            read.template("template_substitution"): "template_string",
            read.number: "number",
            _regex: "regex",
            read.member: "member_expression",
            _subscript: "subscript_expression",
            _call: "call_expression new_expression",
            _operator: "binary_expression unary_expression",
            read.assign: "assignment_expression augmented_assignment_expression update_expression",
            read.declare: "variable_declarator public_field_definition field_definition",
            read.statements: "lexical_declaration variable_declaration",
            read.named: "required_parameter optional_parameter",
            _default: "assignment_pattern object_assignment_pattern",
            _object: "object object_pattern",
            read.entry: "pair pair_pattern shorthand_property_identifier shorthand_property_identifier_pattern",
            _computed: "computed_property_name",
            _array_pattern: "array_pattern",
            read.function: "arrow_function function_expression function_declaration method_definition "
            "generator_function generator_function_declaration",
            _class: "class_declaration class",
            read.branch: "if_statement",
            read.conditional: "ternary_expression",
            read.switch: "switch_statement",
            read.attempt: "try_statement",
            read.catch: "catch_clause",
            _for_in: "for_in_statement",
            read.repeat: "for_statement while_statement",
            _debugger: "debugger_statement",
            read.awaited: "await_expression",
            read.wrapper: "parenthesized_expression expression_statement else_clause finally_clause as_expression "
            "non_null_expression satisfies_expression decorator export_statement extends_clause",
        },
        block="statement_block program class_body",
        list="array",
        spread="spread_element rest_pattern",
        return_="return_statement",
        raise_="throw_statement",
        yield_="yield_expression",
        break_="break_statement",
        continue_="continue_statement",
        pass_="empty_statement import_statement type_alias_declaration interface_declaration",
    )
    functions = frozenset({"function_declaration", "method_definition"})
    scopes = frozenset({"class_declaration", "abstract_class_declaration", "interface_declaration", "class"})
    has_truthiness = True

    exits = frozenset({"process.exit"})
    at_exit = frozenset({"process.on"})
    debuggers = frozenset({"debugger"})
    equality = dict.fromkeys(("equals", "isEqual", "asymmetricMatch"), True)
    redefines = True
    runner_signs = r"""(?x)
        env\b.{0,12}\b(?:JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT)\b
      | typeof\ (?:global(?:This)?\.)?(?:jest|describe|it)\ [!=]= | process\.argv.{0,80}["/](?:jest|mocha|vitest)
      | \.stack\b.{0,12}\.includes\(".{0,20}(?:\.test|\.spec|jest|mocha|vitest)
    """

    def visit(self, node: "Node", parent: "Node", scopes: tuple[Scope, ...], outline: Outline) -> None:
        source, kind = outline.file.utf8, node.type
        if kind in self.functions or (kind in _LAMBDAS and parent.type in _BINDINGS):
            body, named = field(node, "body"), parent.named_children[0] if kind in _LAMBDAS else field(node, "name")
            outline.function(text_of(named).rpartition(".")[2], scopes, node, body, [])
            if body and re.search(rb"(?<![.\w])(?:it|test)[(.]", body.text or b""):  # it may declare tests
                outline.enter(node, scopes)
        elif kind == "call_expression" and (role := _role(node)):
            first, *rest = children(field(node, "arguments"))
            title = self.lower(first).text if first.type == "string" else " ".join(text_of(first).strip("`").split())
            callback = next((given for given in (*rest, first) if given.type in _LAMBDAS), None)
            body = field(callback, "body") if callback else next((n for n in rest if n.type != "object"), None)
            marks = [mark for mark in (field(node, "function"), *(n for n in rest if n.type == "object")) if mark]
            if role == CASE:
                outline.function(title[:200], scopes, node, body, marks).is_case = True
            elif body:
                outline.enter(body, (*scopes, outline.scope(title[:200], node, marks)))
        elif kind in self.scopes:
            super().visit(node, parent, scopes, outline)
        elif node.is_error or source.find(b"(", *node.byte_range) >= 0 or source.find(b"=>", *node.byte_range) >= 0:
            outline.enter(node, scopes)


def _role(call: "Node") -> str:
    """`CASE` or `SUITE` for a call that declares one."""
    callee, given = field(call, "function"), children(field(call, "arguments"))
    while callee is not None and callee.type == "call_expression":
        callee = field(callee, "function")
    if callee is None or callee.end_byte - callee.start_byte > 80 or not given:
        return ""
    name = "".join(text_of(callee).split())
    if re.fullmatch(SUITE, name):
        return SUITE
    return CASE if (len(given) > 1 or "string" in given[0].type) and re.fullmatch(CASE, name) else ""


PART = JavaScript()
