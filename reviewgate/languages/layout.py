"""Whether two Python files differ only in layout, which in Python takes a parser to say."""

import ast
import warnings

from reviewgate.model.tree import File


def same_python(old: File, new: File) -> bool:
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
