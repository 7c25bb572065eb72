"""What a language knows about its functions and what they do."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from reviewgate.languages.behaviour.lowering import Handler, Lowering, field
from reviewgate.languages.behaviour.terms import Term
from reviewgate.languages.parsing import text_of
from reviewgate.languages.parts import Part

if TYPE_CHECKING:
    from tree_sitter import Node

    from reviewgate.languages.behaviour.outline import Outline, Scope
    from reviewgate.model.tree import File


class Bodies:
    """A language supplies one as `PART` in its package's `bodies` module."""

    name: str
    handlers: Mapping[str, Handler]
    functions: frozenset[str]  # the node types that define a function
    scopes: frozenset[str] = frozenset()  # those that define a class or a module
    containers: frozenset[str] = frozenset()  # other nodes that may hold definitions
    ends_in_result = False  # a function gives the value of its last expression
    has_truthiness = False  # any value can serve as a condition

    # The vocabulary of the rules. Calls are named as `Term.dotted` spells them.
    exits: frozenset[str] = frozenset()  # calls that end the process
    at_exit: frozenset[str] = frozenset()  # calls that register something to run when it ends
    on_load = ""  # the function that runs when a file is loaded
    runs_tests = ""  # the function that, where there is one, is handed the tests to run
    error_value = ""  # the usual name of an error, where functions return errors in place of raising them
    debuggers: frozenset[str] = frozenset()  # what stops the program for a debugger
    equality: Mapping[str, bool] = {}  # the methods that compare, and what each returns to say "equal"
    refusals: frozenset[str] = frozenset()  # errors and calls that say "not implemented" by their name
    broad_errors: frozenset[str] = frozenset()  # the types that a handler of any error names
    redefines = False  # a second definition silently replaces the first
    opens_function = "("  # text that the heading of every function holds
    runner_signs = "(?!)"  # a pattern over a term's spelling that only a test runner makes true

    def lower(self, node: "Node", *, lazy: bool = False) -> Term:
        return Lowering(self.handlers, lazy=lazy).term(node)

    def marks(self, node: "Node") -> list["Node"]:
        """The decorators, annotations or attributes of a definition."""
        return []

    def without_docstring(self, body: Term) -> Term:
        return body

    def is_stateless(self, file: "File", name: str) -> bool:
        """Whether the type of this name holds nothing, so that all its values are alike."""
        return False

    def own_assertions(self, file: "File") -> Iterator[int]:
        """The lines that define something in the place of the language's own way to assert."""
        return iter(())

    def untested_lines(self, file: "File") -> Iterator[int]:
        """The lines that say: leave what follows out when the tests are built."""
        return iter(())

    def visit(self, node: "Node", parent: "Node", scopes: tuple["Scope", ...], outline: "Outline") -> None:
        """Tell `outline` what a node defines, and whether to look inside it."""
        body = node.child_by_field_name("body") if node.type in self.functions or node.type in self.scopes else None
        if node.type in self.functions:
            outline.function(text_of(field(node, "name")), scopes, node, body, self.marks(node))
        elif body:
            outline.enter(body, (*scopes, outline.scope(text_of(field(node, "name", "type")), node, self.marks(node))))
        elif node.type in self.containers or node.is_error:
            outline.enter(node, scopes)


BODIES = Part[Bodies]("bodies")
