"""Finds the links of a tree by name. Only the files that spell a name are read."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, takewhile
from typing import Generic, TypeVar

from reviewgate.languages.formats.data import format_of
from reviewgate.languages.formats.templates import is_template
from reviewgate.languages.links.model import HOLE, Declares, Link, Space, Uses, known
from reviewgate.languages.links.words import words_in
from reviewgate.languages.occurrences import present
from reviewgate.languages.parsing import too_large
from reviewgate.model.filetypes import (
    catalogue_language,
    is_fixture,
    is_lock_file,
    is_minified,
    is_prose,
    is_test,
    is_vendored,
    language_of,
    manifest_language,
)
from reviewgate.model.paths import ancestors, folder_of, name_of, suffix_of
from reviewgate.model.tree import DERIVED, File, Tree, Unchecked, per_file

_NEIGHBOURS = 8
_SMALLEST_BUNDLE = 10_000
_BANNER = rb"\s*/\*(?:[^*]|\*(?!/)){0,300}?\b(?:v|[Vv]ersion:? )?\d+\.\d+\.\d+\b"  # an opening comment with a version

L = TypeVar("L", Declares, Uses)


class Table(Generic[L]):
    """Links of one namespace, by key."""

    def __init__(self, links: Iterable[L]) -> None:
        self.all: list[L] = list(links)
        self._by_key: dict[str | None, list[L]] = {}
        for link in self.all:
            self._by_key.setdefault(link.space.key(link.name), []).append(link)

    def near(self, other: Declares | Uses) -> list[L]:
        """Those that may have the other's name."""
        key = other.space.key(other.name)
        return self.all if key is None else self._by_key.get(key, []) + self._by_key.get(None, [])


