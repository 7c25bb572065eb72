"""Which file a TypeScript or JavaScript import leads to: relative paths, tsconfig aliases and workspaces."""

import re
from collections.abc import Iterator
from typing import Any

from reviewgate.languages.formats.data import dig, table
from reviewgate.languages.memo import per_tree
from reviewgate.model.filetypes import is_fixture, is_test, is_vendored
from reviewgate.model.paths import ancestors, folder_of, join
from reviewgate.model.tree import File, Tree

_TYPED = (".ts", ".tsx", ".d.ts")
_PLAIN = (".js", ".jsx", ".mjs", ".cjs")
_SOURCES_OF = {".js": _TYPED, ".jsx": (".tsx",), ".mjs": (".mts", ".d.mts"), ".cjs": (".cts", ".d.cts")}
_CONFIGS = ("tsconfig.json", "jsconfig.json", "tsconfig.app.json", "tsconfig.base.json")
# Frameworks set these in files that they generate, or in code. Each is tried from the nearest package.
_USUAL_ALIASES = {"$lib": ("src/lib",), "@": ("src", "app", "."), "~": ("src", "app", "."), "~~": (".",)}
_GROUPS = ("dependencies", "devDependencies")
_BUILT = r"(?:^|(?<=/))(?:dist|build|lib|out)/(?:(?:esm|cjs|types)/)?"
_MOST_EXTENDS = 8


@per_tree
def find(tree: Tree, folder: str, spelling: str, *, typed: bool) -> str | None:
    spelling = spelling.partition("?")[0]
    if spelling.startswith("."):
        bases: Iterator[str | None] = iter([join(folder, spelling)])
    else:
        bases = _aliased(tree, folder, spelling)
    return next((found for base in bases if base is not None and (found := _file_at(tree, base, typed=typed))), None)


def _file_at(tree: Tree, base: str, *, typed: bool) -> str | None:
    stem, dot, suffix = base.rpartition(".")
    sources = [stem + ending for ending in _SOURCES_OF.get(dot + suffix, ())]
    endings = (*_TYPED, *_PLAIN) if typed else (*_PLAIN, *_TYPED)
    paths = [*sources, base] if typed else [base, *sources]
    paths += [base + ending for ending in (*endings, ".json", ".vue", ".svelte")]
    paths += [f"{base}/index{ending}".lstrip("/") for ending in (*endings, ".vue")]
    if found := next((path for path in paths if path in tree), None):
        return found
    main = table(tree.file(f"{base}/package.json".lstrip("/"))).get("main")
    entry = join(base, main) if isinstance(main, str) else None
    return next((path for end in ("", *endings) if entry and (path := entry + end) in tree), None)


def _aliased(tree: Tree, folder: str, spelling: str) -> Iterator[str | None]:
    above = ancestors(f"{folder}/file".lstrip("/"))
    for parent in above:
        configs = [path for name in _CONFIGS if (path := f"{parent}/{name}".lstrip("/")) in tree]
        for config in configs:
            yield from _through_config(tree, config, spelling)
        if configs:
            break
    if spelling.startswith("#"):
        yield from (join(parent, target) for parent, target in subpath_targets(tree, folder, spelling))
    else:
        yield from _in_workspace(tree, spelling)
    alias, _, rest = spelling.partition("/")
    if alias in _USUAL_ALIASES:
        package = next((parent for parent in above if f"{parent}/package.json".lstrip("/") in tree), "")
        # One package may hold several applications, whose bundler points the alias at the one that it builds.
        source = _USUAL_ALIASES[alias][0]
        yield from (join(at, rest) for at in above if at.startswith(package) and f"/{at}".endswith(f"/{source}"))
        yield from (join(package, f"{root}/{rest}") for root in _USUAL_ALIASES[alias])


def subpath_targets(tree: Tree, folder: str, spelling: str) -> Iterator[tuple[str, str]]:
    """What `imports` in a `package.json` maps `#name` to, under every condition, each with that file's folder."""
    for parent in ancestors(f"{folder}/file".lstrip("/")):
        imports = table(tree.file(f"{parent}/package.json".lstrip("/"))).get("imports")
        yield from ((parent, target) for target in _mapped(imports, spelling))


def _through_config(tree: Tree, config: str, spelling: str) -> Iterator[str | None]:
    options: dict[str, tuple[str, Any]] = {}  # each with the folder of the file that sets it
    pending, seen = [config], 0
    while pending and seen < _MOST_EXTENDS:
        path, seen = pending.pop(), seen + 1
        settings = table(tree.file(path) or tree.file(path + ".json"))
        for key in ("baseUrl", "paths"):
            if (value := dig(settings, "compilerOptions", key)) is not None:
                options.setdefault(key, (folder_of(path), value))
        pending += filter(None, (join(folder_of(path), base) for base in _strings(settings.get("extends"))))
    at, base_url = options.get("baseUrl", ("", None))
    base = join(at, base_url) if isinstance(base_url, str) else None
    at, paths = options.get("paths", ("", None))
    yield from (join(at if base is None else base, target) for target in _mapped(paths, spelling))
    if base is not None:
        yield join(base, spelling)


def _mapped(patterns: Any, spelling: str) -> Iterator[str]:
    """The targets of the keys that match, longest key first. A key may hold one `*`."""
    for key in sorted(patterns, key=len, reverse=True) if isinstance(patterns, dict) else ():
        head, star, tail = key.partition("*")
        if key == spelling or (star and spelling.startswith(head) and spelling.endswith(tail)):
            middle = spelling[len(head) : len(spelling) - len(tail)]
            yield from (target.replace("*", middle) for target in _strings(patterns[key]))


