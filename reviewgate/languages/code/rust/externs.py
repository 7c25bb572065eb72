"""The other crates that a Rust file names. They need no `use`: any path may start with one."""

import re
from collections.abc import Iterator

from reviewgate.languages.code.rust.macros import definitions_of
from reviewgate.languages.code.rust.standard import PRELUDE
from reviewgate.languages.facts import Facts
from reviewgate.languages.index import index_of
from reviewgate.languages.occurrences import enclosing
from reviewgate.languages.parsing import line_of, syntax_tree
from reviewgate.model.tree import File, Unchecked

_NO_CRATES = PRELUDE | {"crate", "self", "super", "clippy", "rustfmt", "rustdoc", "diagnostic", "test"}
_OWN = ("crate", "self", "super", "std", "core")


def binds(file: File, name: str) -> bool:
    """Whether the source declares a module or type of this name, or imports one from inside something else."""
    declared = rf"\b(?:mod|as|enum|struct|union|type)\s+(?:r#)?{name}\b"
    imported = rf"\buse\s[^;]{{0,2000}}?(?:\w::|[{{,]\s*){name}\s*(?:[,;}}]|::\{{\s*self)"
    is_in_function = re.search(f"{declared}|{imported}", file.text) is not None  # facts leave out functions' bodies
    return is_in_function or _is_alias(index_of(file).facts, name)


def crate_uses(file: File, facts: Facts) -> Iterator[tuple[str, int]]:
    """Each lower-case start of a path that the file does not bind, with the first line that has it."""
    root = syntax_tree(file)
    if isinstance(root, Unchecked):
        return
    found: dict[str, int] = {}
    macros = dict(definitions_of(file, {imported.module for imported in facts.imports}))
    for imported in facts.imports:
        if imported.module not in macros:  # `use name;` also gives a macro a path
            found.setdefault(imported.module.partition("::")[0], imported.line)
    # A glob import of another crate may bring modules along.
    if not any(item.name == "*" and item.module.partition("::")[0] not in _OWN for item in facts.imports):
        for start in re.finditer(rb"(?<![\w:.$#])([a-z]\w*)::(?!<)", file.utf8):
            name = start[1].decode()
            node = None if name in found or name in _NO_CRATES else root.descendant_for_byte_range(*start.span(1))
            if node is not None and node.type == "identifier":
                around = {outer.type for outer, _ in enclosing(node)}
                if "use_declaration" not in around and ("token_tree" not in around or "attribute" in around):
                    found[name] = line_of(node)
    for name, line in found.items():
        if name.isidentifier() and name.islower() and name not in _NO_CRATES and not _is_alias(facts, name):
            yield name, line


def _is_alias(facts: Facts, name: str) -> bool:
    return any(item.alias == name != item.module.partition("::")[0] for item in facts.imports)