class Index:
    def __init__(self, tree: Tree, skip: Callable[[Unchecked], None], base: Tree | None = None) -> None:
        self.tree = tree
        self._base = base
        self._skip = skip
        self._searched: dict[str, list[str]] = {}
        self._foreseen: set[str] = set()

    def expect(self, words: Collection[str]) -> None:
        """Search for these words in one pass, ahead of the questions about each."""
        if wanted := {word for word in words if word and word not in self._searched}:
            wanted, self._foreseen = wanted | self._foreseen, set()
            self._searched.update(dict.fromkeys(wanted, self.tree.grep(wanted)))

    def foresee(self, words: Iterable[str]) -> None:
        """Add these words to the next search, if there is one."""
        self._foreseen.update(words)

    def holding(self, words: Collection[str], suffixes: tuple[str, ...] = ()) -> list[File]:
        """The files that may have links, and whose text holds any of the words."""
        return [file for file in self._candidates(words, suffixes) if self._holds(file, words)]

    def rare(self, words: Collection[str], most: int) -> dict[str, list[File]]:
        """The words that at most so many files have whole, each with those files."""
        found: dict[str, list[File]] = {word: [] for word in words}
        for file in self._candidates(words):
            for word in words_in(file) & found.keys() if found and self._holds(file, found) else ():
                found[word].append(file)
                if len(found[word]) > most:
                    del found[word]
        return found

    def _candidates(self, words: Collection[str], suffixes: tuple[str, ...] = ()) -> list[File]:
        """What the searches for these words found, together with the other words of the same pass."""
        self.expect(words)
        searches = {id(paths): paths for word in words if (paths := self._searched.get(word))}
        paths = sorted({path for paths in searches.values() for path in paths if path.endswith(suffixes or "")})
        return [file for path in paths if may_link(path) and (file := self.tree.file(path))]

    def _holds(self, file: File, words: Iterable[str]) -> bool:
        return any(word.encode(errors="replace") in file.utf8 for word in words if word) and self.is_readable(file)

    def is_borrowed(self, word: str) -> bool:
        """Whether another project's code in the tree spells it, so that it is likely that project's name."""
        self.expect([word])
        files = (file for path in self._searched[word] if not is_prose(path) and (file := self.tree.file(path)))
        copies = (file for file in files if is_vendored(file.path) or _is_a_copy(file))
        outside = (file for file in copies if is_vendored(file.path) or not _is_a_build(file.path))
        return any(present(file.utf8, [word]) for file in outside)

    def is_readable(self, file: File) -> bool:
        """Not too large, not minified, and no copy of a library."""
        if _is_a_copy(file) or is_minified(file) or _is_a_librarys_source(self.tree, file.path):
            return False
        if (problem := too_large(file)) and (language_of(file) or is_template(file.path)):
            self._skip(problem)
        return problem is None

    def declarations(self, space: Space, names: Iterable[str], also: Iterable[File] = ()) -> Table[Declares]:
        """All that may declare these names, and perhaps more."""
        words = {word for name in names for word in space.declarer_words(name)}
        files = (*self.holding({*words, *space.cues}), *self._by_path(space, words), *also)
        return Table(link for file in dict.fromkeys(files) for link in self.declared_in(space, file))

    def _by_path(self, space: Space, words: Collection[str]) -> Iterator[File]:
        paths = (path for path in self.tree.paths() if any(word in path for word in words)) if space.by_path else ()
        return filter(None, map(self.tree.file, paths))

    def uses(self, space: Space, names: Iterable[str], of: Sequence[Declares] = ()) -> Table[Uses]:
        """All uses of these names, or at least those that may mean one of the declarations `of`."""
        words = {word for name in names for word in space.user_words(name)}
        files = self.holding(words, space.suffixes)
        if space.in_fixtures:
            paths = sorted({path for word in words for path in self._searched.get(word, ()) if is_fixture(path)})
            data = filter(None, (self.tree.file(path) for path in paths if format_of(path)))
            files += [file for file in data if self._holds(file, words)]
        files = [file for file in files if not of or space.may_be_used_in(file, of)]
        return Table(link for file in files for link in self.used_in(space, file))

    def is_used(self, link: Link) -> bool:
        """Whether any file uses the link's very name."""
        space, words = link.space, link.space.user_words(link.name)
        files = (file for file in self._candidates(words, space.suffixes) if self._holds(file, words))
        return any(use.name == link.name for file in files for use in self.used_in(space, file))

    def is_declared(self, link: Declares) -> bool:
        """Whether any file declares the link's very name in its scope."""
        files = self.holding(link.space.words(link.name))
        found = (other for file in files for other in self.declared_in(link.space, file))
        return any((other.name, other.scope) == (link.name, link.scope) for other in found)

    def declared_in(self, space: Space, file: File | None) -> tuple[Declares, ...]:
        return self._read(space, space.declared_in, file)

    def used_in(self, space: Space, file: File | None) -> tuple[Uses, ...]:
        return self._read(space, space.used_in, file)

    def lines_read(self, space: Space, file: File) -> set[int | None]:
        """The lines on which the namespace finds a link."""
        declared = {link.place.line for link in self.declared_in(space, file)}
        return declared | {link.place.line for link in self.used_in(space, file)}

    def _read(self, space: Space, reader: Callable[[File], Iterable[L]], file: File | None) -> tuple[L, ...]:
        if file is None or not file.is_regular or (catalogue_language(file.path) and not space.in_catalogues):
            return ()
        if reader not in file.facts:
            try:
                found = reader(file if self.is_readable(file) else File.of(file.path, b""))
                file.facts[reader] = tuple(dict.fromkeys(link for link in found if link.name))
            except RecursionError:
                self._skip(Unchecked(file.path, "nested too deeply to analyse"))
                file.facts[reader] = ()
        links: tuple[L, ...] = file.facts[reader]
        return links

    def serves(self, declared: Declares, use: Uses) -> bool:
        """What a test declares is for that test alone, and a name that is all computed serves nothing for certain."""
        space, path = declared.space, declared.place.path
        is_private = is_test(path) and not space.among_tests and not is_test(use.place.path)
        return not is_private and declared.name != HOLE and space.serves(declared, use, self)

    def serving(self, declarations: Table[Declares], use: Uses) -> list[Declares]:
        return [declared for declared in declarations.near(use) if self.serves(declared, use)]

    def are_neighbours_declared(self, use: Uses, spare: int | None = None) -> bool | None:
        """Whether the tree declares the other names that the use's file takes; None when it takes none.

        A few are looked up, and `spare` of those may be lacking. By default that is a quarter.
        """
        others = self._neighbours(use)
        spare = len(others) // 4 if spare is None else spare
        return len(self.unserved(use.space, others, spare)) <= spare if others else None

    def _neighbours(self, use: Uses) -> list[Uses]:
        """Names that a change brings may all be lacking together, so the older ones decide where there are enough."""
        space, file = use.space, self.tree.file(use.place.path)
        own = {use.name, *(link.name for link in self.declared_in(space, file) if space.binds_locals)}
        uses = {other.name: other for other in self.used_in(space, file) if other.sure and other.name not in own}
        was = self.used_before(space, use.place.path)
        older = [other for name, other in uses.items() if name in was]
        return (older if len(older) > 1 else list(uses.values()))[:_NEIGHBOURS]

    def used_before(self, space: Space, path: str) -> set[str]:
        """The names that the file used on the base side."""
        return {link.name for link in self.used_in(space, self._base.file(path))} if self._base else set()

    def home_of(self, use: Uses) -> Declares | None:
        """A declaration in the file that declares most of the other names which the use's file takes."""
        others = self._neighbours(use)
        table = self.declarations(use.space, [other.name for other in others])
        found = [link for other in others for link in self.serving(table, other) if link.place.line]
        found = [link for link in found if not use.space.mirrored or use.space.is_relied_on(link, self)]
        times = Counter(path for path, _ in {(link.place.path, link.name) for link in found})
        return max(found, key=lambda link: times[link.place.path], default=None)

    def is_used_in(self, use: Uses) -> bool:
        """Whether the use's own file has the name in this tree, which spares a search."""
        return any(other.name == use.name for other in self.used_in(use.space, self.tree.file(use.place.path)))

    def unserved(self, space: Space, uses: list[Uses], enough: int = 0) -> list[Uses]:
        """Those that no file declares, by its text or its path. Files are read only until `enough` are left."""
        left = {use: space.declarer_words(use.name) for use in uses}
        for file in self._likely_declarers(space, left) if len(left) > enough else ():
            words = [*chain(*left.values())]
            if (space.by_path and any(word in file.path for word in words)) or self._holds(file, words):
                declarations = Table(self.declared_in(space, file))
                left = {use: words for use, words in left.items() if not self.serving(declarations, use)}
            if len(left) <= enough:
                break
        return list(left)

    def _likely_declarers(self, space: Space, words: dict[Uses, list[str]]) -> Iterator[File]:
        """The uses' own files, and then the others from the top down, since shared names stand near the top.

        A name that is given again and again is likelier in a file of the same kind.
        """
        own = sorted({use.place.path for use in words})
        yield from filter(None, map(self.tree.file, own))
        wanted = {*chain(*words.values())}
        yield from (file for file in self._by_path(space, wanted) if space.shares(file.path))
        others = (file for file in self._candidates(wanted) if file.path not in own and space.shares(file.path))
        kinds = set(map(suffix_of, own)) if space.repeated else ()
        yield from sorted(others, key=lambda file: (suffix_of(file.path) not in kinds, file.path.count("/")))

    def served(self, declared: Declares, uses: Table[Uses]) -> list[Uses]:
        return [use for use in uses.near(declared) if self.serves(declared, use)]


