"""Python's functions as terms."""

from typing import TYPE_CHECKING

from reviewgate.languages.behaviour import lowering as read
from reviewgate.languages.behaviour.bodies import Bodies
from reviewgate.languages.behaviour.lowering import Lowering, as_block, children, field
from reviewgate.languages.behaviour.terms import ITERATOR, NULL, Term, negation, truth
from reviewgate.languages.parsing import text_of

if TYPE_CHECKING:
    from tree_sitter import Node


def _strings(to: Lowering, node: "Node") -> Term:
    parts = [inner for part in to.terms(children(node)) for inner in part.parts or (part,)]
    if all(part.kind == "string" for part in parts):
        return to.make(node, "string", "".join(part.text for part in parts))
    return to.make(node, "template", "", parts)


def _subscript(to: Lowering, node: "Node") -> Term:
    whole, *keys = children(node)
    if len(keys) != 1 or keys[0].type != "slice":
        key = to.term(keys[0]) if len(keys) == 1 else to.make(node, "list", "", to.terms(keys))
        return to.make(node, "index", "", [to.term(whole), key])
    bounds, position = [NULL] * 3, 0
    for child in keys[0].children:
        position += child.type == ":"
        if child.is_named and not child.is_extra and position < 3:
            bounds[position] = to.term(child)
    return to.make(node, "slice", "", [to.term(whole), *bounds])


def _comprehension(to: Lowering, node: "Node") -> Term:
    element, *clauses = children(node)
    term = to.make(node, "yield", "", [to.term(element)])
    for clause in reversed(clauses):
        if clause.type == "for_in_clause":
            header = to.terms([field(clause, "left"), field(clause, "right")])
            term = to.make(node, "loop", "each", [*header, as_block(term)])
        else:
            term = to.make(node, "if", "", [read.wrapper(to, clause), as_block(term)])
    kind = {"set_comprehension": "set", "dictionary_comprehension": "map", "list_comprehension": "list"}.get(
        node.type, ITERATOR
    )
    return to.make(node, "collect", kind, [term])


def _comparison(to: Lowering, node: "Node") -> Term:
    """`a == True` is how some write `a`; only `a is True` asks for more."""
    term = read.operator(to, node)
    if term.text == "==" and str(term.parts[-1]) in ("true", "false") and node.children[1].type == "==":
        return term.parts[0] if truth(term.parts[-1]) else negation(term.parts[0])
    return term


def _set(to: Lowering, node: "Node") -> Term:
    return to.make(node, "list", "set", to.terms(children(node)))


def _named_spread(to: Lowering, node: "Node") -> Term:
    return to.make(node, "spread", "**", [read.wrapper(to, node)])


def _with(to: Lowering, node: "Node") -> Term:
    items = []
    for item in children(children(node)[0]):
        given = field(item, "value") or item
        alias, value = field(given, "alias"), read.wrapper(to, given) if field(given, "alias") else to.term(given)
        items.append(to.make(item, "assign", "", [to.term(alias), value]) if alias else value)
    return to.make(node, "with", "", [*items, to.block(field(node, "body"), node)])


def _for(to: Lowering, node: "Node") -> Term:
    loop = read.each(to, node) if node.type == "for_statement" else read.repeat(to, node)
    otherwise = field(node, "alternative")
    return loop.with_parts((*loop.parts, to.block(otherwise, node)._replace(text="else"))) if otherwise else loop


def _class(to: Lowering, node: "Node") -> Term:
    bases = to.make(node, "list", "", to.terms(children(field(node, "superclasses"))))
    return to.make(node, "class", text_of(field(node, "name")), [bases, to.block(field(node, "body"), node)])


def _decorated(to: Lowering, node: "Node") -> Term:
    *decorators, definition = to.terms(children(node))
    return to.make(node, "decorated", "", [definition, *decorators])


