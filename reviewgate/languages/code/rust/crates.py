"""Which file holds a Rust module.

A module is spelled `crate`, `self`, `super`, the name of another crate, or `self::a::b` for `mod b;` inside
`mod a { }`. A last part that ends in `.rs` is the value of a `#[path]` attribute.
"""

import re

from reviewgate.languages.facts import Facts, Kind, facts_of
from reviewgate.languages.formats.data import dig, table
from reviewgate.languages.manifests import Manifest, canonical, governing, manifest_at
from reviewgate.languages.memo import per_tree
from reviewgate.model.paths import folder_of, join, name_of, stem_of
from reviewgate.model.search import runs_in
from reviewgate.model.tree import File, Tree, per_file

_OWN_FOLDER = ("mod.rs", "lib.rs", "main.rs", "build.rs")  # their modules are beside them
_TARGET_FOLDERS = ("bin", "tests", "examples", "benches")  # each file directly inside is a crate
_DEEPEST = 40


def key_of(path: str) -> str:
    return path.removesuffix(".rs").removesuffix("/mod")


@per_tree
def find(tree: Tree, importer: str, spelling: str) -> str | None:
    if spelling == "self":
        return importer
    if spelling.startswith("self::"):
        return _child(tree, importer, spelling.split("::")[1:])
    if spelling.partition("::")[0] == "super":
        parent = _parent(tree, importer)
        return find(tree, parent, spelling[len("super::") :]) if parent and "::" in spelling else parent
    if spelling == "crate":
        return _crate_root(tree, importer)
    return extern_crates(tree, importer).get(spelling)


def _child(tree: Tree, parent: str, steps: list[str]) -> str | None:
    beside, below = folder_of(parent), parent.removesuffix(".rs")
    if steps[-1].endswith(".rs"):
        candidates = [join(beside, "/".join(steps)), join(below, "/".join(steps))]
    else:
        # A file that is a crate's root or is named by `#[path]` keeps its modules beside it, whatever its name.
        folders = [beside] if name_of(parent) in _OWN_FOLDER else [below, beside]
        candidates = [join(folder, "/".join(steps) + end) for folder in folders for end in (".rs", "/mod.rs")]
    return next((path for path in candidates if path and path != parent and path in tree), None)


@per_tree
def _parent(tree: Tree, path: str) -> str | None:
    """The file whose `mod` item names this one. None also where that item stands in an inline module."""
    key = key_of(path)
    folder, name = folder_of(key), name_of(key)
    usual = [f"{folder}.rs", *(f"{folder}/{other}".lstrip("/") for other in _OWN_FOLDER)]
    for candidates in (usual, tree.children(folder)):
        for file in filter(None, (tree.file(other) for other in candidates if other.endswith(".rs"))):
            if name.encode(errors="replace") in _modules_named(file) and _child(tree, file.path, [name]) == path:
                return file.path
    return None


@per_file
def _modules_named(file: File) -> set[bytes]:
    return set(re.findall(rb"mod(?<!\wmod)\s+(?:r#)?([\w\x80-\xff]+)\s*;", file.utf8))


def _crate_root(tree: Tree, path: str) -> str | None:
    for _ in range(_DEEPEST):
        if (parent := _parent(tree, path)) is None:
            break
        path = parent
    is_target = name_of(folder_of(path)) in _TARGET_FOLDERS and name_of(path) != "mod.rs"
    if is_target or name_of(path) in ("lib.rs", "main.rs", "build.rs"):
        return path
    package = _package(tree, path)
    if package and path in (join(package.folder, target) for target in package.executables.values()):
        return path
    library = _library(tree, package) if package else None
    is_in_library = library and path.startswith(folder_of(library)) and f"{folder_of(library)}/main.rs" not in tree
    # A file that no module names may be declared by a macro, or be in no crate at all.
    named = library and (path == library or tree.grep([f"mod {stem_of(key_of(path))};", f'{name_of(path)}"'], (".rs",)))
    return library if is_in_library and named else None