def _is_a_librarys_source(tree: Tree, path: str) -> bool:
    """Its folder is named after a stylesheet, inside it or beside it, that opens with a licence."""
    suffix = suffix_of(path)
    folders = filter(None, ancestors(path)) if suffix in (".scss", ".sass", ".less") else ()
    stems = ((at, mark + name_of(f)) for f in folders for at in (f, folder_of(f)) for mark in ("", "_"))
    return any(tree.text(f"{at}/{stem}{suffix}".lstrip("/")).startswith("/*!") for at, stem in stems)


def _is_a_build(path: str) -> bool:
    """The project's own bundle spells all its names. A library's `dist` lies inside a folder that is served."""
    before = list(takewhile(lambda folder: folder not in known("build_folders"), path.split("/")))
    return "/".join(before) != path and {*known("site_roots"), *known("asset_folders")}.isdisjoint(before)


@per_file
def _is_a_copy(file: File) -> bool:
    """A library's stylesheet or script is large, and has a `/*!` comment, a version, or a folder for libraries."""
    if not file.path.endswith((".css", ".js")) or len(file.utf8) <= _SMALLEST_BUNDLE:
        return ".min." in name_of(file.path)
    served = "|".join((*known("site_roots"), *known("asset_folders")))
    apart = rf"(?:^|/)(?:{served})/(?:.*/)?(?:{'|'.join(known('library_folders'))})/|[-@]\d+\.\d+|\.min\."
    return b"/*!" in file.utf8 or bool(re.match(_BANNER, file.utf8) or re.search(apart, file.path))


@lru_cache(maxsize=65536)
def may_link(path: str) -> bool:
    """Documents are left to the `claim` family."""
    is_built = path.endswith((*DERIVED, ".snap", ".gitignore", ".bak", ".backup", ".orig", ".old"))
    return not (is_built or is_prose(path) or is_lock_file(path) or is_vendored(path) or is_fixture(path))


def is_a_note(path: str) -> bool:
    """Such a file only speaks of names, as a document does."""
    is_read = is_template(path) or manifest_language(path) or name_of(path) in known("tool_texts")
    return path.endswith(tuple(known("note_suffixes"))) and not is_read


def describes_an_api(path: str) -> bool:
    """Such a file repeats names that the code defines."""
    return bool(format_of(path)) and any(word in path.lower() for word in ("openapi", "swagger"))
