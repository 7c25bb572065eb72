"""How a source file is laid out, apart from what it defines."""

import ast
import re
import warnings
from collections.abc import Iterator

from reviewgate.languages.parsing import end_line_of, line_of, syntax_tree, text_of
from reviewgate.model.tree import File, Unchecked

_NO_STATEMENT = "comment|import|export|package|use_declaration|mod_item|attribute|preproc|using|shebang|tag"
_DOCSTRING_OR_EXPORT = r"""\w{0,2}["']|(?:module\.)?exports\b|__all__\b"""


def loose_statements(file: File) -> Iterator[range]:
    """The lines of each top-level statement that is no comment, docstring, import or export."""
    root = syntax_tree(file)
    for node in () if isinstance(root, Unchecked) else root.named_children:
        if not re.search(_NO_STATEMENT, node.type) and not re.match(_DOCSTRING_OR_EXPORT, text_of(node)):
            yield range(line_of(node), end_line_of(node) + 1)


def same_python(old: File, new: File) -> bool:
    """Whether two files differ only in layout, which in Python takes a parser to say."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return _shape(old) == _shape(new)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False


def _shape(file: File) -> str:
    tree = ast.parse(file.text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
            node.value.value = " ".join(node.value.value.split())  # formatters re-indent docstrings
    return ast.dump(tree)