def are_apart(tree: Tree, path: str, other: str) -> bool:
    """Whether two files are known to be in different crates."""
    mine, library = find(tree, path, "crate"), find(tree, other, "crate")
    if mine in (None, library) or library not in extern_crates(tree, path).values():
        return False
    # A program beside the library may declare the same file as a module of its own.
    inside = other.removeprefix(f"{folder_of(library or '')}/")
    return f"mod {stem_of(inside.partition('/')[0])};" not in tree.text(mine or "")


def is_built(tree: Tree, path: str) -> bool:
    """Whether the file is part of some crate."""
    return find(tree, path, "crate") is not None


def _package(tree: Tree, path: str) -> Manifest | None:
    return next((manifest for manifest in governing(tree, path, "cargo") if manifest.name), None)


def is_2015(tree: Tree, path: str) -> bool:
    """Whether the file is of the first edition, in which a `use` starts from the crate's root."""
    package = _package(tree, path)
    return package is not None and dig(table(tree.file(package.path)), "package", "edition") in (None, "2015")


def _library(tree: Tree, package: Manifest) -> str | None:
    given = dig(table(tree.file(package.path)), "lib", "path")
    path = join(package.folder, given if isinstance(given, str) else "src/lib.rs")
    return path if path and path in tree else None


def library_name(tree: Tree, package: Manifest) -> str:
    given = dig(table(tree.file(package.path)), "lib", "name")
    return canonical(given if isinstance(given, str) else package.name, "cargo")


def extern_crates(tree: Tree, path: str) -> dict[str, str | None]:
    """The crates that a file can name, each with its root file where that is in the tree."""
    return _extern_crates(tree, folder_of(path))


@per_tree
def _extern_crates(tree: Tree, folder: str) -> dict[str, str | None]:
    manifests = governing(tree, f"{folder}/file".lstrip("/"), "cargo")
    package = next((manifest for manifest in manifests if manifest.name), None)
    if package is None:
        return {}
    shared = {found.name: (at, found) for at in manifests for found in at.dependencies if found.group == "workspace"}
    crates: dict[str, str | None] = {}
    for dependency in package.dependencies:
        inherits = not dependency.source and not dependency.spec and dependency.name in shared
        holder, source = shared[dependency.name] if inherits else (package, dependency)
        path = join(holder.folder, f"{source.source}/Cargo.toml") if source.source else None
        other = manifest_at(tree, path) if path else None
        name = library_name(tree, other) if other and not source.package else canonical(dependency.name, "cargo")
        crates[name] = _library(tree, other) if other else None
    return crates | {library_name(tree, package): _library(tree, package)}


@per_tree
def impl_files(tree: Tree, path: str, type_name: str) -> tuple[str, ...]:
    """The files of the same package that add to a type of this name and define none themselves."""
    package = _package(tree, path)
    prefix = f"{package.folder}/".lstrip("/") if package else ""
    files = _implementers(tree, prefix).get(type_name.rpartition(".")[2].encode(), [])
    adding = [file.path for file in files if _only_implements(file, type_name)]
    return (path,) if path in adding else (path, *adding)  # `Option<A>` and `Option<B>` are not one type


def _only_implements(file: File, type_name: str) -> bool:
    facts = facts_of(file)
    return isinstance(facts, Facts) and {it.kind for it in facts.definitions if it.name == type_name} == {Kind.IMPL}


@per_tree
def _implementers(tree: Tree, prefix: str) -> dict[bytes, list[File]]:
    """For each word in the heading of an `impl`, the files below `prefix` that have one. This parses none."""
    found: dict[bytes, list[File]] = {}
    paths = (path for path in tree.paths() if path.endswith(".rs") and path.startswith(prefix))
    for file in filter(None, map(tree.file, paths)):
        headings = b" ".join(re.findall(rb"impl(?<!\wimpl)\b[^{;]{0,500}", file.utf8))
        for word in set(runs_in(headings)):
            found.setdefault(word, []).append(file)
    return found