class Python(Bodies):
    name = "python"
    handlers = read.table(
        {
            read.name: "identifier",
            read.template("interpolation"): "string",
            _strings: "concatenated_string",
            read.number: "integer float",
            read.member: "attribute",
            _subscript: "subscript",
            read.call: "call",
            read.keyword: "keyword_argument",
            _comparison: "comparison_operator",
            read.operator: "boolean_operator not_operator binary_operator unary_operator",
            read.assign: "assignment augmented_assignment named_expression",
            read.named: "default_parameter typed_default_parameter typed_parameter",
            _named_spread: "dictionary_splat dictionary_splat_pattern",
            read.function: "function_definition lambda",
            _class: "class_definition",
            _decorated: "decorated_definition",
            read.branch: "if_statement elif_clause",
            read.conditional: "conditional_expression",
            read.switch: "match_statement",
            read.attempt: "try_statement",
            read.catch: "except_clause",
            _with: "with_statement",
            _for: "for_statement while_statement",
            _comprehension: "list_comprehension set_comprehension dictionary_comprehension generator_expression",
            _set: "set",
            read.values: "expression_list",
            read.awaited: "await",
            read.wrapper: "parenthesized_expression expression_statement else_clause finally_clause decorator "
            "case_pattern as_pattern_target",
        },
        block="block module",
        list="list tuple pattern_list tuple_pattern list_pattern",
        map="dictionary",
        pair="pair",
        spread="list_splat list_splat_pattern",
        return_="return_statement",
        raise_="raise_statement",
        assert_="assert_statement",
        yield_="yield",
        break_="break_statement",
        continue_="continue_statement",
        outer="global_statement nonlocal_statement",
        pass_="pass_statement ellipsis keyword_separator positional_separator import_statement import_from_statement "
        "future_import_statement",
    )
    functions = frozenset({"function_definition"})
    scopes = frozenset({"class_definition"})
    containers = frozenset(
        {"block", "decorated_definition", "if_statement", "elif_clause", "else_clause", "try_statement"}
        | {"except_clause", "with_statement"}
    )
    has_truthiness = True

    exits = frozenset({"exit", "quit", "sys.exit", "os._exit", "SystemExit"})
    at_exit = frozenset({"atexit.register"})
    debuggers = frozenset(
        {"breakpoint", "set_trace", "pdb.set_trace", "ipdb.set_trace", "pudb.set_trace", "__import__.set_trace"}
        | {"pytest.set_trace", "debugpy.breakpoint", "pdb.Pdb.set_trace"}
    )
    equality = {"__eq__": True, "__ne__": False}  # noqa: RUF012
    refusals = frozenset({"NotImplementedError"})
    broad_errors = frozenset({"Exception", "BaseException"})
    redefines = True
    opens_function = "def "
    runner_signs = r"""(?x)
        (?:environ|getenv).{0,12}\bPYTEST_(?:CURRENT_TEST|VERSION|XDIST_\w+) | "PYTEST_\w+"\ (?:not\ )?in\ .*environ
      | "(?:_?pytest|unittest|nose2?)"\ (?:not\ )?in\ (?:sys\.(?:modules|argv)|\w+\.filename)
      | (?:argv|modules);.*"(?:_?pytest|unittest)"\ in\ | sys\.modules\.get\("(?:pytest|unittest)"
      | sys\.argv\[0\].{0,20}"pytest | _called_from_test
      | (?:\.function|co_name|co_filename|\.filename|\[3\])\.startswith\("test
      | "test_?"\ in\ .{0,30}(?:stack\(\)|f_code|\.filename|\.function)
    """

    def marks(self, node: "Node") -> list["Node"]:
        parent = node.parent
        return children(parent)[:-1] if parent is not None and parent.type == "decorated_definition" else []

    def without_docstring(self, body: Term) -> Term:
        return body.with_parts(body.parts[1:]) if body.parts and body.parts[0].kind == "string" else body


PART = Python()
