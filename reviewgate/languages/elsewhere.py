"""Where an edit may lie other than in the file that it is said of: in a copy, or in a file of another kind.

Also where a name that is said to be gone may still stand.
"""

import re
from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches

from reviewgate.languages.comments import is_code, is_comment
from reviewgate.languages.links.index import Index
from reviewgate.languages.links.model import Uses
from reviewgate.languages.links.spaces import SPACES
from reviewgate.languages.named import is_called, whole_word
from reviewgate.languages.wording import speaks_of
from reviewgate.model.change import Change, FileChange
from reviewgate.model.filetypes import is_fixture, is_history, is_lock_file, is_prose, is_source, is_test, kind_of
from reviewgate.model.findings import Place
from reviewgate.model.paths import folder_of, name_of, stem_of, suffix_of
from reviewgate.model.tree import Tree

_ALIKE = 0.9
_LISTS_FILES = "glob, rglob, readdir*, listdir, scandir, pkgutil"
_MOST_FILES = 200
_PAGES = (".html", ".htm", ".css", ".scss", ".svg", ".vue", ".svelte")


def copy_of(change: Change, path: str) -> str:
    """A new file that is named after an old one, as `etl_v2.py` is, and may hold what was done to it."""
    stem, suffix = name_of(path).partition(".")[0], suffix_of(path)
    new = (file.path for file in change if file.old is None and folder_of(file.path) == folder_of(path))
    named = (other for other in new if suffix_of(other) == suffix and stem in name_of(other))
    return next((other for other in named if is_test(other) == is_test(path)), "")


def is_replaced(change: Change, path: str) -> bool:
    """Whether another file may have been moved onto it: most of it is new, or one just like it was deleted."""
    file, now = change.of(path), change.after.file(path)
    twins = (now and other.old and other.old.data == now.data for other in change if other.new is None)
    return bool(file and file.old and 2 * len(file.removed) > len(file.old.lines)) or any(twins)


def stands_for(change: Change, path: str) -> bool:
    """Whether it may show an edit below it: `Cart/Cart.js` that of a part, an index that of a file that it finds."""
    folder = folder_of(path)
    below = [file for file in change if folder and file.path.startswith(f"{folder}/") and not is_test(file.path)]
    if stem_of(path) == name_of(folder):
        return any(folder_of(file.path) != folder for file in below)
    return any(file.old is None for file in below) and speaks_of(change.after.text(path), _LISTS_FILES)


def spelt_like(paths: Collection[str], name: str) -> list[str]:
    """The paths with the name but for its folders, suffix, case or a slip: `cart/page.tsx` for `CartPage.tsx`."""

    def stem(path: str, depth: int = 1) -> str:
        end = "".join(path.rstrip("/").split("/")[-depth:])
        return re.sub(r"[-_]", "", end.lower().lstrip(".").partition(".")[0])

    said, called = stem(name), [path for path in paths if is_called(path, name_of(name.rstrip("/")))]
    alike = (path for path in paths if said == stem(path, 2) or get_close_matches(said, [stem(path)], cutoff=_ALIKE))
    return called or [path for path in alike if is_test(path) == is_test(name)]


def is_misspelt(change: Change, name: str) -> bool:
    """Whether an added line holds the name but for a slip of the pen."""
    words = {word for file in change for _, line in file.added_lines() for word in re.findall(r"\w+", line)}
    return bool(get_close_matches(name, words, n=1, cutoff=_ALIKE))


def declarations_of(tree: Tree, name: str, noun: str, path: str) -> Iterator[Place]:
    """ "The `worker` service" is a use of a name in the namespace that its noun stands for."""
    index = Index(tree, lambda _: None)
    for space in (space for space in SPACES if noun in space.noun.split()):
        use = Uses(space, name, Place(path))
        yield from (found.place for found in index.declarations(space, [use.name]).near(use) if found.name == use.name)


def lines_using(tree: Tree, name: str, is_own: Callable[[str], bool]) -> Iterator[Place]:
    """The lines that hold the name. A comment, a changelog or a migration may well keep it."""
    holds = whole_word(name).search
    for path in tree.grep([name])[:_MOST_FILES]:
        file = tree.file(path)
        if file and not is_history(path) and is_own(path):
            lines = ((number, holds(line)) for number, line in enumerate(file.lines, 1) if name in line)
            yield from (Place(path, n) for n, found in lines if found and not is_comment(file, n, found.start()))


def _may_document(file: FileChange) -> bool:
    """Whether it edits what may be called docs inside code: a docstring, a doc comment or help text."""
    for side, lines in ((file.new, file.added_lines()), (file.old, file.removed_lines())):
        for number, line in lines if side else ():
            is_text = len(line.split()) > 2 and side and not is_code(side, number, len(line.rstrip()) - 3)
            if is_text or speaks_of(line, "help, description, usage"):
                return True
    return False


def _may_test(file: FileChange) -> bool:
    """Cases may also live in a script that checks, in a data file, or beside the code."""
    path = file.path
    named = is_test(path) or is_fixture(path) or "check" in path or "verify" in path or "case" in path
    data = not (is_prose(path) or is_source(path) or is_lock_file(path) or suffix_of(path) in _PAGES)
    lines = (line for _, line in file.added_lines())
    return data or named or any(speaks_of(line, "test*, assert*, expect") or ">>>" in line for line in lines)


def may_hold(change: Change, kind: str) -> bool:
    """Whether a changed file of another kind may do the work of the docs, the tests or the CI workflow."""
    if kind == "workflow":
        return any(kind_of(file.path) or not (is_source(file.path) or is_prose(file.path)) for file in change)
    return kind in ("docs", "tests") and any(map(_may_document if kind == "docs" else _may_test, change))
