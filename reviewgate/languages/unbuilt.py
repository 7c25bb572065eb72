"""Whether a module that the tree lacks may appear when the project is built or checked out."""

from reviewgate.model.filetypes import is_lock_file, is_prose, is_source
from reviewgate.model.paths import ancestors, folder_of, name_of
from reviewgate.model.patterns import Patterns
from reviewgate.model.tree import Tree

_OUTPUT_WORDS = frozenset({"dist", "build", "out", "target", "gen", "generated", "__generated__", "node_modules"})
# A file with the module's name and one of these suffixes is its template, its source or its compiled form.
_STAND_INS = (
    *(".in", ".example", ".sample", ".dist", ".template", ".tmpl", ".j2"),
    *(".proto", ".c", ".cpp", ".rs", ".y", ".so", ".pyd", ".node"),
)


def may_be_built(tree: Tree, path: str, suffixes: tuple[str, ...]) -> bool:
    """`path` is where the module would be, with or without one of its language's `suffixes`."""
    missing = [folder for folder in ancestors(path) if not tree.is_folder(folder)]
    if any(place in tree for place in (path, *missing)):
        return True  # a submodule or a link
    if not _OUTPUT_WORDS.isdisjoint((*map(name_of, missing), *name_of(path).split("."))):
        return True
    stem = name_of(path).partition(".")[0]
    siblings = (name_of(other) for other in tree.children(folder_of(path)) if not other.endswith(suffixes))
    if any(name.partition(".")[0] == stem and name.endswith(_STAND_INS) for name in siblings):
        return True
    return is_ignored(tree, path, suffixes) or _is_named_by_a_build(tree, name_of(folder_of(path)), stem)


def is_ignored(tree: Tree, path: str, suffixes: tuple[str, ...]) -> bool:
    """Whether git would ignore the module, as a file or as a folder."""
    for folder in ancestors(path):
        lines = tree.text(f"{folder}/.gitignore".lstrip("/")).splitlines()
        patterns, inside = Patterns(line for line in lines if line.strip()), path.removeprefix(folder).lstrip("/")
        if patterns and any(inside + ending in patterns for ending in ("", f"/index{suffixes[0]}", suffixes[0])):
            return True
    return False


def _is_named_by_a_build(tree: Tree, folder: str, stem: str) -> bool:
    """A step that writes a module spells the end of its path, with a slash or a dot."""
    paths = tree.grep([f"{folder}/{stem}", f"{folder}.{stem}"]) if folder else []
    names = (name_of(path) for path in paths if not (is_prose(path) or is_lock_file(path)))
    return any(not is_source(name) or name.startswith(("setup.", "build")) or "config" in name for name in names)
