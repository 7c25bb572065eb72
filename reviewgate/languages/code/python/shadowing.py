"""Asks libcst whether a name in a class body means the global of that name.

A class body reads a global until it has bound the name itself, so the order of its statements decides. libcst is
slow to import and to run, so it sees only that one class, and only when a finding depends on it.
"""

from reviewgate.languages.code.python.scopes import Scopes, scopes_of
from reviewgate.languages.expressions import Op, Reference
from reviewgate.languages.facts import attributes_of
from reviewgate.languages.index import index_of
from reviewgate.languages.parsing import end_line_of, line_of, syntax_tree
from reviewgate.model.tree import File, Unchecked

_MOST_LINES = 400


def means_the_global(file: File, reference: Reference) -> bool:
    start = reference.expr.root
    if start.op is not Op.NAME:
        return True
    if _may_be_rebound(file, start.name) and any(found.name == start.name for found in attributes_of(file)):
        return False  # by a loop, a `with` or a `global` statement, which may run at any time
    is_member = any(found.owner and found.short_name == start.name for found in index_of(file).facts.definitions)
    root = syntax_tree(file) if is_member else None
    if root is None or isinstance(root, Unchecked):
        return True
    node = root.descendant_for_byte_range(reference.offset, reference.offset + 1)
    scope = next(iter(scopes_of(node)), None) if node is not None else None
    if scope is None or scope.type != "class_definition" or not Scopes(file.utf8, root).bindings(scope, start.name):
        return True
    first = line_of(scope)
    if end_line_of(scope) - first > _MOST_LINES:
        return False
    import textwrap

    code = textwrap.dedent("\n".join(file.lines[first - 1 : end_line_of(scope)])) + "\n"
    return _reads_global(f"{start.name} = None\n{code}", start.name, reference.line - first + 2)


def _may_be_rebound(file: File, name: str) -> bool:
    return any(f"{keyword} {name}" in file.text for keyword in ("for", "as", "global"))


def _reads_global(code: str, name: str, line: int) -> bool:
    import libcst
    from libcst.metadata import GlobalScope, MetadataWrapper, PositionProvider, ScopeProvider

    try:
        wrapper = MetadataWrapper(libcst.parse_module(code))
        scopes, positions = wrapper.resolve(ScopeProvider), wrapper.resolve(PositionProvider)
    except (libcst.ParserSyntaxError, RecursionError):
        return False
    accesses = (access for scope in set(scopes.values()) if scope for access in scope.accesses[name])
    referents = [
        found for access in accesses if positions[access.node].start.line == line for found in access.referents
    ]
    return bool(referents) and all(isinstance(found.scope, GlobalScope) for found in referents)
