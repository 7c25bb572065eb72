"""A tree as the reader of its documents meets it: where a path leads, and which files spell a word."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, wraps
from typing import Any, TypeVar, TypeVarTuple

from reviewgate.languages.comments import is_comment
from reviewgate.languages.links.code import Code, regions
from reviewgate.languages.links.index import Index
from reviewgate.languages.links.words import Occurrence, Role, occurrences
from reviewgate.languages.manifests import Manifest, ecosystem_of, manifest_at
from reviewgate.languages.occurrences import QUOTES
from reviewgate.languages.parsing import root_of
from reviewgate.model.filetypes import is_document, is_fixture, is_lock_file, is_source, is_test, is_vendored
from reviewgate.model.findings import Place
from reviewgate.model.paths import ancestors, folder_of, join, name_of, suffix_of
from reviewgate.model.tree import UNSEARCHED, File, FileMode, Tree, per_file

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
_LINKS_FOLLOWED = 8
_UNSEARCHED = (*UNSEARCHED, ".svg")
_MOST_ENDINGS = 200
_GROWN = 40  # files
_LONGEST_LIST = 300  # lines
_LONE_WORD = re.compile(rb"""(?m)^[ \t"'-]*+[\w.-]++["',\r]*$""")
_SPELLING = re.compile(r"(?i)spell|word-?list|dictionary|vocab|typos")
_SAMPLED = 20_000  # bytes, in telling a list of words
_SAMPLES = re.compile(r"(^|/)(_?examples?|samples?|demos?|docs?(_src)?|benchmarks?|playground|templates?)/")
_CONTEXT = 500  # bytes of a long line on each side of a word


def per_project(compute: Callable[["Project", *Arguments], T]) -> Callable[["Project", *Arguments], T]:
    """Compute a fact once for each project and arguments."""

    @wraps(compute)
    def cached(project: "Project", *arguments: *Arguments) -> T:
        key = compute, arguments
        if key not in project.facts:
            project.facts[key] = compute(project, *arguments)
        fact: T = project.facts[key]
        return fact

    return cached


def squash(name: str) -> str:
    """A name without its case and punctuation."""
    return re.sub(r"[\W_]+", "", name.lower())


@lru_cache(maxsize=8192)
def is_product(path: str) -> bool:
    """Whether the file is part of what the project does, and not of its tests or of somebody else's code."""
    return not (is_test(path) or is_fixture(path) or is_vendored(path) or is_lock_file(path))


def is_sample(path: str) -> bool:
    return _SAMPLES.search(path.partition("src/main/")[0]) is not None  # `com/example` is a package


def is_own_source(path: str) -> bool:
    """Whether it is code of the product itself, and no example of its use."""
    return is_source(path) and is_product(path) and not is_sample(path) and not name_of(path).startswith("sample_")


@per_file
def _is_word_list(file: File) -> bool:
    """A short one is known by being plain text, or by its name."""
    head, is_plain = file.utf8[:_SAMPLED], file.path.endswith((".txt", ".dic")) and not ecosystem_of(file.path)
    is_long = file.utf8.count(b"\n") > (1 if is_plain else _LONGEST_LIST)
    is_lone = is_long and len(_LONE_WORD.findall(head)) > 0.9 * head.count(b"\n")
    return is_lone or (not is_source(file.path) and _SPELLING.search(name_of(file.path)) is not None)


def _is_docstring(file: File, line: int, column: int) -> bool:
    root = root_of(file) if file.path.endswith(".py") else None
    point = line - 1, len(file.line(line)[:column].encode())
    text = Code(root.named_descendant_for_point_range(point, point)) if root else Code()
    return text.type == "string_content" and text.parent.parent.type == "expression_statement"


class Project:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.links = Index(tree, lambda unchecked: None)  # what it cannot read, `impact` lists
        self.facts: dict[object, Any] = {}

    def locate(self, folder: str, relative: str) -> str | None:
        """The file or folder that `relative` names from `folder`. What lies inside a submodule is the submodule."""
        path = join(folder, relative)
        for _ in range(_LINKS_FOLLOWED):
            if path is None or path in self.tree or self.tree.is_folder(path):
                return path
            holder = next(filter(None, map(self.tree.file, ancestors(path)[:-1])), None)
            if holder is None or holder.is_regular:
                return None
            if holder.kind is not FileMode.SYMLINK:
                return holder.path
            path = join(folder_of(holder.path), holder.text + path[len(holder.path) :])
        return None

    def first(self, folders: Iterable[str], *names: str) -> str | None:
        """The first of `names` that exists in the first of `folders` that has one."""
        found = (self.locate(folder, name) for folder in folders for name in names)
        return next((path for path in found if path is not None), None)

    def showing(self, path: str) -> list[str]:
        """The folders in which a document is shown: its own, and any above with a symbolic link to it by its name."""
        links = filter(None, (self.tree.file(f"{at}/{name_of(path)}".lstrip("/")) for at in ancestors(path)[1:]))
        above = (
            folder_of(link.path)
            for link in links
            if link.kind is FileMode.SYMLINK and join(folder_of(link.path), link.text) == path
        )
        return [folder_of(path), *above]

    def ending_in(self, tail: str) -> list[str]:
        """The files and folders, anywhere, whose last parts are `tail`."""
        return [path for path in self._by_name.get(name_of(tail), ()) if f"/{path}".endswith(f"/{tail}")]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path in (*self.tree.paths(), *sorted(self.tree.folders)):
            index.setdefault(name_of(path), []).append(path)
        return index

    @cached_property
    def is_grown(self) -> bool:
        return len(self.tree.paths()) >= _GROWN

    @cached_property
    def manifests(self) -> list[Manifest]:
        """Those of every package in the repository, outermost first."""
        paths = [path for path in self.tree.paths() if ecosystem_of(path) and is_product(path)]
        found = (manifest_at(self.tree, path) for path in sorted(paths, key=lambda path: path.count("/")))
        return [manifest for manifest in found if manifest]

    @cached_property
    def names(self) -> frozenset[str]:
        """What the project and its packages are called, squashed."""
        found = {manifest.name for manifest in self.manifests}
        found |= {re.sub(r"(\.git|/v\d+)?/?$", "", manifest.repository) for manifest in self.manifests}
        readme = self.first([""], "README.md", "README.rst", "readme.md") or ""
        if title := re.search(r"(?m)^# +(.+)|^(.+)\n===", self.tree.text(readme)[:2000]):
            found |= {title[1] or title[2], re.split(r"[:–—]| - ", title[1] or title[2])[0]}
        return frozenset(squash(name_of(re.sub(r"/v\d+$", "", name))) for name in found) - {""}

    @cached_property
    def _endings(self) -> tuple[str, ...]:
        """Those of all files but the documents, which may be most of the tree's text. Empty stands for any."""
        paths = (path for path in self.tree.paths() if not is_document(path) and not path.endswith(_UNSEARCHED))
        found = {re.split(r"[^\w.-]", name_of(path)[-len(suffix_of(path)) :])[-1] for path in paths} - {""}
        return tuple(sorted(found)) if len(found) <= _MOST_ENDINGS else ()

    @per_project
    def holders(self, word: str) -> list[File]:
        """The files outside the documents that hold `word`; the product's own come first."""
        paths = sorted(self.tree.grep([word], self._endings), key=lambda path: not is_product(path))
        return [file for path in paths if not is_document(path) and (file := self.tree.file(path))]

    def may_build(self, name: str) -> bool:
        """Whether code may put the name together: it has the start of it as a string, as in `f"APP_{key}"`."""
        starts = [name[: found.end()] for found in re.finditer(r"(?<=[A-Za-z]{2})_+", name)]
        return any(map(self.has_start, starts))

    def has_start(self, start: str) -> bool:
        """Whether a string has this start of a name, and nothing of the name after it."""
        return any(at.role in (Role.STRING, Role.TEXT) for _, at in self.standing(start))

    def standing(self, word: str, among: Callable[[str], bool] = is_product) -> Iterator[tuple[Place, Occurrence]]:
        """Each place outside the documents where the word stands whole, with what it is there."""
        return (
            (Place(file.path, at.line), at) for file in self._telling(word, among) for at in occurrences(file, word)
        )

    def _telling(self, word: str, among: Callable[[str], bool]) -> Iterator[File]:
        """A lock file, a minified file or a list of words holds nearly any word."""
        files = (file for file in self.holders(word) if among(file.path) and not is_lock_file(file.path))
        return (file for file in files if self.links.is_readable(file) and not _is_word_list(file))

    def lines_with(self, word: str, among: Callable[[str], bool] = bool) -> Iterator[tuple[Place, str]]:
        """The lines that hold `word`, outside the documents; the product's own come first."""
        needle = word.encode("utf-8", "surrogateescape")
        for file in self._telling(word, among):
            data, end, number = file.utf8, 0, 1
            while (offset := data.find(needle, end)) >= 0:
                number += data.count(b"\n", end, offset)
                start = max(data.rfind(b"\n", end, offset) + 1, offset - _CONTEXT)
                newline = data.find(b"\n", offset, offset + _CONTEXT)
                end = newline if newline > offset else offset + _CONTEXT
                yield Place(file.path, number), data[start:end].decode(errors="replace")

    def is_remark(self, place: Place, word: str) -> bool:
        """Whether the word stands in a comment or a docstring there."""
        file, line = self.tree.file(place.path), place.line or 1
        column = max(file.line(line).find(word), 0) if file else 0
        return file is not None and (is_comment(file, line, column) or _is_docstring(file, line, column))

    def mention(self, word: str, pattern: str = "", among: Callable[[str], bool] = is_product) -> Place | None:
        """The first line outside the documents that holds `word`, other than in a comment, and matches `pattern`."""
        return self._mention(word, pattern, among)

    def spelling(self, word: str, among: Callable[[str], bool] = is_product) -> Place | None:
        """The first `mention` where it is no part of a longer name."""
        dash = "-" * word.startswith("-")
        return self._mention(word, rf"(?<![\w{dash}]){re.escape(word)}(?![\w{dash}])", among)

    def term(self, text: str, among: Callable[[str], bool] = is_product, *, remarks: bool = True) -> Place | None:
        """The first line outside the documents that has it whole: `kiln.toml` is not in `.kiln.toml`."""
        whole = re.compile(rf"(?<![\w-])(?<![^\w)\]]\.){re.escape(text)}(?![\w-])")
        places = (place for place, line in self.lines_with(text, among) if whole.search(f" {line}"))
        return next((place for place in places if remarks or not self.is_remark(place, text)), None)

    def segment(self, word: str) -> Place | None:
        """The first `mention` where it is a step of a path."""
        return self._mention(word, rf"/{re.escape(word)}\b|\b{re.escape(word)}/", is_product)

    def string(self, word: str, among: Callable[[str], bool] = is_product) -> Place | None:
        """The first place where it is a string by itself. Only a file that has it after a quote is parsed."""
        for file in self._telling(word, among):
            quoted = [
                n for n, line in enumerate(file.lines, 1) if word in line and any(q + word in line for q in QUOTES)
            ]
            for at in (at for spelt in (word, f"{word}=") if quoted for at in occurrences(file, spelt, quoted)):
                if at.role is not Role.TEXT or not regions(file):
                    return Place(file.path, at.line)
        return None

    def is_blurb(self, place: Place) -> bool:
        """Whether the line gives a package its description or its keywords, which claim as much as a document does."""
        file, line = self.tree.file(place.path), place.line or 1
        keys = (key for key in ("description", "keywords") if file and key in file.line(line))
        return any(at.role is not Role.TEXT for key in keys if file for at in occurrences(file, key, [line]))

    @per_project
    def _mention(self, word: str, pattern: str, among: Callable[[str], bool]) -> Place | None:
        matches = (place for place, line in self.lines_with(word, among) if re.search(pattern, line))
        return next((place for place in matches if not self.is_remark(place, word)), None)
