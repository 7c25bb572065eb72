"""The roles that lower scrutiny: generated, vendored and fixture.

They come from the base side or the contract, so a change cannot earn one with a header or a new folder's name.
"""

import re
from functools import cache
from itertools import chain

from reviewgate.model.change import Change
from reviewgate.model.contract import RolePaths
from reviewgate.model.filetypes import fixture_folder, is_lock_file, is_source, is_test, vendor_folder
from reviewgate.model.paths import ancestors, folder_of, name_of, suffix_of
from reviewgate.model.tree import File, Tree

_INSTALLED = ("node_modules", "site-packages")  # nobody writes in these, however new they are
_BUNDLES = (".min.js", ".min.css", ".js.map")
_HEAD = 600
_NEIGHBOURS = 20
# "Generated" alone is also a subject, as in "tests of generated numbers", and "do not edit" is also said of tests.
# What may not be edited is the file itself, and not something that its code generates.
_NOTICE = rb"""(?isx) @generated
  | (?:do\ not|don't|never)\ (?:manually\ )?(?:edit|modify|change)
    (?!\ +(?!(?:this|it|(?:the(?:se)?\ )?(?:file|class|content|code)s?|any\w*|by|below|\w+ly|or|unless)\b)\w)
  | (?:auto-?|automatically\ )generated(?:\ (?:by|from|with|using|via|file|code)\b|\W*?(?:\n|$))
  | this\ (?:\w+\ )?(?:is|was|has\ been)\ (?:an?\ )?(?:auto-?|automatically\ )generated"""


class Roles:
    """Takes paths as they are after the change. A moved file has the role of the place that it came from."""

    def __init__(self, change: Change, stated: RolePaths) -> None:
        self._change = change
        self._base = change.trusted if change.whole else change.before
        self._stated = stated
        self._holds_generated = cache(self._folder_holds_generated)

    def is_own(self, path: str) -> bool:
        """Whether the project's authors write the file as part of the project."""
        return not (is_lock_file(path) or self.is_vendored(path) or self.is_fixture(path) or self.is_generated(path))

    def is_test(self, path: str) -> bool:
        """`is_test`, unless the base side shows that the folder is a part of the product."""
        return is_test(path) and not is_product_package(self._base, path)

    def is_vendored(self, path: str) -> bool:
        folder = vendor_folder(self._origin(path))
        by_name = folder is not None and (name_of(folder) in _INSTALLED or self._was_there(folder, path))
        return by_name or path in self._stated.vendored

    def is_fixture(self, path: str) -> bool:
        """A new folder of fixtures may hold data anywhere, and code only among tests."""
        folder = fixture_folder(self._origin(path))
        among_tests = is_test(path) or name_of(folder or "") == "testdata"
        by_name = folder is not None and (among_tests or not is_source(path) or self._was_there(folder, path))
        return by_name or path in self._stated.fixtures

    def is_generated(self, path: str) -> bool:
        """A new file's own notice counts only in a folder that held generated files of its kind before."""
        if path.endswith(_BUNDLES) or path in self._stated.generated:
            return True
        if old := self._base.file(self._origin(path)):
            return says_generated(old)
        new = self._change.after.file(path)
        return new is not None and says_generated(new) and self._holds_generated(folder_of(path), suffix_of(path))

    def _origin(self, path: str) -> str:
        return self._change.old_path(path) or path

    def _was_there(self, folder: str, path: str) -> bool:
        return self._change.fragments or self._origin(path) in self._base or self._base.is_folder(folder)

    def _folder_holds_generated(self, folder: str, suffix: str) -> bool:
        neighbours = [path for path in self._base.children(folder) if suffix_of(path) == suffix][:_NEIGHBOURS]
        return any(says_generated(file) for path in neighbours if (file := self._base.file(path)))


def says_generated(file: File) -> bool:
    """Whether the file's head says that a tool wrote it. That is no proof for a file that the change wrote."""
    head = file.utf8[:_HEAD]
    return b"generated" in head.lower() and re.search(_NOTICE, head) is not None


def is_product_package(tree: Tree, path: str) -> bool:
    """Whether it only looks like test code: it is in a Python subpackage, such as `cli/test/`, that holds no test."""
    folder = next((folder for folder in reversed(ancestors(path)) if is_test(f"{folder}/")), None)
    if not folder or is_test(name_of(path)) or any(f"{f}/__init__.py" not in tree for f in (folder, folder_of(folder))):
        return False
    inside = (other for other in tree.folders if f"{other}/".startswith(f"{folder}/"))
    return not any(is_test(name_of(other)) for below in chain([folder], inside) for other in tree.children(below))