def _strings(value: Any) -> list[str]:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value] if isinstance(value, str) else [found for item in inner for found in _strings(item)]


def _in_workspace(tree: Tree, spelling: str) -> Iterator[str | None]:
    """A package's entries name what it builds, so the sources that they are built from are tried first."""
    steps = spelling.split("/")
    size = 2 if spelling.startswith("@") else 1
    folder, subpath = _packages(tree).get("/".join(steps[:size])), "/".join(steps[size:])
    if folder is None:
        return
    manifest = table(tree.file(f"{folder}/package.json".lstrip("/")))
    exports = manifest.get("exports")
    targets = list(_mapped(exports, f"./{subpath}".rstrip("/")))
    if not targets and subpath:
        targets = [subpath, f"src/{subpath}"]
    elif not targets:
        targets = _strings([exports, *(manifest.get(key) for key in ("source", "types", "module", "main"))]) or [
            "index"
        ]
    yield from (
        join(folder, target) for target in targets if target.endswith(".d.ts") and not re.search(_BUILT, target)
    )
    for target in targets:
        if re.search(_BUILT, target):
            yield join(folder, re.sub(r"(?:\.d)?\.[cm]?[jt]s$", "", re.sub(_BUILT, "src/", target, count=1)))
    yield from (join(folder, target) for target in targets)
    if any(re.search(_BUILT, target) for target in targets):  # a bundler may name its output after the package
        yield join(folder, f"src/{subpath or 'index'}")


@per_tree
def _packages(tree: Tree) -> dict[str, str]:
    """The folder of each package whose name only one has."""
    folders: dict[str, list[str]] = {}
    for path in tree.named("package.json"):
        if (
            not is_vendored(path)
            and not is_fixture(path)
            and isinstance(name := table(tree.file(path)).get("name"), str)
        ):
            folders.setdefault(name, []).append(folder_of(path))
    return {name: found[0] for name, found in folders.items() if len(found) == 1}


def lost_aliases(old: File, new: File) -> set[str]:
    """A word of each spelling that a `tsconfig.json` or `package.json` mapped, and no longer lists."""
    was, now = _aliases(old), _aliases(new)
    if not table(new) or any(table(old).get(key) != table(new).get(key) for key in ("extends", "references")):
        return set()  # another file, perhaps an installed or generated one, may list them now
    if any("*" in key for key in now - was if key.startswith("./")):
        return set()  # a new pattern in `exports` may lead to built files, which the tree does not show
    stems = (key.partition("*")[0] for key in was - now)
    return {words[-1] if (words := re.findall(r"\w+", stem)) else "" for stem in stems} - {""}


def _aliases(file: File) -> set[str]:
    settings = table(file)
    maps = (dig(settings, "compilerOptions", "paths"), settings.get("imports"))
    keys = {key for found in maps if isinstance(found, dict) for key in found}
    exports = settings.get("exports")
    return keys | {key for key in (exports if isinstance(exports, dict) else ()) if key.startswith("./")}


def expected_path(tree: Tree, folder: str, spelling: str) -> str | None:
    """Where the module would be, if the spelling is relative, or an alias whose folder is in the tree."""
    spelling = spelling.partition("?")[0]
    if "!" in spelling or any(step.startswith(("$types", "$houdini", "+types")) for step in spelling.split("/")):
        return None  # a loader, or the types that a framework generates
    if spelling.startswith("."):
        path = join(folder, spelling)
        return path if path and not _has_variants(tree, path) else None
    if not spelling.startswith(("@/", "~/", "$lib/", "#")):
        return None  # any other alias could as well be an installed package
    paths = (path for path in _aliased(tree, folder, spelling) if path and tree.is_folder(folder_of(path)))
    path = next((path for path in paths if folder_of(path) or "/" not in spelling.partition("/")[2]), None)
    return path if path and not _has_variants(tree, path) else None


def _has_variants(tree: Tree, path: str) -> bool:
    """Bundlers can be told to try further suffixes, as in `button.ios.js` or `theme.scss`."""
    stem = re.sub(r"\.[cm]?js$", "", path)
    return any(
        other.startswith((f"{stem}.", f"{stem}/index.")) and not is_test(other)
        for at in (folder_of(stem), stem)
        for other in tree.children(at)
    )


def supplied_elsewhere(tree: Tree, folder: str, spelling: str) -> bool:
    """Whether the import is now of an installed package, or of a file that git ignores."""
    above = ancestors(f"{folder}/file".lstrip("/"))
    steps = [step for step in spelling.split("/") if step.strip(".")]
    lines = (line for at in above for line in tree.text(f"{at}/.gitignore".lstrip("/")).splitlines())
    ignored = {line.strip("/ ").rpartition("/")[2] for line in lines if not line.startswith("#")}
    if any(step + ending in ignored for step in steps for ending in ("", *_TYPED, *_PLAIN)):
        return True
    package = "/".join(steps[: 2 if spelling.startswith("@") else 1])
    if spelling.startswith(".") or package in _packages(tree):
        return False
    manifests = [table(tree.file(f"{at}/package.json".lstrip("/"))) for at in above]
    versions = (dig(manifest, group, package) for manifest in manifests for group in _GROUPS)
    return any(isinstance(version, str) and not version.startswith(("workspace:", "*")) for version in versions)
